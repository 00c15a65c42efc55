import { pathsMatching } from "../../core/base/lookups.js";
import { distinct } from "../../core/base/order.js";
import { baseName } from "../../core/base/paths.js";
import { UNRESOLVED } from "../../core/model/ci.js";
import { type Document, isTable, listOf, tableOf, valueAt } from "../../repo/formats/document.js";
import { blind } from "../doubt.js";
import { JOB_ENVIRONMENT_FILE } from "../interpreter/simple.js";
import { forgiven, lose, type Status } from "../status.js";
import { type Job, ROOT, type Survey, startJob, through } from "../survey.js";
import { openConfig } from "./config.js";
import { type Contexts, conditionOf, interpolate, resolve } from "./expressions.js";
import { failsOnReport } from "./github-actions.js";
import { runSteps, withEnv } from "./github-steps.js";
import { type Leg, legsOf } from "./matrix.js";

export const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;
const PROVIDED = {
  values: { CI: "true", GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: ROOT, GITHUB_ENV: JOB_ENVIRONMENT_FILE },
  unsure: ["^(GITHUB_(?!TOKEN)|RUNNER_|ACTIONS_|Image)"],
};

/** Shared workflows whose name says that they do something other than test. */
const NOT_TESTING =
  /lint|label|stale|lock|release|publish|deploy|codeql|scorecard|zizmor|leaks|secur|scan|depend|merge|triage|changelog|docs|spell|licen[cs]e|\bcla\b|slsa|sbom|notify|drift|title|format|osv|claude/i;

/** Events that neither bring a change of the code nor ask for a run. A comment may ask for one. */
const CHORE_EVENTS =
  /^(issues|label|milestone|discussion(_comment)?|fork|watch|gollum|delete|public|page_build|branch_protection_rule)$/;

/** Asking after each job costs more than reading them all, when there are many. */
const MAX_JOBS_TRIED = 16;

interface Caller {
  inputs: unknown;
  trail: ReturnType<typeof startJob>["trail"];
  origin: Job["origin"];
  isChore?: boolean;
}

function workflowFiles(survey: Survey): string[] {
  return pathsMatching(survey.snapshot, WORKFLOW).filter((path) => survey.wanted(path));
}

function mentions(value: unknown, words: RegExp): boolean {
  if (typeof value === "string") return words.test(value);
  return typeof value === "object" && value !== null && Object.values(value).some((part) => mentions(part, words));
}

/** What the workflow sets for all its jobs, such as a variable, may hold a command for any of them. */
function wantedJobs({ sought }: Survey, workflow: Document): string[] {
  const { jobs, ...shared } = tableOf(workflow.data);
  if (!sought || mentions(shared, sought)) return jobsOf(workflow);
  return jobsOf(workflow).filter((id) => mentions(valueAt(jobs, id), sought));
}

function isOnlyCalled({ data }: Document): boolean {
  return triggersOf(data).join() === "workflow_call";
}

function triggered({ data }: Document): Caller {
  const triggers = triggersOf(data);
  return {
    inputs: valueAt(data, "on", "workflow_dispatch", "inputs") ? UNRESOLVED : {},
    trail: [],
    origin: "ci",
    isChore: triggers.length > 0 && triggers.every((event) => CHORE_EVENTS.test(String(event))),
  };
}

/** Follows only the jobs that are named for tests, and only until `isEnough`. Returns whether that came about. */
export function readGitHubUntil(survey: Survey, isEnough: () => boolean): boolean {
  let left = MAX_JOBS_TRIED;
  return workflowFiles(survey).some((file) => {
    if (left <= 0) return false;
    const workflow = /^ +[\w-]*test[\w-]*:$/im.test(survey.text(file) ?? "") ? openConfig(survey, file) : undefined;
    if (!workflow || isOnlyCalled(workflow)) return false;
    return jobsOf(workflow).some((id) => {
      if (!/test/i.test(id) || left-- <= 0) return false;
      runWorkflow(survey, workflow, triggered(workflow), [id]);
      return isEnough();
    });
  });
}

export function readGitHub(survey: Survey): void {
  const workflows = workflowFiles(survey).flatMap((file) => openConfig(survey, file) ?? []);
  for (const workflow of workflows.filter((each) => !isOnlyCalled(each)))
    runWorkflow(survey, workflow, triggered(workflow), wantedJobs(survey, workflow));
  for (const workflow of workflows.filter((each) => isOnlyCalled(each) && !survey.reached.has(each.file))) {
    runWorkflow(survey, workflow, { inputs: UNRESOLVED, trail: [], origin: "manual" });
  }
}

export function triggersOf(data: unknown): unknown[] {
  const on = valueAt(data, "on");
  return isTable(on) ? Object.keys(on) : listOf(on);
}

function jobsOf({ data }: Document): string[] {
  return Object.keys(tableOf(valueAt(data, "jobs")));
}

function runWorkflow(survey: Survey, workflow: Document, caller: Caller, ids = jobsOf(workflow)): void {
  survey.reached.add(workflow.file);
  const github = { workspace: ROOT, [UNRESOLVED]: true };
  for (const id of ids) {
    const job = valueAt(workflow.data, "jobs", id);
    const contexts = { github, inputs: caller.inputs };
    if (!isTable(job) || conditionOf(job.if, contexts) === false) continue;
    for (const matrix of distinctLegs(job, contexts)) runJob(survey, workflow, id, { ...contexts, matrix }, caller);
  }
}

