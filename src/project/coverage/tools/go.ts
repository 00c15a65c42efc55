import { baseName, directoryOf, joinPath, relativeTo } from "../../../core/base/paths.js";
import type { ScriptCommand } from "../../../core/model/ci.js";
import type { Condition } from "../../../core/model/facts.js";
import { type GoModule, readBuildConstraint, readGoModules } from "../../../languages/go/project.js";
import { valueAt } from "../../../repo/formats/document.js";
import { escapeRegex } from "../../../repo/globs.js";
import { regexMatcher } from "../patterns.js";
import { type Filter, type Invocation, isUnexpanded, type Matcher, type Survey } from "../survey.js";
import { lineFilterOf } from "./line-filters.js";

const TOOL = "go test";
const TAKES_VALUE =
  /^--?(bench(time)?|count|cover(mode|pkg|profile)|cpu(profile)?|exec|fuzz(time)?|[gl]\w+flags|list|mod(file)?|memprofile|o|outputdir|p|parallel|run|shuffle|skip|tags|timeout|vet|C)$/;

export function readGoTools(survey: Survey): void {
  for (const file of survey.named(/^\.testcoverage\.ya?ml$/)) readTestCoverage(survey, file);
  const builds = [
    ...survey.invocations(/^go$/).filter(({ args }) => /^(test|build|install|run)$/.test(args[0] ?? "")),
    ...survey
      .invocations(/^gotestsum$/)
      .map((run) => ({ ...run, args: ["test", ...run.args.slice(run.args.indexOf("--") + 1)] })),
  ];
  const runs = builds.filter(({ args }) => args[0] === "test" && args.some((word) => /^--?cover/.test(word)));
  if (runs.length === 0) return;
  const modules = readGoModules(survey.snapshot);
  const otherTags = new Set(
    builds.filter((run) => !runs.includes(run)).flatMap((run) => tagsOf(survey, run).map((tag) => tag.pattern)),
  );
  for (const run of runs) {
    const module = modules.moduleOf(joinPath(run.directory, "go.mod"));
    if (!module) continue;
    survey.count(run.location.file);
    const measurement = { tool: TOOL, language: "go" as const, directory: module.directory, manual: !run.inCi };
    const chosen = [...packageFilters(survey, run, module), ...tagFilters(survey, run, module, otherTags)];
    // With no list, it measures the package at hand, and makes no claim about the others.
    const implied = operandsOf(run).length === 0 && run.pipedFrom.length === 0 && chosen.length === 0;
    const filters = implied ? packageFilters(survey, { ...run, args: ["test", "."] }, module) : chosen;
    survey.measurements.push({ ...measurement, filters, partial: true, implied });
    survey.measurements.push({ ...measurement, filters: profileFilters(survey, run, module), reportOnly: true });
  }
}

function operandsOf({ args }: Invocation): string[] {
  const words = args.slice(1, args.includes("-args") ? args.indexOf("-args") : undefined);
  return words.filter((word, at) => word !== "" && !word.startsWith("-") && !TAKES_VALUE.test(words[at - 1] ?? ""));
}

function packageFilters(survey: Survey, run: Invocation, module: GoModule): Filter[] {
  const covered = survey.options(run, /^--?coverpkg$/);
  const listed = covered.length > 0 ? covered.map(({ pattern }) => pattern) : operandsOf(run);
  // A list that is worked out at run time is read through the filters that `go list` is piped to.
  const computed = listed.some(isUnexpanded) || run.pipedFrom.length > 0;
  if (computed) {
    const text = [...listed, ...run.pipedFrom.flat()].join(" ");
    return survey.context.ci.commands
      .filter(({ pipedFrom, location }) => pipedFrom[0]?.[1] === "list" && location.file === run.location.file)
      .flatMap((command) => filtersOf(survey, command, (path) => joinPath(module.path, directoryOf(path)), true))
      .filter(({ pattern }) => text.includes(pattern));
  }
  const patterns = listed.flatMap((list) => list.split(","));
  if (patterns.some((pattern) => !pattern.startsWith(".") && !pattern.startsWith(module.path))) return [];
  const location = survey.find(listed[0] ?? "", run.location);
  return survey.includes(
    patterns.map((pattern) => ({ pattern, location })),
    (pattern) =>
      packageMatcher(
        pattern.startsWith(".") ? joinPath(module.path, relativeTo(run.directory, module.directory), pattern) : pattern,
        module,
      ),
  );
}

