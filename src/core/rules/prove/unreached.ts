import { eachVerdict, type ProveRule } from "./verdicts.js";

export const UNREACHED: ProveRule = {
  id: "unreached",
  severity: "error",
  summary: "a test runs no production code",
  examines: "tests with a verdict",
  page: {
    why: "If a test runs no production code, no bug in that code can make it fail.",
    firesWhen:
      "`crucible prove` saw the test run and pass. No production function was called by it or by its setup, and it reads nothing that production code made. It is a warning for a Go example.",
    silentOn:
      "The rule does not report a test of a production constant, of a project file that it names or of a helper inside a production package, a test of work that is done at import, a compile-time test, or a test that starts a process which crucible cannot follow. Those tests are inconclusive.",
  },
  detect: eachVerdict(
    ({ outcome, unexecuted }) => outcome === "unreached" && !unexecuted,
    () => ({
      message: "It passed without calling any production function, so no bug in one can fail it.",
      fix: "Call the real code, not a mock or a copy of it, and check its result.",
    }),
  ),
};
