import { baseName, directoryOf } from "../../core/base/paths.js";
import { Arguments } from "./commands/arguments.js";
import { runFile } from "./commands/dispatch.js";
import { testsStartedBy } from "./commands/opaque.js";
import { cargoOf, featuresOf } from "./runners/cargo-features.js";
import { defaultDeselections } from "./runners/pytest.js";
import { EVERYTHING, recordRun } from "./runners/run.js";
import { type Call, type Job, RELEVANT, type Survey, startJob } from "./survey.js";
import { recipeNames, runJust } from "./tasks/just.js";
import { runUnreachedTargets } from "./tasks/make.js";
import { readPackage, runPackageScript } from "./tasks/packages.js";
import { environmentsOf, runTox } from "./tasks/tox.js";
import { readToxConfig } from "./tasks/tox-config.js";

function start(survey: Survey, file: string, name: string, origin: Job["origin"] = "manual"): Call {
  return { ...startJob(survey, name, origin), directory: directoryOf(file), location: { file, line: 1, column: 1 } };
}

/** Follows each script, target and recipe that CI has not reached, as a person would run it. */
export function readManualScripts(survey: Survey): void {
  const { reached } = survey;
  const relevant = (pattern: RegExp): string[] =>
    survey.named(pattern).filter((file) => RELEVANT.test(survey.text(file) ?? ""));
  for (const file of relevant(/^(GNUmakefile|[mM]akefile)$/))
    runUnreachedTargets((name) => start(survey, file, name), file);
  for (const file of relevant(/^(\.?justfile|Justfile|JUSTFILE)$/)) {
    for (const name of recipeNames(survey, file)) {
      if (!reached.has(`${directoryOf(file)}:just:${name}`)) runJust(start(survey, file, `just ${name}`), [name]);
    }
  }
  for (const owner of relevant(/^package\.json$/).flatMap((file) => survey.remember(readPackage, file) ?? [])) {
    const { file } = owner.manifest;
    for (const [name, text] of Object.entries(owner.scripts)) {
      if (reached.has(`${file}:${name}`) || !RELEVANT.test(`${name} ${text}`)) continue;
      runPackageScript(start(survey, file, `npm run ${name}`), owner, name);
    }
  }
  for (const config of relevant(/^(tox\.(ini|toml)|pyproject\.toml|setup\.cfg)$/).flatMap(
    (file) => survey.remember(readToxConfig, file) ?? [],
  )) {
    for (const name of environmentsOf(config).all) {
      if (!reached.has(`${config.file}:${name}`))
        runTox(start(survey, config.file, `tox -e ${name}`), ["-c", baseName(config.file), "-e", name]);
    }
  }
  for (const file of relevant(/\.(ba)?sh$/)) {
    const text = survey.text(file) ?? "";
    if (reached.has(file) || (testsStartedBy(text)?.length === 0 && !/cover|\btest .*\.\.\./.test(text))) continue;
    const project = survey.findUp(
      directoryOf(file),
      "package.json",
      "pyproject.toml",
      "setup.py",
      "go.mod",
      "Cargo.toml",
    );
    runFile({ ...start(survey, file, file), directory: directoryOf(project ?? "") }, file, []);
  }
}

/** What each runner does when it is started with no argument and no variable. */
export function addBareRuns(survey: Survey): void {
  const call = start(survey, "", "", "bare");
  const hasCargo = survey.named(/^Cargo\.toml$/).length > 0;
  recordRun(call, "go", { scope: EVERYTHING });
  recordRun(call, "javascript", { scope: EVERYTHING });
  recordRun(call, "python", { scope: EVERYTHING, selections: defaultDeselections(survey) });
  recordRun(call, "rust", {
    scope: EVERYTHING,
    features: hasCargo ? featuresOf(survey, survey.remember(cargoOf).packages(), new Arguments([])) : {},
  });
}
