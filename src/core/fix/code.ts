import { perObject } from "../base/memo.js";
import { groupBy } from "../base/order.js";
import { childrenOf, flatten, nameOf } from "../change/walk.js";
import type { Check, Test } from "../model/facts.js";
import type { Setting, Writer } from "../model/fix.js";
import type { Entry, FunctionNode, Node, Span } from "../model/tree.js";
import type { Workspace } from "../model/workspace.js";
import { indentAt, lineEnd, lineStart, offsetOf } from "./lines.js";

/** One test as source text and as a tree, and the ways to find a place in it. */

export interface Statement {
  node: Node;
  /** The statements of its block, itself among them. */
  siblings: Node[];
  parent?: Statement;
  /** The innermost function that it stands in. */
  owner: FunctionNode;
}

export interface TestCode {
  test: Test;
  /** The whole file. */
  text: string;
  /** Its whole lines. */
  span: Span;
  body: FunctionNode;
  /** At any depth, parents first. */
  statements: Statement[];
  /** What its file assigns or defines outside of any test, but for its imports. */
  definitions: Required<Entry>[];
  /** Those on its lines, in order. */
  comments: Span[];
  /** All tests of its file. */
  neighbours: Test[];
  writer: Writer;
  library: string;
  minor?: number;
}

export function holds({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

function blocksOf(node: Node): Node[][] {
  if (node.kind === "branch") return [node.consequent, node.otherwise];
  if (node.kind === "try") return [node.body, ...node.handlers.map(({ body }) => body), node.otherwise, node.finalizer];
  return node.kind === "block" || node.kind === "loop" || node.kind === "function" ? [node.body] : [];
}

function statementsIn(node: Node, around: FunctionNode, parent?: Statement): Statement[] {
  const owner = node.kind === "function" ? node : around;
  const blocks = blocksOf(node);
  const own = blocks.flatMap((siblings) =>
    siblings.flatMap((child) => {
      const statement = { node: child, siblings, parent, owner };
      return [statement, ...statementsIn(child, owner, statement)];
    }),
  );
  const parts = childrenOf(node).filter((child) => child && !blocks.some((block) => block.includes(child)));
  return [...parts.flatMap((part) => statementsIn(part as Node, owner, parent)), ...own];
}

/** The library that the test's own checks use, or else the one that its file uses most. */
function libraryOf(test: Test, neighbours: Test[]): string {
  const named = (checks: Check[]): Check[] => checks.filter(({ helper, library }) => !helper && library !== "globals");
  const own = named(test.checks);
  const checks = own.length > 0 ? own : named(neighbours.flatMap((other) => other.checks));
  const [usual] = [...groupBy(checks, ({ library }) => library)].sort(([, a], [, b]) => b.length - a.length);
  return usual?.[0] ?? String(test.runner);
}

function definitionsIn(node: Node): Required<Entry>[] {
  return node.kind === "assign"
    ? [{ key: nameOf(node.target), value: node.value }]
    : node.kind === "class"
      ? node.members
      : [];
}

function spanOf({ startLine, endLine }: Test, text: string): Span {
  const startOf = (line: number): number => offsetOf(text, { line, column: 1 });
  return { start: startOf(startLine), end: lineEnd(text, startOf(endLine)) };
}

interface Outline extends Pick<TestCode, "definitions" | "minor" | "comments"> {
  functions: FunctionNode[];
}

/** By the tests of a file, which all share one. */
const outlines = perObject<Test[], Outline>();

function outlineOf(file: string, tests: Test[], text: string, workspace: Workspace): Outline {
  const { body, minor, comments } = workspace.load(file);
  const nodes = body.flatMap(flatten);
  const declared = workspace.declarations(file).filter(({ module }) => workspace.fileOf(module) === file);
  const spans = tests.map((test) => spanOf(test, text));
  return {
    minor,
    comments,
    functions: [...declared.map((each) => each.body), ...nodes].filter((node) => node.kind === "function"),
    definitions: nodes
      .flatMap(definitionsIn)
      .filter(({ value }) => !flatten(value).some(({ kind }) => kind === "import") || value.kind === "function")
      .filter(({ value }) => !spans.some((span) => value.start < span.end && span.start < value.end)),
  };
}

/** Undefined if its lines are not its own: they hold another test too, or its body stands elsewhere. */
export function codeOf(
  test: Test,
  neighbours: Test[],
  text: string,
  workspace: Workspace,
  writer: Writer,
): TestCode | undefined {
  const { file } = test.location;
  const overlaps = (other: Test): boolean =>
    other !== test && other.startLine <= test.endLine && test.startLine <= other.endLine;
  if (neighbours.some(overlaps)) return undefined;
  const span = spanOf(test, text);
  const { functions, comments, ...outline } = outlines(neighbours, () => outlineOf(file, neighbours, text, workspace));
  // A table or an option may hold a function too, but the body comes last.
  const [body] = functions
    .filter((node) => span.start <= node.start && node.end <= span.end)
    .sort((a, b) => b.end - a.end);
  return (
    body && {
      test,
      text,
      span,
      body,
      statements: statementsIn(body, body),
      ...outline,
      comments: comments.filter(({ start }) => holds(span, start)),
      neighbours,
      writer,
      library: libraryOf(test, neighbours),
    }
  );
}

/** The statements around an offset, innermost first. */
export function statementsAt({ statements }: TestCode, offset: number): Statement[] {
  return statements.filter(({ node }) => holds(node, offset)).reverse();
}

/** Whether it has its lines to itself, but for a semicolon and a comment. */
export function standsAlone(text: string, { start, end }: Span): boolean {
  const [before, after] = [text.slice(lineStart(text, start), start), text.slice(end, lineEnd(text, end))];
  return /^\s*((const|let|var) +)?$/.test(before) && /^;?\s*($|\/\/|#)/.test(after);
}

export function sourceOf({ text }: TestCode, { start, end }: Span): string {
  return text.slice(start, end);
}

export function isLog(code: TestCode, node: Node): boolean {
  return code.writer.log.test(sourceOf(code, node));
}

/** Whether a statement is a branch on just that condition of a variable. */
export function asksFor(code: TestCode, node: Node, condition: "success" | "absence", name: string): boolean {
  return (
    node.kind === "branch" && sourceOf(code, node.condition) === code.writer.conditions?.[condition].replace("%", name)
  );
}

export function settingAt(code: TestCode, offset: number): Setting {
  const { text, span, body, library, minor, test } = code;
  const inner = indentAt(text, (body.body.at(-1) as Node).start);
  return {
    library,
    minor,
    file: test.location.file,
    source: text,
    before: text.slice(span.start, offset),
    column: indentAt(text, offset).length,
    indent: inner.slice(indentAt(text, span.start).length),
  };
}

/** The fields that these checks look at: `stops` for `ride.stops.length`. */
export function fieldsOf(checks: Check[]): string[] {
  return checks.flatMap(
    ({ subject }) =>
      /(?:\.|\[["'])(?!length\b)(\w+)(?:\.length|\.len\(\))?(?:["'\])]|\[\d+)*$/.exec(subject)?.[1] ?? [],
  );
}

/** The checks that can fail the test as it stands. */
export function liveChecks({ checks }: Test): Check[] {
  return checks.filter(({ strength }) => strength !== "inert");
}
