import { perObject } from "../base/memo.js";
import { boundBy, childrenOf, flatten, namesIn } from "../change/walk.js";
import type { Node } from "../model/tree.js";
import { fieldsOf, holds, isLog, sourceOf, statementsAt, type TestCode } from "./code.js";
import { offsetOf } from "./lines.js";
import { isTarget, mentions, sitesOf } from "./site.js";

/** Finds the test that a weak one would only repeat, once it is repaired. */

interface Act {
  node: Node;
  /** The same for the same work, whatever the variables are called and whether there are any. */
  text: string;
}

const acts = perObject<TestCode, Act[]>();

/** The calls of a test and what it writes into objects, in the order in which they run. */
function actsOf(code: TestCode): Act[] {
  const found: Act[] = [];
  const values = new Map<string, string>();
  function spell(node: Node | undefined): string {
    if (!node) return "";
    if (node.kind === "name") return values.get(node.name) ?? node.name;
    const bound = boundBy(node);
    const isWhole = node.kind === "class" || node.kind === "function" || childrenOf(node).length === 0;
    const label = { ...node } as Record<string, unknown>;
    const keys = node.kind === "collection" ? node.entries.map(({ key }) => key) : [label.op, label.names];
    const own = node.kind === "member" && typeof node.key === "string" ? node.key : keys;
    // A loop's variables have their values before its body runs.
    const bind = (value: string): void => {
      for (const [index, name] of bound.flatMap(namesIn).entries()) values.set(name, value + "'".repeat(index));
    };
    if (node.kind === "loop") bind(spell(node.over));
    if (node.kind === "assign" && bound.length > 0) {
      bind(spell(node.value));
      return "";
    }
    const text = isWhole ? sourceOf(code, node) : `${node.kind} ${own}(${childrenOf(node).map(spell)})`;
    return ["call", "assign", "opaque"].includes(node.kind) ? `#${found.push({ node, text })}` : text;
  }
  for (const node of code.body.body) spell(node);
  return found;
}

/** Whether a check that always runs looks at what that call gave. `isEnough` says which checks count. */
function looksAt(code: TestCode, call: Node, isWeakEnough: boolean): boolean {
  const names: string[] = [];
  const reads = (node: Node): boolean => {
    const parts = flatten(node);
    const goesOn = parts.some(
      (part) => part.kind === "call" && part.end > call.end && part.args.length > 0 && isTarget(code, part),
    );
    return !goesOn && (parts.includes(call) || (node.start > call.start && mentions(node, names)));
  };
  for (const { node } of code.statements) {
    if (node.kind !== "assign" || node.end < call.end) continue;
    const bound = boundBy(node).flatMap(namesIn);
    if (reads(node.value)) names.push(...bound);
    else names.splice(0, names.length, ...names.filter((name) => !bound.includes(name)));
  }
  return code.test.checks.some(
    ({ strength, conditional, location }) =>
      (isWeakEnough || strength === "real") &&
      !conditional &&
      statementsAt(code, offsetOf(code.text, location))
        .slice(0, 1)
        .some(({ node }) => reads(node)),
  );
}

/**
 * Whether the other test does all that this one does, and checks the same results. `isRepaired`: the other is weak too,
 * but is repaired first.
 */
export function repeats(code: TestCode, other: TestCode, isRepaired: boolean): boolean {
  const [own, theirs] = [acts(code, actsOf), acts(other, actsOf)];
  const places = sitesOf(code).map(({ call }) => own.findIndex(({ node }) => node === call));
  const source = sourceOf(other, other.span);
  const checks = code.test.checks.flatMap(({ location }) =>
    statementsAt(code, offsetOf(code.text, location)).slice(0, 1),
  );
  const remarks = [...checks, ...code.statements.filter(({ node }) => isLog(code, node))];
  const last = Math.max(...places);
  const isShared = ({ node, text }: Act, index: number): boolean =>
    text === theirs[index]?.text || (index > last && remarks.some((remark) => holds(remark.node, node.start)));
  return (
    places.length > 0 &&
    !places.includes(-1) &&
    own.every(isShared) &&
    places.every((place) => looksAt(other, (theirs[place] as Act).node, isRepaired)) &&
    fieldsOf(code.test.checks).every((field) => source.includes(field))
  );
}
