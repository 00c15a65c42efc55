import { lineStartsOf } from "../../../core/base/lines.js";
import { perObject } from "../../../core/base/memo.js";
import type { Check, Test } from "../../../core/model/facts.js";
import type { Route, Step } from "../../../core/model/prove.js";
import type { Span } from "../../../core/model/tree.js";
import { field, type Syntax } from "../../../languages/tree-sitter/index.js";
import { calleeOf, nodesIn, type ParsedFile, pathTo, sliceOf } from "./parsed.js";

/** A place in a test that reports to the probe when it is executed. */
export interface Mark extends Span {
  id: number;
  line: number;
  /**
   * `statement`: one of several in a block. `body`: the only one of a loop or a branch. `result`: all that a closure holds.
   * `item`: what a Python comprehension gives.
   */
  form: "statement" | "body" | "result" | "item";
}

/** Gives the id of the mark at a place. */
export type PlaceMark = (place: Span, form: Mark["form"]) => number;

const ATTRIBUTE = /attribute_item$|^label$/;
const STRING = /^(Literal|(concatenated_)?string)$/;
const FOR_ALL = /^(all|every)$/;
const COMPREHENSION = /^(generator_expression|list_comprehension)$/;
const SKIPS = /^(skip|todo$)/i;
const ENDED_BY_ERROR: Record<string, Step["gate"]> = {
  with_statement: "failure",
  try_statement: "caught",
  TryStatement: "caught",
};

const lineStarts = perObject<ParsedFile, number[]>();

function offsetOf(parsed: ParsedFile, { line, column }: Check["location"]): number {
  const starts = lineStarts(parsed, ({ text }) => lineStartsOf(text));
  return (starts[line - 1] as number) + column - 1;
}

/** Without a docstring or a directive, which a mark before it would make an ordinary string. */
function statementsOf(block: Syntax): Syntax[] {
  const isString = ({ type, children: [only, other] }: Syntax): boolean =>
    /^expression_?statement$/i.test(type) && !other && STRING.test(only?.type ?? "");
  return block.children.filter((child) => !ATTRIBUTE.test(child.type) && !isString(child));
}

function namesCalledIn(parsed: ParsedFile, node: Syntax): string[] {
  return nodesIn(node, parsed.dialect.call).map((call) => calleeOf(parsed, call));
}

/** With the attributes before it, which must stay next to it. */
function placeOf(block: Syntax, statement: Syntax): Span {
  let first = block.children.indexOf(statement);
  while (block.children[first - 1]?.type === "attribute_item") first--;
  return { start: (block.children[first] as Syntax).start, end: statement.end };
}

/** As in `t.test("name", { skip: true }, body)` and `t.skip("name", body)`. */
function isSkippable(parsed: ParsedFile, call: Syntax): boolean {
  const options = call.children.flatMap(({ type, children }) => (type === "ObjectExpression" ? children : []));
  const keys = options.map((option) => sliceOf(parsed.code, field(option, "key") ?? option));
  return parsed.dialect.call.test(call.type) && [calleeOf(parsed, call), ...keys].some((name) => SKIPS.test(name));
}

/** What decides whether the code that these nodes lead to is entered. */
function gateOf(parsed: ParsedFile, between: Syntax[]): Step["gate"] {
  const { dialect } = parsed;
  const has = (kind: RegExp): boolean => between.some(({ type }) => kind.test(type));
  if (has(dialect.branch) || between.some((node) => isSkippable(parsed, node))) return "branch";
  return has(dialect.function) ? "callback" : has(dialect.handler) ? "handler" : has(dialect.loop) ? "loop" : "branch";
}

/** What may end a block during these statements of it. `holder` is the node that has the block. */
function endingOf(parsed: ParsedFile, before: Syntax[], holder?: Syntax): Step["gate"] {
  const { jump, function: closure } = parsed.dialect;
  const leaves = (node: Syntax): boolean =>
    nodesIn(node, jump, closure).length > 0 || namesCalledIn(parsed, node).some((name) => SKIPS.test(name));
  const recovers = (node: Syntax): boolean =>
    node.type === "defer_statement" && namesCalledIn(parsed, node).includes("recover");
  const onError = before.some(recovers) ? "caught" : ENDED_BY_ERROR[holder?.type ?? ""];
  return onError && !before.some(leaves) ? onError : "exit";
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
      steps.push({ gate: optional ? "branch" : gateOf(parsed, between), mark: id });
      between = [];
    };
    if (dialect.block.test(node.type)) {
      const statements = statementsOf(node);
      if (!next || !statements.includes(next)) break;
      enter(mark(placeOf(node, statements[0] as Syntax), "statement"));
      const before = statements.slice(0, statements.indexOf(next));
      const gate = node.field === "finalizer" ? "exit" : endingOf(parsed, before, parent);
      steps.push({ gate, mark: mark(placeOf(node, next), "statement") });
      // `#[cfg]` may take the statement away.
      optional = placeOf(node, next).start < next.start;
      continue;
    }
    if (parent && node.field === "body" && (language === "javascript" || language === "rust")) {
      if (dialect.function.test(parent.type)) enter(mark(node, "result"));
      else if (dialect.loop.test(parent.type)) enter(mark(node, "body"));
    }
    if (parent?.type === "IfStatement" && node.field !== "test" && node.type !== "IfStatement")
      enter(mark(node, "body"));
    between.push(node);
  }
  return steps;
}