function packageMatcher(importPath: string, module: GoModule): Matcher {
  const source = importPath
    .replace(/\/\.\.\.$/, "\0")
    .split("...")
    .map(escapeRegex)
    .join(".*")
    .replace("\0", "(/.*)?");
  const matches = regexMatcher(`^${source}$`);
  return (path) => matches(joinPath(module.path, directoryOf(path)));
}

/** `grep` and `sed` over the profile that the run writes. Its lines start with the import path. */
function profileFilters(survey: Survey, run: Invocation, module: GoModule): Filter[] {
  const profiles = survey.options(run, /^--?coverprofile$/).map(({ pattern }) => baseName(pattern));
  if (profiles.length === 0) return [];
  const isProfile = (word: string): boolean =>
    profiles.includes(baseName(word)) || /cover[\w.-]*\.(out|txt|tmp|raw)\b|\.cov(erprofile)?$/.test(word);
  return survey.context.ci.commands.flatMap((command) => {
    const filter = command.directory === run.directory ? lineFilterOf(command.argv) : undefined;
    const [first] = command.pipedFrom;
    if (!filter || (first && !/^(cat|grep|egrep|sed|tail)$/.test(first[0] ?? ""))) return [];
    // With neither a file nor a pipe, it reads through a redirection.
    const inputs = first ?? (filter.files.length > 0 ? filter.files : lineOf(survey, command).split(/[\s<]+/));
    return inputs.some(isProfile)
      ? filtersOf(survey, command, (path) => `${module.path}/${path}:3.14,5.2 1 1`, false)
      : [];
  });
}

function lineOf(survey: Survey, { location }: ScriptCommand): string {
  return survey.snapshot.read(location.file)?.split("\n")[location.line - 1]?.replace(/>.*/, "") ?? "";
}

function filtersOf(
  survey: Survey,
  command: ScriptCommand,
  asLine: (path: string) => string,
  mayKeep: boolean,
): Filter[] {
  const filter = lineFilterOf(command.argv, (file) => survey.snapshot.read(joinPath(command.directory, file)));
  if (!filter || (filter.keeps && !mayKeep)) return [];
  const entries = filter.patterns.map((pattern) => ({ pattern, location: survey.find(pattern, command.location) }));
  const compile = (pattern: string): Matcher => {
    const regex = filter.compile(pattern);
    return (path) => regex.test(asLine(path));
  };
  return filter.keeps ? survey.includes(entries, compile) : survey.excludes(entries, compile);
}

function tagsOf(survey: Survey, run: Invocation): ReturnType<Survey["options"]> {
  // A repeated `-tags` keeps only the last.
  const last = run.args.findLastIndex((word) => /^--?tags(=|$)/.test(word));
  return last < 0 ? [] : survey.options({ ...run, args: run.args.slice(last) }, /^--?tags$/, /[, ]/);
}

/** A tag that no other build sets, and under which a file drops out. */
function tagFilters(survey: Survey, run: Invocation, module: GoModule, otherTags: Set<string>): Filter[] {
  const tags = tagsOf(survey, run);
  const names = tags.map(({ pattern }) => pattern);
  return tags
    .filter(({ pattern }) => !otherTags.has(pattern))
    .map((tag) => ({
      ...tag,
      kind: "tag",
      hides: (path) => {
        const condition = readBuildConstraint(survey.snapshot.read(joinPath(module.directory, path)) ?? "")?.condition;
        return (
          condition !== undefined &&
          mayBe(
            true,
            condition,
            names.filter((name) => name !== tag.pattern),
          ) &&
          !mayBe(true, condition, names)
        );
      },
    }));
}

function mayBe(wanted: boolean, condition: Condition, tags: string[]): boolean {
  if (condition.is === "tag") return tags.includes(condition.name) === wanted;
  if (condition.is === "not") return mayBe(!wanted, condition.of, tags);
  if (condition.is !== "all" && condition.is !== "any") return true;
  return condition.of[(condition.is === "all") === wanted ? "every" : "some"]((part) => mayBe(wanted, part, tags));
}

function readTestCoverage(survey: Survey, file: string): void {
  const tool = "go-test-coverage";
  const document = survey.open(file);
  survey.thresholdsIn(tool, document, ["threshold"], ["file", "package", "total"]);
  for (const [index, override] of [valueAt(document.data, "override") ?? []].flat().entries()) {
    survey.thresholdsIn(tool, document, ["override", index], ["threshold"], `${valueAt(override, "path")}.`);
  }
  const filters = survey.excludes(survey.entries(document, ["exclude", "paths"]), (source) => {
    const matches = regexMatcher(source);
    return (path) => matches(path) || matches(directoryOf(path));
  });
  survey.measurements.push({ tool, language: "go", directory: directoryOf(file), filters, reportOnly: true });
}
