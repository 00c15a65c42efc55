import type { FunctionNode, Parameter } from "../model/tree.js";
import type { Declaration } from "../model/workspace.js";
import { checkpoint, type Holder, reachedFrom } from "./checkpoint.js";
import { newFates } from "./fates.js";
import { apart, type Machine } from "./machine.js";
import { type Met, newTrace, type Trace } from "./trace.js";
import type { Structure, Value } from "./values.js";

/**
 * The fixtures that run for every test unasked mostly do the same each time. They are followed for the first two tests
 * of a file, and the others start from the state that the second run left. What both runs met is shared by all tests.
 */

/** What fixtures give a test. */
export interface Supplies {
  self: Structure | undefined;
  /** What each parameter name has received, since a fixture runs once for a test. */
  provided: Map<string, Value>;
}

export interface Summary {
  fixtures: FunctionNode[];
  /** What else their run depends on. */
  setting: string;
  type: Value | undefined;
  met: Met;
  reached: Set<Holder>;
  /** They must be followed for each test. */
  refused: boolean;
  resume?: (supplies: Supplies) => void;
}

export function nameOfParameter({ target }: Parameter): string {
  return target.kind === "name" ? target.name : "";
}

/** The unasked fixtures with all that they ask for in their turn, or undefined if a table stands in for one of those. */
function fixturesOf(m: Machine, test: Declaration, { provided }: Supplies): FunctionNode[] | undefined {
  const fixtures: FunctionNode[] = [];
  function add(name: string, asker?: FunctionNode): boolean {
    if (provided.has(name)) return false;
    const provider = m.project.workspace.provide?.(name, test, asker);
    if (!provider || "api" in provider || fixtures.includes(provider.body)) return true;
    fixtures.push(provider.body);
    return provider.body.params.every((parameter) => add(nameOfParameter(parameter), provider.body));
  }
  return test.fixtures?.length && test.fixtures.every((name) => add(name)) ? fixtures : undefined;
}

/** These name a place in one test, or go on changing. */
function isPersonal({ tasks, skips, subtestSkips, logged, doubts }: Trace): boolean {
  return tasks.length + skips.length + subtestSkips.length + logged.length + doubts.length > 0;
}

function merge(into: Map<unknown, unknown>, from: Map<unknown, unknown>): Map<unknown, unknown> {
  for (const [key, item] of from)
    into.set(key, item instanceof Map ? merge((into.get(key) as typeof item) ?? new Map(), item) : item);
  return into;
}

/** Adds one record to another, field by field. */
function absorb(into: object, from: object): void {
  const own = into as Record<string, unknown>;
  for (const [key, part] of Object.entries(from)) {
    if (!part || key === "test") continue;
    if (Array.isArray(part)) own[key] = (own[key] as unknown[]).concat(part);
    else if (part instanceof Set) for (const item of part) (own[key] as Set<unknown>).add(item);
    else if (part instanceof Map) merge(own[key] as Map<unknown, unknown>, part);
    else if (key === "fates") absorb(own[key] as object, part);
    else own[key] = typeof part === "number" ? (own[key] as number) + part : part;
  }
}

function watch({ trace }: Machine, { self, provided }: Supplies, run: () => void): Pick<Summary, "met" | "reached"> {
  const met: Met = { read: new Set(), changed: new Set(), keys: new Set(), inherits: false };
  trace.met = met;
  run();
  trace.met = undefined;
  const patched = [...trace.patches].flatMap(([owner, patches]) => [owner, ...patches.values()]);
  return { met, reached: reachedFrom([...provided.values(), ...patched, ...(self ? [self] : [])]) };
}

function summarise(m: Machine, summary: Summary, supplies: Supplies, run: () => void): (supplies: Supplies) => void {
  const trace = newTrace(m.trace.test);
  if (m.thorough) trace.fates = newFates();
  const columns = supplies.provided.size;
  // It stays so if the run is past a limit.
  summary.refused = true;
  const { met, reached } = apart(m, trace, "setup", () => watch(m, supplies, run));
  const [{ self }, provided] = [supplies, [...supplies.provided].slice(columns)];
  const isShared = (values: Set<Value>) => (value: Value) => !value.fixed && values.has(value);
  summary.refused = [...met.changed].some(isShared(summary.met.changed)) || isPersonal(trace);
  summary.met.read = new Set([...met.read].filter(isShared(summary.met.read)));
  const restore = checkpoint(
    m,
    [...reached].filter((holder) => !summary.reached.has(holder)),
  );
  return (into) => {
    const type = into.self?.type;
    restore();
    absorb(m.trace, trace);
    for (const [name, value] of provided) into.provided.set(name, value);
    into.self = self && Object.assign(self, { type });
  };
}

/** Whether an earlier test has changed, or this one's decorators have patched, something that the fixtures read. */
function isDisturbed({ writers, trace }: Machine, { met, resume }: Summary): boolean {
  const patched = [...trace.patches.values()].flatMap((patches) => [...patches.keys()]);
  if (patched.some((key) => met.keys.has(key))) return true;
  // Until the second run, it is not known which values are shared.
  return resume !== undefined && [...met.read].some((value) => writers.has(value));
}

/** Has the effect of `run`, which runs the fixtures that the test gets unasked. */
export function runUnasked(m: Machine, test: Declaration, supplies: Supplies, run: () => void): void {
  const { trace, summaries } = m;
  // A decorator may have done something that bears on them.
  const isFirst = trace.calls.length + trace.entered.size === 0 && !isPersonal(trace);
  const fixtures = isFirst && !m.hasRebound && !m.project.unabridged && fixturesOf(m, test, supplies);
  if (!fixtures) {
    run();
    return;
  }
  const type = supplies.self?.type;
  const setting = `${m.thorough} ${type?.origin} ${test.fixtures}`;
  const summary = summaries.find(
    (one) =>
      one.setting === setting &&
      (one.type === type || !one.met.inherits) &&
      one.fixtures.length === fixtures.length &&
      one.fixtures.every((fixture, at) => fixture === fixtures[at]),
  );
  if (!summary && trace.patches.size === 0) {
    summaries.push({ fixtures, setting, type, ...watch(m, supplies, run), refused: isPersonal(trace) });
  } else if (!summary || summary.refused || isDisturbed(m, summary)) {
    run();
  } else {
    summary.resume ??= summarise(m, summary, supplies, run);
    summary.resume(supplies);
  }
}
