import { withoutCommentLines } from "../../../core/base/lines.js";
import { lazy } from "../../../core/base/memo.js";
import { directoryOf, joinPath } from "../../../core/base/paths.js";
import { isResolved } from "../../../core/ci/words.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { Arguments } from "../../../shell/arguments.js";
import { argumentsOf, RUNNERS, runnerNamed } from "../../../shell/runners.js";
import { readStarts, type Start, scriptFiles } from "../../../shell/starts.js";
import { ROOT } from "../../../shell/survey.js";

/** What the repository's scripts say about how its tests are started. It can only clear a file of suspicion. */
export interface Commands {
  usesPytest(): boolean;
  usesUnittest(): boolean;
  /** Some command chooses its own patterns or configuration, or is another runner. */
  isCustom(): boolean;
  /** Whether a command may be given this file or folder, or be started in it. */
  names(path: string): boolean;
}

type Run = Start & { given: Arguments };

const LOADS_BY_CODE = /loadTestsFrom|unittest\.main\(.*defaultTest|DiscoverRunner|get_runner\(/;

function runsOf(start: Start): Run[] {
  const runner = runnerNamed(start.program);
  const isPython = runner ? RUNNERS[runner].language === "python" : /^python$|\.py$/.test(start.program);
  const given = isPython && (runner ? argumentsOf(runner, start.args) : new Arguments(start.args));
  return given ? [{ ...start, given }] : [];
}

function isCustom({ program, given }: Run): boolean {
  if (program === "unittest" || program === "django-admin") return given.has("-p --pattern");
  if (program !== "pytest") return runnerNamed(program) !== undefined;
  const overrides = given
    .all("-o --override-ini")
    .some((setting) => /^(python_|testpaths|addopts|norecursedirs)/.test(setting));
  return overrides || given.has("-c --config-file --pyargs");
}

export function openCommands(snapshot: Snapshot): Commands {
  const textOf = (file: string): string => withoutCommentLines(snapshot.read(file) ?? "");
  const mention = (pattern: RegExp): boolean => scriptFiles(snapshot).some((file) => pattern.test(textOf(file)));
  const runs = lazy(() => readStarts(snapshot).flatMap(runsOf));

  function pathsOf({ program, given, directory, file, sources }: Run): string[] {
    // What is only known when it runs may be any path that the scripts mention.
    const isOpen = runnerNamed(program) && (given.wild || directory === undefined || !given.operands.every(isResolved));
    const mentioned = isOpen
      ? sources
          .map(textOf)
          .join("\n")
          .replace(/--(ignore|deselect|cov)[\w-]*[= ]\S+/g, "")
      : "";
    const text = [...given.operands, ...given.rest, ...given.all("-s --start-directory"), mentioned].join(" ");
    const words = [...new Set(text.replaceAll(`${ROOT}/`, "").match(/[\w./-]+/g))].flatMap((word) => {
      const asModule = word.replaceAll(".", "/");
      return word === "." ? [""] : [word, asModule, `${asModule}.py`].filter((each) => /\w/.test(each));
    });
    const folders = [directory ?? "", directoryOf(sources.at(-1) ?? "")];
    return [
      ...words.flatMap((word) => folders.map((folder) => joinPath(folder, word))),
      ...[file, directory].flatMap((path) => path || []),
    ];
  }

  const named = lazy(() => new Set(runs().flatMap(pathsOf)));
  return {
    usesPytest: lazy(() => mention(/\bpy\.?test\b/i)),
    usesUnittest: lazy(() => runs().some(({ program }) => program === "unittest" || program === "django-admin")),
    isCustom: lazy(() => mention(LOADS_BY_CODE) || runs().some(isCustom)),
    names: (path) => named().has(path),
  };
}
