import { distinct } from "../base/order.js";
import { childrenOf, flatten, namesIn } from "../change/walk.js";
import { excerpt } from "../describe/source-text.js";
import type { Check } from "../model/facts.js";
import type { ReasonId } from "../model/reasons.js";
import type { Assign, Call, Node, Span } from "../model/tree.js";
import { holds, isLog, type Statement, sourceOf, standsAlone, statementsAt, type TestCode } from "./code.js";
import { offsetOf } from "./lines.js";

/** Where a test gets a value that it does not look at, and where an assertion on it would go. */

export const BLANK = "_";
const MAX_SITES = 6;

/** Why a check is true of any result. */
const ALWAYS_TRUE: ReasonId[] = ["constant", "never-negative", "true-alternative", "either-way"];

/** A statement that only gets rid of results, logs them under a condition, or checks what is always true of them or
 * offers them a choice. */
interface Filler {
  node: Node;
  /** The results that it asks about. */
  names: string[];
  /** It may end the test early. */
  leaves: boolean;
}

export interface Site {
  statement: Statement;
  call: Call;
  /** The call, with the `await` or `unwrap` around it. */
  value: Node;
  /** What the test calls each of its results. */
  names: string[];
  /** The statement below which the assertions go. If it is a filler, they go above it, or in its place. */
  anchor: Node;
  fillers: Filler[];
  /** The weak checks of its results that stay. */
  guards: Node[];
  /** Its statement only logs which way the call came out, or checks what is always true of it. */
  isRemark: boolean;
  /** The test is about this call. */
  isUnit: boolean;
}

function isCall(node: Node): node is Call {
  return node.kind === "call";
}

/** What a node waits for or unwraps. */
function innerOf(node: Node): Node | undefined {
  if (node.kind === "operator") return ["await", "unwrap"].includes(node.op) ? node.operands[0] : undefined;
  const method = node.kind === "call" && node.callee.kind === "member" ? node.callee : undefined;
  return method?.key === "unwrap" || method?.key === "expect" ? method.object : undefined;
}

export function coreOf(node: Node): Node {
  const inner = innerOf(node);
  return inner ? coreOf(inner) : node;
}

/** Its last name. Empty if that is computed. */
export function calleeOf({ callee }: Call): string {
  if (callee.kind !== "member") return namesIn(callee).slice(0, 1).join();
  return typeof callee.key === "string" ? callee.key : "";
}

export function mentions(node: Node, names: string[]): boolean {
  return flatten(node).some((part) => part.kind === "name" && names.includes(part.name));
}

