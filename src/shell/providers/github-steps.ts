import { directoryOf, isWithin, joinPath, relativeTo } from "../../core/base/paths.js";
import { isResolved } from "../../core/ci/words.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { type Document, isTable, type KeyPath, listOf, tableOf, valueAt } from "../../repo/formats/document.js";
import { blind, equip, noteUnreadAction } from "../doubt.js";
import { applyFlags } from "../interpreter/builtins.js";
import { runScript } from "../interpreter/interpreter.js";
import { yamlScript } from "../interpreter/scripts.js";
import type { ShellOptions } from "../interpreter/state.js";
import { MAX_DEPTH } from "../limits.js";
import { testsStartedBy } from "../programs/opaque.js";
import { forgiven, lose, notice, recover, type Status } from "../status.js";
import { ANY_VARIABLE, absolute, type Call, type Context, enter, ROOT, through, withVariables } from "../survey.js";
import { splitWords } from "../words.js";
import { openConfig } from "./config.js";
import { type Contexts, conditionOf, interpolate, resolve } from "./expressions.js";
import { runRemoteAction } from "./github-actions.js";

/** A list of steps, with what they inherit. */
interface Steps {
  document: Document;
  path: KeyPath;
  contexts: Contexts;
  shell?: unknown;
  workingDirectory?: unknown;
  /** The folder of the machine's workspace that holds the repository; `UNRESOLVED` if it holds another one instead. */
  checkout: { at: string; done?: boolean; others: string[] };
}

function withEnvContext({ environment }: Context, contexts: Contexts): Contexts {
  const open = environment.unsure.includes(ANY_VARIABLE) ? { [UNRESOLVED]: true } : {};
  return { ...contexts, env: { ...environment.values, ...open } };
}

export function withEnv<Holder extends Context>(context: Holder, env: unknown, outer: Contexts): Holder {
  if (env === undefined || env === null) return context;
  const contexts = withEnvContext(context, outer);
  const table = isTable(env) ? env : resolve(env, contexts);
  if (!isTable(table)) return withVariables(context, {}, [ANY_VARIABLE]);
  return withVariables(
    context,
    Object.fromEntries(Object.entries(table).map(([name, value]) => [name, interpolate(value, contexts)])),
  );
}

export function runSteps(outer: Context, steps: Steps): Status {
  const { document } = steps;
  const { job } = outer;
  return listOf(valueAt(document.data, ...steps.path)).flatMap((step, index) => {
    const path = [...steps.path, index];
    if (!isTable(step)) return [];
    if (step.parallel) return runSteps(outer, { ...steps, path: [...path, "parallel"] });
    const context = withEnv(withVariables(outer, job.exported.values, job.exported.unsure), step.env, steps.contexts);
    const contexts = withEnvContext(context, steps.contexts);
    const holds = conditionOf(step.if, contexts);
    if (holds === false) return [];
    const text = JSON.stringify(step);
    for (const loss of job.losses) loss.state = "unseen";
    notice(job, text);
    const before = { ...job.exported.values };
    const status = (step.uses === undefined ? runShellStep : runAction)(context, { ...steps, path, contexts }, step);
    for (const [name, value] of Object.entries(job.exported.values)) {
      if (holds === undefined && before[name] !== value) job.exported.values[name] = UNRESOLVED;
    }
    const handed = /GITHUB_(ENV|OUTPUT)|set-output/.test(text)
      ? (text.replaceAll("\\n", " ").match(/[\w-]{2,}(?==|::)/g) ?? [])
      : [];
    for (const loss of job.losses) if (loss.state === "seen") loss.traces.push(...handed);
    if (interpolate(step["continue-on-error"], contexts) !== "true") return status;
    const traces = [
      `steps.${step.id}.outcome`,
      `steps['${step.id}'].outcome`,
      `steps.${step.id}.outputs`,
      "steps.*.outcome",
      "(steps)",
    ];
    const written = /GITHUB_ENV/.test(text) ? handed : [];
    lose(
      job,
      status,
      forgiven(document.locate([...path, "continue-on-error"]), "`continue-on-error`", "step"),
      String(step.run),
      [...traces, ...written],
    );
    return [];
  });
}

/** Nothing for a shell that is no shell, such as `python`. */
function shellOptions(shell: string): ShellOptions | undefined {
  if (shell === "" || shell === "sh") return { errexit: true };
  if (shell === "bash" || shell.includes(UNRESOLVED)) return { errexit: true, pipefail: true };
  if (/^(pwsh|powershell|cmd)\b/.test(shell)) return { windows: true };
  if (/^(python|node|perl|ruby|Rscript|julia)/.test(shell)) return undefined;
  if (!/^(\S*\/)?(ba|z)?sh /.test(shell)) return { errexit: true, pipefail: true };
  const options = {};
  applyFlags(options, splitWords(shell).slice(1));
  return options;
}

