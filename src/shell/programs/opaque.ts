import { isTestPath } from "../../core/base/file-kinds.js";
import { withoutCommentLines } from "../../core/base/lines.js";
import { defineSearch } from "../../core/base/lookups.js";
import { baseName, directoryOf, isWithin, joinPath, languageOf } from "../../core/base/paths.js";
import { isResolved } from "../../core/ci/words.js";
import type { LanguageId } from "../../core/model/snapshot.js";
import { blind, holdsTests } from "../doubt.js";
import { mentions, recover, type Status } from "../status.js";
import { ANY_VARIABLE, type Call, resolvePath, type Survey, shown } from "../survey.js";
import { runCommand, startRunner } from "./dispatch.js";

/** Programs that run no test of ours and pass no verdict on one, whatever their arguments. */
const INERT = new Set(
  `install kubectl helm cc gcc clang cat cp mv rm rmdir mkdir ls ln touch chmod chown tee head tail sed awk grep egrep rg sort uniq wc tr cut diff cmp
  jq yq tar zip unzip gzip curl wget sleep date which whoami pwd dirname basename realpath readlink mktemp uname df du
  free ps kill pkill killall printenv ulimit umask sysctl nproc seq bc tree stat file tput find true : echo printf
  break continue shopt test [ git gh apt apt-get brew choco apk yum dnf pip pip3 pipx uv poetry pipenv virtualenv venv
  twine build maturin conda rustup rustc rustfmt gofmt goimports golangci-lint staticcheck govulncheck gosec ruff
  black isort flake8 pylint mypy pyright pyrefly ty bandit pyflakes pycodestyle codespell typos sphinx-build mkdocs
  coverage codecov coveralls goveralls genhtml lcov grcov gocov gocover-cobertura go-junit-report tsc tsgo tsd attw
  publint eslint oxlint biome prettier standard xo knip rimraf shx del tsup tsdown esbuild rollup webpack vite next
  babel swc prisma flutter dart dotnet mvn mvnw gradle gradlew swift xcodebuild forge psql mysql createdb pg_isready
  redis-cli systemctl service shellcheck markdownlint wait-on alembic compileall py_compile`.split(/\s+/),
);
const STARTS_ANOTHER =
  /^(uv|poetry|pipenv|conda) .*\brun\b|^(git|kubectl) .*\b(run|foreach|exec)\b|^find .* -exec(dir)? (?!(rm|cp|mv|chmod|grep|sed|ls|cat|wc) )/;

/** Build tools whose tasks we do not read, and runners whose choice of tests we do not. */
const UNREAD_TOOLS: [RegExp, LanguageId[]?][] = [
  [
    /^(nox|hatch|poe|invoke|inv|doit|fab|spin|cibuildwheel|nose2|nosetests|stestr|trial|green|ward|pixi|riot)$/,
    ["python"],
  ],
  [/^(grunt|gulp|jake|hereby|wireit|nps|rush|lage|moon|aegir|kcd-scripts|vp|nub|nr|ut|wsrun|ultra)$/, ["javascript"]],
  [/^(mage|ginkgo|go-acc|overalls|courtney)$/, ["go"]],
  [/^(wasm-pack|cargo-(?!deb|dist|sort|audit|deny|binstall|zigbuild|fuzz)\S+)$/, ["rust"]],
  [/^(task|mise|bazel|bazelisk|buck2?|pants|rake|earthly|dagger|nix|nix-shell|nix-build|devbox|ctest|meson|parallel)$/],
];

