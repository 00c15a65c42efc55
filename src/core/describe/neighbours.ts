import { unaliased } from "../flow/origin.js";
import type { Trace } from "../flow/trace.js";
import { nameOf } from "../flow/values.js";
import type { Settled } from "../grade/checks.js";
import type { Test } from "../model/facts.js";
import type { FunctionNode } from "../model/tree.js";

/** What the other tests of a file show about one of them. */

export interface Neighbour {
  test: Test;
  /** The functions that it has run. */
  entered: FunctionNode[];
  /** The names of the functions and members from which it wants something, whatever it is; and nothing. */
  wantsSome: string[];
  wantsNone: string[];
  /** The last production function that its body calls, and whether it wants an error. */
  calls?: string;
  wantsError: boolean;
}

export function neighbourOf(test: Test, trace: Trace, checks: Settled[]): Neighbour {
  const last = trace.calls.findLast(({ phase }) => phase === "body");
  const neighbour: Neighbour = {
    test,
    entered: [...trace.entered.keys()],
    wantsSome: [],
    wantsNone: [],
    calls: last && nameOf(last.value),
    wantsError: checks.some(({ atom }) => atom.claim === "throws" && !atom.negated),
  };
  for (const { strength, atom } of checks) {
    if (atom.claim !== "present" && atom.claim !== "truthy" && atom.claim !== "empty") continue;
    const subject = unaliased(atom.subject.value);
    if (subject.kind !== "result" && subject.kind !== "read") continue;
    if (strength === "real" && atom.negated !== (atom.claim === "empty")) neighbour.wantsNone.push(nameOf(subject));
    else if (strength === "hollow" && !atom.negated) neighbour.wantsSome.push(nameOf(subject));
  }
  return neighbour;
}

/** Where one test wants nothing from a function and another wants something, being there is that function's verdict. */
function excuseVerdicts(all: Neighbour[]): void {
  const absent = new Set(all.flatMap(({ wantsNone }) => wantsNone).filter((name) => !/^\d*$/.test(name)));
  for (const { test, wantsSome } of all) test.claimsOnlySurvival ||= wantsSome.some((name) => absent.has(name));
}

/** Where one test wants a function to throw, another that only calls it shows what it accepts. */
function excuseAcceptance(all: Neighbour[]): void {
  const rejecting = new Set(all.flatMap(({ calls, wantsError }) => (calls && wantsError ? calls : [])));
  for (const { test, calls = "" } of all) test.claimsOnlySurvival ||= test.checks.length === 0 && rejecting.has(calls);
}

const HARNESS = /(^|\/)(common|(test_)?helpers?|support|harness|test_?utils?)(\/|(_test)?\.(go|rs)$)/;

/**
 * A test of a helper is no test of a copy: nothing is replaced. A function is a helper if its file is the harness, or
 * if a test that reaches production code uses it too.
 */
function clearTestsOfHelpers(path: string, all: Neighbour[]): void {
  const isOnCopy = ({ test }: Neighbour): boolean => test.checks.some(({ reason }) => reason?.is === "copy-in-test");
  const onCopies = all.filter(isOnCopy);
  if (onCopies.length === 0) return;
  const helpers = new Set(
    all.filter((one) => one.test.targets.length > 0 && !isOnCopy(one)).flatMap(({ entered }) => entered),
  );
  for (const { test, entered } of onCopies) {
    const named = entered.filter((node) => node.name !== undefined && node.name !== test.name);
    if (!HARNESS.test(path) && !(named.length > 0 && named.every((node) => helpers.has(node)))) continue;
    for (const check of test.checks.filter(({ strength }) => strength === "mocked"))
      Object.assign(check, { strength: "real", reason: undefined });
  }
}

/** A test that another starts by name, in a copy of the test program, is that one's subject and not a test of its own. */
function clearChildProcesses(text: string, all: Neighbour[]): void {
  if (!/\bos\.Args\[0\]|\bos\.Executable\(|\bcurrent_exe\(/.test(text)) return;
  for (const { test } of all) {
    if (!text.includes(`${test.name}"`) && !text.includes(`${test.name}$"`)) continue;
    test.delegates = true;
    test.skip = undefined;
  }
}

export function readTogether(path: string, text: string, all: Neighbour[]): void {
  excuseVerdicts(all);
  excuseAcceptance(all);
  clearTestsOfHelpers(path, all);
  clearChildProcesses(text, all);
}
