import { directoryOf, joinPath, languageOf } from "../../../core/base/paths.js";
import { type Document, type KeyPath, valueAt } from "../../../repo/formats/document.js";
import { isNegation, METRICS, treeMatcher, unless, withoutDot } from "../patterns.js";
import type { Entry, Invocation, Matcher, Survey } from "../survey.js";

const FILES = {
  c8: [".c8rc", ".c8rc.json", ".nycrc", ".nycrc.json"],
  nyc: [".nycrc", ".nycrc.json", ".nycrc.yml", ".nycrc.yaml", "nyc.config.js", "nyc.config.cjs", "nyc.config.mjs"],
};
const SWITCH = /^(--(all|100|check-coverage|per-file|clean|cache|silent|skip-full|skip-empty|no-[\w-]+)|-[as])$|=/;

type Tool = keyof typeof FILES;

export async function readNyc(survey: Survey): Promise<void> {
  const manifests = survey.named(/^package\.json$/).filter((file) => survey.mentions(file, /"(c8|nyc)"\s*:\s*\{/));
  const files = survey.named(/^(\.(c8|nyc)rc(\.\w+)?|nyc\.config\.[cm]?js)$/);
  const runs = { c8: survey.invocations(/^c8$/), nyc: survey.invocations(/^nyc$/) };
  const directories = [
    ...[...manifests, ...files].map(directoryOf),
    ...[...runs.c8, ...runs.nyc].map((run) => run.directory),
  ];
  for (const directory of new Set(directories)) {
    const manifest = joinPath(directory, "package.json");
    const named = (["c8", "nyc"] as const).filter(
      (tool) =>
        runs[tool].some((run) => run.directory === directory) ||
        survey.mentions(manifest, new RegExp(`"${tool}"\\s*:\\s*"`)),
    );
    const guess: Tool =
      survey.mentions(manifest, /"c8"/) ||
      FILES.c8.slice(0, 2).some((name) => files.includes(joinPath(directory, name)))
        ? "c8"
        : "nyc";
    for (const tool of named.length > 0 ? named : [guess]) {
      const here = runs[tool].filter((run) => run.directory === directory).map(ownArguments);
      for (const run of here.length > 0 ? here : [undefined]) await measure(survey, tool, directory, run);
    }
  }
}

/** The options before the command that the tool wraps. */
function ownArguments(run: Invocation): Invocation {
  const { args } = run;
  const isCommand = (word: string, at: number): boolean =>
    !/^(-|report$|check-coverage$)/.test(word) &&
    (!args[at - 1]?.startsWith("-") || SWITCH.test(args[at - 1] as string));
  const end = args.findIndex(isCommand);
  return end < 0 ? run : { ...run, args: args.slice(0, end) };
}

async function measure(survey: Survey, tool: Tool, directory: string, run: Invocation | undefined): Promise<void> {
  const named = run ? survey.options(run, /^(-c|--config|--nycrc-path)$/).map(({ pattern }) => pattern) : [];
  const file = [...named, ...FILES[tool]]
    .map((name) => joinPath(directory, name))
    .find((path) => survey.snapshot.has(path));
  const manifest = joinPath(directory, "package.json");
  const sources: [Document, KeyPath][] = [];
  if (file && languageOf(file)) {
    const { readScriptConfig } = await import("../../../languages/javascript/project.js");
    sources.push([survey.open(file, () => readScriptConfig(survey.snapshot, file)), []]);
  } else if (file) sources.push([survey.open(file), []]);
  if (survey.mentions(manifest, new RegExp(`"${tool}"\\s*:\\s*\\{`))) sources.push([survey.open(manifest), [tool]]);

  for (const [document, at] of sources) {
    survey.thresholdsIn(tool, document, at, METRICS);
    if (valueAt(document.data, ...at, "100") === true)
      survey.threshold(tool, "100", 100, document.locate([...at, "100"]));
  }
  if (run)
    survey.thresholdsOf(
      tool,
      run,
      METRICS.map((metric) => `--${metric}`),
    );
  if (run?.args.includes("--100")) survey.threshold(tool, "--100", 100, run.location);

  const setting = (key: string, flag: RegExp): Entry[] => {
    const given = run ? survey.options(run, flag) : [];
    const set = sources.map(([document, at]) => survey.entries(document, [...at, key])).find(Boolean);
    return given.length > 0 ? given : (set ?? []);
  };
  const excluded = setting("exclude", /^(-x|--exclude)$/);
  const included = setting("include", /^(-n|--include)$/);
  const compile = (written: string): Matcher => treeMatcher(withoutDot(written.replace(/^!/, "")));
  const restored = excluded.filter(isNegation).map(({ pattern }) => compile(pattern));
  const hiding = [...excluded.filter((entry) => !isNegation(entry)), ...included.filter(isNegation)];
  const filters = [
    ...survey.excludes(hiding, (pattern) => unless(compile(pattern), restored)),
    ...survey.includes(
      included.filter((entry) => !isNegation(entry)),
      compile,
    ),
  ];
  const reportOnly = /^(report|check-coverage)$/.test(run?.args[0] ?? "");
  survey.measurements.push({
    tool,
    language: "javascript",
    directory,
    filters,
    manual: run?.inCi === false,
    reportOnly,
  });
}
