import type * as Tree from "../model/tree.js";
import { classMember, closureOf } from "./classes.js";
import { evaluate, sourced } from "./evaluate.js";
import { invoke } from "./invoke.js";
import { meaningOf, memberWith, methodOf } from "./libraries.js";
import { exportOf, memberOfReference } from "./link.js";
import type { Machine, Scope } from "./machine.js";
import { choice, contentsOf, operation, originOf, unaliased } from "./origin.js";
import {
  constant,
  constantOf,
  DOUBLE,
  type Double,
  double,
  type Library,
  OUTSIDE,
  PRODUCTION,
  read,
  type Sourced,
  type Structure,
  setMember,
  standingAt,
  unknown,
  unresolved,
  type Value,
} from "./values.js";

const SIZE = new Set(["length", "size"]);

/** A member's key as text, or the value that it is computed from. */
export function keyOf(m: Machine, node: Tree.Member, scope: Scope): string | Value {
  if (typeof node.key === "string") return node.key;
  const key = evaluate(m, node.key, scope);
  const known = constantOf(key);
  return known === undefined ? key : String(known);
}

export function evaluateMember(m: Machine, node: Tree.Member, scope: Scope, called = false): Value {
  const object = sourced(m, node.object, scope);
  const key = keyOf(m, node, scope);
  if (typeof key !== "string") return computedMember(m, object.value, key, node, scope);
  const owner = unaliased(object.value);
  let known = patchedMember(m, owner, key) ?? knownMember(m, owner, key, node, scope, object);
  if (called && known && owner.kind === "structure" && owner.type && m.project.language.dialect.methodsApart) {
    // A field and a method may share a name, as in a builder.
    known =
      owner.type.kind === "class"
        ? (classMember(m, owner.type, key, standingAt(object, owner), node, scope) ?? known)
        : undefined;
  }
  if (known) return known;
  // The search is only worth it for a test that is about to be accused.
  if (
    called &&
    m.thorough &&
    !(originOf(owner) & PRODUCTION) &&
    m.project.workspace.isExtension?.(key, scope.module.file)
  )
    return Object.assign(read(owner, key, originOf(owner) | PRODUCTION), { extension: true });
  if (!called && SIZE.has(key) && !(owner.kind === "structure" && owner.type)) return operation("length", [object]);
  const meaning = meaningOf(m, "methods", key);
  // `x.text` is a field, even if some library has a method of that name.
  const method = meaning && (called || meaning.read) && !definedByType(owner, meaning.does?.is);
  return (method && methodOf(m, "methods", object, key, node, scope)) || opaqueMember(m, owner, key, called);
}

/** A production module's `contains` or a production struct's `get` is the repository's own code. */
function definedByType(owner: Value, effect: string | undefined): boolean {
  return owner.kind === "reference" && (owner.path.length === 0 || effect === "store");
}

export function readMember(m: Machine, object: Value, key: string, node: Tree.Node, scope: Scope): Value {
  const owner = unaliased(object);
  const from = { value: object, node, file: scope.module.file };
  return (
    patchedMember(m, owner, key) ?? knownMember(m, owner, key, node, scope, from) ?? opaqueMember(m, owner, key, false)
  );
}

function patchedMember(m: Machine, owner: Value, key: string): Value | undefined {
  m.trace.met?.keys.add(key);
  if (m.trace.patches.size === 0) return undefined;
  // A method patched on a class is patched on its instances.
  const ofClass = owner.kind === "result" ? m.trace.patches.get(owner.callee) : undefined;
  return m.trace.patches.get(owner)?.get(key) ?? ofClass?.get(key);
}

function knownMember(
  m: Machine,
  owner: Value,
  key: string,
  node: Tree.Node,
  scope: Scope,
  from: Sourced,
): Value | undefined {
  switch (owner.kind) {
    case "structure":
      return structureMember(m, owner, key, node, scope, from);
    case "class": {
      const member = classMember(m, owner, key, from, node, scope);
      // What a class of another file holds is not the test's own literal.
      const isBorrowed = m.thorough && m.phase === "body" && owner.scope.module.file !== m.file;
      if (!member || !(isBorrowed || owner.origin & PRODUCTION)) return member;
      return inheriting(member, owner, key, isBorrowed ? OUTSIDE : 0);
    }
    case "closure":
      return owner.members?.get(key);
    case "module": {
      const found = owner.members?.get(key) ?? exportOf(m, owner.id, key);
      // What another module holds is not the test's own literal.
      if (found?.kind === "constant" && m.thorough && m.phase === "body") return inheriting(found, owner, key);
      return found ?? (key === "default" ? owner : unresolved(key));
    }
    case "reference":
      return owner.path.length > 0 && meaningOf(m, "methods", key)?.does ? undefined : memberOfReference(m, owner, key);
    case "library":
      return libraryMember(m, owner, key, node, scope);
    case "double":
      return doubleMember(m, owner, key, node, scope, from);
    case "calls":
      return callsMember(m, owner, key, node, scope, from);
    case "choice":
      return choiceMember(m, owner.options, owner.origin, key, node, scope);
    case "setting":
      return owner.name === undefined ? environmentMember(m, owner, key) : undefined;
    default:
      return key === "default" && owner.foreign ? owner : undefined;
  }
}

