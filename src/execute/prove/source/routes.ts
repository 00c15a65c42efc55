import { perObject } from "../../../core/base/memo.js";
import type { Check, Test } from "../../../core/model/facts.js";
import type { Route, Step } from "../../../core/model/prove.js";
import type { Span } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { type ParsedFile, pathTo, sliceOf, walk } from "./parsed.js";

/** A place in a test that reports to the probe when it is executed. */
export interface Mark extends Span {
  id: number;
  line: number;
  /** `statement`: one of several in a block. `body`: the only one of a loop. `result`: all that a closure holds. */
  form: "statement" | "body" | "result";
}

/** Gives the id of the mark at a place. */
export type PlaceMark = (place: Span, form: Mark["form"]) => number;

const ATTRIBUTE = /attribute_item$|^label$/;
/** A statement before a docstring or a directive would make it an ordinary string. */
const LEADING_STRING = /^[a-z]{0,2}["']/;
const CALLED = /([\p{L}\d_$]+)\s*(?:::<[^(]*>)?\(/gu;
const RECOVERS = /\bdefer\b[\s\S]*\brecover\(\)/;
const ENDED_BY_ERROR: Record<string, Step["gate"]> = {
  with_statement: "failure",
  try_statement: "caught",
  TryStatement: "caught",
};

const lineStarts = perObject<ParsedFile, number[]>();

function offsetOf(parsed: ParsedFile, { line, column }: Check["location"]): number {
  const starts = lineStarts(parsed, ({ text }) => [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)]);
  return (starts[line - 1] as number) + column - 1;
}

function statementsOf({ text }: ParsedFile, block: Syntax): Syntax[] {
  return block.children.filter((child) => !ATTRIBUTE.test(child.type) && !LEADING_STRING.test(sliceOf(text, child)));
}

/** With the attributes before it, which must stay next to it. */
function placeOf(block: Syntax, statement: Syntax): Span {
  let first = block.children.indexOf(statement);
  while (block.children[first - 1]?.type === "attribute_item") first--;
  return { start: (block.children[first] as Syntax).start, end: statement.end };
}

/** What decides whether the code that these nodes lead to is entered. */
function gateOf({ dialect, code }: ParsedFile, between: Syntax[], body: Syntax): Step["gate"] {
  const has = (kind: RegExp): boolean => between.some(({ type }) => kind.test(type));
  // A subtest may be skipped by an option.
  if (has(dialect.branch) || /\b(skip|todo)\s*[:(,}]/.test(code.slice(between[0]?.start, body.start))) return "branch";
  return has(dialect.function) ? "callback" : has(dialect.handler) ? "handler" : has(dialect.loop) ? "loop" : "branch";
}

/** The marks on the way down a path of nodes, which starts at the test's own function. */
function stepsAlong(parsed: ParsedFile, path: Syntax[], mark: PlaceMark): Step[] {
  const { dialect, language } = parsed;
  const steps: Step[] = [];
  let between: Syntax[] = [];
  let optional = false;
  for (const [at, node] of path.entries()) {
    const [parent, next] = [path[at - 1], path[at + 1]];
    const enter = (id: number): void => {
      steps.push({ gate: optional ? "branch" : gateOf(parsed, between, node), mark: id });
      between = [];
    };
    if (dialect.block.test(node.type)) {
      const statements = statementsOf(parsed, node);
      if (!next || !statements.includes(next)) break;
      enter(mark(placeOf(node, statements[0] as Syntax), "statement"));
      const before = parsed.code.slice(node.start, next.start);
      const leaves = /\b(return|continue|break|[sS]kip\w*)\b/.test(before);
      const onError = language === "go" && RECOVERS.test(before) ? "caught" : ENDED_BY_ERROR[parent?.type ?? ""];
      const gate = (!leaves && node.field !== "finalizer" && onError) || "exit";
      steps.push({ gate, mark: mark(placeOf(node, next), "statement") });
      // `#[cfg]` may take the statement away.
      optional = placeOf(node, next).start < next.start;
      continue;
    }
    if (parent && node.field === "body" && (language === "javascript" || language === "rust")) {
      if (dialect.function.test(parent.type)) enter(mark(node, "result"));
      else if (dialect.loop.test(parent.type)) enter(mark(node, "body"));
    }
    between.push(node);
  }
  return steps;
}

/** The nodes from the test's own function down to an offset. Empty if the offset lies outside it. */
function pathWithin({ root, dialect, locate }: ParsedFile, test: Test, offset: number): Syntax[] {
  const path = pathTo(root, offset);
  const own = path.findIndex(({ type, start }) => dialect.function.test(type) && locate(start).line >= test.startLine);
  return own < 0 || locate(offset).line > test.endLine ? [] : path.slice(own);
}

function firstBlockIn({ dialect }: ParsedFile, node: Syntax | undefined): Syntax | undefined {
  let found: Syntax | undefined;
  if (node) {
    walk(node, (each) => {
      if (dialect.block.test(each.type)) found ??= each;
      return !found;
    });
  }
  return found;
}

/** The statements that are expected to fail: a `with` block, a callback, or all of a `#[should_panic]` test. */
function failingBlock(parsed: ParsedFile, offset: number): Syntax | undefined {
  const { root, dialect } = parsed;
  const path = pathTo(root, offset);
  const [holder, node] = path.slice(-2) as [Syntax, Syntax];
  if (node.type === "attribute_item") {
    const item = holder.children.find(({ type, start }) => start > offset && dialect.function.test(type));
    return item && field(item, "body");
  }
  const statement = path[path.findLastIndex(({ type }) => dialect.block.test(type)) + 1] as Syntax;
  return dialect.branch.test(statement.type) || statement === root ? undefined : firstBlockIn(parsed, statement);
}

/** The way to the last production call in such a block, where something before it could fail in its place. */
function routeToUnit(parsed: ParsedFile, test: Test, check: Check, mark: PlaceMark): Route | undefined {
  const { code, text, locate } = parsed;
  const block = failingBlock(parsed, offsetOf(parsed, check.location));
  const calls = (block ? statementsOf(parsed, block) : []).slice(1).flatMap((statement) => {
    const { line } = locate(statement.start);
    const names = [...sliceOf(code, statement).matchAll(CALLED)].map(([, name]) => name as string);
    const own = names.filter((name) => test.targets.some((target) => target.name === name));
    const isCheck = test.checks.some(({ location }) => location.line === line);
    return own.length > 0 && !isCheck ? [{ statement, names: own, line }] : [];
  });
  const last = calls.at(-1);
  if (!last) return undefined;
  const steps = stepsAlong(parsed, pathWithin(parsed, test, last.statement.start), mark);
  const from = offsetOf(parsed, check.location);
  const outside = text.slice(from, (block as Syntax).start) + /.*/.exec(text.slice((block as Syntax).end))?.[0];
  return { check, steps, unit: { names: last.names, line: last.line, pinned: /["'`/]/.test(outside) } };
}

/** In `if a != b { assert.Equal(a, b) }`, the condition does the checking, and the assertion only reports. */
function restates({ dialect, text }: ParsedFile, node: Syntax, { subject, expected }: Check, at: number): boolean {
  const condition = field(node, "condition") ?? field(node, "test");
  const words = (code: string): string => ` ${code.replace(/[^\p{L}\d_.]+/gu, " ").trim()} `;
  const names = (part: string): boolean => words(sliceOf(text, condition as Syntax)).includes(words(part));
  return (
    dialect.branch.test(node.type) && (condition?.end ?? Infinity) <= at && names(subject) && names(expected ?? subject)
  );
}

/** The marks that tell whether each of a test's checks was executed, and if not, why. */
export function routesOf(parsed: ParsedFile, test: Test, mark: PlaceMark): Route[] {
  return test.checks.flatMap((check) => {
    const offset = offsetOf(parsed, check.location);
    const path = pathWithin(parsed, test, offset);
    const marker = check.marker || path.some((node) => restates(parsed, node, check, offset));
    const expectsFailure = check.claim === "throws" && !check.negated && !check.helper && !marker;
    const toUnit = expectsFailure ? routeToUnit(parsed, test, check, mark) : undefined;
    return [{ check, steps: stepsAlong(parsed, path, mark), marker }, ...(toUnit ? [toUnit] : [])];
  });
}
