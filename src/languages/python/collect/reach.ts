import { pathsMatching } from "../../../core/base/lookups.js";
import { lazy, memoize } from "../../../core/base/memo.js";
import { ancestorsOf, baseName, directoryOf, isWithin, joinPath, relativeTo } from "../../../core/base/paths.js";
import type { Uncollected } from "../../../core/model/facts.js";
import { globMatcher } from "../../../repo/globs.js";
import { fnmatch, matchesPath } from "../config/patterns.js";
import type { PytestConfig } from "../config/pytest.js";
import { isCallOf, itemsOf, stringsIn } from "../lower/nodes.js";
import type { Sources } from "../resolve/sources.js";
import { openCommands } from "./commands.js";

/** Whether a runner opens a file by itself. */
export interface Reach {
  runner: "pytest" | "unittest";
  /** Why the runner passes the file by. */
  missed?: Uncollected;
  /** Something that we cannot read takes part in collection, so nothing may be called uncollected. */
  isUncertain(): boolean;
  /** Only unittest ever runs here, and it finds nothing but `TestCase` methods. */
  isUnittestOnly: boolean;
}

const CUSTOM_COLLECTION = /pytest_(pycollect_make(item|module)|collect_file)\b|\bload_tests\b|pytestplugin/;
const OWN_RUNNER = /\b(unittest|pytest|absltest)\.main\(|TextTestRunner/;
export const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];

