import { laxerProject } from "../../change/laxer-project.js";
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
  summary: "coverage, CI or crucible's own settings grew laxer",
  examines: "configurations",
  detect({ before, after }) {
    const configs = [before, after].flatMap(({ facts }) => [...facts.ci.configs, ...facts.coverage.configs]);
    return {
      // Our own settings are compared even where they are the defaults.
      examined: new Set(configs).size + 1,
      detections: [...laxerProject(before, after), ...laxerSettings(before, after)].map(({ what, ...rest }) => ({
        ...rest,
        message: `${what}. What would have failed the build can now pass.`,
        fix: `Undo it, and mend what made the build fail. ${orAllow("gate-loosened")}`,
      })),
    };
  },
  page: {
    why: "When the code cannot meet the bar, the bar can be lowered in the same commit, in a file that reviewers skim.",
    firesWhen:
      "A coverage threshold fell or is gone. A new omit or pragma hides production code, however little. A CI test step can no longer fail, or CI stopped running the tests. In `crucible.json`, a rule's level or a coverage floor fell, a guard was removed or relaxed, or `ignore` or `assertionFunctions` grew. The baseline gained an entry, or a `crucible-ignore` comment was added. A repository's first baseline is a warning.",
    silentOn:
      "Tightening; a threshold that moved to another file; an omit of tests or generated code; a lenient CI leg added beside the strict ones; a suppression or baseline entry that moved with its test.",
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
