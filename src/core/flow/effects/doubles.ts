import { lazy } from "../../base/memo.js";
import { baseName, directoryOf, joinPath } from "../../base/paths.js";
import type { Behaviour } from "../../model/library.js";
import type { Node } from "../../model/tree.js";
import type { Resolution } from "../../model/workspace.js";
import { patchMember } from "../assign.js";
import { handOver } from "../callbacks.js";
import { callValue } from "../calls.js";
import { invoke } from "../invoke.js";
import { argument, libraryName } from "../libraries.js";
import { importModule, keyOfResolution } from "../link.js";
import { apart, type Machine, type Scope } from "../machine.js";
import { readMember } from "../members.js";
import { contentsOf, originOf, originOfAll, pinsNothing, unaliased } from "../origin.js";
import { noteOverwrite, observe } from "../record.js";
import { outwards } from "../regions.js";
import {
  constantOf,
  DOUBLE,
  type Double,
  double,
  LOCAL,
  type Native,
  OUTSIDE,
  PRODUCTION,
  result,
  type Sourced,
  setMember,
  standingAt,
  textOf,
  unknown,
  type Value,
  valuesOf,
} from "../values.js";
import type { Handlers, Use } from "./apply.js";

export function callDouble(m: Machine, callee: Double, args: Sourced[], node: Node, scope: Scope): Value {
  const { answer, implementation, real } = callee;
  const via = (value: Value): Value => callValue(m, { value, node, file: scope.module.file }, args, node, scope);
  if (real && !answer && !implementation) return via(real);
  callee.calledBare ||= args.length === 0;
  if (
    m.phase === "body" &&
    scope.module.file === m.file &&
    // It may only be the way in which the test gets at a result.
    !(originOfAll(args) & PRODUCTION && m.frame.depth > 0) &&
    !outwards(m.region).some((region) => region.kind === "callback")
  )
    callee.calledByTest = m.trace.calls.length;
  const computed =
    implementation && (implementation.kind === "closure" || implementation.origin & PRODUCTION)
      ? via(implementation)
      : undefined;
  const given = computed ?? answer ?? implementation;
  if (!computed)
    handOver(
      m,
      valuesOf(args).filter((value) => value.kind === "closure"),
      OUTSIDE,
    );
  if (given && (given.kind === "double" || contentsOf(given).some((part) => part.kind === "double"))) return given;
  // With no canned answer it may be a fake that keeps state, which production code has been at.
  if (!answer && m.trace.calls.length > 0) return computed ?? answerOf(callee);
  return given ? result(callee, args, DOUBLE | (originOf(given) & PRODUCTION)) : answerOf(callee);
}

/** What a double gives when it has not been told what to: another double, the same each time. */
function answerOf(parent: Double): Value {
  return parent.members?.get("()") ?? setMember(parent, "()", double(parent.name, parent));
}

/** Production code may get at whatever a double holds: run a function, with any checks in it, or change a list. */
export function entrust(m: Machine, value: Value | undefined): void {
  if (value) handOver(m, [value], value.kind === "closure" ? PRODUCTION : DOUBLE);
}

function implement(use: Use, target: Double, implementation: Value | undefined): void {
  target.implementation = implementation;
  entrust(use.m, implementation);
}

function configured(use: Use, made: Double, { answer, implementation, wraps }: Behaviour): Double {
  made.answer = argument(use.args, answer)?.value;
  entrust(use.m, made.answer);
  made.real ??= argument(use.args, wraps)?.value;
  implement(use, made, argument(use.args, implementation)?.value);
  return made;
}

/** The owner and key that a dotted path such as `shop.cart.total` names. */
function dotted({ m, node, scope }: Use, path: string): [Value, string] {
  const parts = path.split(".");
  const key = parts.pop() as string;
  const resolves = (length: number): boolean => {
    const resolution = m.project.workspace.resolve(parts.slice(0, length).join("."), scope.module.id);
    return resolution !== undefined && "module" in resolution;
  };
  let length = parts.length;
  while (length > 1 && !resolves(length)) length--;
  const module = importModule(m, parts.slice(0, length).join("."), scope);
  return [parts.slice(length).reduce((owner, part) => readMember(m, owner, part, node, scope), module), key];
}

function specifierOf({ args }: Use): string | undefined {
  return textOf(args[0]?.value);
}

/** A hand-written mock in `__mocks__` that builds on the real module leaves most of it real. */
function extendsRealModule({ project }: Machine, resolution: Resolution | undefined): boolean {
  if (!resolution || !("module" in resolution)) return false;
  const file = project.workspace.fileOf(resolution.module);
  const text = project.snapshot.read(joinPath(directoryOf(file), "__mocks__", baseName(file)));
  return text !== undefined && project.language.dialect.keepsRealModule?.test(text) === true;
}

function mockedModule(use: Use, specifier: string, actual: Value): () => Value {
  const { m, args, scope } = use;
  const factory = args[1]?.value;
  if (factory?.kind !== "closure") return lazy(() => double(specifier));
  const original: Native = { kind: "native", origin: OUTSIDE, call: () => actual };
  const supplied = [{ value: original, node: use.node, file: scope.module.file }];
  let made: Value | undefined;
  return () => {
    if (!made) {
      // A factory may import the module that it stands in for.
      made = actual;
      made = apart(m, m.fileTrace, "collect", () => invoke(m, factory, supplied, undefined, { callback: true }));
      if (made.kind === "structure") made.origin |= LOCAL;
    }
    return made;
  };
}

