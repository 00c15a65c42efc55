import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { whatWeSaw } from "./spelling.js";

export const selfMock: Rule = {
  id: "self-mock",
  severity: "error",
  summary: "a test that checks a mock or a copy instead of the real code",
  examines: "tests",
  detect: onVerdict("self-mock", (_, check) => ({
    message: `${whatWeSaw(check)}, so the test stays green when the real code is broken.`,
    fix:
      check.reason?.is !== "copy-in-test"
        ? "Call the real code, and mock only its dependencies."
        : "Check what the production code returns, not what the test file makes.",
  })),
  page: {
    why: "A test that mocks the code under test only tests the mock.",
    firesWhen:
      "The code that the test calls and checks is a mock, or a copy that is written in the test file. The rule also fires when the test only checks the value that it told a mock to return.",
    silentOn:
      "The rule does not report a mocked dependency of real code, a spy that calls the real function, or a partial mock that keeps the code under test real.",
  },
  samples: samples({
    javascript: [
      `vi.mock("#fare", () => ({ fare: () => 450 }));\n\n${js(PINNED.javascript)}`,
      `vi.mock("#fare", async (actual) => ({ ...(await actual()), charge: vi.fn() }));\n\n${js(PINNED.javascript)}`,
    ],
    python: [
      py('with mock.patch("fares.fare", return_value=450):\n    assert fares.fare(5) == 450'),
      py('with mock.patch("fares.fare", return_value=450):\n    assert receipt(5) == "Total: 450"'),
    ],
    go: [
      `func fareOf(km int) int { return 250 + km*40 }\n\n${go(PINNED.go.replace("Fare", "fareOf"))}`,
      `func fareOf(km int) int { return 250 + km*40 }\n\n${go(PINNED.go.replace("450", "fareOf(5)"))}`,
    ],
    rust: [`fn fare(km: u32) -> u32 {\n    250 + km * 40\n}\n\n${rs(PINNED.rust)}`, rs(PINNED.rust)],
  }),
};
