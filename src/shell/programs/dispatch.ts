import { lazy } from "../../core/base/memo.js";
import { baseName, languageOf } from "../../core/base/paths.js";
import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { Arguments } from "../arguments.js";
import { blind, equip } from "../doubt.js";
import { applyFlags } from "../interpreter/builtins.js";
import { runScript } from "../interpreter/interpreter.js";
import { fileScript, inlineScript } from "../interpreter/scripts.js";
import type { ShellOptions } from "../interpreter/state.js";
import { MAX_DEPTH } from "../limits.js";
import { RUNNERS, runnerNamed } from "../runners.js";
import type { Status } from "../status.js";
import { ANY_VARIABLE, type Call, enter, resolvePath, shown, withVariables } from "../survey.js";
import { runJust } from "../tasks/just.js";
import { runMake } from "../tasks/make.js";
import { runConcurrently, runLerna, runNx, runScriptLists, runTurbo } from "../tasks/monorepo.js";
import { runPackageManager } from "../tasks/package-managers.js";
import { runPreCommit } from "../tasks/pre-commit.js";
import { runTox } from "../tasks/tox.js";
import { SHELL, unwrap } from "../wrappers.js";
import { runOpaque, runProgramFile, runUnnamed } from "./opaque.js";

type Program = (call: Call, args: string[], name: string) => Status;

/** Lazy, because these modules and this one import each other. */
const programs = lazy((): [RegExp, Program][] => [
  [SHELL, runShell],
  [/^(python|pypy|py)[\d.]*$/, runPython],
  [/^(node|tsx|ts-node|babel-node|vite-node|jiti|zx)$/, runNode],
  [/^(npm|pnpm|yarn|bun)$/, runPackageManager],
  [/^g?make$/, runMake],
  [/^just$/, runJust],
  [/^tox$/, runTox],
  [/^pre[-_]commit$/, runPreCommit],
  [/^turbo$/, runTurbo],
  [/^nx$/, runNx],
  [/^lerna$/, runLerna],
  [/^(npm-run-all2?|run-[sp])$/, runScriptLists],
  [/^(concurrently|start-server-and-test|start-test|cross-env-shell)$/, runConcurrently],
]);

function programNamed(name: string): Program | undefined {
  return programs().find(([pattern]) => pattern.test(name))?.[1];
}

