import { distinct } from "../base/order.js";
import { childrenOf, flatten, namesIn } from "../change/walk.js";
import { VERDICTS } from "../flow/discard.js";
import type { Check, Test } from "../model/facts.js";
import type { Writer } from "../model/fix.js";
import type { ReasonId } from "../model/reasons.js";
import type { Block, Call, Handler, Node, OperatorName, Span, Try } from "../model/tree.js";
import {
  holds,
  liveChecks,
  type Statement,
  settingAt,
  sourceOf,
  standsAlone,
  statementsAt,
  type TestCode,
} from "./code.js";
import { type Edit, indentAt, insertion, lineEnd, lineStart, offsetOf, withoutLines } from "./lines.js";

/** Makes a check work that was written and cannot fail, where it is plain what its author meant. */

export interface Revival {
  /** What was done, as a clause. */
  did: string;
  edits: Edit[];
  imports?: string[];
}

/** `around` is the check's statement, and then those that hold it. */
type Reviver = (code: TestCode, around: [Statement, ...Statement[]], check: Check) => Revival | undefined;

const addAwait: Reviver = (code, [{ node, owner }]) => {
  const { awaits, mayBecomeAsync } = code.writer;
  // A test that takes a callback must not also return a promise.
  const mayWait =
    owner.async || (mayBecomeAsync && !owner.params.some(({ target }) => namesIn(target).includes("done")));
  if (!awaits || !mayWait || node.kind !== "call" || owner !== code.body) return undefined;
  const edits = [insertion(node.start, awaits[0]), insertion(node.end, awaits[1])];
  return {
    did: "added the missing `await`",
    edits: owner.async ? edits : [insertion(owner.start, "async "), ...edits],
  };
};

const callMatcher: Reviver = (_code, [{ node }], { reason }) => ({
  did: `called \`${reason?.name}\``,
  edits: [insertion(node.end, "()")],
});

/** The calls in a node whose last name has a better one, with the edit that puts it there. */
export function renamings(
  { text, writer }: TestCode,
  node: Node,
  better = writer.meant,
): { call: Call; edit: Edit; did: string }[] {
  return flatten(node).flatMap((call) => {
    if (call.kind !== "call" || call.callee.kind !== "member") return [];
    const { key, end } = call.callee;
    if (typeof key !== "string" || !Object.hasOwn(better, key) || !text.endsWith(key, end)) return [];
    const meant = better[key] as string;
    return { call, edit: { start: end - key.length, end, text: meant }, did: `changed \`${key}\` to \`${meant}\`` };
  });
}

const spellAssertion: Reviver = (code, [{ node }]) => {
  const [found] = renamings(code, node);
  // An assertion of a mock returns nothing, so an `assert` before it has to go.
  const isAsserted = found && /^assert\s+$/.test(code.text.slice(node.start, found.call.start));
  if (!found || (found.call !== node && !isAsserted)) return undefined;
  return { did: found.did, edits: [{ start: node.start, end: found.call.start, text: "" }, found.edit] };
};

const compareWithMessage: Reviver = (code, [{ node }]) => {
  const [found] = renamings(code, node);
  if (found?.call === node) return { did: found.did, edits: [found.edit] };
  const [, subject, expected] = childrenOf(node) as [Node, Node, Node?];
  const { comparison } = code.writer;
  if (!expected || !comparison) return undefined;
  return {
    did: "compared the value with its message",
    edits: [{ start: subject.end, end: expected.start, text: comparison }],
  };
};

const CONDITIONS = new Set<OperatorName>([...VERDICTS, "not", "contains", "empty"]);

export function isCondition(code: TestCode, node: Node): boolean {
  return node.kind === "operator"
    ? CONDITIONS.has(node.op)
    : code.writer.condition?.test(sourceOf(code, node)) === true;
}

function assertCondition(code: TestCode, node: Node, condition: Node | undefined): Revival | undefined {
  if (!condition || !isCondition(code, condition) || !standsAlone(code.text, node)) return undefined;
  const { lines, imports } = code.writer.holds(sourceOf(code, condition), settingAt(code, node.start));
  const end = node.end + Number(code.text[node.end] === ";");
  const text = lines.join(`\n${indentAt(code.text, node.start)}`);
  return { did: "asserted the comparison", edits: [{ start: node.start, end, text }], imports };
}

