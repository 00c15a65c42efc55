import type * as Tree from "../model/tree.js";
import type { Declaration, Provider } from "../model/workspace.js";
import { callValue } from "./calls.js";
import { classMember, closureOf } from "./classes.js";
import { tableOf } from "./control.js";
import { discard, isVerdict } from "./discard.js";
import { contextOf } from "./effects/declare.js";
import { closuresAmong } from "./effects/running.js";
import { evaluate, sourced } from "./evaluate.js";
import { handleOf, invoke } from "./invoke.js";
import { argument, meaningOf, tableOfMark } from "./libraries.js";
import { definitionsOf, moduleScope, topLevelName } from "./link.js";
import { apart, type Machine, outwards, type Place, type Scope } from "./machine.js";
import { elementOf, readMember } from "./members.js";
import { contentsOf, unaliased } from "./origin.js";
import { noteUnknown, observe } from "./record.js";
import type { Declared, Hook } from "./suite.js";
import { newTrace, type Trace } from "./trace.js";
import {
  type Closure,
  constant,
  type MarkUse,
  nameOf,
  OUTSIDE,
  PRODUCTION,
  type Sourced,
  standingAt,
  structure,
  textOf,
  unknown,
  type Value,
} from "./values.js";

/** Runs one test as its runner would: hooks and fixtures, the body, then cleanup. */

export interface Run {
  test: Declared;
  trace: Trace;
  /** Its own and those of its suites. */
  marks: MarkUse[];
}

export function runTest(m: Machine, test: Declared): Run {
  const trace = newTrace(test);
  for (const [owner, patches] of m.fileTrace.patches) trace.patches.set(owner, new Map(patches));
  const run = { test, trace, marks: [...test.marks, ...outwards(test.suite).flatMap((suite) => suite.marks)] };
  const mocked = m.mockedModules;
  try {
    apart(m, trace, "setup", () => (test.declaration ? runDeclared(m, run, test.declaration) : runRegistered(m, run)));
  } catch (error) {
    // One test that cannot be followed must not take the others with it.
    trace.observations.length = 0;
    trace.unknown.unshift({ at: test.at, reason: `it cannot be followed: ${(error as Error).message}` });
  }
  m.mockedModules = mocked;
  if (trace.planned) trace.doubts.push({ at: test.at, reason: "it plans checks that we cannot find" });
  return run;
}

function runCleanups(m: Machine): void {
  for (let cleanup = m.trace.cleanups.pop(); cleanup; cleanup = m.trace.cleanups.pop()) cleanup();
}

function inPhases(m: Machine, before: () => void, body: () => void, after: () => void): void {
  before();
  const setUp = m.trace.cleanups.splice(0);
  m.phase = "body";
  body();
  runCleanups(m);
  m.phase = "teardown";
  m.trace.cleanups = setUp;
  runCleanups(m);
  after();
}

/** A runner ignores what a test returns, unless the test is declared to answer true or false. */
function returnJudge(m: Machine, body: Tree.FunctionNode): (returned: Sourced) => void {
  return (returned) => {
    const { returns } = body;
    if (
      returns?.shape === "boolean" ||
      (body.params.length > 0 && !m.trace.test?.declaration && isVerdict(returned.value))
    )
      observe(m, { claim: "truthy", subject: returned, library: "globals" }, returned);
    else if (returns?.fallible)
      observe(m, { claim: "succeeds", subject: returned, library: "globals", incidental: true }, returned);
    else if (isVerdict(returned.value) || returned.value.foreign !== undefined || returned.value.kind === "library") {
      returned.value.pending = undefined;
      discard(m, returned);
    }
  };
}

/** A test that was declared by a call, with the hooks of its suites. */
function runRegistered(m: Machine, { test, marks }: Run): void {
  const suites = outwards(test.suite);
  const table = marks.findLast((mark) => mark.effect.mark === "each" && test.marks.includes(mark));
  const rows = table && tableOfMark(table)?.value;
  const run = ({ body, context }: Hook, row?: Value, main = false): void => {
    const self = contextOf(test.suite, context);
    const supply = (_: unknown, index: number): Value =>
      row ? columnOf(row, index) : context ? handleOf(context) : unknown();
    for (const closure of closuresAmong([{ value: body } as Sourced])) {
      const onReturn = main ? returnJudge(m, closure.node) : undefined;
      invoke(m, closureOf(closure.node, closure.scope, self), [], undefined, { callback: true, supply, onReturn });
    }
  };
  const runBody = (): void => {
    const { body } = test;
    if (!body) return;
    const place = {
      node: { kind: "opaque", start: test.at, end: test.end, children: [] },
      file: m.file,
    } satisfies Place;
    // A body that a library wraps is still the body.
    const wrapped = body.kind === "result" ? closuresAmong(body.args) : closuresAmong([standingAt(place, body)]);
    for (const closure of wrapped) run({ body: closure, context: test.context }, rows && elementOf(rows), true);
    if (body.kind !== "closure")
      noteUnknown(m, place, `its body comes from ${nameOf(body) || "code that we cannot follow"}`);
    if (marks.some((mark) => mark.effect.mark === "must-fail")) mustFail(m, place);
  };
  inPhases(
    m,
    () => {
      for (const hook of suites.toReversed().flatMap((suite) => suite.before)) run(hook);
    },
    runBody,
    () => {
      for (const hook of suites.flatMap((suite) => suite.after)) run(hook);
    },
  );
}

