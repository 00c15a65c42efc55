import { compiled, isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { Arguments } from "../arguments.js";
import { blind } from "../doubt.js";
import { readable } from "../patterns.js";
import { runCommand, startRunner } from "../programs/dispatch.js";
import type { Status } from "../status.js";
import { type Call, enter } from "../survey.js";
import { chooseMembers, hasScript, type Package, packageAt, runInEach } from "./packages.js";

const FOLDER = "--prefix -C --dir --cwd";
const FILTER = "--filter -F --filter-prod --workspace";
const VALUED = `${FOLDER} ${FILTER} --workspace-concurrency --reporter --loglevel --registry --package --include --exclude --from --jobs`;
const OWN_COMMANDS =
  /^(i|install|ci|add|remove|up|update|upgrade|audit|pack|publish|link|config|set|cache|store|info|view|list|ls|why|version|init|dedupe|prune|rebuild|outdated|global|pm|npm|plugin|fetch|bin|root)$/;

interface Request {
  /** A script's name, or a program's. */
  name: string;
  args: string[];
  /** `exec` and its like never mean a script. */
  program: boolean;
  own: Arguments;
  /** Set when it runs in members of the workspace; empty for all of them. */
  selectors?: string[];
}

function readRequest(words: string[], manager: string): Request | undefined {
  const valued = manager === "npm" ? `${VALUED} -w` : VALUED;
  const own = new Arguments([]);
  const takeOptions = (list: string[], untilOperand: boolean): Arguments => {
    const spelt = list.map((word) => (word === "-ws" ? "--workspaces" : word));
    const args = new Arguments(spelt, { valued, untilOperand });
    own.options.push(...args.options);
    return args;
  };
  const strip = (list: string[]): string[] => takeOptions(list, true).operands;
  let [verb = "install", ...rest] = strip(words);
  let selectors: string[] | undefined;
  if (manager === "yarn" && /^workspaces?$/.test(verb)) {
    const which = rest.shift() ?? "";
    if (verb === "workspaces" && !/^(foreach|run)$/.test(which)) return undefined;
    selectors = verb === "workspace" ? [which] : [];
    [verb = "install", ...rest] = strip(rest);
  }
  if (OWN_COMMANDS.test(verb)) return undefined;
  const program = /^(exec|x|dlx)$/.test(verb);
  if (manager.endsWith("npm") && /^(t|tst|it|cit|install-test|install-ci-test)$/.test(verb)) verb = "test";
  const [name = "", ...after] = program || /^run(-script)?$/.test(verb) ? strip(rest) : [verb, ...rest];
  let args = after[0] === "--" ? after.slice(1) : after;
  if (manager === "npm" && !program) {
    // npm keeps the options before `--` for itself.
    const kept = takeOptions(after, false);
    args = [...kept.operands, ...kept.rest, ...(kept.wild ? [UNRESOLVED] : [])];
  }
  const filters = own.all(`${FILTER} -w`);
  if (filters.length > 0 || own.has("-r --recursive --workspaces")) selectors = filters;
  return { name, args, program, own, selectors };
}

export function runPackageManager(outer: Call, words: string[], manager: string): Status {
  const request = readRequest(words, manager);
  if (!request) return [];
  const { name, args, program, own, selectors } = request;
  const call = enter(outer, own.last(FOLDER));
  if (manager === "bun" && name === "test" && !words.includes("run") && !selectors)
    return startRunner(call, "bun", [name, ...args]) ?? [];
  const here = packageAt(call);
  const withRoot =
    !selectors ||
    own.has("--include-workspace-root -A --all") ||
    selectors.some((selector) => selector === "." || selector === here?.name);
  const members = [...(here && withRoot ? [here] : []), ...(selectors ? chooseMembers(call, selectors) : [])];
  if (!program) {
    if (members.length === 0 || !isResolved(name)) {
      return /^(build|lint|format|type-?check|docs)/.test(name)
        ? []
        : blind(call, "a package script that cannot be found", { languages: ["javascript"] });
    }
    const scripts = scriptsNamed(members, name);
    if (scripts.length > 0 || manager === "npm" || name === "test")
      return scripts.flatMap((script) => runInEach(call, members, script, args));
    if (manager === "yarn" && name.includes(":")) return runInEach(call, chooseMembers(call), name, args);
  }
  const command = /\.[cm]?[jt]sx?$/.test(name) ? ["node", name, ...args] : [name, ...args];
  return selectors
    ? members.flatMap(({ directory }) => runCommand({ ...call, directory }, command))
    : runCommand(call, command);
}

/** pnpm takes `/pattern/` for every script that matches. */
function scriptsNamed(members: Package[], name: string): string[] {
  const pattern = /^\/(.+)\/$/.exec(name)?.[1];
  if (pattern === undefined || !readable(pattern))
    return members.some((member) => hasScript(member, name)) ? [name] : [];
  return [...new Set(members.flatMap(({ scripts }) => Object.keys(scripts)))].filter((script) =>
    compiled(pattern).test(script),
  );
}
