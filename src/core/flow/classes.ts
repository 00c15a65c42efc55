import type * as Tree from "../model/tree.js";
import { handOver } from "./callbacks.js";
import { evaluate } from "./evaluate.js";
import { invoke } from "./invoke.js";
import { meaningOf, methodOf } from "./libraries.js";
import { definitionsOf, lookUp, topLevelName } from "./link.js";
import { apart, type Machine, type Scope } from "./machine.js";
import { bound, readMember } from "./members.js";
import { originOf } from "./origin.js";
import type { Place } from "./regions.js";
import { newTrace } from "./trace.js";
import {
  type Class,
  type Closure,
  DOUBLE,
  OUTSIDE,
  PRODUCTION,
  type Sourced,
  type Structure,
  setMember,
  standingAt,
  structure,
  unknown,
  type Value,
  valuesOf,
} from "./values.js";

/** Functions and classes that the code defines, and instances of those classes. */

export function closureOf(node: Tree.FunctionNode, scope: Scope, self?: Value): Closure {
  return { kind: "closure", origin: scope.production ? PRODUCTION : 0, label: undefined, node, scope, self };
}

export function defineFunction(m: Machine, node: Tree.FunctionNode, scope: Scope): Value {
  const closure = closureOf(node, scope);
  if (scope.production) return closure;
  if (scope.module.file === m.file) m.trace.defined.push(closure);
  return node.decorators?.length ? decorated(m, closure, node.decorators, scope) : closure;
}

/** A library's decorator leaves the definition as it is. Any other may run it, and change what it does. */
function decorated(m: Machine, value: Closure | Class, decorators: Tree.Node[], scope: Scope): Value {
  for (const node of decorators) {
    const decorator = evaluate(m, node, scope);
    if (decorator.kind === "library" && meaningOf(m, decorator.api, "()")?.does?.is === "delegate")
      m.trace.delegates = true;
    if (decorator.kind === "library" || decorator.kind === "double") continue;
    value.origin |= (decorator.origin & PRODUCTION) | OUTSIDE;
    if (m.phase !== "body") continue;
    if (decorator.origin & PRODUCTION) m.trace.calls.push({ value, node, file: scope.module.file, phase: m.phase });
    handOver(m, [value], value.origin);
  }
  return value;
}

/** A decorated method may be a descriptor, which decides what reading and writing that member do. */
function hasProductionDecorator(m: Machine, { members }: Tree.ClassNode, scope: Scope): boolean {
  const decorators = members.flatMap(({ value }) => (value.kind === "function" && value.decorators) || []);
  return decorators.some((node) => evaluate(m, node, scope).origin & PRODUCTION);
}

export function defineClass(m: Machine, node: Tree.ClassNode, scope: Scope): Value {
  const bases = node.bases.map((base) => evaluate(m, base, scope));
  const governed = scope.production || (m.phase === "body" && hasProductionDecorator(m, node, scope));
  const origin = bases.reduce((all, base) => all | base.origin, governed ? PRODUCTION : 0);
  const value: Class = { kind: "class", origin, node, scope, bases };
  if (scope.production) return value;
  if (m.phase === "body") {
    m.trace.exposed = true;
    // Deriving from a production class runs production code, as a model or a plug-in does.
    if (origin & PRODUCTION) m.trace.calls.push({ value, node, file: scope.module.file, phase: m.phase });
  }
  return decorated(m, value, node.decorators ?? [], scope);
}

/** What the class itself defines under that name, in its body or apart from it. */
export function ownMember(m: Machine, type: Class, key: string): Value | undefined {
  const known = type.members?.get(key);
  if (known) return known;
  const entry = type.node.members.findLast((member) => member.key === key);
  if (entry) {
    // A field's initialiser may name the field.
    setMember(type, key, structure());
    return setMember(type, key, evaluate(m, entry.value, type.scope));
  }
  const name = `${type.node.name}.${key}`;
  let scope = type.scope;
  for (; scope.parent; scope = scope.parent) if (scope.variables.has(name)) return lookUp(m, scope, name);
  const apart = definitionsOf(scope.module).has(name) || m.project.workspace.locate?.(scope.module.id, name)?.name;
  return apart ? topLevelName(m, scope, name) : undefined;
}

/** The class and its bases, nearest first. */
export function lineage(type: Value, found: Value[] = []): Value[] {
  if (found.includes(type)) return found;
  found.push(type);
  if (type.kind === "class") for (const base of type.bases) lineage(base, found);
  return found;
}

function isDoubleApi(value: Value): boolean {
  return value.kind === "library" && /(^|\.)double$/.test(value.api);
}

/** A class that a mocking library drives: it embeds that library's base, or holds its controller. */
function isDoubleClass(m: Machine, type: Class): boolean {
  const fields = /mock/i.test(type.node.name) ? (type.node.fields ?? []) : [];
  const held = fields.flatMap((field) => (field.type?.name ? [evaluate(m, field.type.name, type.scope)] : []));
  return [...lineage(type), ...held].some(isDoubleApi);
}

