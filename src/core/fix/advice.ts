import { flatten } from "../change/walk.js";
import type { Check, Test } from "../model/facts.js";
import { runs } from "../verdict/summary.js";
import type { TestCode } from "./code.js";
import { fieldsOf, holds, sourceOf } from "./code.js";
import { offsetOf } from "./lines.js";
import { repeats } from "./repeats.js";

/** What to do with a test that no edit of ours would help, as far as that can be told without running it. */

export interface Advice {
  outcome: "safe-to-delete" | "tests-a-copy" | "needs-a-person";
  /** A clause. */
  reason: string;
}

const OWN_VALUES = ["own-literals", "read-back", "platform-only", "constant"];

/** All that it does is to check its own literals. A call that is no check may reach production code through a library. */
function checksOnlyItself({ test, text, statements }: TestCode): boolean {
  const { checks, targets, grounds } = test;
  const places = checks.map(({ location }) => offsetOf(text, location));
  const isOnLiterals = checks.every(({ reason }) => OWN_VALUES.includes(String(reason?.is)));
  const acts = statements.some(
    ({ node }) => !places.some((at) => holds(node, at)) && flatten(node).some(({ kind }) => kind === "call"),
  );
  return checks.length > 0 && isOnLiterals && targets.length === 0 && !grounds?.unit && !acts;
}

/** Whether one of the assertions says what that check does. */
function restates(pinned: string[], check: Check): boolean {
  const words = [...fieldsOf([check]), String(check.expected)];
  return check.strength === "real" && pinned.some((line) => words.every((word) => line.includes(word)));
}

/**
 * The test that a weak one would only repeat once it is repaired. `pending` are the weak tests that are repaired before it.
 * A test of another suite may have other hooks, so it counts only if it expects what would be `pinned`.
 */
export function repetitionOf(
  code: TestCode,
  codeOf: (test: Test) => TestCode | undefined,
  { pending = [], pinned = [] }: { pending?: Test[]; pinned?: string[] },
): Advice | undefined {
  const { test, neighbours } = code;
  // A check that is dead, or that asks about a mock or an effect, says that the test is for something else.
  if (test.checks.some(({ strength }) => strength === "inert" || strength === "called" || strength === "ran"))
    return undefined;
  const original = neighbours.find((other) => {
    const isAlike =
      other !== test &&
      runs(other) &&
      other.gates.length === 0 &&
      other.targets.some(({ name }) => name === test.targets[0]?.name) &&
      (other.setupDigest === test.setupDigest ||
        (other.rows.length + test.rows.length === 0 && other.checks.some((check) => restates(pinned, check))));
    const theirs = isAlike ? codeOf(other) : undefined;
    return theirs && repeats(code, theirs, pending.includes(other));
  });
  const reason = `it duplicates "${original?.name}", which makes the same calls and checks their result`;
  return original && { outcome: "safe-to-delete", reason };
}

export function adviceFor(test: Test, neighbours: Test[], code: TestCode | undefined): Advice | undefined {
  const evidence = test.grounds?.evidence;
  const copy = test.checks.find(({ reason }) => reason?.is === "copy-in-test");
  if (copy && code) {
    const name = copy.reason?.name ?? copiedName(copy.subject, code);
    const what = name ? `a copy of \`${name}\`` : "code";
    return {
      outcome: "tests-a-copy",
      reason: `it tests ${what} that is defined in the test file; import the real one`,
    };
  }
  if (evidence === "empty") return { outcome: "safe-to-delete", reason: "it is empty" };
  if (evidence === "no-production-code" || (code && checksOnlyItself(code)))
    return { outcome: "safe-to-delete", reason: "it runs no production code" };
  const original = neighbours.find(
    (other) => other.bodyDigest === test.bodyDigest && other.setupDigest === test.setupDigest && runs(other),
  );
  if (original && original.startLine !== test.startLine)
    return { outcome: "safe-to-delete", reason: `it has the same body and inputs as "${original.name}"` };
  if (test.checks.length > 0 && test.checks.every(({ strength }) => strength === "mocked"))
    return { outcome: "needs-a-person", reason: "it only reads the answer of a mock back; let it run the real code" };
  return undefined;
}

/** The function that gives a check its subject: `total` of `const result = total(cart)`, for `result.cents`. */
function copiedName(subject: string, code: TestCode): string {
  const rootOf = (text: string): string => (/^(?:await |new )*([\w$]*)/.exec(text) as string[])[1] as string;
  const root = rootOf(subject);
  for (const { node } of code.statements) {
    const isSource =
      node.kind === "assign" &&
      node.target.kind === "name" &&
      node.target.name === root &&
      node.value.kind !== "function" &&
      /^[\w$]/.test(sourceOf(code, node.value));
    if (isSource) return rootOf(sourceOf(code, node.value));
  }
  return root;
}
