import { all, any, not } from "../../core/ci/truth.js";
import { isResolved } from "../../core/ci/words.js";
import { type Truth, UNRESOLVED } from "../../core/model/ci.js";
import { type Document, isTable, type KeyPath, listOf, tableOf, valueAt } from "../../repo/formats/document.js";
import { blind } from "../doubt.js";
import { applyFlags } from "../interpreter/builtins.js";
import { runScript } from "../interpreter/interpreter.js";
import { yamlScript } from "../interpreter/scripts.js";
import { JOB_ENVIRONMENT_FILE } from "../interpreter/simple.js";
import type { ShellOptions } from "../interpreter/state.js";
import { MAX_DEPTH } from "../limits.js";
import { forgiven, lose, notice } from "../status.js";
import { type Call, type Context, enter, ROOT, type Survey, startJob, through, withVariables } from "../survey.js";
import { splitWords } from "../words.js";
import { openConfig, SET_IN_SETTINGS } from "./config.js";
import { textOf } from "./expressions.js";
import { combinations, fits } from "./matrix.js";

const PROVIDED = {
  values: { CI: "true", CIRCLECI: "true", BASH_ENV: JOB_ENVIRONMENT_FILE },
  unsure: ["^CIRCLE_", SET_IN_SETTINGS],
};
const PLACEHOLDER = /<<\s*([\w.-]+)\s*>>/g;
/** The jobs and commands of orbs whose name says that they do something other than test. */
const NOT_TESTING =
  /install|setup|cache|load|save|upload|publish|push|deploy|notify|login|lint|download|^(codecov|slack|aws|gcp|browser-tools)/;

interface Scope {
  document: Document;
  parameters: Record<string, unknown>;
  /** Where each parameter was given, for those that hold steps. */
  given?: { path: KeyPath; scope: Scope };
  shell?: unknown;
  /** Where the repository is checked out, as the configuration spells it. */
  home: string;
}

/** An entry that is a name, or a table with that one key. */
function entryOf(entry: unknown): [string, unknown] {
  return isTable(entry) ? (Object.entries(entry)[0] ?? ["", {}]) : [String(entry), {}];
}