const assertDropped: Reviver = (code, around) => {
  const { node } = around.findLast((statement) => isCondition(code, statement.node)) ?? around[0];
  return assertCondition(code, node, node);
};

const assertArgument: Reviver = (code, [{ node }]) => assertCondition(code, node, childrenOf(node)[1]);

/** Only a comparison of two values, or a search for one, says what is expected. A log under `err != nil` often notes an expected error. */
const failOnMismatch: Reviver = (code, [{ node }], { claim, negated }) => {
  const [log, ...rest] = node.kind === "branch" && node.otherwise.length === 0 ? node.consequent : [];
  const [found] = log && rest.length === 0 ? renamings(code, log) : [];
  return found && ["equals", "contains"].includes(claim) && !negated
    ? { did: found.did, edits: [found.edit] }
    : undefined;
};

const dropAlternative: Reviver = (code, [{ node }]) => {
  const choices = flatten(node).filter((part) => part.kind === "operator" && part.op === "or");
  const [kept, last] = choices.slice(0, 1).flatMap(childrenOf).slice(-2);
  if (last?.kind !== "literal" || last.value !== true) return undefined;
  const start = (kept as Node).end + code.text.slice((kept as Node).end).search(/\s*(or|\|\|)/);
  return { did: "removed the alternative that is always true", edits: [{ start, end: last.end, text: "" }] };
};

/** Moves lines one level out, but for those that go on a string. */
function outdented({ text }: TestCode, statement: Node, body: Node[], { start, end }: Span): Edit[] {
  const outer = indentAt(text, statement.start);
  const inner = indentAt(text, (body[0] as Node).start);
  const isText = (node: Node): boolean => node.kind === "literal" || (node.kind === "operator" && node.op === "concat");
  const strings = body.flatMap(flatten).filter(isText);
  const edits: Edit[] = [];
  for (let at = start; at < end; at = lineEnd(text, at) + 1) {
    const isInString = strings.some((string) => string.start < at && at < string.end);
    if (text.startsWith(inner, at) && !isInString) edits.push({ start: at, end: at + inner.length, text: outer });
  }
  return edits;
}

/** Takes away the first line of a statement and all from `cut` on, and leaves its body in its place. */
export function unwrap(code: TestCode, { node, siblings }: Statement, body: Node[], cut: number): Edit[] | undefined {
  const { text } = code;
  const opening = lineEnd(text, node.start);
  const others = siblings.filter((other) => other !== node).flatMap(flatten);
  const declared = body.flatMap((inner) => (inner.kind === "assign" && inner.declares ? namesIn(inner.target) : []));
  const collides =
    text[node.end - 1] === "}" && others.some((other) => other.kind === "name" && declared.includes(other.name));
  const isBlock = (body[0] as Node).start > opening && (body.at(-1) as Node).end <= cut;
  if (collides || !isBlock || !standsAlone(text, node)) return undefined;
  return [
    withoutLines(text, { start: node.start, end: node.start }),
    ...outdented(code, node, body, { start: opening + 1, end: cut }),
    { start: cut, end: lineEnd(text, node.end), text: "" },
  ];
}

const UNGUARDED = "removed the handler that swallowed failures";

/** Whether the test put up with an error, and asks no more of a result than its type. Its input is often one to refuse. */
export function takesAnyOutcome({ test }: TestCode, revived: string[]): boolean {
  return revived.includes(UNGUARDED) && test.checks.every(({ claim }) => claim === "type");
}

function removeHandlers(code: TestCode, statement: Statement): Revival | undefined {
  const { text, test } = code;
  const { body, handlers, otherwise, finalizer } = statement.node as Try;
  const [first, last] = [handlers[0], handlers.at(-1)] as [Handler, Handler];
  // A handler with a real check says that the failure is an expected outcome.
  const isExpected = liveChecks(test).some(
    ({ strength, location }) =>
      strength === "real" && holds({ start: first.start, end: last.end }, offsetOf(text, location)),
  );
  const isOptional = handlers.some((handler) => code.writer.optionalImport?.test(sourceOf(code, handler)));
  if (isExpected || isOptional || otherwise.length > 0) return undefined;
  const did = UNGUARDED;
  if (finalizer.length > 0)
    return { did, edits: [{ start: first.start, end: last.end + text.slice(last.end).search(/\S/), text: "" }] };
  const closing = text[last.end - 1] === "}" ? text.lastIndexOf("}", first.start) : first.start;
  const cut = text.slice(0, lineStart(text, closing)).trimEnd().length;
  const edits = unwrap(code, statement, body, lineEnd(text, cut));
  return edits && { did, edits };
}

