import { ancestorsOf, directoryOf, isWithin, joinPath } from "../../../core/base/paths.js";
import { variableIn } from "../../../core/ci/words.js";
import { type Filter, type Selection, UNRESOLVED } from "../../../core/model/ci.js";
import { type PytestConfig, pytestConfigFor } from "../../../languages/python/project.js";
import { escapeRegex, wildcard } from "../../../repo/globs.js";
import { Arguments } from "../../../shell/arguments.js";
import { RUNNERS } from "../../../shell/runners.js";
import type { Status } from "../../../shell/status.js";
import { brief, type Call, resolvePath, type Survey } from "../../../shell/survey.js";
import { splitWords } from "../../../shell/words.js";
import { readExpression } from "./expression.js";
import { anyOf, optionsOf, recordRun, rejectAny, selectAny, UNKNOWN, under } from "./run.js";

const FLAG =
  /^-\w$|^--(no-|verbose|quiet|strict|cov-(branch|append)|disable-|doctest-modules|exitfirst|showlocals|cache-clear|run-?[a-z])/;

function configFor({ snapshot }: Survey, directory: string): PytestConfig {
  return pytestConfigFor(snapshot, directory);
}

/** The code that may put markers on tests after they are collected. */
function markingCode(survey: Survey): string {
  const texts = survey.named(/^conftest\.py$|plugin.*\.py$/).map((file) => survey.text(file) ?? "");
  return texts
    .filter((text) => /add_marker\((?!\s*(pytest\.mark\.)?(skip|xfail|filterwarnings|timeout))|applymarker/.test(text))
    .join("\n");
}

function markerFilter(survey: Survey, name: string): Filter {
  if (!/^\w+$/.test(name)) return UNKNOWN;
  const code = survey.remember(markingCode);
  const added =
    code.includes(name) ||
    /getattr\(pytest\.mark|add_marker\(\w+\)/.test(code) ||
    /^(asyncio|anyio|django_db|benchmark)$/.test(name);
  return anyOf([{ is: "label", name }, ...(added ? [UNKNOWN] : [])]);
}

function keywordFilter(word: string): Filter {
  const pattern = escapeRegex(word);
  return /[[\]]/.test(word)
    ? UNKNOWN
    : anyOf([
        { is: "title", pattern, ignoreCase: true },
        { is: "path", pattern, ignoreCase: true },
        { is: "label", name: word.toLowerCase(), loosely: true },
      ]);
}

/** The last `-m` wins, and the last `-k`. */
function deselections(survey: Survey, args: Arguments): Selection[] {
  const terms = { "-m": (name: string) => markerFilter(survey, name), "-k": keywordFilter };
  return Object.entries(terms).flatMap(([option, termOf]) => {
    const text = args.last(option);
    return text === undefined
      ? []
      : { keeps: readExpression(text, termOf), otherwise: `deselects it with \`${option} "${brief(text)}"\`` };
  });
}

/** What a bare `pytest` leaves out through `addopts`, in each folder that has settings. */
export function defaultDeselections(survey: Survey): Selection[] {
  const folders = new Set(
    survey.named(/^(\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg)$/).map(directoryOf),
  );
  const configs = [...folders]
    .map((folder) => survey.remember(configFor, folder))
    .filter(({ directory }) => folders.delete(directory));
  return configs.flatMap(({ directory, addopts }) => {
    const inner = configs.filter((other) => other.directory !== directory && isWithin(other.directory, directory));
    const elsewhere: Filter[] = [{ is: "not", of: under(directory) }, ...inner.map((other) => under(other.directory))];
    return deselections(survey, new Arguments(addopts, RUNNERS.pytest)).map((each) => ({
      ...each,
      keeps: anyOf([...elsewhere, each.keeps]),
    }));
  });
}

/** `tests/test_a.py::Class::test_b`. */
function nodeFilter({ survey, directory }: Call, id: string): Filter {
  const [written = "", ...names] = id.split("::");
  const path = resolvePath(directory, written);
  if (!survey.snapshot.has(path) && !survey.isFolder(path) && !/[*?{]/.test(path)) return UNKNOWN;
  const parts = names.flatMap((written): Filter[] => {
    const [name = "", row] = written.split("[");
    const title: Filter = { is: "title", pattern: `(^| )${escapeRegex(name)}( |$)` };
    return name.includes(UNRESOLVED) ? [UNKNOWN] : row === undefined ? [title] : [title, UNKNOWN];
  });
  return { is: "all", of: [under(path), ...parts] };
}

export function runPytest(call: Call, words: string[]): Status {
  const { survey, directory } = call;
  const own = new Arguments(words, RUNNERS.pytest);
  if (own.has("--collect-only --co --version --help -h --fixtures --markers --setup-plan")) return [];
  const exists = (id: string): boolean => nodeFilter(call, id).is !== "unknown";
  const typed = [...own.operands, ...own.rest].filter(
    (id) => !own.doubtful.has(id) || exists(id) || /\/|\.py/.test(id),
  );
  const paths = typed.map((id) => resolvePath(directory, id.split("::")[0] as string));
  const common = ancestorsOf(joinPath(paths[0] ?? directory, "_")).find((folder) =>
    paths.every((path) => isWithin(path, folder)),
  ) as string;
  const named = own.last("-c --config-file");
  const config = survey.remember(configFor, named ? directoryOf(resolvePath(directory, named)) : common);
  const unread = config.malformed || (named !== undefined && config.file !== resolvePath(directory, named));
  const override = own.all("-o --override-ini").findLast((setting) => setting.startsWith("addopts="));
  const addopts = override ? splitWords(override.slice("addopts=".length)) : unread ? [] : config.addopts;
  const args = new Arguments(
    [...addopts, ...splitWords(variableIn(call.environment, "PYTEST_ADDOPTS") ?? ""), ...words],
    RUNNERS.pytest,
  );
  // Paths in `addopts` count as if they were typed.
  const given = [...new Set([...args.operands.filter(exists), ...typed])];
  const sure = given.some((id) => FLAG.test(args.doubtful.get(id) ?? "-v")) && !args.has("--pyargs");
  const chosen = [...given.map((id) => nodeFilter(call, id)), ...(given.length > 0 && !sure ? [UNKNOWN] : [])];
  const testpaths =
    given.length === 0 &&
    !args.all("-o --override-ini").some((setting) => setting.startsWith("testpaths=")) &&
    directory === config.directory &&
    !unread
      ? config.testpaths.map((path) => nodeFilter(call, path))
      : [];
  // A path on the command line beats `--ignore`.
  const ignored = args
    .all("--ignore")
    .map((path) => resolvePath(directory, path))
    .filter((path) => !paths.some((each) => isWithin(each, path)));
  const globs = args
    .all("--ignore-glob")
    .map((glob): Filter => ({ is: "path", pattern: wildcard(joinPath(directory, glob)) }));
  return recordRun(call, "python", {
    scope: anyOf([under(directory), ...chosen]),
    selections: [
      ...selectAny(chosen, `only runs \`${brief(given.join(" "))}\``),
      ...selectAny(testpaths, "only runs the `testpaths`"),
      ...rejectAny([...ignored.map(under), ...globs], "leaves it out with `--ignore`"),
      ...rejectAny(
        args.all("--deselect").map((id) => nodeFilter(call, id)),
        "leaves it out with `--deselect`",
      ),
      ...deselections(survey, args),
      ...selectAny(args.has("--lf --last-failed --benchmark-only --codspeed") ? [UNKNOWN] : [], ""),
    ],
    options: [...optionsOf(args), ...(unread && !override && named ? [UNRESOLVED] : [])],
    lenientOption: args.has("--suppress-tests-failed-exit-code") ? "--suppress-tests-failed-exit-code" : undefined,
  });
}
