import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, py, rs, samples } from "./samples.js";
import { calledWithFor, whatWeSaw } from "./spelling.js";

const JS_BANK = "const bank = { debit: vi.fn() };\ncharge(bank, 5);\n";
const PY_BANK = "bank = mock.Mock()\ncharge(bank, 5)\n";

function goTest(amount: string): string {
  const bank = "type mockBank struct{ mock.Mock }\n\nfunc (m *mockBank) Debit(cents int) { m.Called(cents) }\n\n";
  return bank + go(`bank := &mockBank{}\nbank.On("Debit", ${amount})\nCharge(bank, 5)\nbank.AssertExpectations(t)`);
}

function rustTest(check: string): string {
  const bank =
    "struct MockBank { called: bool, cents: u32 }\n\nimpl Bank for MockBank {\n    fn debit(&mut self, cents: u32) { self.called = true; self.cents = cents; }\n}\n\n";
  return bank + rs(`let mut bank = MockBank { called: false, cents: 0 };\ncharge(&mut bank, 5);\n${check}`);
}

export const mockOnlyAssertion: Rule = {
  id: "mock-only-assertion",
  severity: "warning",
  summary: "a test that only checks that a mock was called",
  examines: "tests",
  detect: onVerdict("mock-only-assertion", (test, check) => ({
    message: `${whatWeSaw(check)}, so the test passes with any arguments and any result.`,
    fix: `Check the arguments, as in ${calledWithFor(test, check)}, or check the result.`,
  })),
  page: {
    why: "A check that a payment function was called does not show that the amount was right.",
    firesWhen: "The test only asserts that mocks were called, and does not check any argument.",
    silentOn:
      "The rule does not report a check of the arguments, or of a callback that the test passed in. It also accepts a check that a mock was not called, was called an exact number of times above one, or was called once although the test made the same call twice.",
  },
  samples: samples({
    javascript: [
      js(`${JS_BANK}expect(bank.debit).toHaveBeenCalled();`),
      js(`${JS_BANK}expect(bank.debit).toHaveBeenCalledWith(450);`),
    ],
    python: [py(`${PY_BANK}bank.debit.assert_called_once()`), py(`${PY_BANK}bank.debit.assert_called_once_with(450)`)],
    go: [goTest("mock.Anything"), goTest("450")],
    rust: [rustTest("assert!(bank.called);"), rustTest("assert_eq!(bank.cents, 450);")],
  }),
};