/** The calls whose result, or a part of it, a check looks at. */
function checkedCalls(code: TestCode): Call[] {
  const { test, text, body, statements } = code;
  const subjects = test.checks.filter(({ helper }) => !helper).map(({ subject }) => subject.replace(/^await /, ""));
  // What `len(rows)` or `Object.keys(rows)` looks at is `rows`.
  const paths = subjects
    .map((subject) => subject.replace(/^[\w.]+\(([\w.]+)\)$/, "$1"))
    .filter((path) => !path.includes("("));
  const isChecked = (name: string): boolean =>
    paths.some((path) => path === name || path.split(/[?!]?\.|\[/)[0] === name);
  const isSource = (node: Node): node is Assign =>
    node.kind === "assign" && isCall(coreOf(node.value)) && namesOf(node, code).some(isChecked);
  const sources = statements.map(({ node }) => node).filter(isSource);
  const named = sources.flatMap((node) => namesOf(node, code));
  const isDerived = ({ args }: Call): boolean => args.length === 1 && mentions(args[0] as Node, named);
  const direct = flatten(body)
    .filter(isCall)
    .filter((call) => subjects.includes(excerpt(text, call)) && !isDerived(call));
  return [...sources.map(({ value }) => coreOf(value) as Call), ...direct].sort((a, b) => a.start - b.start);
}

/** The call that the test is about: the audit's unit, or else the last call whose result a check names. */
export function unitOf(code: TestCode): Call | undefined {
  const { test, text, body } = code;
  const calls = flatten(body).filter(isCall);
  const unit = calls.findLast((call) => excerpt(text, call) === test.grounds?.unit);
  const checked = checkedCalls(code).at(-1);
  // What is made from nothing, and then given something to work on, is only the tool.
  const isTool = unit?.args.length === 0 && checked && checked.start > unit.end && checked.args.length > 0;
  return isTool ? checked : (unit ?? checked);
}

function namesOf({ target }: Assign, code: TestCode): string[] {
  if (target.kind === "name") return [target.name];
  const parts = target.kind === "collection" ? target.entries.map(({ value }) => value) : [];
  if (parts.length > 0 && parts.every(({ kind }) => kind === "name")) return parts.flatMap(namesIn);
  return target.kind === "member" ? [sourceOf(code, target)] : namesIn(target);
}

/** The statements that follow in its block and, in Python, after the `with` blocks around it. */
function following({ node, siblings, parent }: Statement): Node[] {
  const rest = siblings.slice(siblings.indexOf(node) + 1).filter(({ start }) => start >= node.end);
  const isInWith = parent?.node.kind === "block" && parent.node.manager !== undefined;
  return isInWith ? [...rest, ...following(parent)] : rest;
}

function discardedBy(code: TestCode, node: Node): string | undefined {
  return code.writer.discard.exec(sourceOf(code, node))?.[1];
}

function isAlwaysTrue({ reason, helper }: Check): boolean {
  return !helper && ALWAYS_TRUE.some((id) => id === reason?.is);
}

/** Whether it is a check that any result passes. */
function isVacuous({ test, text }: TestCode, node: Node): boolean {
  const checks = test.checks.filter(({ location }) => holds(node, offsetOf(text, location)));
  const isSingle =
    node.kind === "call" || (node.kind === "branch" && node.consequent.length + node.otherwise.length === 1);
  return isSingle && checks.length > 0 && checks.every(isAlwaysTrue);
}

export function isTarget({ test }: TestCode, call: Call): boolean {
  return test.targets.some(({ name }) => name === calleeOf(call));
}

/** The calls of production code that a test would miss. A method with no arguments only reads, unless it is the unit. */
function workIn(code: TestCode, node: Node): Call[] {
  const reads = (call: Call): boolean =>
    call.callee.kind === "member" && call.args.length === 0 && call !== unitOf(code);
  return flatten(node)
    .filter(isCall)
    .filter((call) => isTarget(code, call) && !reads(call));
}

/** Whether it does no more than log, name the parts of a value, and return. */
export function onlyLogs(code: TestCode, node: Node): boolean {
  if (isVacuous(code, node)) return workIn(code, node).length === 0;
  if (node.kind === "branch") return [...node.consequent, ...node.otherwise].every((inner) => onlyLogs(code, inner));
  if (node.kind === "exit") return node.how === "return" && !node.value;
  if (node.kind === "assign")
    return node.declares === true ? !flatten(node).some(isCall) : discardedBy(code, node) !== undefined;
  return (
    isLog(code, node) || (node.kind === "block" && !node.manager && node.body.every((inner) => onlyLogs(code, inner)))
  );
}

function leaves(node: Node): boolean {
  return (
    node.kind === "exit" ||
    (["branch", "block"].includes(node.kind) && flatten(node).some(({ kind }) => kind === "exit"))
  );
}

/** Whether it is a check that takes one result or another, as `assert rows is None or len(rows) > 0` does. */
function takesSeveral(code: TestCode, node: Node, names: string[]): boolean {
  const offers = (part: Node): boolean =>
    part.kind === "operator" && part.op === "or" && part.operands.every((operand) => mentions(operand, names));
  return isCall(node) && holdsCheck(code, node) && flatten(node).some((part) => isCall(part) && part.args.some(offers));
}

function fillerIn(code: TestCode, node: Node, names: string[]): Filler[] {
  if (isVacuous(code, node) || takesSeveral(code, node, names)) {
    const asked = names.filter((name) => mentions(node, [name]));
    return asked.length > 0 && workIn(code, node).length === 0 ? [{ node, names: asked, leaves: false }] : [];
  }
  // Rust's `match` is a block that starts by taking its value.
  const isMatch = node.kind === "block" && node.body.at(-1)?.kind === "branch";
  const question = node.kind === "branch" ? node.condition : isMatch && node.body[0];
  const asks = (name: string): boolean =>
    question ? onlyLogs(code, node) && mentions(question, [name]) : discardedBy(code, node) === name;
  const asked = names.filter(asks);
  return asked.length > 0 ? [{ node, names: asked, leaves: leaves(node) }] : [];
}

function holdsCheck({ test, text }: TestCode, node: Node, isLive = false): boolean {
  return test.checks.some(
    ({ location, strength }) => holds(node, offsetOf(text, location)) && !(isLive && strength === "inert"),
  );
}

/** The statements after one that gives these names a value, for as long as they surely start and the names keep it. */
function stretchOf(code: TestCode, statement: Statement, names: string[]): Node[] {
  const own: Node[] = [];
  for (const node of following(statement)) {
    const replaces = node.kind === "assign" && node.target.kind !== "member" && mentions(node.target, names);
    const isLast = leaves(node) && !holdsCheck(code, node, true);
    if (replaces || !standsAlone(code.text, node) || (isLast && fillerIn(code, node, names).length === 0)) break;
    own.push(node);
    if (isLast) break;
  }
  return own;
}

function anchorIn(code: TestCode, own: Node[], names: string[], fillers: Filler[]): Node | undefined {
  // Checks that stand together stay together.
  const withChecksAfter = (at: number): number =>
    own[at + 1]?.kind === "call" && holdsCheck(code, own[at + 1] as Node) ? withChecksAfter(at + 1) : at;
  const guarded = own.findLastIndex(
    (node) => mentions(node, names) && holdsCheck(code, node, true) && !fillers.some((filler) => filler.node === node),
  );
  const filler = fillers.find(({ node }) => own.indexOf(node) > guarded);
  const logged = own.findLastIndex((node) => mentions(node, names) && isLog(code, node));
  return filler?.node ?? own[withChecksAfter(Math.max(guarded, logged))];
}

function siteAt(
  code: TestCode,
  statement: Statement,
  base: Pick<Site, "call" | "value" | "isUnit">,
  names: string[],
): Site {
  const used = names.filter((name) => name !== BLANK);
  const own = stretchOf(code, statement, used);
  // `let quote = result.unwrap()` may have moved the result, and is the better name for what it holds.
  const heir = own.find(
    (node) => node.kind === "assign" && innerOf(node.value) && used.includes(sourceOf(code, coreOf(node.value))),
  );
  const inherited = heir?.kind === "assign" ? namesOf(heir, code) : [BLANK];
  if (!inherited.includes(BLANK))
    return siteAt(code, code.statements.find(({ node }) => node === heir) as Statement, base, inherited);
  // `assert True` stands where the check of the unit belongs.
  const isPlaceholder = (node: Node): boolean =>
    base.isUnit && isCall(node) && node.args[0]?.kind === "literal" && isVacuous(code, node);
  const fillers = own.flatMap((node) =>
    isPlaceholder(node) ? { node, names: [], leaves: false } : fillerIn(code, node, used),
  );
  const { node } = statement;
  const isRemark = isVacuous(code, node)
    ? workIn(code, node).every((call) => holds(base.value, call.start))
    : node.kind === "branch" && onlyLogs(code, node) && !leaves(node);
  const anchor = (!isRemark && anchorIn(code, own, used, fillers)) || node;
  const guards = [...(isRemark ? [] : [node]), ...own.filter((other) => mentions(other, used))].filter(
    (other) => isCall(other) && holdsCheck(code, other, true) && !fillers.some((filler) => filler.node === other),
  );
  return { ...base, statement, names, anchor, fillers, guards, isRemark };
}

/** Undefined if the result can neither be named nor be taken out of its statement without changing what runs. */
function siteOf(code: TestCode, call: Call, isUnit: boolean): Site | undefined {
  const statement = statementsAt(code, call.start).find(({ node }) => flatten(node).includes(call));
  if (!statement || !standsAlone(code.text, statement.node)) return undefined;
  const { node } = statement;
  const value = flatten(node).find((part) => coreOf(part) === coreOf(call)) as Node;
  if (node.kind === "assign" && holds(node.value, call.start)) {
    // The test builds that value itself.
    if (node.value.kind === "collection" && node.value.entries.some(({ key }) => key !== undefined)) return undefined;
    const isUnused = (name: string): boolean =>
      name.startsWith("_") &&
      !code.statements.some((other) => other.node.start >= node.end && mentions(other.node, [name]));
    const names = namesOf(node, code).map((name) => (isUnused(name) ? BLANK : name));
    if (names.some((name) => name !== BLANK) || node.value === value)
      return siteAt(code, statement, { call, value: node.value, isUnit }, names);
  }
  // Under `and` or `or` it may not run at all.
  const isOptional = (part: Node): boolean =>
    part.kind === "operator" &&
    ["and", "or"].includes(part.op) &&
    !holds(childrenOf(part)[0] as Span, call.start) &&
    holds(part, call.start);
  const isPlain =
    node === value || node.kind === "call" || (node.kind === "branch" && holds(node.condition, call.start));
  return isPlain && !flatten(node).some(isOptional)
    ? siteAt(code, statement, { call, value, isUnit }, [BLANK])
    : undefined;
}

/** The calls whose results are given to nothing, or only logged. */
function ignoredCalls(code: TestCode, unit: Call | undefined): Call[] {
  const rootOf = (call: Call): string | undefined => namesIn(call.callee)[0];
  // A result with no name is as often that of a library, which the test only uses.
  const isOurs = (call: Call): boolean => isTarget(code, call) || (unit !== undefined && rootOf(call) === rootOf(unit));
  return code.statements.flatMap((statement) => {
    const { node } = statement;
    const call = node.kind === "assign" && coreOf(node.value);
    if (!call || !isCall(call)) return [];
    const names = namesOf(node, code).filter((name) => name !== BLANK);
    const uses = stretchOf(code, statement, names).filter((other) => mentions(other, names));
    const isIdle = (other: Node): boolean =>
      isLog(code, other) ||
      (["call", "branch"].includes(other.kind) && holdsCheck(code, other)) ||
      fillerIn(code, other, names).length > 0;
    // An object whose methods are given arguments is a tool of the test, and not its result.
    const isReceiver = uses
      .flatMap(flatten)
      .some(
        (part) =>
          isCall(part) &&
          part.args.length > 0 &&
          part.callee.kind === "member" &&
          names.includes(sourceOf(code, part.callee.object)),
      );
    const isInput = uses
      .flatMap((use) => workIn(code, use))
      .some(({ args }) => args.some((arg) => mentions(arg, names)));
    return !isReceiver && !isInput && uses.every(isIdle) && (names.length > 0 ? uses.length > 0 : isOurs(call))
      ? call
      : [];
  });
}

/** In the order of the code. The unit's is among them if it has one, and no two share a statement. */
export function sitesOf(code: TestCode): Site[] {
  const unit = unitOf(code);
  const others = [...checkedCalls(code), ...ignoredCalls(code, unit)].sort((a, b) => b.start - a.start);
  const sites = distinct([...(unit ? [unit] : []), ...others], (call) => call).flatMap(
    (call) => siteOf(code, call, call === unit) ?? [],
  );
  const apart = sites.filter(
    (site, index) => sites.findIndex(({ statement }) => statement === site.statement) === index,
  );
  return apart.slice(0, MAX_SITES).sort((a, b) => a.call.start - b.call.start);
}
