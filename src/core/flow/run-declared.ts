import type * as Tree from "../model/tree.js";
import type { Declaration, Provider } from "../model/workspace.js";
import { nameOfParameter, runUnasked, type Supplies } from "./autouse.js";
import { callValue } from "./calls.js";
import { classMember, closureOf } from "./classes.js";
import { tableOf } from "./control.js";
import { evaluate, sourced } from "./evaluate.js";
import { handleOf, invoke } from "./invoke.js";
import { argument, meaningOf } from "./libraries.js";
import { definitionsOf, moduleScope, topLevelName } from "./link.js";
import type { Machine, Scope } from "./machine.js";
import { elementOf, readMember } from "./members.js";
import { contentsOf, unaliased } from "./origin.js";
import { inPhases, noteMustFail, type Run, returnJudge } from "./phases.js";
import { noteUnknown, observe } from "./record.js";
import type { Place } from "./regions.js";
import {
  type Closure,
  constant,
  constantOf,
  generated,
  type MarkUse,
  nameOf,
  OUTSIDE,
  PRODUCTION,
  type Sourced,
  type Structure,
  standingAt,
  structure,
  textOf,
  unknown,
  unresolved,
  type Value,
} from "./values.js";

/** Tests that are declared by name or attribute, with their decorators, fixtures and hooks. */

interface Declaring extends Supplies {
  m: Machine;
  declaration: Declaration;
  running: Set<Tree.FunctionNode>;
}

function instanceOf(m: Machine, owner: Tree.Node, scope: Scope): Structure {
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

function runFixture(declaring: Declaring, { module, body, owner, parametrised }: Provider): Value {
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
  m.trace.parametrised ||= parametrised;
  // What a fixture builds from literals may be shared, and is not this test's own literal.
  const givesData = value.kind !== "closure" && value.kind !== "class" && constantOf(value) !== null;
  if (value.origin === 0 && givesData) m.trace.exposed = true;
  return value;
}

function supplied(declaring: Declaring, parameter: Tree.Parameter, asker?: Tree.FunctionNode): Value | undefined {
  const name = nameOfParameter(parameter);
  const provided = provide(declaring, name, asker);
  if (provided || parameter.fallback) return provided;
  return declaring.m.project.workspace.provide
    ? Object.assign(unresolved(name), { generated: true })
    : generated(OUTSIDE);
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
      const effect = (value.meaning ?? meaningOf(m, value.api, "()"))?.does?.is;
      m.trace.delegates ||= effect === "delegate";
      // `@SkipTest` replaces the test with an exception, which no runner runs.
      if (effect === "skip")
        run.marks.push({ ...given, effect: { is: "mark", mark: "skip" }, name: value.name, args: [] });
    } else if (value.kind === "double") injected.push(...(value.injected ? [given] : []));
    else if (value.kind === "closure" && !value.scope.production) runWrapper(m, given, scope);
    else if (value.foreign !== undefined || value.origin & PRODUCTION)
      m.trace.doubts.push({
        at: run.test.at,
        reason: `it is decorated with ${nameOf(value) || "something that crucible cannot read"}`,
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
      if (!argument(args, effect.indirect)) declaring.provided.set(name, cell);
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
    const type = self?.type;
    const method =
      type?.kind === "class"
        ? classMember(m, type, name, standingAt(place, self as Value), place.node, scope)
        : undefined;
    const hook = method ?? (definitionsOf(scope.module).has(name) ? topLevelName(m, scope, name) : undefined);
    if (hook?.kind === "closure") invoke(m, hook, [], undefined, { supply: () => unknown() });
  }
}

/** What the declaration itself says must happen: a panic, or the output under an example. */
function noteExpected(m: Machine, { claim, expected, at }: NonNullable<Declaration["expects"]>, place: Place): void {
  const subject = standingAt(m.trace.calls.at(-1) ?? place, unknown(PRODUCTION));
  const node: Tree.Node = { kind: "literal", start: at, end: at, value: expected ?? null };
  const stated = expected ? { node, file: m.file, value: constant(expected) } : undefined;
  observe(m, { claim, subject, expected: stated, library: "globals", at }, place);
}

export function runDeclared(m: Machine, run: Run, declaration: Declaration): void {
  const { body, owner, expects } = declaration;
  const scope = moduleScope(m, declaration.module);
  const self = owner && instanceOf(m, owner, scope);
  const declaring: Declaring = { m, declaration, self, provided: new Map(), running: new Set() };
  const args: Sourced[] = [];
  const place = { node: body, file: m.file };
  const before = (): void => {
    args.push(...applyDecorators(declaring, run, [...(declaration.marks ?? []), ...(body.decorators ?? [])], scope));
    run.injected = args.length;
    provideColumns(declaring, run.marks, scope);
    // What runs for every test unasked is hygiene, and clears none of them.
    const [observed, doubled] = [m.trace.observations.length, m.trace.doubles.length];
    runUnasked(m, declaration, declaring, () => {
      for (const name of declaration.fixtures ?? []) provide(declaring, name);
    });
    const { calls, otherCalls, methods } = m.trace;
    m.trace.unasked = { calls: calls.length, otherCalls: otherCalls.length, methods: methods.length };
    m.trace.observations.length = observed;
    m.trace.doubles.length = doubled;
    m.trace.cleanups.length = 0;
    runHooks(declaring, declaration.before, scope);
    for (const parameter of body.params.slice(args.length)) supplied(declaring, parameter);
  };
  const runBody = (): void => {
    const supply = (parameter: Tree.Parameter): Value | undefined => supplied(declaring, parameter);
    if (expects?.claim === "throws") m.capture = { parent: undefined, expected: true };
    if (declaration.neverAwaited) m.lost = { is: "test-not-awaited" };
    invoke(m, closureOf(body, scope, declaring.self), args, undefined, {
      callback: true,
      supply,
      onReturn: returnJudge(m, body),
    });
    m.lost = undefined;
    if (declaration.unknown) noteUnknown(m, place, declaration.unknown);
    noteMustFail(m, run.marks, place);
    if (expects) noteExpected(m, expects, place);
  };
  inPhases(m, before, runBody, () => runHooks(declaring, declaration.after, scope));
}