/** A member of which we know only where it came from. */
function opaqueMember(m: Machine, owner: Value, key: string, called: boolean): Value {
  if (owner.kind === "structure" && !called && owner.written && originOf(owner, true) === 0) {
    // A field that a literal leaves out holds its zero value, unless production code has run and changed a prototype.
    const absent = owner.type !== undefined || (m.trace.calls.length === 0 && owner.members !== undefined);
    if (absent && owner.spreads.length === 0 && owner.items.length === 0) return read(owner, key, 0);
  }
  // A method that no table lists may be an extension from anywhere.
  const member = read(
    owner,
    key,
    originOf(owner) | (called || owner.kind === "structure" || owner.kind === "closure" ? OUTSIDE : 0),
  );

  if (owner.kind === "constant" && owner.typed) member.origin |= PRODUCTION;
  if (owner.kind === "structure" && owner.handle && !(member.origin & PRODUCTION)) member.foreign = key;
  // A caught failure is still in there, unless this looks at it.
  if (called) member.capture = owner.capture;
  return member;
}

function structureMember(
  m: Machine,
  owner: Structure,
  key: string,
  node: Tree.Node,
  scope: Scope,
  from: Sourced,
): Value | undefined {
  const { type } = owner;
  // A handle that the test made itself may be asked whether anything has failed.
  if (type?.kind === "library") m.trace.touched.add(owner);
  const entry = owner.members?.get(key) ?? itemAt(owner, key);
  if (entry && owner.origin === 0 && owner.written) m.trace.readBack.add(node);
  if (entry) return entry.kind === "closure" ? bound(m, entry, owner, node) : inheriting(entry, owner, key);
  if (owner.handle && m.trace.met) m.trace.met.inherits = true;
  const inherited =
    type?.kind === "class" ? classMember(m, type, key, standingAt(from, owner), node, scope) : undefined;
  if (inherited) return inheriting(inherited, owner, key);
  const spread = owner.spreads.findLast((value) => value.kind !== "structure" || value.members?.has(key));
  if (spread && !meaningOf(m, "methods", key)) return readMember(m, spread, key, node, scope);
  return key === "default" && !type ? owner : undefined;
}

/** A struct may be given its fields in order, with no names. */
function itemAt({ items, type }: Structure, key: string): Value | undefined {
  if (items.length === 0) return undefined;
  if (/^\d+$/.test(key)) return items[Number(key)];
  return type?.kind === "class" ? items.find((_, at) => type.node.fields?.[at]?.name === key) : undefined;
}

/** Whatever may have changed a structure may have changed the constants in it. */
function inheriting(entry: Value, owner: Value, key: string, more = 0): Value {
  const origin = owner.origin | more;
  if (entry.kind !== "constant" || origin === 0) return entry;
  const copy = constant(entry.value, entry.origin | origin);
  copy.label = key;
  copy.holder = owner;
  return copy;
}

/** A function as the method of `self`. A getter is called on the spot. */
export function bound(m: Machine, method: Value, self: Value, node: Tree.Node): Value {
  if (method.kind !== "closure" || method.node.receiver === undefined || method.self) return method;
  const closure = closureOf(method.node, method.scope, self);
  closure.origin = method.origin;
  const run = method.node.getter && !method.scope.production && self.kind !== "class";
  return run ? invoke(m, closure, [], { node, file: m.frame.closure?.scope.module.file ?? m.file }) : closure;
}

function libraryMember(m: Machine, owner: Library, key: string, node: Tree.Node, scope: Scope): Value | undefined {
  const stored = owner.members?.get(key);
  if (stored) return stored;
  // A function with members of its own lists them in the API that it gives.
  const api = owner.meaning ? (owner.meaning.does ? undefined : owner.meaning.gives) : owner.api;
  const meaning = api === undefined ? undefined : meaningOf(m, api, key, key !== "default");
  if (meaning)
    return memberWith(m, api === owner.api ? owner : { ...owner, api: api as string }, key, meaning, node, scope);
  if (key === "default") return owner;
  if (owner.shared) return read(owner, key, PRODUCTION | OUTSIDE);
  // A fixture that the test's context was extended with.
  if (owner.handle && owner.api !== "plain" && node.kind === "collection") return unresolved(key);
  if (!owner.chain.progress || owner.chain.progress.checked) return undefined;
  return unknown(owner.origin, `the matcher ${key}`);
}