export function openReach(sources: Sources): (file: string) => Reach {
  const { snapshot } = sources;
  const commands = openCommands(snapshot);
  const hasCustomHooks = memoize((file) => CUSTOM_COLLECTION.test(sources.text(file)));
  const holds = (folder: string, name: string): boolean => snapshot.has(joinPath(folder, name));
  const requiresPytest = lazy(() =>
    pathsMatching(snapshot, /requirements.*\.(txt|in)$|(Pipfile|setup\.py)$/).some((path) =>
      /pytest/.test(sources.text(path)),
    ),
  );

  /** Naming a path on the command line overrides whatever excludes it or a folder above it. */
  function isNamedBelow(file: string, excluded: string): boolean {
    return [file, ...ancestorsOf(file)].some((path) => isWithin(path, excluded) && commands.names(path));
  }

  function missedByPytest(file: string, config: PytestConfig): Uncollected | undefined {
    const source = config.file ?? "pytest's defaults";
    // A pattern is held against the absolute path, so it may begin with the name of the checkout's own folder.
    const fromAbove = config.pythonFiles.some((glob) => fnmatch(file, /^[\w.-]+\/(.+\/.+)/.exec(glob)?.[1] ?? ""));
    if (!matchesPath(file, config.pythonFiles) && !fromAbove && !isTestpath(file, config) && !commands.names(file)) {
      return {
        why: `the file's name does not match python_files (${config.pythonFiles.join(" ")}) of ${source}`,
        fix: "Rename the file, or add its pattern to python_files.",
      };
    }
    const paths = [file, ...ancestorsOf(file)].filter(
      (path) => path !== config.directory && isWithin(path, config.directory),
    );
    for (const path of paths) {
      const setting = exclusionOf(path, file, config);
      if (setting && !isNamedBelow(file, path)) {
        return {
          why: `${setting} excludes ${path}`,
          fix: "Remove that exclusion, or move the tests to a path that is not excluded.",
        };
      }
    }
    if (!isOutsideTestpaths(paths, config)) return undefined;
    return {
      why: `the file is outside testpaths (${config.testpaths.join(" ")}) of ${source}`,
      fix: "Move the file, or add its folder to testpaths.",
    };
  }

  function exclusionOf(path: string, file: string, config: PytestConfig): string | undefined {
    const isEntered = config.testpaths.some((each) => isWithin(joinPath(config.directory, each), path));
    if (isEntered) return undefined;
    if (path !== file && matchesPath(path, config.norecursedirs)) return "norecursedirs";
    for (const [, glob, value] of config.addopts.join("\n").matchAll(/^--ignore(-glob)?[=\n](.+)/gm)) {
      const target = joinPath(config.directory, value as string);
      if (glob ? fnmatch(path, target) : path === target) return `--ignore in the addopts of ${config.file}`;
    }
    const conftest = sources.conftests(path).find((each) => {
      const within = (list: string): string[] =>
        listedIn(each, list).map((entry) => joinPath(directoryOf(each), entry));
      return (
        within("collect_ignore").includes(path) || within("collect_ignore_glob").some((glob) => fnmatch(path, glob))
      );
    });
    return conftest && `collect_ignore in ${conftest}`;
  }

  /** What a conftest puts in a list on every run. Entries added under a condition may be absent. */
  function listedIn(conftest: string, list: string): string[] {
    if (!sources.text(conftest).includes(list)) return [];
    return sources.load(conftest).body.flatMap((node) => {
      if (node.kind === "assign" && node.target.kind === "name" && node.target.name === list) {
        return stringsIn(node.value.kind === "operator" ? node.value.operands.flatMap(itemsOf) : itemsOf(node.value));
      }
      if (!isCallOf(node, /^(append|extend)$/) || node.callee.kind !== "member") return [];
      const { object } = node.callee;
      return object.kind === "name" && object.name === list ? stringsIn(node.args.flatMap(itemsOf)) : [];
    });
  }

  function isOutsideTestpaths(paths: string[], config: PytestConfig): boolean {
    if (config.testpaths.length === 0) return false;
    const matches = globMatcher(
      config.testpaths.map((path) => joinPath(path) || "**"),
      { dot: false },
    );
    const isListed = (path: string): boolean =>
      isWithin(path, config.directory) && path !== config.directory && matches(relativeTo(path, config.directory));
    if (paths.some(isListed) || commands.names(config.directory)) return false;
    const isOwnProject = (path: string): boolean => MANIFESTS.some((name) => holds(path, name));
    if (paths.some((path) => commands.names(path) || isOwnProject(path))) return false;
    return sources.files().some((file) => [file, ...ancestorsOf(file)].some(isListed));
  }

  function missedByUnittest(file: string): Uncollected | undefined {
    if (commands.names(file)) return undefined;
    if (!baseName(file).startsWith("test")) {
      return {
        why: "unittest only discovers files named test*.py",
        fix: "Rename the file so that it starts with `test`.",
      };
    }
    for (const folder of ancestorsOf(file)) {
      if (folder === "" || commands.names(folder) || MANIFESTS.some((name) => holds(folder, name))) break;
      if (holds(folder, "__init__.py")) continue;
      return {
        why: `unittest does not look in ${folder}, which has no __init__.py`,
        fix: `Add ${folder}/__init__.py.`,
      };
    }
    return undefined;
  }

  return memoize((file): Reach => {
    const config = sources.config(file);
    const text = sources.text(file);
    const conftests = sources.conftests(file);
    const knowsPytest =
      config.file !== undefined ||
      conftests.length > 0 ||
      /^[ \t]*(import|from) pytest\b/m.test(text) ||
      commands.usesPytest();
    const isUnittestOnly = !knowsPytest && commands.usesUnittest() && !requiresPytest();
    const hasCases = /^[ \t]*class\s+\w+\s*\(\s*[^)\s]/m.test(text);
    let missed = isUnittestOnly ? missedByUnittest(file) : missedByPytest(file, config);
    let runner: Reach["runner"] = isUnittestOnly || (!knowsPytest && /TestCase\b/.test(text)) ? "unittest" : "pytest";
    if (missed && !isUnittestOnly && hasCases && baseName(file).startsWith("test")) {
      const isDjango = ancestorsOf(file).some((folder) => holds(folder, "manage.py"));
      if (!knowsPytest || commands.usesUnittest() || (isDjango && !commands.usesPytest() && !config.file)) {
        missed = undefined;
        runner = "unittest";
      }
    }
    const hooks = [file, ...conftests, ...ancestorsOf(file).map((folder) => joinPath(folder, "__init__.py"))];
    const isUncertain = (): boolean => config.malformed || hooks.some(hasCustomHooks) || commands.isCustom();
    // With no runner in sight, a file that starts one itself is run by hand.
    const isStandalone = missed !== undefined && OWN_RUNNER.test(text);
    return { runner, missed: isStandalone ? undefined : missed, isUncertain, isUnittestOnly };
  });
}

function isTestpath(file: string, config: PytestConfig): boolean {
  return config.testpaths.some((path) => path.endsWith(".py") && fnmatch(file, joinPath(config.directory, path)));
}