export function classMember(
  m: Machine,
  type: Class,
  key: string,
  self: Sourced,
  node: Tree.Node,
  scope: Scope,
  inherited = false,
): Value | undefined {
  const instance = self.value;
  const ofDouble = instance.origin & DOUBLE ? methodOf(m, "double", self, key, node, scope) : undefined;
  if (ofDouble) return ofDouble;
  const ancestors = lineage(type).slice(inherited ? 1 : 0);
  for (const ancestor of ancestors) {
    const member = ancestor.kind === "class" ? ownMember(m, ancestor, key) : undefined;
    // A base class of production code may turn the class's own values into something else, as an enum does.
    if (member && instance === type && originOf(member) === 0 && member.kind !== "closure" && type.origin & PRODUCTION)
      return unknown(PRODUCTION);
    if (member) return bound(m, member, instance, node);
  }
  for (const ancestor of ancestors) {
    const member = ancestor.kind === "library" && methodOf(m, ancestor.api, self, key, node, scope);
    if (member) return member;
  }
  // A test case's base that we cannot read derives from the runner's own.
  const isOpen =
    instance.kind === "structure" && instance.handle && ancestors.some(({ foreign }) => foreign !== undefined);
  const standard = isOpen && methodOf(m, "case", self, key, node, scope);
  if (standard) return standard;
  // Go: a member that an embedded value promotes.
  for (const base of type.node.bases) {
    const embedded = instance.members?.get(
      base.kind === "member" ? String(base.key) : base.kind === "name" ? base.name : "",
    );
    if (embedded && embedded !== instance) return readMember(m, embedded, key, node, scope);
  }
  return undefined;
}

const DOUBLE_NAME = /^_?(mock|fake|stub|spy)|(mock|fake|stub|spy)$/i;

export function noteInstance(m: Machine, instance: Structure, place: Place): void {
  const type = instance.type as Class;
  if (type.scope.production) return;
  if (isDoubleClass(m, type)) instance.origin |= DOUBLE;
  if (
    (instance.origin & DOUBLE || DOUBLE_NAME.test(type.node.name)) &&
    !m.project.language.dialect.mockAccessory?.test(type.node.name)
  ) {
    m.trace.doubles.push({ ...place, name: type.node.name, target: instance });
  }
}

/** A field that production code has made may be a descriptor too. */
function hasProductionField(m: Machine, type: Value): boolean {
  const isMade = (owner: Class, { key, value }: Required<Tree.Entry>): boolean =>
    value.kind === "call" && ((ownMember(m, owner, key) as Value).origin & PRODUCTION) !== 0;
  return lineage(type).some((one) => one.kind === "class" && one.node.members.some((entry) => isMade(one, entry)));
}

/** Whether comparing, counting or going through the instance runs production code. */
function runsProductionImplicitly(m: Machine, type: Class, self: Value): boolean {
  const trace = newTrace();
  for (const { key, value } of type.node.members) {
    if (value.kind !== "function" || !m.project.language.dialect.implicitMethod?.test(key)) continue;
    apart(m, trace, "inspect", () =>
      invoke(m, closureOf(value, type.scope, self), [], undefined, { supply: () => unknown() }),
    );
  }
  return trace.calls.length > 0;
}

export function instantiate(m: Machine, type: Class, args: Sourced[], place: Place): Value {
  const instance = structure([], type);
  instance.origin = type.origin | (hasProductionField(m, type) ? PRODUCTION : 0);
  // What a class of another file makes of its arguments is not the test's own literal.
  if (type.scope.module.file !== m.file) instance.origin |= OUTSIDE;
  noteInstance(m, instance, place);
  const self = standingAt(place, instance);
  const initialiser = classMember(m, type, "constructor", self, place.node, type.scope);
  if (initialiser?.kind === "closure") {
    invoke(m, initialiser, args, place);
  } else {
    // A constructor that other code has made may do anything with its arguments.
    if (initialiser) instance.origin |= initialiser.origin | OUTSIDE;
    for (const arg of args) {
      if (arg.name) setMember(instance, arg.name, arg.value);
      else instance.items.push(arg.value);
    }
  }
  if (m.thorough && m.phase === "body" && runsProductionImplicitly(m, type, instance)) instance.origin |= PRODUCTION;
  if (type.origin & PRODUCTION) {
    m.trace.calls.push({ ...self, phase: m.phase });
    handOver(m, [instance], PRODUCTION);
    handOver(m, valuesOf(args), PRODUCTION);
  } else if (m.thorough && type.scope.trace === m.trace && type.origin & OUTSIDE) {
    // A library runs the methods of its own subclasses, as a thread does `run`.
    handOver(m, [instance], OUTSIDE);
  }
  return instance;
}

/** The names of the methods that the class itself defines. */
export function methodNames(type: Class): string[] {
  const prefix = `${type.node.name}.`;
  const apart = [...definitionsOf(type.scope.module).keys(), ...(type.scope.parent ? type.scope.variables.keys() : [])];
  return [
    ...type.node.members.filter((member) => member.value.kind === "function").map((member) => member.key),
    ...apart.filter((name) => name.startsWith(prefix)).map((name) => name.slice(prefix.length)),
  ].filter((name) => name !== "constructor");
}