function doubleMember(m: Machine, owner: Double, key: string, node: Tree.Node, scope: Scope, from: Sourced): Value {
  const stored = owner.members?.get(key);
  if (stored?.kind === "constant" && m.trace.calls.length > 0) return constant(stored.value, PRODUCTION);
  if (stored) return inheriting(stored, owner, key);
  const method = methodOf(m, "double", standingAt(from, owner), key, node, scope);
  if (method) return method;
  if (key === "default") return owner;
  if (owner.endPatch && meaningOf(m, "members", key)?.kind?.is === "patched")
    return { kind: "native", origin: DOUBLE, call: () => owner };
  const child = double(key, owner);
  child.real = owner.real && read(owner.real, key, originOf(owner.real) | OUTSIDE);
  return setMember(owner, key, child);
}

function callsMember(
  m: Machine,
  owner: Value & { kind: "calls" },
  key: string,
  node: Tree.Node,
  scope: Scope,
  from: Sourced,
): Value | undefined {
  if (SIZE.has(key)) return { ...owner, withArguments: false };
  return methodOf(m, "double", standingAt(from, owner.double), key, node, scope);
}

function choiceMember(
  m: Machine,
  options: Value[],
  origin: number,
  key: string,
  node: Tree.Node,
  scope: Scope,
): Value | undefined {
  const holders = options.map(unaliased).filter((option) => option.kind !== "constant");
  const structures = holders.filter((holder) => holder.kind === "structure");
  if (structures.length === 0) {
    const last = holders.at(-1);
    const followed = last && last.kind !== "result" && last.kind !== "read" && last.kind !== "operation";
    return followed
      ? knownMember(m, last, key, node, scope, { value: last, node, file: scope.module.file })
      : undefined;
  }
  const members: Value[] = [];
  for (const holder of holders) {
    const from = { value: holder, node, file: scope.module.file };
    const member = knownMember(m, holder, key, node, scope, from);
    if (member) members.push(member);
    // What any value has, such as chai's `should`, is looked up on the whole.
    else if (holder.kind !== "structure" && !meaningOf(m, "methods", key)?.read)
      members.push(opaqueMember(m, holder, key, false));
  }
  const changed = structures.reduce((all, holder) => all | holder.origin, origin);
  return members.length === 0 ? undefined : choice(members, changed);
}

function environmentMember(m: Machine, environment: Value, key: string): Value | undefined {
  if (key === "get") return { kind: "library", origin: OUTSIDE, api: "globals", name: key, chain: {}, meaning: GET };
  if (meaningOf(m, "methods", key)) return undefined;
  return { kind: "setting", origin: environment.origin, of: "environment", name: key };
}

const GET = { does: { is: "environment", name: 0 } } as const;

function computedMember(m: Machine, object: Value, key: Value, node: Tree.Node, scope: Scope): Value {
  const owner = unaliased(object);
  if (owner.kind === "structure" && !owner.type && !owner.open && contentsOf(owner).length > 0) {
    return choice(contentsOf(owner), owner.origin | originOf(key));
  }
  // `assert[name](…)` is some member of the library, and may well be a check.
  if (owner.kind === "library" && !owner.meaning && owner.api !== "plain")
    return unknown(owner.origin, `${owner.name} assertion`);
  if (owner.kind === "module" || (owner.kind === "structure" && owner.handle)) return unresolved("a computed helper");
  const member = read(owner, "", originOf(owner) | originOf(key));
  member.keyed = node.kind === "member" && scope.module.file === m.file;
  return member;
}

/** One element of whatever is iterated. A list that was grown step by step holds its earlier selves, each seen once. */
export function elementOf(collection: Value): Value {
  const elements: Value[] = [];
  const sources = new Set([unaliased(collection)]);
  let origin = 0;
  for (const source of sources) {
    if (source.kind !== "choice" && (source.kind !== "structure" || contentsOf(source).length === 0)) {
      elements.push(read(source, "", originOf(source)));
      continue;
    }
    origin |= source.origin;
    for (const inner of source.kind === "choice" ? source.options : source.spreads) sources.add(unaliased(inner));
    if (source.kind === "choice") continue;
    for (const item of source.items) elements.push(item);
    for (const member of source.members?.values() ?? []) elements.push(member);
  }
  return choice(elements, origin);
}