function fill(value: unknown, scope: Scope): unknown {
  if (isTable(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item, scope)]));
  if (typeof value !== "string") return value;
  const named = (name: string): unknown =>
    valueAt(scope.parameters, name.replace(/^(parameters|matrix)\./, "")) ?? UNRESOLVED;
  const [whole] = value.matchAll(PLACEHOLDER);
  if (whole?.[0] === value) return named(whole[1] as string);
  return value
    .replace(/<<\s*[#^].*?>>.*?<<\s*\/.*?>>/gs, UNRESOLVED)
    .replace(PLACEHOLDER, (_, name) => textOf(named(name)));
}

function parametersOf(definition: unknown, given: unknown): Record<string, unknown> {
  const defaults = Object.entries(tableOf(valueAt(definition, "parameters"))).map(([name, each]) => [
    name,
    valueAt(each, "default"),
  ]);
  return { ...Object.fromEntries(defaults), ...tableOf(given) };
}

function withEnvironment<Holder extends Context>(context: Holder, environment: unknown, scope: Scope): Holder {
  const entries = listOf(environment).flatMap((item): unknown[][] =>
    isTable(item) ? Object.entries(item) : [String(item).split("=")],
  );
  return withVariables(context, Object.fromEntries(entries.map(([name, value]) => [name, textOf(fill(value, scope))])));
}

export function readCircleCi(survey: Survey): void {
  const file = ".circleci/config.yml";
  const document = survey.wanted(file) && openConfig(survey, file);
  if (!document) return;
  const { data } = document;
  const workflows = Object.entries(tableOf(valueAt(data, "workflows"))).filter(([, workflow]) => isTable(workflow));
  const entries = workflows.flatMap(([name, workflow]) =>
    listOf(valueAt(workflow, "jobs")).map((entry, index) => ({ entry, path: ["workflows", name, "jobs", index] })),
  );
  for (const { entry, path } of workflows.length > 0 ? entries : [{ entry: "build", path: ["jobs", "build"] }]) {
    const [name, settings] = entryOf(entry);
    const start = (): Call => through(startJob(survey, name, "ci", PROVIDED), document.locate(path), `job \`${name}\``);
    const job = valueAt(data, "jobs", name);
    if (valueAt(data, "setup") === true) blind(start(), "a configuration that is generated when it runs");
    else if (!job && valueAt(settings, "type") !== "approval") runOrb(start(), name);
    const excluded = listOf(valueAt(settings, "matrix", "exclude"));
    for (const leg of job ? combinations(tableOf(valueAt(settings, "matrix", "parameters"))) : []) {
      if (excluded.some((pattern) => fits(leg, pattern))) continue;
      const outer: Scope = { document, parameters: leg, home: "" };
      const scope = {
        ...outer,
        parameters: parametersOf(job, { ...tableOf(fill(settings, outer)), ...leg }),
        given: { path: [...path, name], scope: outer },
      };
      runJob(start(), name, scope, [...path, name]);
    }
  }
}

function runJob(call: Call, name: string, outer: Scope, entry: KeyPath): void {
  const { data } = outer.document;
  const job = valueAt(data, "jobs", name);
  const chosen = fill(valueAt(job, "executor"), outer);
  const executor = valueAt(data, "executors", textOf(valueAt(chosen, "name") ?? chosen));
  const inExecutor = { ...outer, parameters: parametersOf(executor, chosen) };
  let context = call;
  for (const [holder, scope] of [
    [executor, inExecutor],
    [job, outer],
  ] as const) {
    context = withEnvironment(
      withEnvironment(context, valueAt(holder, "docker", 0, "environment"), scope),
      valueAt(holder, "environment"),
      scope,
    );
  }
  const setting = (key: string): unknown => fill(valueAt(job, key) ?? valueAt(executor, key), outer);
  const workingDirectory = textOf(setting("working_directory") ?? "~/project");
  const checkout = listOf(valueAt(job, "steps"))
    .map((step) => valueAt(step, "checkout", "path"))
    .find(Boolean);
  const scope = { ...outer, shell: setting("shell"), home: textOf(checkout ?? workingDirectory) };
  const inner = enter(context, workingDirectory.replace(scope.home, ROOT));
  for (const path of [
    [...entry, "pre-steps"],
    ["jobs", name, "steps"],
    [...entry, "post-steps"],
  ])
    runSteps(inner, path, scope);
}

function runOrb(call: Call, name: string): void {
  if (/test|run/.test(name) || !NOT_TESTING.test(name)) blind(call, `\`${name}\`, which is not in the repository`);
}

function holds(condition: unknown, scope: Scope): Truth {
  const [operator, operands] = entryOf(condition);
  const value = fill(condition, scope);
  if (!isTable(condition)) return isResolved(textOf(value)) ? Boolean(value) : undefined;
  if (operator === "not") return not(holds(operands, scope));
  if (operator === "and" || operator === "or")
    return (operator === "and" ? all : any)(listOf(operands), (each) => holds(each, scope));
  const sides = listOf(operands).map((side) => textOf(fill(side, scope)));
  return operator === "equal" && sides.every(isResolved) ? new Set(sides).size === 1 : undefined;
}

function runSteps(outer: Context, path: KeyPath, scope: Scope): void {
  const { document } = scope;
  for (const [index, step] of listOf(valueAt(document.data, ...path)).entries()) {
    const [name, body] = entryOf(step);
    const here = [...path, index, name];
    const command = valueAt(document.data, "commands", name);
    const call = through(outer, document.locate(here), `step \`${name}\``);
    if (call.trail.length > MAX_DEPTH || !call.survey.spend()) {
      blind(call, "commands that are too deeply nested to follow");
    } else if (name === "run" || name === "deploy") {
      runCommandStep(outer, typeof body === "string" ? here : [...here, "command"], tableOf(body), scope);
    } else if (name === "when" || name === "unless") {
      if (holds(valueAt(body, "condition"), scope) !== (name === "unless")) runSteps(outer, [...here, "steps"], scope);
    } else if (name === "steps") {
      const parameter = /parameters\.([\w-]+)/.exec(String(body))?.[1] ?? "";
      if (scope.given)
        runSteps(call, [...scope.given.path, parameter], {
          ...scope.given.scope,
          shell: scope.shell,
          home: scope.home,
        });
    } else if (command) {
      runSteps(call, ["commands", name, "steps"], {
        ...scope,
        parameters: parametersOf(command, fill(body, scope)),
        given: { path: here, scope },
      });
    } else if (name.includes("/")) {
      runOrb(call, name);
      runSteps(call, [...here, "steps"], scope);
    }
  }
}

function runCommandStep(outer: Context, path: KeyPath, step: Record<string, unknown>, scope: Scope): void {
  const { job, survey } = outer;
  const { document } = scope;
  const text = textOf(fill(valueAt(document.data, ...path), scope));
  const context = withVariables(
    withEnvironment(outer, step.environment, scope),
    job.exported.values,
    job.exported.unsure,
  );
  const shell = step.shell ?? scope.shell;
  const options: ShellOptions =
    shell === undefined ? { errexit: true, pipefail: true } : { windows: /powershell|pwsh|cmd/.test(textOf(shell)) };
  applyFlags(
    options,
    splitWords(textOf(fill(shell, scope))).filter((word) => /^-|^(pipefail|errexit)$/.test(word)),
  );
  const folder = textOf(fill(step.working_directory ?? ".", scope)).replace(scope.home, ROOT);
  for (const loss of job.losses) loss.state = "unseen";
  notice(job, text);
  const status = runScript(enter(context, folder), yamlScript(survey, text, document.locate(path)), options);
  if (step.background === true)
    lose(job, status, forgiven(document.locate([...path.slice(0, -1), "background"]), "`background: true`", "step"));
}
