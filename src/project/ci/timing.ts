import { distinct } from "../../core/base/order.js";
import type { Timing } from "../../core/change/setup.js";
import { type Evidence, type TestRun, UNRESOLVED } from "../../core/model/ci.js";
import type { Location, Snapshot } from "../../core/model/snapshot.js";
import { documentOf } from "../../repo/config-files.js";
import {
  type Document,
  isTable,
  type KeyPath,
  listOf,
  stringsOf,
  tableOf,
  valueAt,
} from "../../repo/formats/document.js";
import { globMatcher } from "../../repo/globs.js";
import { conditionOf } from "../../shell/providers/expressions.js";
import { triggersOf, WORKFLOW } from "../../shell/providers/github.js";
import { brief } from "../../shell/survey.js";

/** When a CI step runs: for an ordinary pull request, only after the merge, or only when someone asks. */

const MAIN_BRANCHES = ["main", "master", "develop", "dev", "trunk", "next"];
const TOPIC = "some-change";
const OPEN = { [UNRESOLVED]: true };

interface Event {
  name: string;
  /** The branch that is pushed to, or that the pull request is for. */
  branch: string;
}

const PROPOSALS: Event[] = [
  { name: "push", branch: TOPIC },
  ...["pull_request", "pull_request_target", "merge_group"].flatMap((name) =>
    MAIN_BRANCHES.map((branch) => ({ name, branch })),
  ),
];
const MERGES: Event[] = MAIN_BRANCHES.map((branch) => ({ name: "push", branch }));

/** The last pattern that matches decides. */
function isChosen(patterns: string[], name: string): boolean {
  const last = patterns.findLast((pattern) =>
    globMatcher(pattern.replace(/^!/, "").replace(/\*\*(?=[^/])/g, "**/*"))(name),
  );
  return last !== undefined && !last.startsWith("!");
}

function starts({ data }: Document, { name, branch }: Event, file: string | undefined): boolean {
  const on = valueAt(data, "on");
  const triggers = triggersOf(data);
  // Another workflow starts it, and that one may run for anything.
  if (triggers.includes("workflow_run")) return true;
  const filter = (key: string): string[] => stringsOf(valueAt(on, name, key));
  const passes = (key: string, value: string | undefined): boolean =>
    value === undefined ||
    ((filter(key).length === 0 || isChosen(filter(key), value)) && !isChosen(filter(`${key}-ignore`), value));
  const isForTags = filter("tags").length > 0 && filter("branches").length + filter("branches-ignore").length === 0;
  const isForEdits =
    filter("types").length === 0 ||
    filter("types").some((type) => /^(synchronize|opened|checks_requested)$/.test(type));
  return triggers.includes(name) && !isForTags && isForEdits && passes("branches", branch) && passes("paths", file);
}

/** The `if` of the job and of the step that hold a place. */
function conditionsAt(workflow: Document, { line }: Location): Evidence[] {
  const holding = (paths: KeyPath[]): KeyPath | undefined =>
    paths.findLast((path) => workflow.locate(path).line <= line);
  const job = holding(Object.keys(tableOf(valueAt(workflow.data, "jobs"))).map((id) => ["jobs", id]));
  const step = job && holding(listOf(valueAt(workflow.data, ...job, "steps")).map((_, at) => [...job, "steps", at]));
  return [job, step].flatMap((path) =>
    path
      ? stringsOf(valueAt(workflow.data, ...path, "if")).map((note) => ({
          note,
          location: workflow.locate([...path, "if"]),
        }))
      : [],
  );
}

/** In a run where nothing has failed, and nobody has opted in to anything. */
function holds({ note }: Evidence, { name, branch }: Event, isCalled: boolean): boolean | undefined {
  const isPush = name === "push";
  const event = {
    ...OPEN,
    head_commit: isPush ? { ...OPEN, message: "A change" } : null,
    pull_request: isPush ? null : { ...OPEN, draft: false, title: "A change" },
    inputs: null,
  };
  const github = {
    ...OPEN,
    event,
    event_name: name,
    actor: "someone",
    ref: isPush ? `refs/heads/${branch}` : "refs/pull/1/merge",
    ref_name: isPush ? branch : "1/merge",
    base_ref: isPush ? "" : branch,
  };
  const settled = note.replace(/\b(failure|cancelled)\(\)/g, "false").replace(/\bsuccess\(\)/g, "true");
  return conditionOf(settled, { github, vars: {}, inputs: isCalled ? OPEN : {} });
}

