import type { Span } from "../../../core/model/tree.js";
import type { Declaration } from "../../../core/model/workspace.js";
import type { OutlinedFunction } from "../scan/outline.js";

const OUTPUT = /^\s*(?:unordered )?output:/i;

interface CommentGroup extends Span {
  lines: string[];
  /** It follows code on its line, so it ends with that line. */
  trailing: boolean;
}

function groupsOf(text: string, comments: Span[]): CommentGroup[] {
  const groups: CommentGroup[] = [];
  for (const { start, end } of comments) {
    const line = text.slice(start + 2, text[start + 1] === "*" ? end - 2 : end);
    const last = groups.at(-1);
    const gap = last?.trailing ? /^[ \t]*$/ : /^[ \t]*\n?[ \t]*$/;
    if (last && gap.test(text.slice(last.end, start))) {
      last.lines.push(line);
      last.end = end;
    } else {
      const trailing = text.slice(text.lastIndexOf("\n", start) + 1, start).trim() !== "";
      groups.push({ start, end, lines: [line], trailing });
    }
  }
  return groups;
}

/** An example runs only if its last comment starts with `Output:`. With no such comment it is documentation. */
export function exampleTraits(
  text: string,
  comments: Span[],
  example: OutlinedFunction,
): Partial<Declaration> | undefined {
  const inside = comments.filter(({ start }) => start > example.opens && start < example.end);
  const groups = groupsOf(text, inside);
  const last = groups.at(-1);
  const content = last?.lines.map((line) => line.replace(/^ /, "")).join("\n") ?? "";
  if (last && OUTPUT.test(content)) {
    const expects = { claim: "snapshot", at: last.start, expected: content.replace(OUTPUT, "").trim() } as const;
    if (/^\(\s*\)$/.test(example.signature)) return { expects };
    const fix = "Remove the example's parameters and results.";
    return { expects, uncollected: { why: "go test runs no example that has parameters or results", fix } };
  }
  const misplaced = groups.find(({ lines, trailing }) => !trailing && lines.some((line) => OUTPUT.test(line)));
  if (!misplaced) return undefined;
  return {
    expects: { claim: "snapshot", at: misplaced.start },
    uncollected: {
      why: "`// Output:` does not start the example's last comment, so the example is compiled but not run",
      fix: "Make `// Output:` the last comment in the function, with a blank line above it.",
    },
  };
}
