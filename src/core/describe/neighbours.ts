import { isTestPath } from "../base/file-kinds.js";
import { groupBy } from "../base/order.js";
import type { Lookup } from "../flow/lookup.js";
import { unaliased } from "../flow/origin.js";
import type { Declared } from "../flow/suite.js";
import type { Trace } from "../flow/trace.js";
import { constantOf, nameOf, type Result, type Value } from "../flow/values.js";
import { isScalar } from "../grade/answer.js";
import type { Settled } from "../grade/checks.js";
import { isErrorName, isStatusName } from "../grade/names.js";
import { shapeStatedBy, typeNamedBy } from "../grade/strength.js";
import { callBehind, unitOf } from "../grade/unit.js";
import type { Check, Test } from "../model/facts.js";
import type { FunctionNode } from "../model/tree.js";
import type { Dialect } from "../model/workspace.js";

/** What the other tests of a file show about one of them. */

export interface Neighbour {
  test: Test;
  /** The functions that it has run. */
  entered: FunctionNode[];
  /** The functions and members from which it wants nothing, or an error, and whether that is thrown. */
  refusals: { source: string; thrown: boolean }[];
  /** Its checks on a function or member. `accepts` reads production code, to say if one only wants something, or success. */
  acceptances: { source: string; check: Check; accepts(refused: number): boolean }[];
  /** Its checks that a function's result has some built-in type. */
  types: { source: string; type: string; check: Check }[];
  /** Its checks that only run code of the test's own file. */
  onOwnCode: Check[];
  /** It wants a status by which a server turns away a request that it understood. */
  isTurnedAway: boolean;
  /** Whether it only looks at names that it imports, so that no setup bears on it. */
  onImports: boolean;
}

/** Names the function or member that a value comes from, the same in every test. */
function sourceOf(value: Value): string | undefined {
  const inner = unaliased(value);
  const source =
    inner.kind === "read" && !/^\d*$/.test(inner.key) && !isErrorName(inner.key) ? inner : callBehind(inner)?.callee;
  return source && (source.kind === "reference" ? source.path.join(".") : `.${nameOf(source)}`);
}

/** Whether the check wants its subject absent, or wants an error in its place. */
function isRefusal({ strength, atom: { claim, negated, subject, expected } }: Settled): boolean {
  if (strength !== "real") return false;
  if (
    expected?.node.kind === "collection" &&
    expected.node.type?.kind === "name" &&
    isErrorName(expected.node.type.name)
  )
    return !negated;
  if (isErrorName(unaliased(subject.value).label ?? "")) return !negated || claim === "succeeds";
  if (claim === "throws" || claim === "empty") return !negated;
  return negated && (claim === "present" || claim === "truthy" || claim === "succeeds");
}

const DENIALS = new Set<unknown>([401, 403, 429, 502, 503, 504]);

function wantsDenial({ strength, atom: { claim, negated, subject, expected } }: Settled): boolean {
  const isOnStatus = claim === "status" || (claim === "equals" && isStatusName(nameOf(subject.value)));
  return (
    strength === "real" && isOnStatus && !negated && DENIALS.has(constantOf(expected && unaliased(expected.value)))
  );
}

/** Whether getting anything at all, or success, may be the whole answer. It is not for a computed number or string. */
function isAcceptance(lookup: Lookup, trace: Trace, { strength, reason, atom }: Settled, refused: number): boolean {
  const call = callBehind(atom.subject.value);
  // Success says little of a function that is there for what it does, unless several tests are about what it refuses.
  if (reason?.is === "only-succeeds")
    return call !== undefined && call === unitOf(lookup, trace) && (refused > 1 || lookup.conductOf(call) !== "acts");
  // A list of complaints is empty or it is not.
  if (reason?.is === "only-not-empty")
    return call === unaliased(atom.subject.value) && lookup.shapeOf(call)?.shape !== "text";
  if (strength !== "hollow" || (atom.claim === "type" && !shapeStatedBy(atom)?.definition)) return false;
  return !isScalar(lookup.shapeOf(reason?.is === "result-unread" ? (call as Result) : atom.subject.value));
}