function argumentsOf(call: Syntax): Syntax[] {
  return call.children
    .filter((child) => child.field === "arguments")
    .flatMap((child) => (/^(arguments|argument_list)$/.test(child.type) ? child.children : child));
}

/** A check such as `assert all(…)` or `expect(items.every(…))` is a loop, and holds if that runs zero times. */
function stepToItem(parsed: ParsedFile, path: Syntax[], offset: number, mark: PlaceMark): Step[] {
  const { call, block, function: closure } = parsed.dialect;
  const asserted = path
    .filter(({ start }) => start === offset)
    .flatMap(
      (node) =>
        (node.type === "assert_statement" ? node.children[0] : call.test(node.type) && argumentsOf(node)[0]) || [],
    );
  const quantifier = asserted.find((node) => call.test(node.type) && FOR_ALL.test(calleeOf(parsed, node)));
  const each = quantifier && argumentsOf(quantifier)[0];
  const body = each && (COMPREHENSION.test(each.type) || closure.test(each.type)) && field(each, "body");
  const place = body && block.test(body.type) ? statementsOf(body)[0] : body;
  if (!place) return [];
  const form = place !== body ? "statement" : parsed.language === "python" ? "item" : "result";
  return [{ gate: "loop", mark: mark(place === body ? place : placeOf(body as Syntax, place), form) }];
}

/** The nodes from the test's own function down to an offset. Empty if the offset lies outside it. */
function pathWithin({ root, dialect, locate }: ParsedFile, test: Test, offset: number): Syntax[] {
  const path = pathTo(root, offset);
  const own = path.findIndex(({ type, start }) => dialect.function.test(type) && locate(start).line >= test.startLine);
  return own < 0 || locate(offset).line > test.endLine ? [] : path.slice(own);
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
  return dialect.branch.test(statement.type) || statement === root ? undefined : nodesIn(statement, dialect.block)[0];
}

/** The way to the last production call in such a block, where something before it could fail in its place. */
function routeToUnit(
  parsed: ParsedFile,
  test: Test,
  check: Check,
  mark: PlaceMark,
): Pick<Route, "steps" | "unit"> | undefined {
  const { locate } = parsed;
  const block = failingBlock(parsed, offsetOf(parsed, check.location));
  const calls = (block ? statementsOf(block) : []).flatMap((statement) => {
    const { line } = locate(statement.start);
    const own = namesCalledIn(parsed, statement).filter((name) => test.targets.some((target) => target.name === name));
    const isCheck = test.checks.some(({ location }) => location.line === line);
    return own.length > 0 && !isCheck ? [{ statement, names: own }] : [];
  });
  const last = calls.at(-1);
  if (!last) return undefined;
  const steps = stepsAlong(parsed, pathWithin(parsed, test, last.statement.start), mark);
  return { steps, unit: last.names };
}

/** Where the statement or expression ends that starts on a check's line. The tree does not show the inside of a macro. */
function lastLineOf({ root, dialect, locate }: ParsedFile, offset: number): number {
  const path = pathTo(root, offset);
  const { line } = locate(offset);
  const below = path.slice(Math.max(1, path.findLastIndex(({ type }) => dialect.block.test(type)) + 1));
  const outermost = below.find(({ start }) => locate(start).line === line);
  return outermost ? locate(outermost.end - 1).line : line;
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
    const toCheck = stepsAlong(parsed, path, mark);
    const steps =
      toCheck.length > 0 && !check.helper ? [...toCheck, ...stepToItem(parsed, path, offset, mark)] : toCheck;
    const route = { check, lastLine: lastLineOf(parsed, offset), steps, marker };
    return toUnit ? [route, { ...route, ...toUnit }] : [route];
  });
}
