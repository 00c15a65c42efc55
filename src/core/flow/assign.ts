import type * as Tree from "../model/tree.js";
import { handOver } from "./callbacks.js";
import { noteAct, throwAway } from "./discard.js";
import { entrust } from "./effects/doubles.js";
import { evaluate } from "./evaluate.js";
import type { Fates } from "./fates.js";
import { meaningOf } from "./libraries.js";
import { lookUp, topLevelName } from "./link.js";
import { childScope, type Machine, type Scope } from "./machine.js";
import { keyOf, readMember } from "./members.js";
import { choice, originOf, rootOf, taint, unaliased } from "./origin.js";
import { noteOverwrite, noteReplaced, noteWrite } from "./record.js";
import { outwards, type Region } from "./regions.js";
import { claim, drop } from "./tasks.js";
import { constant, constantOf, OUTSIDE, PRODUCTION, read, setMember, unknown, type Value } from "./values.js";

export function assign(m: Machine, node: Tree.Assign, scope: Scope): Value {
  let value = evaluate(m, node.value, scopeOfValue(m, node, scope));
  if (node.type && m.phase === "body" && originOf(value) & PRODUCTION) m.trace.typed = true;
  if (node.type?.imported && m.phase === "body" && m.frame.depth === 0) m.trace.namesTypes = true;
  if (node.type && scope.production && value.kind !== "closure") value = typed(node.type, scope, PRODUCTION);
  else if (node.type?.name && value.origin === 0) value = ofDeclaredType(value, evaluate(m, node.type.name, scope));
  bind(m, node.target, value, scope, node.declares === true);
  if (node.target.kind !== "name") return value;
  if (node.target.name === "_" && node.value.kind !== "name") noteAct(m, value);
  if (node.target.name === "_" && value.capture) throwAway(m, value);
  else if (node.value.kind !== "name" && scope.variables.get(node.target.name) === value) drop(m, value);
  return value;
}

/** In `let check = |x| check(x)`, the closure calls the function that it is about to hide. */
function scopeOfValue(m: Machine, { target, value, declares }: Tree.Assign, scope: Scope): Scope {
  const hides = declares && m.project.language.dialect.declaresAfterValue && scope.parent;
  if (!hides || value.kind !== "function" || value.name || target.kind !== "name") return scope;
  const text = (m.project.snapshot.read(scope.module.file) as string).slice(value.start, value.end);
  if (!text.includes(target.name)) return scope;
  const inner = childScope(m, scope);
  inner.variables.set(target.name, lookUp(m, scope, target.name));
  return inner;
}

/** A literal of a production type, even a nil one, has that type's methods. */
export function ofDeclaredType(value: Value, type: Value): Value {
  const literal = unaliased(value);
  if (!(type.origin & PRODUCTION)) return value;
  if (literal.kind === "constant") literal.typed = true;
  // A plain list becomes a value of that type only through the type's own conversion.
  return value.kind === "operation" && literal.kind === "structure" && !literal.type ? unknown(PRODUCTION) : value;
}

export function typed(type: Tree.TypeNote, scope: Scope, origin: number): Value {
  const value = unknown(origin);
  value.note = { type, scope };
  return value;
}

export function bind(m: Machine, target: Tree.Node, value: Value, scope: Scope, declares: boolean): void {
  if (target.kind === "name") {
    if (m.trace.fates) noteBinding(m, m.trace.fates, target.name, value);
    bindName(m, target.name, value, scope, declares);
  } else if (target.kind === "member") {
    writeMember(m, target, value, scope);
  } else if (target.kind === "collection") {
    for (const [index, entry] of target.entries.entries()) {
      const rest = entry.value.kind === "operator" && entry.value.op === "spread";
      const part = rest
        ? read(value, "", originOf(value))
        : readMember(m, value, entry.key ?? `${index}`, target, scope);
      bind(m, entry.value, part, scope, declares);
    }
  } else if (target.kind === "operator" && target.operands[0]) {
    // A write to a slice, or through a pointer, changes what it is part of.
    if (target.op === "spread") bind(m, target.operands[0], value, scope, declares);
    else change(m, evaluate(m, target.operands[0], scope), originOf(value) | OUTSIDE, true);
  }
}

/** A name that starts with `_` says that the value is held on purpose and not read, as a lock is. */
function noteBinding(m: Machine, fates: Fates, name: string, value: Value): void {
  if (m.phase !== "body" || m.frame.depth > 0 || (value.kind === "library" && value.handle)) return;
  if (name === "_") fates.blanked.add(value);
  else if (!/^[_$]/.test(name)) fates.named.add(value);
}

function bindName(m: Machine, name: string, value: Value, scope: Scope, declares: boolean): void {
  if (name !== "_" && !name.startsWith("$")) value.label ??= name;
  let holder = scope;
  if (!declares) while (holder.parent && !holder.variables.has(name)) holder = holder.parent;
  const outer = !declares && !holder.parent && holder !== scope;
  const before = outer ? topLevelName(m, holder, name) : holder.variables.get(name);
  // A variable of production code may be replaced by a test, but is still read and written by that code.
  const after = before?.kind === "reference" && outer ? before : merged(before, value, holder.region, m.region);
  if (!declares && before && holder.trace === m.trace) stayShared(before, after);
  if (after === before && after !== value) handOver(m, [value], PRODUCTION);
  if (before?.kind === "reference" && outer) noteOverwrite(m, before, name);
  // The next round of a loop reads what this one read.
  if (before && m.region?.kind === "loop" && m.trace.fates?.read.has(before)) m.trace.fates.read.add(value);
  // What the variable held may live on in a choice, where we would not see it read.
  if (before) claim(before);
  holder.variables.set(name, after);
  if (!holder.parent && m.trace.test) m.hasRebound = true;
  if (holder.trace !== m.trace && before) noteReplaced(m, before);
  if (holder.trace !== m.trace) noteWrite(m, after);
  else if (before) m.trace.writes++;
  if (before && holder !== scope) m.trace.acts++;
}

