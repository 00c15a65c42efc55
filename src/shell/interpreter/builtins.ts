import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { blind } from "../doubt.js";
import { recover, type Status } from "../status.js";
import { ANY_VARIABLE, absolute, type Call, enter, resolvePath, withVariables } from "../survey.js";
import { testArguments } from "./conditions.js";
import { forget, runInShell } from "./interpreter.js";
import { fileScript, inlineScript } from "./scripts.js";
import { check } from "./simple.js";
import { lookUp, type Shell, type ShellOptions, setVariable } from "./state.js";

/** Applies flags such as `-euo pipefail` and `+e`, and gives the words after them. */
export function applyFlags(options: ShellOptions & { exportsAll?: boolean }, args: string[]): string[] {
  const rest = [...args];
  while (/^([-+]\w+|--\w[\w-]*)$/.test(rest[0] ?? "")) {
    const flags = (rest.shift() as string).replace(/^--.*/, "");
    const on = flags.startsWith("-");
    const named = /[oO]/.test(flags) ? rest.shift() : undefined;
    if (flags.includes("e") || named === "errexit") options.errexit = on;
    if (flags.includes("a") || named === "allexport") options.exportsAll = on;
    if (named === "pipefail") options.pipefail = on;
  }
  return rest;
}

/** Runs a command that acts on the shell itself. Gives nothing for any other. */
export function runBuiltin(shell: Shell, [name, ...args]: string[], call: Call): Status | undefined {
  const { job } = shell.context;
  const operands = args.filter((arg) => !/^-./.test(arg));
  shell.truth = true;
  switch (name) {
    case "true":
    case ":":
    case "echo":
    case "printf":
      if (args[0] === "-v") forget(shell, args.slice(1, 2));
      return [];
    case "false":
      shell.truth = false;
      return recover(job);
    case "[":
    case "test":
      shell.truth = testArguments(name === "[" ? args.slice(0, -1) : args);
      return check(shell);
    case "exit":
    case "return":
      shell.stopped = name;
      if (args[0] !== "0") (name === "exit" ? shell.fatal : shell.returned).push(...recover(job));
      return [];
    case "wait":
      shell.truth = undefined;
      return args.length > 0 ? recover(job) : [];
    case "set": {
      const rest = applyFlags(shell, args);
      if (rest.length > 0) shell.args = rest[0] === "--" ? rest.slice(1) : rest;
      return [];
    }
    case "trap":
      if (args.includes("ERR") && !/^(echo [^;]*|-|)$/.test(args[0] ?? "")) shell.errexit = true;
      return [];
    case "shift":
      if (!shell.args.includes(UNRESOLVED)) shell.args = shell.args.slice(Number(args[0] ?? 1));
      return [];
    case "cd":
    case "pushd":
    case "popd": {
      const back = name === "popd" || args[0] === "-";
      const target = back ? absolute(shell.previous.at(-1) ?? UNRESOLVED) : (operands[0] ?? UNRESOLVED);
      shell.previous = back ? shell.previous.slice(0, -1) : [...shell.previous, shell.context.directory];
      shell.context = enter(shell.context, target);
      return [];
    }
    case "export":
    case "local":
    case "declare":
    case "readonly":
    case "typeset":
      for (const operand of operands) declare(shell, operand, name === "export" || args.includes("-x"));
      return [];
    case "unset": {
      const values = Object.entries(shell.context.environment.values).filter(([key]) => !operands.includes(key));
      shell.context = {
        ...shell.context,
        environment: { ...shell.context.environment, values: Object.fromEntries(values) },
      };
      for (const operand of operands) shell.variables.delete(operand);
      return [];
    }
    case "read":
    case "mapfile":
    case "readarray":
    case "getopts":
    case "let":
      shell.truth = undefined;
      forget(shell, [...operands, "OPTARG"].join(" ").match(/[a-z_]\w*/gi));
      return [];
    case "source":
    case ".":
      return source(shell, call, args[0] ?? "");
    case "eval": {
      const text = args.join(" ");
      if (text.startsWith(UNRESOLVED)) shell.context = withVariables(shell.context, {}, [ANY_VARIABLE]);
      return text === UNRESOLVED && /\$\(/.test(call.survey.lineAt(call.location))
        ? []
        : nested(shell, call, () => runInShell(shell, inlineScript(text, call.location)));
    }
    default:
      return undefined;
  }
}

function declare(shell: Shell, operand: string, exported: boolean): void {
  const [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(operand) ?? [];
  if (!isResolved(name)) shell.context = withVariables(shell.context, {}, [ANY_VARIABLE]);
  else if (value !== undefined) setVariable(shell, name, [value], exported);
  else if (exported) setVariable(shell, name, lookUp(shell, name) ?? [""], true);
}

function source(shell: Shell, call: Call, path: string): Status {
  const script = fileScript(call.survey, resolvePath(call.directory, path));
  if (script) {
    const status = nested(shell, call, () => runInShell(shell, script));
    if (shell.stopped === "return") shell.stopped = undefined;
    return status;
  }
  if (/activate|\.cargo\/env|nvm\.sh|^\/job\//.test(path)) return [];
  shell.context = withVariables(shell.context, {}, [ANY_VARIABLE]);
  return /test/i.test(path) && !/env/.test(path) ? blind(call, "a script that is not in the repository") : [];
}

function nested(shell: Shell, call: Call, body: () => Status): Status {
  const { trail } = shell.context;
  shell.context = { ...shell.context, trail: call.trail };
  const status = body();
  shell.context = { ...shell.context, trail };
  return status;
}
