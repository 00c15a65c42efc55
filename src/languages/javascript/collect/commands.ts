import { parse, type Command as ShellCommand } from "unbash";
import { memoize } from "../../../core/base/memo.js";
import { baseName, directoryOf, joinPath } from "../../../core/base/paths.js";
import type { Snapshot } from "../../../core/model/snapshot.js";
import { isTable, valueAt } from "../../../repo/formats/document.js";
import { packagesOf } from "../config/packages.js";

/** A command of a package script, or of a line in CI that names a runner. */
export interface Command {
  /** The runner that it starts, or else its first word that is not a wrapper. */
  program: string;
  /** That program as it is written, path included. */
  word: string;
  args: string[];
  directory: string;
  /** The name of the package script. */
  script?: string;
}

const RUNNER = /^_?(jest|vitest|mocha|playwright|cypress|ava|jasmine|tape?|uvu|borp|hardhat|react-scripts|craco)$/;
const RUNNER_ALIASES: Record<string, string> = { "ts-mocha": "mocha", "electron-mocha": "mocha" };
const WRAPPER = /^(npx|bunx|pnpx|exec|dlx|cross-env|env|dotenv|nyc|c8|time|xvfb-run|-.*|\w+=.*)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const NOT_A_RUN = /^(i|install|install-deps|add|echo|rm|rimraf|eslint|prettier|show-report|verify)$/;
const AUTOMATION = /^\.(github|circleci|ci)\/|(^|\/)(\.gitlab-ci\.yml|\.travis\.yml|Makefile|justfile|[^/]*\.sh)$/;
const RUNNER_LINE =
  /^.*\b(?:jest|vitest|mocha|playwright test|ava|jasmine|tape?|(?:node|tsx) .*test|(?:bun|deno) test)\b.*$/gm;

function simpleCommands(node: unknown, found: string[][] = []): string[][] {
  if (typeof node !== "object" || node === null) return found;
  const command = node as ShellCommand;
  if (command.type !== "Command") for (const child of Object.values(node)) simpleCommands(child, found);
  else if (command.name) {
    found.push([command.name.value, ...command.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text))]);
  }
  return found;
}

/** The packages of a monorepo mostly share their scripts. */
const commandLines = memoize((text) => simpleCommands(parse(text)));

function programName(word: string): string {
  const name = baseName(word).replace(/\.[cm]?js$/, "");
  return Object.hasOwn(RUNNER_ALIASES, name) ? (RUNNER_ALIASES[name] as string) : name;
}

function classify(argv: string[]): Pick<Command, "program" | "word" | "args"> {
  const names = argv.map(programName);
  const runner = names.findIndex(
    (name, at) => RUNNER.test(name) && (!argv[at]?.includes("/") || /bin\//.test(argv[at])),
  );
  if (runner >= 0 && !argv.slice(0, runner + 2).some((word) => NOT_A_RUN.test(word))) {
    return {
      program: (names[runner] as string).replace(/^_/, ""),
      word: argv[runner] as string,
      args: argv.slice(runner + 1),
    };
  }
  const at = Math.max(
    0,
    argv.findIndex((word) => !WRAPPER.test(word)),
  );
  const args = argv.slice(at + 1);
  return { program: argv.includes("--test") ? "node:test" : (names[at] as string), word: argv[at] as string, args };
}

function commandsIn(text: string, start: string, scripts: Record<string, unknown>, script?: string): Command[] {
  let directory = start;
  return commandLines(text).flatMap((argv): Command[] => {
    const [first = "", second = ""] = argv;
    if (first === "cd") directory = joinPath(directory, second);
    const [called = "", ...extra] = argv.slice(second === "run" ? 2 : 1).filter((word) => word !== "--");
    const body =
      PACKAGE_MANAGER.test(first) && !(first === "bun" && second === "test") ? valueAt(scripts, called) : undefined;
    if (typeof body !== "string") return [{ ...classify(argv), directory, script }];
    // The script is listed by itself; only what is passed on to it makes a new command.
    const last = extra.length > 0 ? commandLines(body).at(-1) : undefined;
    return last ? [{ ...classify([...last, ...extra]), directory, script }] : [];
  });
}

export function commandsOf(snapshot: Snapshot): Command[] {
  const packages = packagesOf(snapshot);
  const scripted = [...packages.directories].flatMap((directory) => {
    const scripts = valueAt(packages.manifest(directory).data, "scripts");
    if (!isTable(scripts)) return [];
    return Object.entries(scripts).flatMap(([name, text]) => commandsIn(String(text), directory, scripts, name));
  });
  const automated = packages.own
    .filter((file) => AUTOMATION.test(file))
    .flatMap((file) => {
      const directory = file.startsWith(".") ? "" : packages.directoryFor(joinPath(directoryOf(file), "x"));
      const lines = (snapshot.read(file) ?? "").replaceAll("\\\n", " ").match(RUNNER_LINE) ?? [];
      return lines
        .map((line) => line.replace(/^\s*(- )?((run|script|command):)?\s*@?/, ""))
        .filter((line) => !/^[\w-]+:(\s|$)/.test(line))
        .flatMap((line) => commandsIn(line, directory, {}));
    });
  return [...scripted, ...automated];
}

/** The values given to an option, as `--name value` or `--name=value`. */
export function optionValues(args: string[], ...names: string[]): string[] {
  return args.flatMap((arg, at) => {
    const [name = "", ...value] = arg.split("=");
    if (!names.includes(name)) return [];
    return value.length > 0 ? [value.join("=")] : args.slice(at + 1, at + 2);
  });
}

/** The arguments that are neither options nor the values of those that `valued` matches. */
export function positionals(args: string[], valued: RegExp): string[] {
  return args.filter((arg, at) => !arg.startsWith("-") && !valued.test(args[at - 1] ?? ""));
}