/** A callback that changed a counter or a list goes on doing so after the test has reset the variable. */
function stayShared(before: Value, after: Value): void {
  const isLiteral = ({ kind }: Value): boolean => kind === "constant" || kind === "structure";
  const wasChanged = isLiteral(before) || (before.kind === "choice" && before.options.some(isLiteral));
  if (wasChanged && isLiteral(after)) after.origin |= before.origin & PRODUCTION;
}

/** What a variable holds after an assignment that happens only under `region`. */
function merged(before: Value | undefined, value: Value, home: Region | undefined, region: Region | undefined): Value {
  if (!region || region === home) return value;
  const replaces = !before || constantOf(before) === null;
  if (replaces && (value.origin !== 0 || value.kind === "closure" || value.kind === "class")) return value;
  // An import that failed leaves a stand-in, and one for browsers takes a global. Neither tells of the usual run.
  if (before && before.origin !== 0 && constantOf(value) === null) return before;
  const isImported = before?.kind === "module" || before?.kind === "reference" || before?.foreign !== undefined;
  if (isImported && value.kind === "read" && value.object.kind === "library" && region.kind === "branch") return before;
  return choice(before ? [before, value] : [value], region.origin);
}

/** What becomes of a change to a client or to a class of production code is up to that code. */
function isOthers({ kind, origin }: Value): boolean {
  return kind === "result" || (kind === "class" && (origin & PRODUCTION) !== 0);
}

/** Something of that origin is stored in `owner`, or overwrites it. */
export function change(m: Machine, owner: Value, origin: number, byReference = false): void {
  const inner = unaliased(owner);
  if (inner.kind === "structure") inner.open = true;
  taint(owner, origin | (m.region?.origin ?? 0), byReference);
  noteWrite(m, inner, isOthers(inner));
}

function writeMember(m: Machine, target: Tree.Member, value: Value, scope: Scope): void {
  const owner = unaliased(evaluate(m, target.object, scope));
  const key = keyOf(m, target, scope);
  if (m.phase === "body" || m.phase === "inspect") m.trace.fates?.changed.add(owner);
  if (key === "*") {
    change(m, owner, originOf(value) | OUTSIDE, true);
    return;
  }
  if (typeof key !== "string") {
    if (owner.kind === "structure") owner.items.push(value);
    else handOver(m, [value], owner.origin | OUTSIDE);
    change(m, owner, originOf(value) | originOf(key));
    return;
  }
  // A decorator may have put any object in the place of a function.
  const isFunction = owner.kind === "closure" && owner.origin === 0;
  if (owner.kind === "structure" || owner.kind === "class" || isFunction || owner.kind === "module") {
    // An instance of a production class may have a setter, or call what it is given.
    if (originOf(owner) & PRODUCTION && value.kind === "closure")
      m.trace.callbackAnswers.push(...handOver(m, [value], PRODUCTION, { listens: true }));
    else if (owner.origin & PRODUCTION) handOver(m, [value], PRODUCTION);
    const before = owner.members?.get(key) ?? (m.region ? constant(null) : undefined);
    // Either arm of a branch may be the one that runs, even on a condition of the test's own.
    const isCertain = !m.region?.origin && m.region?.kind !== "branch";
    const stored = setMember(owner, key, merged(before, value, isCertain ? m.region : undefined, m.region));
    if (stored.kind === "choice") stored.label = key;
    noteWrite(m, owner, isOthers(owner) || isLocalCopy(m, target.object, scope));
  } else if (owner.kind === "double") {
    const effect = meaningOf(m, "double", key, false)?.does;
    if (effect?.is !== "answer") setMember(owner, key, value);
    else owner[effect.implementation ? "implementation" : "answer"] = value;
    m.trace.met?.changed.add(owner);
    entrust(m, value);
  } else {
    replaceMember(m, owner, key, value, target, scope);
  }
}

/** Whether the expression is a variable of the test that holds a struct itself, and not a pointer to one. */
function isLocalCopy(m: Machine, node: Tree.Node, scope: Scope): boolean {
  if (!m.project.language.dialect.structsAreCopied || node.kind !== "name") return false;
  const holder = outwards(scope).find(({ variables }) => variables.has(node.name));
  if (holder?.trace !== m.trace) return false;
  const held = holder.variables.get(node.name) as Value;
  return held.kind === "structure" && held.type !== undefined;
}

/** A write to something that we do not follow. A double put there is a patch; anything else is given away. */
function replaceMember(m: Machine, owner: Value, key: string, value: Value, node: Tree.Member, scope: Scope): void {
  noteOverwrite(m, owner, key);
  m.trace.acts++;
  if (value.kind === "double") {
    const target = readMember(m, owner, key, node, scope);
    if (owner.kind === "reference") m.trace.doubles.push({ node, file: scope.module.file, name: key, target });
    patchMember(m, owner, key, value);
  } else if (owner.kind === "library" && owner.handle) {
    setMember(owner, key, value);
  } else {
    m.trace.patches.get(owner)?.delete(key);
    handOver(m, [value], owner.origin | OUTSIDE, { listens: rootOf(owner) !== undefined });
    taint(owner, originOf(value));
  }
}

export function patchMember(m: Machine, owner: Value, key: string, value: Value): void {
  // The way to the owner must lead to this very value next time.
  if (owner.kind === "read") patchMember(m, owner.object, owner.key, owner);
  const patches = m.trace.patches.get(owner) ?? new Map<string, Value>();
  m.trace.patches.set(owner, patches.set(key, value));
}
