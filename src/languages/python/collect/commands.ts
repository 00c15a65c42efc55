import { isForeign, isSampleInput } from "../../../core/base/file-kinds.js";
import { lazy } from "../../../core/base/memo.js";
import { directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";

/** What the repository's scripts say about how its tests are started. It can only clear a file of suspicion. */
export interface Commands {
  usesPytest: boolean;
  usesUnittest: boolean;
  /** Some command chooses its own patterns or configuration, or is another runner. */
  isCustom: boolean;
  /** Whether a command may be given this file or folder, or be started in it. */
  names(path: string): boolean;
}

const SCRIPT =
  /(^|\/)(\.github\/.*\.ya?ml|\.circleci\/.*|[^/]*(gitlab-ci|travis|pipelines?|Taskfile)[^/]*\.ya?ml|(GNU)?makefile|justfile|Jenkinsfile|Dockerfile|tox\.(ini|toml)|setup\.cfg|pyproject\.toml|package\.json|noxfile\.py|tasks\.py|run_?tests\.py|[^/]*\.(sh|mk|bat|ps1))$/i;
const PYTEST = /\bpy\.?test\b/i;
const UNITTEST = /-m\s+unittest|(manage\.py|django-admin|-m\s+django)\s+test\b/;
const CUSTOM =
  /loadTestsFrom|unittest\.main\(.*defaultTest|DiscoverRunner|get_runner\(|\b(nosetests|nose2|stestr|trial|zope-testrunner)\s|pytest\b.*\s(-c\s|--config-file|--pyargs|(-o|--override-ini)\W+(python_|testpaths|addopts|norecursedirs))|(unittest|\stest)\b.*\s(-p|--pattern)\b/;
const STARTS_PYTHON = /\b(py\.?test|unittest|python[\d.]*|coverage run|manage\.py|cd|working-directory|changedir)\b/i;

function pathsIn(words: string, folder: string): string[] {
  return [...new Set(words.match(/[\w./-]+/g))].flatMap((word) => {
    const asModule = word.replaceAll(".", "/");
    const paths = word === "." ? [""] : [word, asModule, `${asModule}.py`].filter((each) => /\w/.test(each));
    return paths.flatMap((path) => [joinPath(path), joinPath(folder, path)]);
  });
}

export function readCommands(snapshot: Snapshot): Commands {
  const mentions: { script: string; words: string }[] = [];
  const named = lazy(() => new Set(mentions.flatMap(({ script, words }) => pathsIn(words, directoryOf(script)))));
  const commands: Commands = {
    usesPytest: false,
    usesUnittest: false,
    isCustom: false,
    names: (path) => named().has(path),
  };
  for (const script of snapshot.paths) {
    if (!SCRIPT.test(script) || isForeign(script) || isSampleInput(script)) continue;
    const text = (snapshot.read(script) ?? "").replace(/^[ \t]*#.*$/gm, "").replaceAll("\\\n", " ");
    const lines = text
      .split("\n")
      .filter((line) => STARTS_PYTHON.test(line) && !/\b(addopts\s*=|install\b(?!.*[;&]))/.test(line));
    commands.usesPytest ||= PYTEST.test(text);
    commands.usesUnittest ||= UNITTEST.test(text);
    commands.isCustom ||= CUSTOM.test(text);
    // A variable, or an argument list that goes on below, may hold any path that the script mentions.
    const isOpen = lines.some((line) => PYTEST.test(line) && /\s["']?\$[{(A-Za-z]|["'],$/.test(line));
    const words = (isOpen ? text : lines.join("\n")).replace(/--(ignore|deselect|cov)[\w-]*[= ]\S+/g, "");
    mentions.push({ script, words });
  }
  return commands;
}
