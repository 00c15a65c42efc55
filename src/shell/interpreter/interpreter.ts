import {
  type AndOr,
  type Case,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Statement,
  type While,
} from "unbash";
import { any, not } from "../../core/ci/truth.js";
import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { blind } from "../doubt.js";
import { MAX_LOOP_TURNS } from "../limits.js";
import { testsStartedBy } from "../programs/opaque.js";
import { mentions, notice, recover, type Status } from "../status.js";
import { ANY_VARIABLE, type Context, type Survey, through, withVariables } from "../survey.js";
import { matchesPattern, testExpression } from "./conditions.js";
import { drop, handling, textOf } from "./leniency.js";
import { check, redirected, runSimple, SOME_PACKAGES } from "./simple.js";
import {
  branch,
  inSubshell,
  newShell,
  type Script,
  type Shell,
  type ShellOptions,
  setVariable,
  when,
} from "./state.js";
import { expandText, expandWord } from "./words.js";

/** Readers of a pipe that succeed whatever they are fed. Any other may be judging the tests' output. */
const PASSIVE_READER =
  /^(\S*\/)?(tee|cat|head|tail|sed|sort|uniq|tr|cut|ts|wc|less|column|coveralls|codecov|e?grep +-\w*v\w*|go-junit-report(?!.*set-exit-code)|jq(?!.* -\w*e\b)|awk(?!.*exit))( |$)/s;
const NATIVE_PROGRAM = /^(go|cargo|npm|npx|pnpm|yarn|node|python3?|pytest|pip|uv|poetry|tox|make|git|coverage)\s/;
const CALLS_SCRIPTS = /\b(make|just|npm run|pnpm|yarn)\s|\.(sh|ps1|bat|cmd)\b/;
const POWERSHELL_ONLY = /\$env:|\$LASTEXITCODE|\$PSNative|errorlevel|`\n|\^\n|%\w+%|^\s*set \S+=/im;

function parsed(_: Survey, text: string): ParsedScript {
  return parse(text);
}

/** Follows a script in a shell of its own, and gives its exit status. */
export function runScript(context: Context, script: Script, options: ShellOptions = {}, args: string[] = []): Status {
  const shell = newShell(context, script, options, args);
  const status = runInShell(shell, script);
  return [...shell.fatal, ...shell.returned, ...status];
}

/** Follows a script in the running shell, as `source` does. */
export function runInShell(shell: Shell, script: Script): Status {
  const tree = shell.context.survey.remember(parsed, script.text);
  const [error] = tree.errors ?? [];
  if (error || (shell.windows && POWERSHELL_ONLY.test(script.text))) {
    const { job } = shell.context;
    if (/GITHUB_ENV/.test(script.text)) job.exported.unsure.push(ANY_VARIABLE);
    shell.context = withVariables(shell.context, {}, [ANY_VARIABLE]);
    const started = CALLS_SCRIPTS.test(script.text) ? undefined : testsStartedBy(script.text);
    if (started?.length === 0) return [];
    return blind(
      through(shell.context, script.at(error?.pos ?? 0), "runs a script"),
      "a script that is not plain shell",
      { languages: started, seen: script.text },
    );
  }
  const status = within(shell, script, () => runList(shell, tree));
  const last = tree.commands.at(-1);
  const endsOnCheck = last && /^(\[|test )(?!.*\|\|).*&&/s.test(script.text.slice(last.pos, last.end));
  return endsOnCheck ? [...status, ...recover(shell.context.job)] : status;
}

export function within(shell: Shell, script: Script, body: () => Status): Status {
  const outer = shell.script;
  shell.script = script;
  const status = body();
  shell.script = outer;
  return status;
}

/** Runs a command substitution, and gives what it prints. */
export function substitute(shell: Shell, tree: ParsedScript): string {
  const output: string[] = [];
  const outer = shell.script;
  const script = tree.source === undefined ? outer : { text: tree.source, at: () => outer.at(0) };
  const changes = { output, script, errexit: false, piped: [] };
  shell.substituted.push(...inSubshell(shell, changes, (subshell) => runList(subshell, tree)));
  const printed = output.join("").trimEnd();
  if (printed !== SOME_PACKAGES) return printed;
  const { packageLists } = shell.context.survey;
  const word = `${SOME_PACKAGES}#${packageLists.size}`;
  packageLists.set(word, `$(${script.text.slice(tree.pos, tree.end).trim()})`);
  return word;
}

