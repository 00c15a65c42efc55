import type { Check, Test } from "../../model/facts.js";
import type { Reason } from "../../model/reasons.js";
import { wordsFor } from "../../verdict/wording.js";

/** How each framework spells "this equals that", so that a fix can be pasted. `%` stands for the value. */
const EQUALITY: Record<string, string> = {
  javascript: "expect(%).toEqual(expected)",
  chai: "expect(%).to.deep.equal(expected)",
  mocha: "assert.deepStrictEqual(%, expected)",
  cypress: "expect(%).to.deep.equal(expected)",
  node: "assert.deepStrictEqual(%, expected)",
  "node:assert": "assert.deepStrictEqual(%, expected)",
  "node:test": "assert.deepStrictEqual(%, expected)",
  ava: "t.deepEqual(%, expected)",
  tape: "t.deepEqual(%, expected)",
  tap: "t.same(%, expected)",
  uvu: "assert.equal(%, expected)",
  deno: "assertEquals(%, expected)",
  python: "assert % == expected",
  unittest: "self.assertEqual(%, expected)",
  django: "self.assertEqual(%, expected)",
  go: "if % != want { t.Errorf(…) }",
  testify: "assert.Equal(t, want, %)",
  gomega: "Expect(%).To(Equal(want))",
  ginkgo: "Expect(%).To(Equal(want))",
  rust: "assert_eq!(%, expected)",
};

const CALLED_WITH: Record<string, string> = {
  javascript: "expect(%).toHaveBeenCalledWith(…)",
  sinon: "sinon.assert.calledWith(%, …)",
  python: "%.assert_called_once_with(…)",
  go: 'On("Method", want)',
  gomock: "EXPECT().Method(want)",
  rust: ".with(eq(expected))",
};

function spelled(table: Record<string, string>, test: Test, check: Check | undefined, subject: string): string {
  const key = [check?.library, test.library, test.runner, test.language].find(
    (name) => name && Object.hasOwn(table, name),
  );
  return `\`${(table[key as string] as string).replace("%", () => subject)}\``;
}

function subjectOf(check: Check | undefined): string {
  return check && !check.helper && !check.subject.endsWith("…") ? check.subject : "result";
}

export function equalityFor(test: Test, check?: Check, subject = subjectOf(check)): string {
  return spelled(EQUALITY, test, check, subject);
}

export function calledWithFor(test: Test, check: Check): string {
  return spelled(
    CALLED_WITH,
    test,
    check,
    subjectOf(check).replace(/\.(called|call_?count|calledOnce|mock\.calls.*)$/i, ""),
  );
}

/** "`total` is only checked to be there", with the helper that does it. */
export function whatWeSaw({ subject, reason, helper }: Check): string {
  const through = helper && (helper.includes(" ") ? ` (in ${helper})` : ` (in \`${helper}\`)`);
  return `\`${subject}\` ${wordsFor(reason as Reason)}${through ?? ""}`;
}