/** Follows one command into whatever it starts, and gives its status. */
export function runCommand(call: Call, argv: string[], pipedFrom: string[][] = []): Status {
  const [path, ...args] = argv;
  if (path === undefined || /^(command -[vV]|type|hash)\b/.test(argv.join(" "))) return [];
  record(call, argv, pipedFrom);
  if (call.trail.length > MAX_DEPTH || !call.survey.spend()) {
    return blind(call, "scripts that are too long or too deeply nested to follow");
  }
  // `${PREFIX}pytest` is pytest, wherever the prefix puts it.
  const name = baseName(path)
    .replace(/^\uE000(?=[a-z]{2})/, "")
    .replace(/(?<=.)@.*$|\.(exe|cmd)$/, "");
  if (!isResolved(name)) return runUnnamed(call, args);
  equip(call.job, name, "program");
  const file = resolvePath(call.directory, path);
  if (/\/|\.sh$/.test(path) && call.survey.snapshot.has(file)) return runFile(call, file, args);
  return (
    runWrapped(call, [name, ...args]) ??
    programNamed(name)?.(call, args, name) ??
    startRunner(call, /node_modules\//.test(path) ? name.replace(/\.[cm]?js$/, "") : name, args) ??
    runOpaque(call, argv, name)
  );
}

function runWrapped(call: Call, words: string[]): Status | undefined {
  const inner = unwrap(words);
  if (!inner) return undefined;
  const next = withVariables(enter(call, inner.folder), inner.variables, inner.loadsVariables ? [ANY_VARIABLE] : []);
  if (words[0] !== "xargs" || inner.argv.length === 0) return runCommand(next, inner.argv);
  const marker = inner.options.last("-I");
  return runCommand(
    next,
    marker ? inner.argv.map((word) => word.replaceAll(marker, UNRESOLVED)) : [...inner.argv, UNRESOLVED],
  );
}

/** Gives nothing for a program whose runs are not read. */
export function startRunner(call: Call, program: string, args: string[]): Status | undefined {
  const runner = runnerNamed(program);
  if (runner) call.survey.leaves.push({ call, program: runner, args });
  return call.survey.reader ? call.survey.reader.program(call, runner ?? program, args) : runner && [];
}

function record({ survey, job, location, directory }: Call, words: string[], piped: string[][]): void {
  const spelt = (argv: string[]): string[] =>
    argv.map((word) => survey.packageLists.get(word) ?? word.replaceAll(UNRESOLVED, "$(…)"));
  const argv = spelt(words);
  const key = [location.file, location.line, directory, ...argv].join("\n");
  if (survey.commands.has(key)) return;
  survey.commands.set(key, { argv, location, directory, pipedFrom: piped.map(spelt), inCi: job.origin === "ci" });
}

export function runFile(call: Call, file: string, args: string[]): Status {
  const shebang = /^#!(.*)/.exec(call.survey.text(file) ?? "")?.[1];
  const shell = /\b(?:ba|da|z|k)?sh\b(.*)/.exec(shebang ?? (/\.(ba)?sh$/.test(file) ? "sh" : ""));
  if (!shell) return runProgramFile(call, file, args);
  const options = {};
  applyFlags(options, (shell[1] as string).trim().split(/\s+/));
  return runShellFile(call, file, options, args);
}

function runShellFile(call: Call, file: string, options: ShellOptions, args: string[]): Status {
  const script = fileScript(call.survey, file);
  if (!script) return blind(call, "a script that cannot be read");
  const again = call.trail.filter(({ location }) => location.file === file && location.line === call.location.line);
  return again.length > 2 ? [] : runScript(call, script, options, args);
}

function runShell(call: Call, args: string[], name: string): Status {
  const options = {};
  const [first, ...rest] = applyFlags(options, args);
  if (first === undefined || /^-[sn]$/.test(args[0] ?? "")) return [];
  if (args.slice(0, args.indexOf(first)).some((arg) => /^-[a-z]*c/.test(arg))) {
    return runScript(call, inlineScript(first, call.location), options, rest.slice(1));
  }
  const file = resolvePath(call.directory, first);
  if (call.survey.snapshot.has(file)) return runShellFile(call, file, options, rest);
  if (isResolved(baseName(first))) return runOpaque(call, [first, ...rest], name);
  return /<\( *(curl|wget)/.test(call.survey.lineAt(call.location))
    ? []
    : blind(call, "a script that is only known when it runs");
}

function runPython(call: Call, args: string[], name: string): Status {
  const at = args.findIndex(
    (arg, index) => /^-\w*[mc]$/.test(arg) || !(arg.startsWith("-") || /^-[WX]$/.test(args[index - 1] ?? "")),
  );
  const [first, ...rest] = at < 0 ? [] : args.slice(at);
  if (first === undefined || /^-\w*c$/.test(first)) return runOpaque(call, [name, ...args], name);
  if (!first.startsWith("-")) return runSource(call, first, rest);
  const stem = (rest[0] ?? "").replaceAll(".", "/");
  const files = ["", "src/"].flatMap((base) => [`${base}${stem}.py`, `${base}${stem}/__main__.py`]);
  const own = files.find((file) => call.survey.snapshot.has(resolvePath(call.directory, file)));
  return own && !programNamed(stem) && !runnerNamed(stem)
    ? runSource(call, own, rest.slice(1))
    : runCommand(call, rest);
}

function runNode(outer: Call, words: string[], name: string): Status {
  const args = new Arguments(words, { ...RUNNERS["node:test"], untilOperand: true });
  const call = withVariables(outer, {}, args.has("--env-file --env-file-if-exists") ? [ANY_VARIABLE] : []);
  const script = args.last("--run");
  if (script) return runPackageManager(call, ["run", script, "--", ...args.operands], "npm");
  if (args.has("--test")) return startRunner(call, "node:test", words) ?? [];
  const [first, ...rest] = args.operands;
  if (first === undefined || args.has("-e --eval -p --print")) return runOpaque(call, [name, ...words], name);
  const installed = /node_modules\/(?:\.bin\/|@(?=playwright))?([^/]+)/.exec(first)?.[1];
  return installed ? runCommand(call, [installed, ...rest]) : runSource(call, first, rest);
}

function runSource(call: Call, path: string, args: string[]): Status {
  if (baseName(path) === "manage.py") return startRunner(call, "manage.py", args) ?? [];
  const stem = resolvePath(call.directory, path);
  const file = ["", ".js", ".ts", "/index.js", "/index.ts"]
    .map((end) => stem + end)
    .find((name) => call.survey.snapshot.has(name));
  if (file) return runProgramFile(call, file, args);
  const language = languageOf(path);
  // A missing file cannot run tests, unless a build writes it.
  if (isResolved(stem) && !/(^|\/)(dist|build|out|lib|target|tmp)\//.test(stem)) return [];
  if (isResolved(baseName(path)) && !/test/i.test(path)) return runOpaque(call, [path, ...args], baseName(path));
  return blind(call, `\`${shown([path])}\`, which is not in the repository`, { languages: language && [language] });
}
