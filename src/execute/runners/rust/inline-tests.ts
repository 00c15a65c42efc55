import MagicString from "magic-string";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { type Item, readItems } from "./items.js";

function startOf({ node, attributes }: Item): number {
  return attributes[0]?.start ?? node.start;
}

/** What stands before the braces of a module or an `impl`, whatever its layout and visibility. */
function headerOf(code: string, { node }: Item): string {
  return code
    .slice(node.start, field(node, "body")?.start)
    .replace(/^pub\b(\s*\([^)]*\))?/, "")
    .replace(/\s+/g, "");
}

function holdsTests({ forTests, members }: Item): boolean {
  return forTests || members.some(holdsTests);
}

/**
 * The production code of the `old` text of a Rust file, with the tests of its `current` text in place of its own.
 * For a file that did not exist, `old` is empty. The Rust grammar must have been loaded.
 */
export function withCurrentTests(old: string, current: string): string {
  const [before, after] = [readItems(old), readItems(current)];
  const result = new MagicString(old);

  function remove(items: Item[]): void {
    let previous: Item | undefined;
    for (const item of items) {
      // A doc comment that is left with nothing to describe does not compile.
      const from = previous?.node.end ?? before.source.code.slice(0, startOf(item)).trimEnd().length;
      if (item.forTests) result.remove(from, item.node.end);
      else remove(item.members);
      previous = item;
    }
  }

  function testsOf(item: Item): string {
    if (item.forTests) return current.slice(startOf(item), item.node.end);
    const opening = current.slice(startOf(item), (field(item.node, "body") as Syntax).start);
    return `${opening}{\n${item.members.filter(holdsTests).map(testsOf).join("\n")}\n}`;
  }

  function add(items: Item[], hosts: Item[], end: number): void {
    for (const item of items.filter(holdsTests)) {
      const header = headerOf(after.source.code, item);
      const host = hosts.find((other) => !other.forTests && headerOf(before.source.code, other) === header);
      if (host && !item.forTests) add(item.members, host.members, host.node.end - 1);
      else result.appendRight(end, `\n${testsOf(item)}\n`);
    }
  }

  remove(before.items);
  add(after.items, before.items, old.length);
  return result.toString();
}
