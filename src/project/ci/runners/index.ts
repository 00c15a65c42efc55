import { Arguments } from "../../../shell/arguments.js";
import { runnerNamed } from "../../../shell/runners.js";
import { type RunReader, type Survey, startJob } from "../../../shell/survey.js";
import { runCargo } from "./cargo.js";
import { cargoOf, cfgOptions, featuresOf } from "./cargo-features.js";
import { runDjangoTests } from "./django.js";
import { runGo, runGoTest, runGotestsum } from "./go.js";
import { runJavaScriptRunner } from "./javascript.js";
import { defaultDeselections, runPytest } from "./pytest.js";
import { EVERYTHING, recordRun, runTestFile } from "./run.js";
import { runUnittest } from "./unittest.js";

export const RUN_READER: RunReader = {
  program(call, name, args) {
    if (/^(go|richgo)[\d.]*$/.test(name)) return runGo(call, args);
    if (name === "gotest") return runGoTest(call, args);
    if (name === "gotestsum") return runGotestsum(call, args);
    if (name === "cargo" || name === "cross") return runCargo(call, args);
    if (name === "pytest") return runPytest(call, args);
    if (name === "unittest") return runUnittest(call, args);
    if (name === "django-admin") return runDjangoTests(call, args);
    const runner = runnerNamed(name);
    return runner && runJavaScriptRunner(call, args, runner);
  },
  testFile: runTestFile,
};

/** What each runner does when it is started with no argument and no variable. */
export function addBareRuns(survey: Survey): void {
  const call = { ...startJob(survey, "", "bare"), location: { file: "", line: 1, column: 1 } };
  const hasCargo = survey.named(/^Cargo\.toml$/).length > 0;
  recordRun(call, "go", { scope: EVERYTHING });
  recordRun(call, "javascript", { scope: EVERYTHING });
  recordRun(call, "python", { scope: EVERYTHING, selections: defaultDeselections(survey) });
  recordRun(call, "rust", {
    scope: EVERYTHING,
    options: hasCargo ? survey.remember(cfgOptions) : [],
    features: hasCargo ? featuresOf(survey, survey.remember(cargoOf).packages(), new Arguments([])) : {},
  });
}
