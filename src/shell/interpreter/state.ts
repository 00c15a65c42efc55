import type { CompoundList, Function as ShellFunction } from "unbash";
import { variableIn } from "../../core/ci/words.js";
import { type Truth, UNRESOLVED } from "../../core/model/ci.js";
import type { Location } from "../../core/model/snapshot.js";
import type { Status } from "../status.js";
import { absolute, type Context, withVariables } from "../survey.js";

/** Shell text, and where each offset of it stands in the repository. */
export interface Script {
  text: string;
  at(offset: number): Location;
  /** For a script that is a file of its own. */
  file?: string;
}

export interface ShellOptions {
  errexit?: boolean;
  pipefail?: boolean;
  /** PowerShell or cmd, read as far as it looks like a POSIX shell. */
  windows?: boolean;
}

export interface Shell extends ShellOptions {
  context: Context;
  script: Script;
  variables: Map<string, string[]>;
  args: string[];
  functions: Map<string, { body: ShellFunction["body"] | CompoundList; script: Script }>;
  /** The folders that `popd` and `cd -` go back to. */
  previous: string[];
  exportsAll?: boolean;
  /** In a condition, or left of `&&` or `||`, where `-e` does not apply. */
  inCondition?: boolean;
  /** In a branch that may not be taken. */
  uncertain?: boolean;
  stopped?: "exit" | "return";
  /** Whether the last command succeeds. */
  truth?: Truth;
  /** The failures that end this shell, and those that end the running function. */
  fatal: Status;
  returned: Status;
  /** The failures in the command substitutions of the command at hand. */
  substituted: Status;
  /** Collects standard output, when something reads it. */
  output?: string[];
  input?: string;
  /** The commands before this one in its pipeline, and the last one that ran. */
  piped: string[][];
  argv: string[];
}

export function newShell(context: Context, script: Script, options: ShellOptions, args: string[]): Shell {
  const state = { variables: new Map(), functions: new Map(), previous: [], piped: [], argv: [] };
  const inherited = (context.environment.values.SHELLOPTS ?? "").split(":");
  const errexit = options.errexit || inherited.includes("errexit");
  const pipefail = options.pipefail || inherited.includes("pipefail");
  return { ...options, errexit, pipefail, ...state, context, script, args, fatal: [], returned: [], substituted: [] };
}

/** Runs `body` in a subshell, and gives the subshell's status. */
export function inSubshell(shell: Shell, changes: Partial<Shell>, body: (subshell: Shell) => Status): Status {
  const subshell = {
    ...shell,
    variables: new Map(shell.variables),
    fatal: [],
    returned: [],
    substituted: [],
    ...changes,
  };
  const status = body(subshell);
  shell.argv = subshell.argv;
  shell.truth = undefined;
  return [...subshell.fatal, ...subshell.returned, ...status];
}

export function lookUp(shell: Shell, name: string): string[] | undefined {
  if (name === "@" || name === "*") return shell.args;
  if (name === "0" || name === "BASH_SOURCE") return [absolute(shell.script.file ?? UNRESOLVED)];
  if (name === "PWD") return [absolute(shell.context.directory)];
  const countable = !shell.args.includes(UNRESOLVED);
  if (name === "#") return [countable ? String(shell.args.length) : UNRESOLVED];
  if (/^[?!$-]$|^PIPESTATUS$/.test(name)) return [UNRESOLVED];
  const value = /^\d+$/.test(name)
    ? (shell.args[Number(name) - 1] ?? (countable ? undefined : UNRESOLVED))
    : (shell.variables.get(name) ?? variableIn(shell.context.environment, name));
  if (value === undefined) return shell.windows ? [UNRESOLVED] : undefined;
  return typeof value === "string" ? [value] : value;
}

export function setVariable(shell: Shell, name: string, value: string[], exported = shell.exportsAll): void {
  if (exported || Object.hasOwn(shell.context.environment.values, name)) {
    shell.variables.delete(name);
    shell.context = withVariables(shell.context, { [name]: value.join(" ") });
  } else {
    shell.variables.set(name, value);
  }
}

/** Runs each of the alternatives from the same state. What they leave different is unresolved afterwards, and the stricter options hold. */
export function branch(shell: Shell, alternatives: (() => Status)[]): Status {
  const { context, variables, args, uncertain, errexit, pipefail } = shell;
  const strictest = { errexit: false, pipefail: false };
  const ends: Pick<Shell, "context" | "variables" | "args">[] = [];
  const status = alternatives.flatMap((alternative) => {
    Object.assign(shell, {
      context,
      variables: new Map(variables),
      args,
      errexit,
      pipefail,
      uncertain: true,
      stopped: undefined,
    });
    const result = alternative();
    strictest.errexit ||= Boolean(shell.errexit);
    strictest.pipefail ||= Boolean(shell.pipefail);
    if (!shell.stopped) ends.push({ context: shell.context, variables: shell.variables, args: shell.args });
    return result;
  });
  const [first = { context, variables, args }, ...others] = ends;
  Object.assign(shell, first, strictest, {
    uncertain,
    truth: undefined,
    stopped: ends.length > 0 ? undefined : shell.stopped,
  });
  for (const other of others) merge(shell, other);
  return status;
}

function merge(shell: Shell, other: Pick<Shell, "context" | "variables" | "args">): void {
  for (const name of new Set([...shell.variables.keys(), ...other.variables.keys()])) {
    if (shell.variables.get(name)?.join() !== other.variables.get(name)?.join())
      shell.variables.set(name, [UNRESOLVED]);
  }
  if (shell.args !== other.args) shell.args = [UNRESOLVED];
  if (shell.context === other.context) return;
  const [ours, theirs] = [shell.context.environment.values, other.context.environment.values];
  const differing = Object.keys({ ...ours, ...theirs }).filter((name) => ours[name] !== theirs[name]);
  const values = Object.fromEntries(differing.map((name) => [name, UNRESOLVED]));
  shell.context = withVariables(shell.context, values, other.context.environment.unsure);
  if (shell.context.directory !== other.context.directory) shell.context.directory = UNRESOLVED;
}

/** Runs `body` if `truth` holds, or may. */
export function when(shell: Shell, truth: Truth, body: () => Status, otherwise = (): Status => []): Status {
  if (truth === undefined) return branch(shell, [body, otherwise]);
  return truth ? body() : otherwise();
}