function onGitHub(snapshot: Snapshot, trail: Evidence[], first: string, file: string | undefined): Timing {
  const all = trail
    .filter(({ location }) => WORKFLOW.test(location.file))
    .flatMap(({ location }) => conditionsAt(documentOf(snapshot, location.file), location));
  const conditions = distinct(all, ({ note }) => note);
  const truthOf = (condition: Evidence, event: Event): boolean | undefined =>
    holds(condition, event, condition.location.file !== first);
  const runsOn = (event: Event): boolean =>
    starts(documentOf(snapshot, first), event, file) && conditions.every((each) => truthOf(each, event) !== false);
  const proposal = PROPOSALS.find(runsOn);
  const event = proposal ?? MERGES.find(runsOn);
  // A choice among the legs of a matrix, and a variable of the job, have been followed already.
  const doubts = conditions.filter(
    (each) => event && truthOf(each, event) === undefined && !/\b(matrix|runner|env|inputs)\./.test(each.note),
  );
  return {
    occasion: proposal ? "on-proposal" : event ? "after-merge" : "on-request",
    doubts: doubts.map((each) => ({ ...each, note: brief(each.note) })),
  };
}

function onGitLab(document: Document, job: string): Timing {
  const setting = (key: string): unknown => valueAt(document.data, job, key);
  const only = [...stringsOf(setting("only")), ...stringsOf(valueAt(setting("only"), "refs"))];
  const rules = listOf(setting("rules")).filter((rule) => valueAt(rule, "when") !== "never");
  const ways = [
    ...only,
    ...rules.map((rule) => (valueAt(rule, "when") === "manual" ? "web" : String(valueAt(rule, "if") ?? ""))),
  ];
  const isAsked = (way: string): boolean =>
    /^(schedules|tags|web|api|triggers|\$CI_COMMIT_TAG|\$CI_PIPELINE_SOURCE == .(schedule|web|api|trigger).|\$(?!CI_)\w+( == [^|]*)?)$/.test(
      way,
    );
  const isMerge = (way: string): boolean =>
    MAIN_BRANCHES.includes(way) || /^\$CI_COMMIT_(BRANCH|REF_NAME) == (\$CI_DEFAULT_BRANCH|.(main|master).)$/.test(way);
  const automatic = ways.filter((way) => !isAsked(way));
  const isOpen = ways.length === 0 || !automatic.every(isMerge);
  return { occasion: isOpen ? "on-proposal" : automatic.length > 0 ? "after-merge" : "on-request", doubts: [] };
}

/** For a change to `file`. What is not understood may run for anything. */
export function timingOf(snapshot: Snapshot, { trail, job, origin }: TestRun, file?: string): Timing {
  const first = origin === "ci" ? (trail[0]?.location.file ?? "") : "";
  if (WORKFLOW.test(first)) return onGitHub(snapshot, trail, first, file);
  return /gitlab.*\.ya?ml$/.test(first)
    ? onGitLab(documentOf(snapshot, first), job)
    : { occasion: "on-proposal", doubts: [] };
}

const SYSTEMS = { Windows: /"windows-/i, macOS: /"macos-/i };

/** The systems other than Linux that the workflow which starts a run names for that job. */
export function systemsOf(snapshot: Snapshot, { trail, job }: TestRun): string[] {
  const file = trail[0]?.location.file ?? "";
  const found = WORKFLOW.test(file) ? valueAt(documentOf(snapshot, file).data, "jobs", job) : undefined;
  const matrix = valueAt(found, "strategy", "matrix");
  const text = JSON.stringify([valueAt(found, "runs-on"), isTable(matrix) && { ...matrix, exclude: [] }]);
  return Object.entries(SYSTEMS).flatMap(([name, pattern]) => (pattern.test(text) ? name : []));
}