function mustFail(m: Machine, place: Place): void {
  observe(m, { claim: "throws", subject: standingAt(place, unknown(PRODUCTION)), library: "globals" }, place);
}

/** The argument at that index, for rows that are either lists or single values. */
function columnOf(row: Value, index: number): Value {
  const rows = row.kind === "choice" ? row.options : [row];
  const cells = rows.map((one) =>
    one.kind === "structure" && one.items.length > 0 ? (one.items[index] ?? unknown()) : index === 0 ? one : unknown(),
  );
  return { kind: "choice", origin: row.origin | OUTSIDE, options: cells };
}

interface Declaring {
  m: Machine;
  declaration: Declaration;
  self: Value | undefined;
  /** What each parameter name has received, since a fixture runs once for a test. */
  provided: Map<string, Value>;
  running: Set<Tree.FunctionNode>;
}

function instanceOf(m: Machine, owner: Tree.Node, scope: Scope): Value {
  const type = evaluate(m, owner, scope);
  const self = structure([], type);
  self.handle = true;
  self.origin = type.origin & PRODUCTION;
  self.foreign = undefined;
  return self;
}

function provide(declaring: Declaring, name: string, asker?: Tree.FunctionNode): Value | undefined {
  const { m, declaration, provided, running } = declaring;
  const known = provided.get(name);
  if (known) return known;
  const provider = m.project.workspace.provide?.(name, declaration, asker);
  if (!provider || ("body" in provider && running.has(provider.body))) return undefined;
  const value = "api" in provider ? handleOf(provider.api) : runFixture(declaring, provider);
  provided.set(name, value);
  return value;
}

function runFixture(declaring: Declaring, { module, body, owner }: Provider): Value {
  const { m, running } = declaring;
  const closure: Closure = closureOf(body, moduleScope(m, module), owner && declaring.self);
  const yielded = { observations: -1 };
  running.add(body);
  const onYield = (): void => {
    yielded.observations = m.trace.observations.length;
  };
  const value = invoke(m, closure, [], undefined, {
    supply: (parameter) => supplied(declaring, parameter, body),
    onYield,
  });
  running.delete(body);
  if (yielded.observations >= 0)
    for (const seen of m.trace.observations.slice(yielded.observations)) seen.phase = "teardown";
  if (body.decorators?.some((node) => node.kind === "call" && node.names?.includes("params")))
    m.trace.parametrised = true;
  // What a fixture builds from literals may be shared, and is not this test's own literal.
  if (value.origin === 0 && value.kind !== "closure" && value.kind !== "class") m.trace.exposed = true;
  return value;
}

function supplied(
  declaring: Declaring,
  { target, fallback }: Tree.Parameter,
  asker?: Tree.FunctionNode,
): Value | undefined {
  const name = target.kind === "name" ? target.name : "";
  return (
    provide(declaring, name, asker) ??
    (fallback ? undefined : unknown(OUTSIDE, declaring.m.project.workspace.provide && name))
  );
}

/** Marks go to the run, and the doubles that patches pass in are returned. */
function applyDecorators(declaring: Declaring, run: Run, nodes: Tree.Node[], scope: Scope): Sourced[] {
  const { m } = declaring;
  const injected: Sourced[] = [];
  const apply = (given: Sourced): void => {
    const value = unaliased(given.value);
    if (value.kind === "structure") for (const item of contentsOf(value)) apply(standingAt(given, item));
    else if (value.kind === "library") {
      run.marks.push(...(value.chain.marks ?? []));
      m.trace.delegates ||= (value.meaning ?? meaningOf(m, value.api, "()"))?.does?.is === "delegate";
    } else if (value.kind === "double") injected.push(...(value.injected ? [given] : []));
    else if (value.kind === "closure" && !value.scope.production) runWrapper(m, given, scope);
    else if (value.foreign !== undefined || value.origin & PRODUCTION)
      m.trace.doubts.push({
        at: run.test.at,
        reason: `it is decorated with ${nameOf(value) || "something we cannot read"}`,
      });
  };
  for (const node of nodes.toReversed()) apply(sourced(m, node, scope));
  return injected;
}