function isOnOwnCode({ readBack, test }: Trace, { reason, seen }: Settled): boolean {
  if (reason?.is !== "own-literals") return reason?.is === "copy-in-test" || reason?.is === "platform-or-setup";
  // A test that reads a field back poses as a test of the object, and not of the helper.
  const { start, end } = test as Declared;
  return seen.helper !== undefined && ![...readBack].some((node) => node.start >= start && node.end <= end);
}

export function neighbourOf(lookup: Lookup, test: Test, trace: Trace, checks: Settled[]): Neighbour {
  return {
    test,
    entered: [...trace.entered.keys()],
    refusals: checks.filter(isRefusal).flatMap(({ atom }) => {
      const source = sourceOf(atom.subject.value);
      return source ? [{ source, thrown: atom.claim === "throws" && !lookup.dialect.compiled }] : [];
    }),
    acceptances: (test.grounds ? checks : []).flatMap((settled, index) => {
      const source = sourceOf(settled.atom.subject.value);
      const accepts = (refused: number): boolean => isAcceptance(lookup, trace, settled, refused);
      return source ? [{ source, check: test.checks[index] as Check, accepts }] : [];
    }),
    types: checks
      .filter(({ atom }) => atom.claim === "type")
      .flatMap((settled) => {
        const { atom } = settled;
        const type = !atom.negated && typeNamedBy(atom);
        const source = type && unaliased(atom.subject.value).kind === "result" && sourceOf(atom.subject.value);
        return source ? [{ source, type, check: test.checks[checks.indexOf(settled)] as Check }] : [];
      }),
    onOwnCode: test.checks.filter((_, index) => isOnOwnCode(trace, checks[index] as Settled)),
    isTurnedAway: checks.some(wantsDenial),
    onImports: checks.every(({ atom }) => unaliased(atom.subject.value).kind === "reference"),
  };
}

function clear(test: Test, check: Check): void {
  Object.assign(check, { strength: "real", reason: undefined });
  test.grounds = undefined;
}

/** Where one test pins that a function gives nothing, or refuses, another that pins the other answer is real. */
function clearOtherAnswers(all: Neighbour[]): void {
  const refusing = groupBy(
    all.flatMap(({ refusals }) => refusals),
    ({ source }) => source,
  );
  for (const { test, acceptances } of all) {
    // To take the value and not look at it is no claim that there is one.
    if (test.grounds?.evidence === "answer-unread" || test.grounds?.evidence === "answer-printed") continue;
    for (const { source, check, accepts } of acceptances) {
      const refusals = refusing.get(source);
      if (!refusals || !accepts(refusals.length)) continue;
      // A function that refuses by throwing gives a value whenever it returns, so presence shows only that it did.
      if (check.strength !== "hollow" || refusals.some(({ thrown }) => !thrown)) clear(test, check);
      else test.grounds &&= { modesty: "two-answers", unit: test.grounds.unit };
    }
  }
}

/** Where a suite shows that a request may be turned away, to be let in is the other answer. */
function clearAdmissions(all: Neighbour[]): void {
  const suiteOf = ({ test }: Neighbour): string => test.suite.join("\n");
  const guarded = new Set(all.filter(({ isTurnedAway }) => isTurnedAway).map(suiteOf));
  if (guarded.size === 0) return;
  for (const { test } of all.filter((one) => one.test.grounds && guarded.has(suiteOf(one)))) {
    const check = test.checks.findLast(({ reason }) => reason?.is === "only-success-status");
    if (check) clear(test, check);
  }
}

