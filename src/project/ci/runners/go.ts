import { baseName, directoryOf, isWithin, joinPath } from "../../../core/base/paths.js";
import { isResolved, variableIn } from "../../../core/ci/words.js";
import { type Filter, UNRESOLVED } from "../../../core/model/ci.js";
import { type GoModules, readGoModules } from "../../../languages/go/project.js";
import { escapeRegex } from "../../../repo/globs.js";
import { Arguments } from "../../../shell/arguments.js";
import { blind } from "../../../shell/doubt.js";
import { exactly } from "../../../shell/patterns.js";
import { runCommand } from "../../../shell/programs/dispatch.js";
import { runProgramFile, runProgramFolder } from "../../../shell/programs/opaque.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, enter, resolvePath, type Survey } from "../../../shell/survey.js";
import { splitWords } from "../../../shell/words.js";
import { anyOf, matching, noneOf, optionsOf, recordRun, rejectAny, selectAny, UNKNOWN, under } from "./run.js";

const VALUED =
  "-C -tags -run -skip -bench -benchtime -count -cpu -parallel -p -timeout -covermode -coverpkg -coverprofile -o " +
  "-ldflags -gcflags -asmflags -mod -modfile -exec -vet -fuzz -fuzztime -shuffle -list -cpuprofile -memprofile " +
  "-outputdir -overlay -buildmode -toolexec -trace -test.run -test.skip -test.timeout";

function modulesOf({ snapshot }: Survey): GoModules {
  return readGoModules(snapshot);
}

export function runGo(outer: Call, words: string[]): Status {
  const front = new Arguments(words, { valued: "-C", untilOperand: true, singleDash: true });
  const call = enter(outer, front.last("-C"));
  const [verb = "", ...rest] = front.operands;
  if (verb === "test") return runGoTest(call, rest);
  if (!isResolved(verb)) return blind(call, "a go command that is only known when it runs", { languages: ["go"] });
  if (verb === "env" && rest.includes("-w") && rest.some((word) => word.startsWith("GOFLAGS=")))
    call.job.exported.values.GOFLAGS = UNRESOLVED;
  if (verb !== "run" && verb !== "tool") return [];
  const [target = "", ...args] = new Arguments(rest, { valued: VALUED, untilOperand: true, singleDash: true }).operands;
  const path = resolvePath(call.directory, target);
  if (verb === "run" && call.survey.snapshot.has(path)) return runProgramFile(call, path, args);
  const folder = verb === "run" ? call.survey.remember(modulesOf).folderOf(target, `${call.directory}/_`) : undefined;
  if (folder !== undefined && call.survey.isFolder(folder)) return runProgramFolder(call, folder, "go", args);
  const program = baseName(target.replace(/(\/v\d+)?(@.*)?$/, ""));
  return /^(cover|covdata|vet|pprof|test2json)$/.test(program) ? [] : runCommand(call, [program, ...args]);
}

export function runGotestsum(call: Call, words: string[]): Status {
  const args = new Arguments(words, { valued: "--packages --format -f --junitfile --jsonfile" });
  if (args.operands[0] === "tool" || args.has("--version")) return [];
  if (args.has("--raw-command")) return runCommand(call, args.rest);
  const packages = args.all("--packages").flatMap(splitWords);
  const given = [
    ...packages,
    ...args.operands.filter((word) => word.startsWith(".")),
    ...(args.wild ? [UNRESOLVED] : []),
    ...args.rest,
  ];
  return runGoTest(call, given.length > 0 ? given : ["./..."]);
}