/** What a script prints, as for make's `$(shell …)`. */
export function outputOfScript(context: Context, script: Script): string {
  return substitute(newShell(context, script, {}, []), context.survey.remember(parsed, script.text));
}

function runList(shell: Shell, list: Pick<CompoundList, "commands">): Status {
  let status: Status = [];
  let previous: Statement | undefined;
  for (const statement of list.commands) {
    if (shell.stopped) break;
    const text = textOf(shell, statement);
    const carried = shell.windows && !NATIVE_PROGRAM.test(text) && !/^exit 0/.test(text) ? status : [];
    if (previous && status.length > 0 && carried !== status) {
      const loss = drop(shell, status, "sequence", previous, statement);
      const looks = /\$\{?\?|PIPESTATUS|^(exit|return)\W*$/.test(text);
      if (looks || /&&.*(\b(break|exit|return|touch)\b|\w=)/s.test(textOf(shell, previous))) loss.state = "seen";
    }
    status = [...carried, ...runStatement(shell, statement)];
    previous = statement;
  }
  return status;
}

function runStatement(shell: Shell, { command, background }: Statement): Status {
  if (!background) return runNode(shell, command);
  const status = inSubshell(shell, {}, (subshell) => runNode(subshell, command));
  drop(shell, status, "background", command).traces.push("$!", "wait -n", "jobs -p", "wait %");
  return [];
}

/** Under `-e`, a failure ends the shell here. */
function settle(shell: Shell, status: Status): Status {
  if (!shell.errexit || shell.inCondition) return status;
  shell.fatal.push(...status);
  return [];
}

export function runNode(shell: Shell, node: PipelineNode | AndOr | CompoundList): Status {
  shell.truth = undefined;
  switch (node.type) {
    case "Command":
      return settle(shell, runSimple(shell, node));
    case "Pipeline":
      return settle(shell, runPipeline(shell, node));
    case "AndOr":
      return runAndOr(shell, node);
    case "Redirected":
      return redirected(shell, node.redirects, () => runNode(shell, node.command));
    case "Subshell":
      return settle(
        shell,
        inSubshell(shell, {}, (subshell) => runList(subshell, node.body)),
      );
    case "BraceGroup":
      return runList(shell, node.body);
    case "CompoundList":
      return runList(shell, node);
    case "If":
      return runIf(shell, node, [node, ...node.elif]);
    case "Case":
      return runCase(shell, node);
    case "For":
      return runFor(shell, node);
    case "While":
      return runWhile(shell, node);
    case "Function":
      shell.functions.set(node.name.value, { body: node.body, script: shell.script });
      return [];
    case "TestCommand":
      notice(shell.context.job, textOf(shell, node));
      shell.truth = testExpression(shell, node.expression);
      return settle(shell, check(shell));
    case "ArithmeticCommand":
      notice(shell.context.job, node.body);
      forget(shell, node.body.match(/[a-z_]\w*/gi));
      return settle(shell, check(shell));
    default:
      forgetAssigned(shell, textOf(shell, node));
      return runNode(shell, node.body);
  }
}

function asCondition(shell: Shell, body: () => Status): Status {
  const outer = shell.inCondition;
  shell.inCondition = true;
  const status = body();
  shell.inCondition = outer;
  return status;
}

function runAndOr(shell: Shell, node: AndOr): Status {
  const operand = (index: number): Status => {
    const run = (): Status => runNode(shell, node.commands[index] as PipelineNode);
    return index < node.operators.length ? asCondition(shell, run) : run();
  };
  const onSuccess = (index: number): Status =>
    node.operators[index] === "&&" && !shell.stopped
      ? when(shell, shell.truth, () => [...operand(index + 1), ...onSuccess(index + 1)])
      : [];
  let status = [...operand(0), ...onSuccess(0)];
  for (const [index, operator] of node.operators.entries()) {
    if (operator === "&&" || shell.stopped) continue;
    const handler = node.commands[index + 1] as PipelineNode;
    const loss = drop(shell, status, "or", node, handler);
    const failed = status.length > 0 ? undefined : not(shell.truth);
    const answer = textOf(shell, { pos: (node.commands[0] as PipelineNode).end, end: handler.end });
    status = handling(loss, answer, () => when(shell, failed, () => operand(index + 1)));
    status.push(...onSuccess(index + 1));
  }
  return status;
}

function runPipeline(shell: Shell, node: Pipeline): Status {
  const [first, ...readers] = node.commands;
  if (first && readers.length === 0) {
    const status = runNode(shell, first);
    if (node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 1) shell.truth = not(shell.truth);
    return status;
  }
  let status: Status = [];
  let piped: string[][] = [];
  let input: string | undefined;
  /** What was fed to the passive readers at the end of the pipe so far, with the first of those. */
  let fed: { status: Status; reader: PipelineNode } | undefined;
  for (const command of node.commands) {
    const output = command === node.commands.at(-1) ? shell.output : [];
    const own = inSubshell(shell, { piped, input, output }, (subshell) => runNode(subshell, command));
    const passive = command.type === "Command" && PASSIVE_READER.test(shell.argv.join(" "));
    fed = passive ? (fed ?? { status, reader: command }) : undefined;
    status = [...status, ...own];
    piped = [...piped, shell.argv];
    input = output?.join("");
  }
  const text = textOf(shell, node);
  if (!fed)
    return shell.inCondition || shell.output
      ? status
      : [...status, ...recover(shell.context.job, (loss) => mentions(text, loss))];
  if (shell.pipefail || shell.windows) return status;
  drop(shell, fed.status, "pipe", node, fed.reader).traces.push("PIPESTATUS", "pipestatus");
  return status.slice(fed.status.length);
}

function runIf(shell: Shell, node: If, [arm, ...others]: Pick<If, "clause" | "then">[]): Status {
  if (!arm) return node.else ? runList(shell, node.else) : [];
  const status = asCondition(shell, () => runList(shell, arm.clause));
  const loss = drop(shell, status, "condition", arm.clause, node);
  return handling(loss, textOf(shell, { pos: arm.clause.end, end: node.end }), () =>
    when(
      shell,
      shell.truth,
      () => runList(shell, arm.then),
      () => runIf(shell, node, others),
    ),
  );
}

function runCase(shell: Shell, node: Case): Status {
  notice(shell.context.job, node.word.text);
  const word = expandText(shell, node.word);
  const alternatives: (() => Status)[] = [];
  for (const item of node.items) {
    const matches = any(item.pattern, (pattern) => matchesPattern(shell, word, pattern));
    if (matches === false) continue;
    if (matches && alternatives.length === 0 && !item.terminator?.endsWith("&")) return runList(shell, item.body);
    alternatives.push(() => runList(shell, item.body));
    if (matches && !item.terminator?.endsWith("&")) return branch(shell, alternatives);
  }
  return branch(shell, [...alternatives, () => []]);
}

function runFor(shell: Shell, node: For): Status {
  const words = node.wordlist?.flatMap((word) => expandWord(shell, word)) ?? shell.args;
  const counted = words.length <= MAX_LOOP_TURNS && words.every((word) => isResolved(word) && !/[*?{]/.test(word));
  if (!counted) forgetAssigned(shell, textOf(shell, node.body));
  let status: Status = [];
  for (const word of counted ? words : [UNRESOLVED]) {
    if (shell.stopped) break;
    drop(shell, status, "loop", node);
    setVariable(shell, node.name.value, [word]);
    status = when(shell, counted || undefined, () => runList(shell, node.body));
  }
  if (counted || /\bbreak\b/.test(textOf(shell, node))) return status;
  drop(shell, status, "loop", node);
  return [];
}

function runWhile(shell: Shell, node: While): Status {
  forgetAssigned(shell, textOf(shell, node));
  const status = asCondition(shell, () => runList(shell, node.clause));
  const enters = node.kind === "while" ? shell.truth : not(shell.truth);
  if (enters === false) return status;
  if (shell.args.length > 0 && /\bshift\b/.test(textOf(shell, node))) shell.args = [UNRESOLVED];
  // A loop on the tests' own status retries them until they pass.
  shell.fatal.push(...status);
  return when(shell, undefined, () => runList(shell, node.body));
}

/** A loop's body is followed once, so what it changes may have any value. */
function forgetAssigned(shell: Shell, text: string): void {
  const names = text.match(/\b[a-z_]\w*(?=\+?=|\+\+)/gi);
  forget(shell, names?.filter((name) => shell.variables.has(name)) ?? null);
}

export function forget(shell: Shell, names: string[] | null): void {
  for (const name of names ?? []) setVariable(shell, name, [UNRESOLVED]);
}