/** Where tests expect different types of one function, choosing the type is its behaviour. */
function clearChosenTypes(all: Neighbour[]): void {
  const claims = all.flatMap(({ test, types }) => types.map((claim) => ({ test, ...claim })));
  for (const alike of groupBy(claims, ({ source }) => source).values()) {
    if (new Set(alike.map(({ type }) => type)).size < 2) continue;
    for (const { test, check } of alike.filter(({ check }) => check.strength === "hollow")) clear(test, check);
  }
}

/** One existence check under several names does not test what those names say. */
function accuseRepeatedExistence(all: Neighbour[]): void {
  const existential = all.filter(({ test }) => test.grounds?.modesty === "existence" && test.checks.length > 0);
  const keyOf = ({ test, onImports }: Neighbour): string => `${test.bodyDigest} ${onImports ? "" : test.setupDigest}`;
  for (const alike of groupBy(existential, keyOf).values()) {
    // Tests that one macro call or loop makes stand at one place.
    const [names, places] = [
      new Set(alike.map(({ test }) => test.name)),
      new Set(alike.map(({ test }) => test.startLine)),
    ];
    if (names.size > 1 && places.size > 1)
      for (const { test } of alike) test.grounds = { evidence: "repeated-existence" };
  }
}

const HARNESS = /(^|\/)(common|(test_)?helpers?|support|harness|test_?utils?)(\/|(_test)?\.(go|rs)$)/;

/**
 * A test of a helper is no test of a copy: nothing is replaced. A function is a helper if its file is the harness, or
 * if a test that reaches production code uses it too.
 */
function clearTestsOfHelpers({ compiled }: Dialect, path: string, all: Neighbour[]): void {
  const isOnCopy = ({ onOwnCode }: Neighbour): boolean => onOwnCode.length > 0;
  const onCopies = all.filter(isOnCopy);
  if (onCopies.length === 0) return;
  // Tests may also stand in the very module that they test.
  const isSubject = HARNESS.test(path) || (!compiled && !isTestPath(path));
  const helpers = new Set(
    all.filter((one) => one.test.targets.length > 0 && !isOnCopy(one)).flatMap(({ entered }) => entered),
  );
  for (const { test, entered, onOwnCode } of onCopies) {
    const named = entered.filter((node) => node.name !== undefined && node.name !== test.name);
    const isHelper = (node: FunctionNode): boolean => helpers.has(node);
    const isInHelper = ({ helper, reason }: Check): boolean =>
      reason?.is === "own-literals" && named.some((node) => node.name === helper && isHelper(node));
    const onHelpers = (named.length > 0 && named.every(isHelper)) || onOwnCode.every(isInHelper);
    if (!isSubject && !onHelpers) continue;
    for (const check of test.checks.filter((one) => one.strength === "mocked" || onOwnCode.includes(one)))
      Object.assign(check, { strength: "real", reason: undefined });
  }
}

/** A test that another starts by name, in a copy of the test program, is that one's subject and not a test of its own. */
function clearChildProcesses({ ownProgram }: Dialect, text: string, all: Neighbour[]): void {
  if (!ownProgram?.test(text)) return;
  for (const { test } of all) {
    if (!text.includes(`${test.name}"`) && !text.includes(`${test.name}$"`)) continue;
    test.delegates = true;
    test.skip = undefined;
  }
}

function noteUsualLibrary(all: Neighbour[]): void {
  const weak = all.filter(({ test }) => test.grounds);
  const checks = weak.length > 0 ? all.flatMap(({ test }) => test.checks.filter(({ helper }) => !helper)) : [];
  const [usual] = [...groupBy(checks, ({ library }) => library)].sort(([, a], [, b]) => b.length - a.length);
  for (const { test } of weak) test.library = usual?.[0] ?? test.library;
}

export function readTogether(dialect: Dialect, path: string, text: string, all: Neighbour[]): void {
  clearOtherAnswers(all);
  clearAdmissions(all);
  clearChosenTypes(all);
  accuseRepeatedExistence(all);
  noteUsualLibrary(all);
  clearTestsOfHelpers(dialect, path, all);
  clearChildProcesses(dialect, text, all);
}