/** A path of the machine's workspace, as one of the repository. */
function inRepository({ checkout: { at } }: Steps, written: string): string {
  const path = joinPath(written.replace(ROOT, ""));
  if (at === "") return written;
  return isWithin(path, at) ? absolute(relativeTo(path, at)) : UNRESOLVED;
}

/** Whether a step starts in the checkout of another repository, and does not go over to that of this one. */
function worksElsewhere({ checkout: { at, done, others } }: Steps, folder: string, text: string): boolean {
  const path = joinPath(folder.replace(ROOT, ""));
  const [nearest] = others.filter((other) => isWithin(path, other)).sort((a, b) => b.length - a.length);
  if (nearest === undefined || !isResolved(path)) return false;
  if (!done) return true;
  return at === ""
    ? nearest !== "" && !/\.\.|WORKSPACE|\/repository/.test(text)
    : !isWithin(path, at) && !text.includes(at);
}

function runShellStep(context: Context, steps: Steps, step: Record<string, unknown>): Status {
  const { document, path, contexts } = steps;
  const text = interpolate(step.run, contexts);
  const location = document.locate([...path, "run"]);
  const folder = interpolate(step["working-directory"] ?? steps.workingDirectory ?? ".", contexts);
  const inOtherRepository = worksElsewhere(steps, folder, text);
  const inner = { ...enter(context, inRepository(steps, folder)), inOtherRepository };
  const options = shellOptions(interpolate(step.shell ?? steps.shell, contexts));
  if (options) return runScript(inner, yamlScript(context.survey, text, location), options);
  if (/GITHUB_ENV/.test(text)) context.job.exported.unsure.push(ANY_VARIABLE);
  const started = testsStartedBy(text);
  return [
    ...recover(context.job),
    ...(started?.length === 0 ? [] : blind({ ...inner, location }, "a step that is not shell", { languages: started })),
  ];
}

function runAction(context: Context, steps: Steps, step: Record<string, unknown>): Status {
  const { survey } = context;
  const { document, path, contexts } = steps;
  const uses = interpolate(step.uses, contexts);
  const inputs = Object.fromEntries(
    Object.entries(tableOf(step.with)).map(([name, value]) => [name, interpolate(value, contexts)]),
  );
  const call: Call = through(
    context,
    document.locate([...path, "uses"]),
    `uses \`${uses.replace(/@.*/, "").replaceAll(UNRESOLVED, "…")}\``,
  );
  if (uses.startsWith("actions/checkout")) {
    const place = joinPath(inputs.path ?? "");
    // A repository that is only known when it runs is this one, or a fork of it, unless it is put beside this one.
    const { repository = "" } = inputs;
    const isOwn = /github\.(repository|event)/.test(String(valueAt(step, "with", "repository")));
    const isOther = repository !== "" && !isOwn && (isResolved(repository) || place !== "");
    if (isOther) steps.checkout.others.push(place);
    else context.job.hasRepository = true;
    if (isOther && place === "") steps.checkout.at = UNRESOLVED;
    else if (!isOther && !steps.checkout.done) Object.assign(steps.checkout, { at: place, done: true });
    return [];
  }
  const local = /^[.$]\/(.*)/.exec(uses)?.[1];
  if (local === undefined) {
    const inner = enter(call, inRepository(steps, inputs["working-directory"] ?? inputs.working_directory ?? "."));
    return runRemoteAction(inner, uses, inputs, (input) => document.locate([...path, "with", input]));
  }
  const file = ["action.yml", "action.yaml"]
    .map((name) => joinPath(local, name))
    .find((name) => survey.snapshot.has(name));
  const action = file === undefined ? undefined : openConfig(survey, file);
  if (
    !action ||
    valueAt(action.data, "runs", "using") !== "composite" ||
    call.trail.length > MAX_DEPTH ||
    !survey.spend()
  ) {
    equip(context.job, uses, "action");
    noteUnreadAction(call, uses);
    return /test/i.test(uses + JSON.stringify(inputs)) || !action
      ? blind(call, "an action that is not made of steps", { selfContained: true })
      : [];
  }
  const defaults = Object.entries(tableOf(valueAt(action.data, "inputs"))).map(([name, input]) => [
    name,
    interpolate(valueAt(input, "default"), contexts),
  ]);
  const actionPath = absolute(directoryOf(action.file));
  return runSteps(withVariables(call, { GITHUB_ACTION_PATH: actionPath }), {
    document: action,
    path: ["runs", "steps"],
    contexts: {
      ...contexts,
      inputs: { ...Object.fromEntries(defaults), ...inputs },
      github: { ...tableOf(contexts.github), action_path: actionPath },
    },
    checkout: steps.checkout,
  });
}