const STARTS_TESTS: [LanguageId, RegExp][] = [
  ["python", /\b(pytest|unittest|nox|tox)\b|manage\.py.{1,6}test/],
  ["go", /\bgo["', ]+test\b|\bgotestsum\b|\bginkgo\b|Command\w*\(.*"test"/],
  ["rust", /\bcargo\b.*\b(test|llvm-cov|tarpaulin)\b|\bnextest\b/],
  [
    "javascript",
    /\b(vitest|jest|mocha|playwright|cypress|jasmine|ava|karma|borp)\b|node:test|\bnode\b.*--test\b|\b(npm|pnpm|yarn|bun|deno|turbo)\b.*\btest/,
  ],
];
const STARTS_ANYTHING = /\b(make|just)\b["', ]+[\w-]*(test|check|ci\b)|test[\w-]*\.sh\b/;
const SPAWNS =
  /subprocess|os\.(system|exec|spawn|popen)|plumbum|(from|import) (sh|invoke)\b|shelljs|cross-spawn|child_process|execa|\bzx\b|\$`|tinyexec|Bun\.spawn|Deno\.Command|os\/exec|process::|xshell/;
const DRIVES_RUNNER = /pytest\.main|unittest\.|node:test|startVitest|runCLI|new Mocha/;
const LOADS_OTHERS = /\b(discover|readdir\w*|glob\w*|run)\(|^\s*(require\(|import )["']\./m;
/** The name that runners and build tools give to the command that tests: `test`, `test:unit`, `--run-tests`. */
const TEST_COMMAND = /^-*([a-z]+[:_-])?(tests?|e2e)([:_-][a-z\d]+)*$|^-*[a-z]+tests?$(?<!latest|attest)/i;
export const SPEAKS_OF_TESTS = /test(?<!latest|attest|@\S*)(?!bed|net|pypi|ing)|\be2e\b/i;

/** Whose tests that text seems to start: nobody's if the list is empty, and anyone's if there is none. */
export function testsStartedBy(text: string): LanguageId[] | undefined {
  const code = withoutCommentLines(text).replace(/\binstall\b[^&;\n]*/g, "");
  if (STARTS_ANYTHING.test(code)) return undefined;
  return STARTS_TESTS.filter(([, pattern]) => pattern.test(code)).map(([language]) => language);
}

/** A program that we cannot read may be the one that judges a failure, if it handles one or is given its report. */
function verdictsOf({ job }: Call, text: string): Status {
  return recover(job, (loss) => loss.state === "handling" || mentions(text, loss));
}

/** A command that we have no model of. */
export function runOpaque(call: Call, argv: string[], name: string): Status {
  const line = argv.join(" ");
  const what = `\`${shown(argv)}\``;
  if (INERT.has(name) && !STARTS_ANOTHER.test(line)) return [];
  call.survey.leaves.push({ call, program: name, args: argv.slice(1) });
  if (/^(docker|docker-compose|podman|podman-compose)$/.test(name)) return runContainer(call, argv, what);
  const verdicts = verdictsOf(call, line);
  const tool = UNREAD_TOOLS.find(([pattern]) => pattern.test(name));
  if (tool)
    return /^\S+ (install|build|publish|version|--version|--print)\b/.test(line)
      ? verdicts
      : [...verdicts, ...blind(call, what, { languages: tool[1], selfContained: !tool[1] && name !== "task" })];
  if (/^(py|node)\S* (.* )?-[cep] /s.test(line) && !SPAWNS.test(line) && !DRIVES_RUNNER.test(line)) return verdicts;
  const isFolder = (word: string): boolean => call.survey.isFolder(resolvePath(call.directory, word));
  // The folder `cypress` is no runner, unless it stands where a command may.
  const started = testsStartedBy(
    argv.filter((word, at) => !isFolder(word) || !isFolder(argv[at - 1] ?? "-")).join(" "),
  );
  if (started?.length !== 0) return [...verdicts, ...blind(call, what, { languages: started })];
  const isLostScript = !isResolved(call.directory) && /^\.+\/[\w./-]*$|^[\w./-]*\.sh$/.test(argv[0] as string);
  const isBuilt = /^(\.\/)?target\//.test(line) && !/\/deps\//.test(line);
  const languages: LanguageId[] | undefined =
    baseName(call.location.file) === "package.json" ? ["javascript"] : undefined;
  const mayBeRunner = isWholeTestScript(call, name) || (!isBuilt && SPEAKS_OF_TESTS.test(name));
  if (isLostScript || call.survey.remember(taskNames).has(name) || mayBeRunner)
    return [...verdicts, ...blind(call, what, { languages })];
  const within = isBuilt ? undefined : testsAskedFor(call, argv);
  return within === undefined
    ? verdicts
    : [...verdicts, ...blind(call, what, { languages, within: within || undefined })];
}

/** In `"test:browser": "wtr"`, the program is a test runner whatever it is called. */
function isWholeTestScript({ survey, location }: Call, program: string): boolean {
  const [, script = "", command = ""] = /^\s*"([^"]+)":\s*"([^&|;]*)"/.exec(survey.lineAt(location)) ?? [];
  return TEST_COMMAND.test(script) && command.split(" ").includes(program);
}

