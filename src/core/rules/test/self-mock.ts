import type { Rule } from "../../model/detector.js";
import { onVerdict } from "./each-test.js";
import { go, js, PINNED, py, rs, samples } from "./samples.js";
import { whatWeSaw } from "./spelling.js";

export const selfMock: Rule = {
  id: "self-mock",
  severity: "error",
  summary: "a test whose result no production code decides",
  examines: "tests",
  detect: onVerdict("self-mock", (_, check) => ({
    message: `${whatWeSaw(check)}, so the test stays green when the real code is broken.`,
    fix:
      check.reason?.is !== "copy-in-test"
        ? "Call the real unit, and replace only what it depends on."
        : "Check what the production code returns, not what the test file makes.",
  })),
  page: {
    why: "A test that replaces the thing it names tests the replacement.",
    firesWhen:
      "The unit that the test calls and asserts on is itself replaced by a mock, or by a copy written in the test file, or the test only reads a mock's prepared answer back.",
    silentOn: "A mocked collaborator of real code. A spy that calls through. A partial mock that keeps the unit real.",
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
