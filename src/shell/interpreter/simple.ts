import type { Assignment, Command, Redirection } from "unbash";
import { baseName } from "../../core/base/paths.js";
import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { blind } from "../doubt.js";
import { MAX_DEPTH } from "../limits.js";
import { runCommand } from "../programs/dispatch.js";
import { testsStartedBy } from "../programs/opaque.js";
import { notice, recover, type Status } from "../status.js";
import { ANY_VARIABLE, absolute, type Call, ROOT, running, shown, withVariables } from "../survey.js";
import { runBuiltin } from "./builtins.js";
import { runNode, within } from "./interpreter.js";
import { drop, textOf } from "./leniency.js";
import { lookUp, type Shell, setVariable } from "./state.js";
import { expandText, expandWord } from "./words.js";

/** What `GITHUB_ENV` and `BASH_ENV` are taken to name. */
export const JOB_ENVIRONMENT_FILE = "/job/environment";

/** Go packages that we cannot name, and surely no option. */
export const SOME_PACKAGES = `./${UNRESOLVED}`;

const DECLARES = /^(export|local|declare|readonly|typeset)$/;

/** A command whose only purpose is its status. Unless that steers a branch, it may be judging the tests. */
export function check(shell: Shell): Status {
  return shell.inCondition || shell.output ? [] : recover(shell.context.job);
}

export function runSimple(shell: Shell, node: Command): Status {
  const { survey, job, trail } = shell.context;
  const location = shell.script.at(node.pos);
  if (!survey.spend() || trail.length > MAX_DEPTH) {
    shell.stopped = "exit";
    return blind({ ...shell.context, location }, "scripts that are too long or too deeply nested to follow");
  }
  notice(job, textOf(shell, node));
  shell.substituted = [];
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  const declares = DECLARES.test(node.name?.text ?? "");
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) => {
    if (word.type === "Word") return expandWord(shell, word);
    if (!declares) return `${word.name}=${assignedValue(shell, word).join(" ")}`;
    setVariable(shell, word.name, assignedValue(shell, word));
    return word.name;
  });
  if (argv.length === 0) {
    for (const item of assignments) setVariable(shell, item.name, assignedValue(shell, item));
    shell.truth = /\$\(|`/.test(textOf(shell, node)) ? undefined : true;
    return shell.substituted;
  }
  const values = Object.fromEntries(assignments.map((item) => [item.name, assignedValue(shell, item).join(" ")]));
  if (shell.substituted.length > 0) drop(shell, shell.substituted, "substitution", node).state = "seen";
  shell.argv = argv;
  const call = running(assignments.length > 0 ? withVariables(shell.context, values) : shell.context, location, argv);
  return redirected(shell, node.redirects, () => {
    const defined = shell.functions.get(argv[0] as string);
    if (defined) {
      const { args, returned, context } = shell;
      Object.assign(shell, { args: argv.slice(1), returned: [], context: call });
      const status = [...within(shell, defined.script, () => runNode(shell, defined.body)), ...shell.returned];
      const environment = assignments.length > 0 ? context.environment : shell.context.environment;
      Object.assign(shell, { args, returned, truth: undefined, context: { ...shell.context, environment, trail } });
      if (shell.stopped === "return") shell.stopped = undefined;
      return status;
    }
    shell.output?.push(outputOf(shell, argv));
    if (argv[0] === "tee" && argv.includes(JOB_ENVIRONMENT_FILE)) exportToJob(shell, shell.input ?? UNRESOLVED);
    const own = runBuiltin(shell, argv, call);
    if (own) return own;
    const status = [...runCommand(call, argv, shell.piped), ...runInput(call, argv, shell.input)];
    shell.truth = undefined;
    return /^(e?grep|rg|diff|cmp|jq|awk)$/.test(argv[0] as string) ? check(shell) : status;
  });
}

/** A script that is fed to a shell or an interpreter on standard input, here or on another machine. */
function runInput(call: Call, argv: string[], input = ""): Status {
  if (!argv.some((word) => /^(ssh|(ba|z)?sh|python3?|node)$/.test(word))) return [];
  const started = testsStartedBy(input);
  return started?.length === 0
    ? []
    : blind(call, `a script that is fed to \`${shown(argv.slice(0, 1))}\``, {
        languages: started,
        seen: input,
        selfContained: true,
      });
}

function assignedValue(shell: Shell, { name, value, append, index }: Assignment): string[] {
  if (index) return [UNRESOLVED];
  const before = (append && lookUp(shell, name)) || [];
  if (value.type === "Word") return [before.join(" ") + expandText(shell, value)];
  return [...before, ...value.elements.flatMap((word) => expandWord(shell, word))];
}

export function redirected(shell: Shell, redirects: readonly Redirection[], body: () => Status): Status {
  if (redirects.length === 0) return body();
  const { input, output } = shell;
  let exported: string[] | undefined;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      shell.input = expandText(shell, { parts: redirect.body.parts, value: redirect.body.text });
    } else if (redirect.target) {
      const target = expandText(shell, redirect.target);
      if (target === JOB_ENVIRONMENT_FILE) exported = [];
      if (redirect.operator.startsWith("<")) shell.input = redirect.type === "HereString" ? target : UNRESOLVED;
      else if (!redirect.descriptor) shell.output = exported;
    }
  }
  const status = body();
  Object.assign(shell, { input, output });
  if (exported) exportToJob(shell, exported.join(""));
  return status;
}

function exportToJob(shell: Shell, text: string): void {
  const { exported } = shell.context.job;
  for (const line of text.split("\n")) {
    const [, name, operator, value = ""] = /^\s*(?:export\s+)?([\w.-]+)(=|<<)(.*)$/.exec(line) ?? [];
    const known = operator === "=" && !shell.uncertain && !value.includes("$");
    if (name) exported.values[name] = known ? value.replace(/^(["'])(.*)\1$/, "$2") : UNRESOLVED;
    else if (!isResolved(line) || /^\s*(source|\.) /.test(line)) exported.unsure.push(ANY_VARIABLE);
  }
}

/** What the few commands that scripts use to find their way print. */
function outputOf(shell: Shell, [name = "", ...args]: string[]): string {
  const last = args.at(-1) ?? "";
  const line = [baseName(name), ...args].join(" ");
  if (name === "echo") return `${args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ")}\n`;
  if (name === "printf")
    return `${(args.shift() ?? "").replace(/%\w/g, () => args.shift() ?? "").replaceAll("\\n", "\n")}`;
  if (/^(cd|pushd|popd|set|export|true|:)$/.test(name)) return "";
  if (name === "pwd") return absolute(shell.context.directory);
  if (name === "dirname" && isResolved(last)) return last.includes("/") ? last.replace(/\/[^/]*$/, "") : ".";
  if (/^(realpath|readlink)$/.test(name) && last.startsWith(ROOT)) return last;
  if (/^(which|command -v) \S+$/.test(line)) return last;
  if (line === "git rev-parse --show-toplevel") return ROOT;
  if (name === "tee" || line === "cat") return shell.input ?? UNRESOLVED;
  if (line.startsWith("go list") || (shell.input?.startsWith("./") && /^(e?grep|sort|tr|xargs)$/.test(name))) {
    return SOME_PACKAGES;
  }
  return UNRESOLVED;
}
