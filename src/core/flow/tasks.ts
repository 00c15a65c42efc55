import type { Carrier } from "../model/library.js";
import type { InertReason, Reason } from "../model/reasons.js";
import type { Machine } from "./machine.js";
import { noteAwaited, operation, unaliased } from "./origin.js";
import { outwards, type Place } from "./regions.js";
import type { Observation, Trace } from "./trace.js";
import { type Closure, standingAt, type Value } from "./values.js";

/**
 * Checks that run apart from the test's own flow: in a promise, coroutine, timer, goroutine or thread. They are read
 * where they start. What becomes of the value that stands for them decides whether their failure reaches the test.
 */

export interface Task {
  carrier: Carrier;
  /** What to say if it is lost. */
  reason: Reason;
  observations: Observation[];
  /** The trace's `acts` when it began and when it ended. */
  acts: [number, number];
  /** Nothing holds the value that stands for it. */
  dropped: boolean;
  /** Something may wait for it, or be there when it fails. */
  reached: boolean;
  /** A value of the test's own making that it reports to, in place of the runner's handle. */
  reportsTo?: Value;
}

const REASONS: Record<Carrier, InertReason> = {
  lazy: "never-awaited",
  promise: "unawaited",
  background: "outlived",
  handle: "unjoined",
  outcome: "unjoined",
  thread: "other-thread",
};

export function newTask(m: Machine, carrier: Carrier, observations: Observation[], is = REASONS[carrier]): Task {
  const { acts, tasks } = m.trace;
  const outlasts = m.project.language.dialect.outlastingRunners?.includes(m.runner as string) === true;
  const task: Task = { carrier, reason: { is }, observations, acts: [acts, acts], dropped: false, reached: outlasts };
  tasks.push(task);
  return task;
}

/** Runs `action` as a task. While the task waits the test does not, so that is no help to those started earlier. */
export function runTask<Answer>(m: Machine, carrier: Carrier, action: () => Answer): [Answer, Task | undefined] {
  const { trace } = m;
  const { floating, acts, observations } = trace;
  const before = observations.length;
  trace.floating = [];
  const calls = trace.calls.length;
  const answer = action();
  trace.concurrent ||= carrier === "background" && trace.calls.length > calls;
  trace.floating = floating.concat(trace.floating);
  if (observations.length === before) return [answer, undefined];
  const task = newTask(m, carrier, observations.slice(before));
  task.acts[0] = acts;
  if (carrier === "background" || carrier === "thread") dropTask(m, task);
  return [answer, task];
}

/** The test goes on while this runs, so a sleep in it stands for its work. */
export function runBeside<Answer>(m: Machine, carrier: Carrier, action: () => Answer): [Answer, Task | undefined] {
  const sleeps = m.trace.sleeps.length;
  const outcome = runTask(m, carrier, action);
  m.trace.sleeps.length = sleeps;
  return outcome;
}

/** Calls a function of the test code. What an `async` one gives stands for the checks that it has yet to make. */
export function start(m: Machine, { node }: Closure, place: Place, call: () => Value): Value {
  // A decorator may run it to its end.
  if (!node.async || node.decorators?.length) return call();
  const eager = m.project.language.dialect.eagerAsync;
  const { awaits } = m.trace;
  const [value, task] = runTask(m, eager ? "promise" : "lazy", call);
  if (!task) return value;
  // What fails before the first `await` is reported while the test still runs.
  if (eager) task.observations = task.observations.filter((seen) => seen.awaits > awaits);
  const future = operation("same", [standingAt(place, value)]);
  future.pending = [task];
  return future;
}

/** The tasks that these values stand for, for a value that is made of them. */
export function pendingAmong(m: Machine, values: Value[]): Task[] | undefined {
  const tasks = m.trace.tasks.length > 0 ? values.flatMap((value) => value.pending ?? []) : [];
  return tasks.length > 0 ? tasks : undefined;
}

function dropTask(m: Machine, task: Task): void {
  task.dropped = true;
  // We do not know when a callback runs, so nor what comes after it.
  if (task.carrier === "background") task.reached ||= outwards(m.region).some(({ kind }) => kind === "callback");
  if (task.carrier === "promise" || task.carrier === "background") m.trace.floating.push(task);
}

/** The value goes nowhere, or into a variable that has not been read yet. */
export function drop(m: Machine, { pending, capture }: Value): void {
  if (pending) for (const task of pending) dropTask(m, task);
  if (capture?.task) dropTask(m, capture.task);
}

/** The value is read from a variable, and we do not follow it further. An outcome is followed until it is looked at. */
export function claim({ pending, capture }: Value): void {
  if (pending) for (const task of pending) task.reached = true;
  if (capture?.task) capture.task.dropped = false;
}

/** `await`, and what a runner does with the value that a test returns. */
export function join(m: Machine, value: Value): Value {
  const { trace } = m;
  const over = value.kind === "operation" && value.each ? value.operands[0] : undefined;
  // Going through a plain list gives nothing to wait for, whatever the callback gives.
  if (over && unaliased(over.value).kind === "structure") {
    drop(m, value);
    return value;
  }
  trace.awaits++;
  if (m.phase === "body") trace.fates?.awaited.push({ value, capture: m.capture, after: trace.calls.length });
  for (const task of trace.floating.splice(0)) task.reached = true;
  claim(value);
  const inner = value.kind === "operation" && value.op === "same" && value.pending ? value.operands[0] : undefined;
  // A promise that is resolved with another one waits for that too.
  if (inner?.value.pending && m.project.language.dialect.eagerAsync) return join(m, inner.value);
  const settled = inner?.value ?? value;
  noteAwaited(settled);
  return settled;
}

/** The test does something that may block, or move a clock on, so work in the background may end in time. */
export function pause({ trace }: Machine): void {
  if (trace.floating.length > 0) for (const task of trace.floating) task.reached ||= task.carrier === "background";
}

/** Whether the test would miss what the task leaves undone when that check fails: a message, a flag, a reply. */
function isMissed(trace: Trace, task: Task, seen: Observation): boolean {
  const [began, ended] = task.acts;
  const repeats = outwards(seen.region).some(({ kind }) => kind === "loop");
  const last = trace.observations.at(-1) as Observation;
  return ended > (repeats ? began : seen.acts) && (trace.acts > ended || !task.observations.includes(last));
}

/** The checks of a task that cannot fail the test, now that all of the test has run. */
export function lostIn(trace: Trace, task: Task): Observation[] {
  const { carrier, observations, dropped, reached, reportsTo } = task;
  if (!dropped || reached || (reportsTo && trace.touched.has(reportsTo))) return [];
  if (carrier === "lazy") return observations;
  // A test that waits for something else may well outlast it.
  if (carrier === "promise" || carrier === "background") return trace.planned || trace.waits ? [] : observations;
  // A failure that is recorded and not thrown needs nothing to carry it.
  return observations.filter((seen) => seen.capture && !seen.expectation && !isMissed(trace, task, seen));
}