/**
 * The folder of the tests that the arguments of an unknown program ask for, "" for any. A program that is given
 * production code beside them reads source, as a formatter does.
 */
function testsAskedFor({ survey, directory }: Call, [program = "", ...args]: string[]): string | undefined {
  const placeOf = (word: string): string => resolvePath(directory, word.replace(/^-[\w-]+=|\/?[^/]*[*{].*/g, ""));
  const isPath = (word: string): boolean => {
    const path = placeOf(word);
    return path !== directory && (survey.snapshot.has(path) || survey.isFolder(path));
  };
  const paths = args.filter(isPath).map(placeOf);
  const isSource = (path: string): boolean => survey.isFolder(path) || languageOf(path) !== undefined;
  const isTests = (path: string): boolean => isTestPath(survey.isFolder(path) ? `${path}/` : path);
  const [verb = ""] = args.filter((word) => !word.startsWith("-"));
  if (args[0] === "test" || (program.includes("/") && SPEAKS_OF_TESTS.test(program))) return "";
  if (
    args.some(
      (word) => !isPath(word) && (TEST_COMMAND.test(word) || /^[^-].*[._](test|spec)\.\w+$|^tests?\//.test(word)),
    )
  )
    return "";
  const sources = paths.filter(isSource);
  if (!sources.some(isTests) || sources.some((path) => survey.isFolder(path) && !isTests(path))) return undefined;
  // A file may be a configuration or an entry that loads tests from anywhere.
  const [only = ""] = sources;
  return sources.length === 1 && only === placeOf(verb) && holdsTests(survey.snapshot, only) && survey.isFolder(only)
    ? only
    : "";
}

/** A command whose program is only known when it runs. Its arguments, or its variable's name, may show what it is. */
export function runUnnamed(call: Call, args: string[]): Status {
  const written = call.survey.lineAt(call.location);
  const variable = /^[\s@"-]*(?:run:)?[\s"]*\$\W*([\w.-]+)/.exec(written)?.[1] ?? "";
  const known = /(?:^|[._])(python|go|cargo|npm|make)3?(?:_?(?:bin|cmd|exe))?$/i.exec(variable)?.[1];
  if (known) return runCommand(call, [known.toLowerCase(), ...args]);
  const line = args.join(" ");
  const hasOtherVerb =
    /^(?!run|exec|make|just|check|ci|all|verify|cover|(ba)?sh|npm|yarn|pnpm)[a-z][a-z-]*( |$)|^--(version|help)$/.test(
      line,
    );
  const mayTest = !hasOtherVerb || SPEAKS_OF_TESTS.test(`${variable} ${line}`) || testsStartedBy(line)?.length !== 0;
  return [...verdictsOf(call, written), ...(mayTest ? blind(call, "a command that is only known when it runs") : [])];
}

/** The scripts of pdm, rye and pipenv, which `pdm run NAME` starts as if they were programs. */
function taskNames(survey: Survey): Set<string> {
  const tables = survey
    .named(/^(pyproject\.toml|Pipfile)$/)
    .flatMap((file) => (survey.text(file) ?? "").split(/^(?=\[)/m));
  const scripts = tables.filter((table) => /^\[(tool\.(pdm|rye)\.)?scripts\b/.test(table));
  return new Set(scripts.flatMap((table) => table.match(/^[\w-]+|(?<=scripts\.)[\w-]+/gm) ?? []));
}

function containerFiles(survey: Survey): { text: string; started?: LanguageId[] } {
  const files = survey.named(/[dD]ockerfile|Containerfile|compose.*\.ya?ml$|^docker-bake|entrypoint/);
  const text = files.map((file) => survey.text(file)).join("\n");
  return { text, started: testsStartedBy(text) };
}

/** What the repository's images and compose files may run, when they are built or started. */
export function runImages(call: Call, what: string): Status {
  const { text, started } = call.survey.remember(containerFiles);
  return started?.length === 0 ? [] : blind(call, what, { languages: started, seen: text, selfContained: true });
}

function runContainer(call: Call, argv: string[], what: string): Status {
  const at = argv.findIndex((word) => /^(run|exec|up|build|bake|start)$/.test(word));
  if (at < 0) return [];
  const command = argv
    .slice(at + 1)
    .filter((word) => !word.includes("=") || word.includes(" "))
    .join(" ");
  const service = /(^| )(-[it]*d[it]*|--detach) |\b(pg_isready|psql|mysql\w*|mariadb|sqlcmd|redis-cli|mongosh)\b/.test(
    command,
  );
  if (/^(run|exec)$/.test(argv[at] as string) && !service) {
    const started = testsStartedBy(command);
    if (started?.length !== 0) return blind(call, what, { languages: started, selfContained: true });
    if (SPEAKS_OF_TESTS.test(command.replace(/[\w-]+:test\b/, "")) || /\b(ba)?sh |\bmake$|\.sh\b|\uE000$/.test(command))
      return blind(call, what, { selfContained: true });
  }
  return runImages(call, what);
}

/** A file of the repository in a programming language, run as a program. */
export function runProgramFile(call: Call, file: string, args: string[], text = call.survey.text(file) ?? ""): Status {
  const language = languageOf(file);
  if (baseName(file) === "manage.py") return startRunner(call, "manage.py", args) ?? [];
  call.survey.leaves.push({ call, program: baseName(file), args, file });
  if (/GITHUB_ENV|exportVariable/.test(text)) call.job.exported.unsure.push(ANY_VARIABLE);
  const verdicts = verdictsOf(call, `${args.join(" ")}\n${text}`);
  const spawns = !language || SPAWNS.test(text);
  if (language && !spawns && !LOADS_OTHERS.test(text) && /^test_|[._-](test|spec)\.\w+$/.test(baseName(file))) {
    return [...verdicts, ...(call.survey.reader?.testFile(call, language, file) ?? [])];
  }
  const loads = LOADS_OTHERS.test(text) || DRIVES_RUNNER.test(text) || importsOwnOrTestCode(call, file, text);
  // A program that starts no process and loads no code can run no test but its own.
  if (language && /javascript|python/.test(language) && !spawns && !loads && testsStartedBy(text)?.length === 0)
    return isTestPath(file) ? [...verdicts, ...(call.survey.reader?.testFile(call, language, file) ?? [])] : verdicts;
  const named =
    SPEAKS_OF_TESTS.test([baseName(file), ...args].join(" ")) ||
    isTestPath(file) ||
    (spawns && /["' ]test["' ]/.test(text));
  const started = named || spawns || DRIVES_RUNNER.test(text) ? testsStartedBy(text) : [];
  if (started?.length === 0 && (!named || /bench/i.test(file))) return verdicts;
  const isAlone = language && !spawns && !importsOwnOrTestCode(call, file, text) && /javascript|python/.test(language);
  const languages = isAlone ? [language] : started && named ? language && [...started, language] : started;
  return [...verdicts, ...blind(call, `\`${file}\`, which is not a shell script`, { languages, seen: text })];
}

/** Whether it loads a module of the repository, one that is only known when it runs, or a library for tests. */
function importsOwnOrTestCode({ survey, directory }: Call, file: string, text: string): boolean {
  if (
    /\b(importlib|runpy|__import__|execute_from_command_line|call_command)\b|\b(import|require)\((?!["'][\w@:/-]+["'])|from ["'][.#~]/.test(
      text,
    )
  )
    return true;
  return [...text.matchAll(/(?:^\s*(?:from|import) +|from ["']|require\(["'])([\w.@:/-]+)/gm)].some(([, name = ""]) => {
    const stems = [directory, directoryOf(file), "src"].map((folder) => joinPath(folder, name.split(".")[0] as string));
    return (
      /test|nose|tape?$/.test(name) || stems.some((stem) => survey.isFolder(stem) || survey.snapshot.has(`${stem}.py`))
    );
  });
}

const sourcesOfProgram = defineSearch("program", ({ paths }, folder, language) => {
  const inside = (path: string): boolean => (folder === "" ? !path.includes("/") : isWithin(path, folder));
  return paths.filter((path) => inside(path) && languageOf(path) === language && !path.endsWith("_test.go"));
});

/** A Go or Rust program of the repository, which is a folder of source. */
export function runProgramFolder(call: Call, folder: string, language: LanguageId, args: string[]): Status {
  const { survey } = call;
  const sources = sourcesOfProgram(survey.snapshot, folder, language);
  const main = sources.find((path) => /(^|\/)main\.\w+$/.test(path)) ?? sources[0];
  return main ? runProgramFile(call, main, args, sources.map((path) => survey.text(path)).join("\n")) : [];
}