function guardsAround(around: Statement[], offset: number): Statement[] {
  return around.filter(
    ({ node }) => node.kind === "try" && node.handlers.length > 0 && offset < (node.handlers[0] as Handler).start,
  );
}

const letFailureThrough: Reviver = (code, around) => {
  const [guard] = guardsAround(around, around[0].node.start);
  return guard && removeHandlers(code, guard);
};

const stopSuppressing: Reviver = (code, around) => {
  const isSuppressor = ({ node }: Statement): boolean =>
    node.kind === "block" && code.writer.suppressor?.test(sourceOf(code, node)) === true;
  const statement = around.find(isSuppressor);
  const edits =
    statement && unwrap(code, statement, (statement.node as Block).body, lineEnd(code.text, statement.node.end));
  return edits && { did: "removed the block that suppressed failures", edits };
};

const stopRecovering: Reviver = (code) => {
  const found = code.statements.find(({ node }) => code.writer.suppressor?.test(sourceOf(code, node)));
  return (
    found && { did: "removed the `recover` that swallowed failures", edits: [withoutLines(code.text, found.node)] }
  );
};

const REVIVERS: Partial<Record<ReasonId, Reviver>> = {
  unawaited: addAwait,
  "never-awaited": addAwait,
  "matcher-not-called": callMatcher,
  "missing-prefix": spellAssertion,
  "not-an-assertion": spellAssertion,
  "expected-as-message": compareWithMessage,
  "answer-dropped": assertDropped,
  "no-matcher": assertArgument,
  "only-prints": assertArgument,
  "only-logged": failOnMismatch,
  "true-alternative": dropAlternative,
  swallowed: letFailureThrough,
  "weaker-fallback": letFailureThrough,
  suppressed: stopSuppressing,
  recovered: stopRecovering,
};

function overlap(a: Revival, b: Revival): boolean {
  return a.edits.some((one) => b.edits.some((other) => one.start < other.end && other.start < one.end));
}

/** `unit` is where the test calls the code that it is about. The revivals can be applied together. */
export function revivalsOf(code: TestCode, unit: number | undefined): Revival[] {
  const { test, text } = code;
  const found = test.checks.flatMap((check) => {
    const [innermost, ...outer] = statementsAt(code, offsetOf(text, check.location));
    const reviver = check.reason && REVIVERS[check.reason.is];
    // The call of a helper can be awaited, but what is in the helper is not this test's to change.
    const isOwn = !check.helper || reviver === addAwait || reviver === letFailureThrough;
    return (innermost && isOwn && reviver?.(code, [innermost, ...outer], check)) || [];
  });
  // With no unit, the code is reached through a library.
  const guards = unit === undefined ? guardsAround(code.statements, 0) : guardsAround(statementsAt(code, unit), unit);
  const [guard] = test.grounds?.evidence === "failures-swallowed" ? guards : [];
  const unguarded = guard && removeHandlers(code, guard);
  const all = distinct(unguarded ? [...found, unguarded] : found, ({ edits }) => JSON.stringify(edits));
  return all.filter((revival, index) => !all.slice(0, index).some((earlier) => overlap(earlier, revival)));
}

/** The edit that takes away the nearest focus marker: the test's own, or that of a suite around it. */
export function unfocusing({ location }: Test, text: string, { focus }: Writer): Edit | undefined {
  let depth = Infinity;
  for (let end = lineEnd(text, offsetOf(text, location)); end > 0; end = lineStart(text, end) - 1) {
    const line = text.slice(lineStart(text, end), end);
    const indent = line.search(/\S/);
    if (indent < 0 || indent >= depth) continue;
    depth = indent;
    const found = focus?.exec(line);
    const start = end - line.length;
    if (found) return { start, end: start + found[0].length, text: found.slice(1).join("") };
  }
  return undefined;
}
