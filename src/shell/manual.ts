import { PROJECT_FILES } from "../core/base/file-kinds.js";
import { baseName, directoryOf } from "../core/base/paths.js";
import { runCommand, runFile } from "./programs/dispatch.js";
import { testsStartedBy } from "./programs/opaque.js";
import { ANY_VARIABLE, type Call, RELEVANT, type Survey, startJob } from "./survey.js";
import { recipeNames, runJust } from "./tasks/just.js";
import { runUnreachedTargets } from "./tasks/make.js";
import { readPackage, runPackageScript } from "./tasks/packages.js";
import { environmentsOf, runTox } from "./tasks/tox.js";
import { readToxConfig } from "./tasks/tox-config.js";

/** A command as a Python script passes it to `subprocess`. */
const LIST_OF_WORDS = /\[[^[\]]*\]/g;

function start(survey: Survey, file: string, name: string): Call {
  // A list of leaves covers whatever a person may have set. A list of runs says what happens without that.
  const environment = { values: {}, unsure: survey.reader ? [] : [ANY_VARIABLE] };
  return {
    ...startJob(survey, name, "manual", environment),
    directory: directoryOf(file),
    location: { file, line: 1, column: 1 },
  };
}

/** Follows each script, target and recipe that CI has not reached, as a person would run it. */
export function readManualScripts(survey: Survey): void {
  const { reached } = survey;
  const relevant = (pattern: RegExp): string[] =>
    survey.named(pattern).filter((file) => survey.wanted(file) && RELEVANT.test(survey.text(file) ?? ""));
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
      // CI may have passed arguments to a script that a person runs without.
      if ((survey.reader && reached.has(`${file}:${name}`)) || !RELEVANT.test(`${name} ${text}`)) continue;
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
    const project = survey.findUp(directoryOf(file), ...PROJECT_FILES);
    runFile({ ...start(survey, file, file), directory: directoryOf(project ?? "") }, file, []);
  }
  for (const file of survey.reader ? relevant(/^run_?\w*tests?\w*\.py$/) : []) {
    const directory = directoryOf(survey.findUp(directoryOf(file), ...PROJECT_FILES) ?? "");
    for (const [list] of survey.text(file)?.matchAll(LIST_OF_WORDS) ?? []) {
      const argv = [...list.matchAll(/["']([^"']*)["']/g)].map(([, word]) => word as string);
      if (argv.includes("pytest"))
        runCommand({ ...start(survey, file, file), directory }, argv.slice(argv.indexOf("pytest")));
    }
  }
}