export function runGoTest(outer: Call, words: string[]): Status {
  const end = words.indexOf("-args");
  const inherited = splitWords(variableIn(outer.environment, "GOFLAGS") ?? "");
  const args = new Arguments([...inherited, ...(end < 0 ? words : words.slice(0, end))], {
    valued: VALUED,
    singleDash: true,
  });
  const passed = new Arguments(end < 0 ? [] : words.slice(end + 1), { singleDash: true });
  const call = enter(outer, args.last("-C"));
  if (args.has("-list -h -help -n")) return [];
  if (args.has("-c")) return blind(call, "a compiled test binary", { languages: ["go"] });
  const patterns = args.operands.filter((word) => !args.doubtful.has(word) || /[./]|^(all|work)$/.test(word));
  const run = args.last("-run -test.run");
  const skip = args.last("-skip -test.skip");
  const { survey, directory } = call;
  const module = survey.findUp(directory, "go.mod");
  const packages = (patterns.length > 0 ? patterns : ["."]).map((pattern) => packagesOf(call, pattern));
  const home = module === undefined ? [] : [moduleFilter(survey, directoryOf(module))];
  return recordRun(call, "go", {
    scope: anyOf([...home, ...packages, ...(args.wild ? [UNKNOWN] : [])]),
    selections: [
      ...selectAny(
        packages,
        patterns.length > 0 ? "does not name its package" : "names no package, so it tests only the current one",
      ),
      ...selectAny(run === undefined ? [] : [topLevel(run)], `leaves it out with \`-run ${brief(run ?? "")}\``),
      ...rejectAny(
        !skip || skip.includes("/") ? [] : [topLevel(skip)],
        `leaves it out with \`-skip ${brief(skip ?? "")}\``,
      ),
    ],
    options: optionsOf(args, passed),
    tags: [...(args.last("-tags") ?? "").split(/[\s,'"]+/), ...(args.wild ? [UNRESOLVED] : [])],
  });
}

/** `-run` asks about top-level functions, and we cannot tell which of those starts a suite's method or a spec. */
function topLevel(pattern: string): Filter {
  const first = /[(|].*\/|\/.*\|/.test(pattern) ? UNKNOWN : matching("name", pattern.split("/")[0] as string);
  if (/^(\^\$|\$\^|\^?(x{3,}|none|nothing)\$?)$/i.test(pattern)) return first;
  const nested: Filter = { is: "title", pattern: "\\s|^(?!Test|Example|Fuzz)" };
  return anyOf([
    { is: "all", of: [{ is: "not", of: nested }, first] },
    { is: "all", of: [nested, UNKNOWN] },
  ]);
}

/** A folder without the modules nested in it. */
function moduleFilter(survey: Survey, folder: string): Filter {
  const nested = survey
    .remember(modulesOf)
    .all.filter(({ directory }) => directory !== folder && isWithin(directory, folder));
  return { is: "all", of: [under(folder), noneOf(nested.map(({ directory }) => under(directory)))] };
}

/** The folders that `ignore` in go.mod takes out of `...`: `./x` at the module's root, and `x` at any depth. */
function ignoredByModule(survey: Survey, file: string): Filter[] {
  const text = (survey.text(file) ?? "").replace(/\/\/.*/g, "");
  const root = escapeRegex(file.replace(/go\.mod$/, ""));
  return [...text.matchAll(/^[ \t]*ignore\b[ \t]*(?:\(([^)]*)\)|(.+))/gm)]
    .flatMap(([, block, line]) => splitWords(block ?? line ?? ""))
    .map((path) => ({
      is: "path",
      pattern: `^${root}${path.startsWith("./") ? "" : "(.*/)?"}${escapeRegex(joinPath(path))}/`,
    }));
}

function packagesOf({ survey, directory }: Call, pattern: string): Filter {
  const stem = pattern.replace(/\/?\.\.\.$/, "");
  const local = /^[./]|\.go$/.test(pattern);
  const folder = local ? resolvePath(directory, stem) : survey.remember(modulesOf).folderOf(stem, `${directory}/_`);
  if (folder === undefined || !isResolved(folder + directory) || /[*{]|\.\.\./.test(stem)) return UNKNOWN;
  if (pattern.endsWith(".go")) return { is: "path", pattern: exactly(folder) };
  if (!survey.isFolder(folder)) return UNKNOWN;
  if (stem === pattern) return { is: "path", pattern: `^${escapeRegex(folder && `${folder}/`)}[^/]*$`, text: folder };
  const hidden: Filter = { is: "path", pattern: `^${escapeRegex(folder && `${folder}/`)}(.*/)?[._][^/]*/` };
  // An import path, or a workspace root that is no module itself, reaches into the modules below it.
  const crosses = !local || survey.findUp(folder, "go.mod") === undefined;
  return {
    is: "all",
    of: [
      crosses ? under(folder) : moduleFilter(survey, folder),
      noneOf([hidden, ...survey.remember(ignoredByModule, survey.findUp(folder, "go.mod") ?? "")]),
    ],
  };
}