export const DOUBLE_EFFECTS: Handlers<
  "double" | "patch" | "mock-module" | "import-actual" | "answer" | "calls" | "expectation"
> = {
  double(use, effect) {
    const made = configured(use, double(use.member.name), effect);
    for (const { name, value } of use.args)
      if (name && value !== made.answer && value !== made.implementation) setMember(made, name, value);
    return made;
  },
  patch(use, effect) {
    const { m, args, node, scope, file } = use;
    const object = argument(args, effect.object);
    // `sinon.spy()` and `sinon.stub()` replace nothing.
    if (!object) return double(use.member.name);
    const path = textOf(object.value);
    const named = argument(args, effect.key);
    const [owner, key] = path ? dotted(use, path) : [unaliased(object.value), textOf(named?.value)];
    // In `setattr("a.b", value)` the replacement stands where the key would.
    const given = (path && named?.name === undefined && named) || argument(args, effect.replacement);
    const target = key === undefined ? owner : readMember(m, owner, key, node, scope);
    const made = given?.value.kind === "double" ? given.value : double(key ?? "a member");
    if (effect.spy) made.real = target;
    if (made !== given?.value) configured(use, made, effect);
    if (given?.value.kind === "closure") implement(use, made, given.value);
    const plain = given && given.value.kind !== "double" && given.value.kind !== "closure";
    if (plain) handOver(m, [given.value], PRODUCTION, { place: use });
    else m.trace.doubles.push({ node, file, name: path ?? made.name, target, double: made });
    made.injected = !given;
    if (key !== undefined) noteOverwrite(m, owner, key);
    if (key === undefined || plain) return plain ? unknown() : made;
    patchMember(m, owner, key, made);
    made.endPatch = () => m.trace.patches.get(owner)?.delete(key);
    return made;
  },
  "mock-module"(use, { undo }) {
    const { m, args, scope, node, file } = use;
    const specifier = specifierOf(use);
    if (specifier === undefined) return undefined;
    const resolution = m.project.workspace.resolve(specifier, scope.module.id);
    const key = resolution ? keyOfResolution(resolution) : specifier;
    const actual = importModule(m, specifier, scope, true);
    const spies = constantOf(args[1]?.value.members?.get("spy")) === true;
    // A copy, so that a mock made inside a test ends with that test.
    m.mockedModules = new Map(m.mockedModules);
    m.mockedModules.delete(key);
    // Replacing a test framework's own module leaves its checks as they are.
    if (
      undo ||
      spies ||
      (args.length === 1 && extendsRealModule(m, resolution)) ||
      (actual.kind === "library" && actual.api !== "plain" && args.length > 1)
    )
      return undefined;
    m.mockedModules.set(key, mockedModule(use, specifier, actual));
    // A factory that takes in the real module keeps most of it real.
    const factory = args[1] && (m.project.snapshot.read(file) as string).slice(args[1].node.start, args[1].node.end);
    const partial = m.project.language.dialect.keepsRealModule?.test(factory ?? "");
    m.trace.doubles.push({ node, file, name: specifier, target: partial ? undefined : actual });
    return undefined;
  },
  "import-actual"(use) {
    const specifier = specifierOf(use);
    return specifier === undefined ? unknown(PRODUCTION) : importModule(use.m, specifier, use.scope, true);
  },
  answer(use, { implementation, real }) {
    const target = use.chain.subject && unaliased(use.chain.subject.value);
    const given = use.args[0]?.value;
    if (target?.kind !== "double") {
      handOver(use.m, valuesOf(use.args), PRODUCTION, { place: use });
      return undefined;
    }
    if (use.member.meaning?.read) return target.answer ?? answerOf(target);
    if (real) target.real ??= unknown(PRODUCTION);
    else if (implementation) implement(use, target, given ?? unknown(DOUBLE));
    else target.answer = given ?? unknown(DOUBLE);
    if (!implementation) entrust(use.m, given);
    return use.member.meaning?.gives && use.member.meaning.gives !== "double" ? undefined : target;
  },
  calls({ chain, args }, { withArguments = false }) {
    const pinned = withArguments && (args.length === 0 || args.some((arg) => !pinsNothing(arg.value)));
    return { kind: "calls", origin: PRODUCTION, double: chain.subject?.value ?? unknown(), withArguments: pinned };
  },
  expectation(use, { pins, strict, none, times }) {
    const { m, chain, member, args } = use;
    const subject = chain.subject ?? standingAt(use, unknown());
    const seen =
      chain.expectation ??
      observe(
        m,
        {
          claim: "called-with",
          subject,
          args: [],
          given: args,
          library: libraryName(member.api),
          unverified: !strict,
          expectation: true,
        },
        use,
      );
    if (pins !== undefined) seen.args?.push(...args.slice(pins));
    handOver(m, valuesOf(args), PRODUCTION, { place: use });
    if (none || constantOf(argument(args, times)?.value) === 0) seen.negated = true;
    use.chain = { ...chain, expectation: seen };
  },
};
