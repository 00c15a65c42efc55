import { directoryOf, joinPath } from "../../../core/base/paths.js";
import { readCargo } from "../../../languages/rust/project.js";
import { isTable, valueAt } from "../../../repo/formats/document.js";
import { wildcard } from "../../../repo/globs.js";
import { regexMatcher, SOMEWHERE, withoutDot } from "../patterns.js";
import type { Entry, Invocation, Matcher, Survey } from "../survey.js";

export function readRustTools(survey: Survey): void {
  for (const run of survey.invocations(/^(cargo-)?llvm-cov$/)) readLlvmCov(survey, run);
  const runs = survey.invocations(/^(cargo-)?tarpaulin$/);
  const named = runs.flatMap((run) =>
    survey.options(run, /^--config$/).map(({ pattern }) => joinPath(run.directory, pattern)),
  );
  const found = survey
    .named(/^\.?tarpaulin\.toml$/)
    .filter(
      (file) =>
        !file.endsWith(".tarpaulin.toml") || !survey.snapshot.has(joinPath(directoryOf(file), "tarpaulin.toml")),
    );
  for (const run of runs) {
    survey.thresholdsOf("tarpaulin", run, ["--fail-under"]);
    measureTarpaulin(survey, run.directory, (key) => listOption(survey, run, `--${key}`), {
      manual: !run.inCi,
      reportOnly: found.length > 0,
    });
  }
  for (const file of new Set([...found, ...named.filter((path) => survey.snapshot.has(path))])) {
    const document = survey.open(file);
    const profiles = Object.keys(document.data as object).filter((name) => isTable(valueAt(document.data, name)));
    for (const profile of profiles) {
      survey.thresholdsIn("tarpaulin", document, [profile], ["fail-under"], `${profile}.`);
      if (profile === "report") continue;
      const directory = found.includes(file) ? directoryOf(file) : (runs[0]?.directory ?? "");
      measureTarpaulin(survey, directory, (key) => survey.entries(document, [profile, key]), { partial: true });
    }
  }
}

function measureTarpaulin(
  survey: Survey,
  directory: string,
  setting: (key: string) => Entry[] | undefined,
  traits: { manual?: boolean; partial?: boolean; reportOnly?: boolean },
): void {
  const filters = [
    ...survey.excludes(setting("exclude-files"), tarpaulinMatcher),
    ...survey.excludes(setting("exclude"), (name) => packageMatcher(survey, directory, name)),
    ...survey.includes(setting("include-files"), tarpaulinMatcher),
  ];
  // A profile for chosen packages says nothing about the others.
  const reportOnly = traits.reportOnly || (setting("packages") ?? []).length > 0;
  survey.measurements.push({ tool: "tarpaulin", language: "rust", directory, filters, ...traits, reportOnly });
}

/** An option of tarpaulin takes every word up to the next option. */
function listOption(survey: Survey, { args, location }: Invocation, flag: string): Entry[] {
  let current = "";
  const spelt = args.flatMap((word) => {
    if (word.startsWith("-")) current = word;
    return word.startsWith(`${flag}=`) ? [word] : current === flag && word !== flag ? [`${flag}=${word}`] : [];
  });
  return survey.options({ args: spelt, location }, /^/);
}

/** Its star crosses folders. */
function tarpaulinMatcher(pattern: string): Matcher {
  return regexMatcher(wildcard(withoutDot(pattern), "tarpaulin"));
}

function readLlvmCov(survey: Survey, run: Invocation): void {
  if (/^(clean|show-env)$/.test(run.args[0] ?? "")) return;
  const { directory } = run;
  const flags = ["lines", "functions", "regions", "file-lines"].map((unit) => `--fail-under-${unit}`);
  survey.thresholdsOf("llvm-cov", run, flags);
  const filters = [
    ...survey.excludes(survey.options(run, /^--ignore-filename-regex$/), (source) =>
      regexMatcher(source, `/${joinPath(SOMEWHERE, directory)}/`),
    ),
    ...survey.excludes(survey.options(run, /^--exclude(-from-report)?$/), (name) =>
      packageMatcher(survey, directory, name),
    ),
  ];
  const reportOnly = survey.options(run, /^(-p|--package)$/).length > 0 || run.args.includes("--no-report");
  survey.measurements.push({ tool: "llvm-cov", language: "rust", directory, filters, manual: !run.inCi, reportOnly });
}

/** The files of the workspace's packages with such a name, which may be a glob. */
function packageMatcher(survey: Survey, directory: string, name: string): Matcher {
  const isNamed = tarpaulinMatcher(name);
  const cargo = readCargo(survey.snapshot);
  return (path) => isNamed(cargo.packageOf(joinPath(directory, path))?.name ?? "");
}
