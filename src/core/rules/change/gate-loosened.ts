import { laxerProject } from "../../change/laxer-project.js";
import { laxerRuns } from "../../change/laxer-runs.js";
import { laxerSetup } from "../../change/laxer-setup.js";
import type { Change } from "../../change/model.js";
import { orAllow } from "../../change/wording.js";
import type { Rule } from "../../model/detector.js";
import { project, workflow } from "../ci/sample-projects.js";
import { laxerSettings } from "./laxer-settings.js";

const thresholds = (lines: number): Record<string, string> => ({
  "vitest.config.ts": `export default { test: { coverage: { thresholds: { lines: ${lines} } } } };\n`,
});
const levels = (level: string): Record<string, string> => ({
  "crucible.json": `{ "rules": { "sleep-sync": "${level}" } }\n`,
});

export const gateLoosened: Rule<Change> = {
  id: "gate-loosened",
  severity: "error",
  summary: "coverage, CI, the test runner or crucible itself was set to let more through",
  examines: "configurations",
  detect({ before, after }) {
    const configs = [before, after].flatMap(({ facts }) => [...facts.ci.configs, ...facts.coverage.configs]);
    return {
      // Our own settings are compared even where they are the defaults.
      examined: new Set(configs).size + 1,
      detections: [laxerProject, laxerRuns, laxerSetup, laxerSettings]
        .flatMap((look) => look(before, after))
        .map(({ what, ...rest }) => ({
          ...rest,
          message: `${what}. What would have failed the build may now pass.`,
          fix: `Undo it, and fix what made the build fail. ${orAllow("gate-loosened")}`,
        })),
    };
  },
  page: {
    why: "When the code cannot meet the bar, the bar can be lowered in the same commit, in a file that reviewers skim.",
    firesWhen:
      "A coverage threshold fell, is gone or became `informational`. A new omit or pragma hides production code, however little.\n\nA CI step or the `test` script can no longer fail, no longer runs a test that it ran, no longer starts for a pull request, or lost a detector such as `-race`. A doc test is now skipped. The runner now passes with no tests, updates snapshots, or has a hook that rewrites outcomes or the exit status.\n\nIn `crucible.json`, a rule's level or a coverage floor fell, a guard was removed or relaxed, `ignore` or `assertionFunctions` grew, or waivers no longer need a label. The baseline gained an entry, or a `crucible-ignore` comment was added. A CI step, git hook or agent hook that ran crucible is gone, can no longer fail, or demands less.\n\nIt is a warning for new retries, for tests that no longer run on Windows or macOS, for a doc test that is ignored only on another target than Linux, for a new condition on a test step that cannot be evaluated, and for a repository's first baseline.",
    silentOn:
      "Stricter settings. A threshold, step or hook that moved to another file. Tests that moved to another job which also runs for pull requests. An omit of tests or generated code. A lenient job, or a script that updates snapshots, added beside the strict ones. A suppression or baseline entry that moved with its test.",
  },
  samples: [
    {
      language: "javascript",
      shared: { ...project("javascript"), ...thresholds(90) },
      bad: thresholds(60),
      good: thresholds(95),
    },
    {
      language: "python",
      shared: project("python"),
      bad: { ".coveragerc": "[run]\nomit = fare.py\n" },
      good: { ".coveragerc": "[run]\nomit = test_*.py\n" },
    },
    {
      language: "go",
      shared: { ...project("go"), ...workflow("run: go test ./...") },
      bad: workflow("run: go test ./... || true"),
      good: workflow("run: go test -race ./..."),
    },
    { language: "rust", shared: project("rust"), bad: levels("off"), good: levels("error") },
  ],
};