/** Legs that differ only in what no step acts on, such as a version to install, are followed once. */
function distinctLegs(job: Record<string, unknown>, contexts: Contexts): Leg[] {
  const legs = legsOf(
    resolve(typeof job.strategy === "string" ? job.strategy : valueAt(job, "strategy", "matrix"), contexts),
  );
  const steps = listOf(job.steps)
    .map(tableOf)
    .filter(
      ({ uses }) => !/setup|cache|artifact|toolchain|codecov|coveralls/i.test(String(uses ?? "").replace(/^\..*/, "")),
    );
  const used = JSON.stringify([
    { ...job, name: 0, strategy: 0, "runs-on": 0, steps: 0 },
    steps.map((step) => ({ ...step, name: 0 })),
  ]);
  const keyOf = (matrix: Leg): string =>
    JSON.stringify([
      systemOf(job, { ...contexts, matrix }),
      Object.entries(matrix).filter(([key]) => used.toLowerCase().includes(key.toLowerCase())),
    ]);
  return distinct(legs, keyOf);
}

function systemOf(job: Record<string, unknown>, contexts: Contexts): string {
  const machine = JSON.stringify(resolve(job["runs-on"] ?? "", contexts));
  return /windows/i.test(machine)
    ? "Windows"
    : /macos/i.test(machine)
      ? "macOS"
      : /ubuntu|linux/i.test(machine)
        ? "Linux"
        : UNRESOLVED;
}

function runJob(survey: Survey, workflow: Document, id: string, contexts: Contexts, caller: Caller): void {
  const path = ["jobs", id];
  const job = tableOf(valueAt(workflow.data, ...path));
  const start = { ...startJob(survey, id, caller.origin, PROVIDED), trail: caller.trail };
  const call = through(start, workflow.locate(path), `job \`${id}\``);
  call.job.isChore = caller.isChore;
  // A hosted machine starts empty. A container or a team's own machine may hold anything.
  const isHosted = /^"(ubuntu|windows|macos)-[\w.-]+"$/i.test(JSON.stringify(resolve(job["runs-on"] ?? "", contexts)));
  if (isHosted && !job.container) Object.assign(call.job, { hasRepository: false, toolchains: new Set() });
  if (job.uses !== undefined) {
    const uses = interpolate(job.uses, contexts);
    const file = /^[.$]\/(.*)/.exec(uses)?.[1];
    const called =
      file !== undefined && call.trail.length < 10 && survey.spend() ? openConfig(survey, file) : undefined;
    const declared = Object.entries(tableOf(valueAt(called?.data, "on", "workflow_call", "inputs")));
    const defaults = Object.fromEntries(
      declared.map(([name, input]) => [
        name,
        valueAt(input, "default") ?? (valueAt(input, "type") === "boolean" ? false : ""),
      ]),
    );
    const inputs = resolve({ ...defaults, ...tableOf(job.with) }, contexts);
    const name = baseName(uses.replace(/@.*/, ""));
    if (called) runWorkflow(survey, called, { ...caller, inputs, trail: call.trail });
    else if (/test|\bci\b/.test(name) || !NOT_TESTING.test(name))
      blind(
        { ...call, location: workflow.locate([...path, "uses"]) },
        `the workflow \`${name}\`, which is not in the repository`,
        { selfContained: true },
      );
    return;
  }
  const setting = (key: string): unknown =>
    valueAt(job, "defaults", "run", key) ?? valueAt(workflow.data, "defaults", "run", key);
  const context = [valueAt(workflow.data, "env"), valueAt(job, "container", "env"), job.env].reduce<typeof call>(
    (outer, env) => withEnv(outer, env, contexts),
    call,
  );
  const os = systemOf(job, contexts);
  call.job.mayBeWindows = os === "Windows" || os === UNRESOLVED;
  const status: Status = runSteps(context, {
    document: workflow,
    path: [...path, "steps"],
    contexts: { ...contexts, runner: { os, [UNRESOLVED]: true } },
    shell: setting("shell") ?? (os === "Windows" ? "pwsh" : undefined),
    workingDirectory: setting("working-directory"),
    checkout: { at: "", others: [] },
  });
  // Another job may act on what this one hands over.
  const dependents = Object.values(tableOf(valueAt(workflow.data, "jobs"))).filter((other) =>
    listOf(valueAt(other, "needs")).includes(id),
  );
  const isReported = dependents
    .flatMap((other) => listOf(valueAt(other, "steps")))
    .map(tableOf)
    .some((step) => failsOnReport(String(step.uses).toLowerCase(), tableOf(step.with)));
  const handed = JSON.stringify(job.outputs ?? "");
  for (const loss of call.job.losses) {
    if (isReported || loss.traces.some((trace) => handed.includes(trace)))
      for (const run of loss.runs) run.leniency = undefined;
  }
  if (
    interpolate(job["continue-on-error"], contexts) === "true" &&
    !JSON.stringify(workflow.data).includes(`needs.${id}.outputs`)
  ) {
    lose(call.job, status, forgiven(workflow.locate([...path, "continue-on-error"]), "`continue-on-error`", "job"));
  }
}