/** Each column of a parameter table is what the parameter of that name receives. */
function provideColumns(declaring: Declaring, marks: MarkUse[], scope: Scope): void {
  const { m, declaration } = declaring;
  for (const { effect, args } of marks) {
    const names = argument(args, effect.names)?.value;
    const rows = argument(args, effect.table)?.value;
    if (!names || !rows) continue;
    const columns = (textOf(names)?.split(",") ?? contentsOf(names).map((name) => textOf(name) ?? ""))
      .map((name) => name.trim())
      .filter(Boolean);
    const row = elementOf(tableOf(rows) ?? rows);
    for (const [index, name] of columns.entries()) {
      const cell = columns.length === 1 ? row : readMember(m, row, `${index}`, declaration.body, scope);
      if (!args.some((arg) => arg.name === "indirect")) declaring.provided.set(name, cell);
    }
  }
}

/** A decorator of the repository's own may check or skip around the test. */
function runWrapper(m: Machine, decorator: Sourced, scope: Scope): void {
  const { phase } = m;
  const test: Sourced = { ...decorator, value: { kind: "native", origin: OUTSIDE, call: () => unknown(PRODUCTION) } };
  m.phase = "body";
  const wrapper = callValue(m, decorator, [test], decorator.node, scope);
  if (wrapper.kind === "closure") invoke(m, wrapper, [], decorator, { supply: () => unknown() });
  m.phase = phase;
}

function runHooks(declaring: Declaring, names: string[] | undefined, scope: Scope): void {
  const { m, self, declaration } = declaring;
  const place = { node: declaration.body, file: m.file };
  for (const name of names ?? []) {
    const type = self?.kind === "structure" ? self.type : undefined;
    const method =
      type?.kind === "class"
        ? classMember(m, type, name, standingAt(place, self as Value), place.node, scope)
        : undefined;
    const hook = method ?? (definitionsOf(scope.module).has(name) ? topLevelName(m, scope, name) : undefined);
    if (hook?.kind === "closure") invoke(m, hook, [], undefined, { supply: () => unknown() });
  }
}

/** A test that the front end declared, with its decorators, fixtures and hooks. */
function runDeclared(m: Machine, run: Run, declaration: Declaration): void {
  const { body, owner, expects } = declaration;
  const scope = moduleScope(m, declaration.module);
  const self = owner && instanceOf(m, owner, scope);
  const declaring: Declaring = { m, declaration, self, provided: new Map(), running: new Set() };
  const args: Sourced[] = [];
  const place = { node: body, file: m.file };
  const before = (): void => {
    args.push(...applyDecorators(declaring, run, [...(declaration.marks ?? []), ...(body.decorators ?? [])], scope));
    provideColumns(declaring, run.marks, scope);
    // What runs for every test unasked is hygiene, and clears none of them.
    const observed = m.trace.observations.length;
    for (const name of declaration.fixtures ?? []) provide(declaring, name);
    m.trace.observations.length = observed;
    m.trace.cleanups.length = 0;
    runHooks(declaring, declaration.before, scope);
    for (const parameter of body.params.slice(args.length)) supplied(declaring, parameter);
  };
  const runBody = (): void => {
    const supply = (parameter: Tree.Parameter): Value | undefined => supplied(declaring, parameter);
    const action = (): Value =>
      invoke(m, closureOf(body, scope, self), args, undefined, {
        callback: true,
        supply,
        onReturn: returnJudge(m, body),
      });
    if (expects?.claim === "throws") m.capture = { parent: undefined, expected: true };
    action();
    if (declaration.unknown) noteUnknown(m, place, declaration.unknown);
    if (run.marks.some((mark) => mark.effect.mark === "must-fail")) mustFail(m, place);
    if (!expects) return;
    const node: Tree.Node = { kind: "literal", start: expects.at, end: expects.at, value: expects.expected ?? null };
    const subject = { ...(m.trace.calls.at(-1) ?? place), value: unknown(PRODUCTION) };
    observe(
      m,
      {
        claim: expects.claim,
        subject,
        expected: expects.expected ? { node, file: m.file, value: constant(expects.expected) } : undefined,
        library: "globals",
        at: expects.at,
      },
      place,
    );
  };
  inPhases(m, before, runBody, () => runHooks(declaring, declaration.after, scope));
}
