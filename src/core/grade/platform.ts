import type { Lookup } from "../flow/lookup.js";
import { involves, unaliased } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import type { Declared } from "../flow/suite.js";
import type { Trace } from "../flow/trace.js";
import { DOUBLE, PRODUCTION, type Result, type Value, valuesOf } from "../flow/values.js";
import type { Kind } from "../model/library.js";
import type { ReasonId } from "../model/reasons.js";
import type { Settled } from "./checks.js";
import { noteOn } from "./kinds.js";

/**
 * A test that only exercises the platform cannot go red. Production code has many ways in, so every value in the test
 * must be traced to literals, and to functions that the library tables say work on their arguments alone.
 */

const ROOTS = new Set<Kind | undefined>(["platform", "files", "scratch"]);

/** The part of the platform that a chain of members and calls starts from. */
function rootKind(lookup: Lookup, given: Value): Kind | undefined {
  const value = unaliased(given);
  const kind = noteOn({ lookup }, value)?.is;
  if (ROOTS.has(kind)) return kind;
  if (value.kind === "read") return rootKind(lookup, value.object);
  const source = value.kind === "result" ? value.callee : value.kind === "operation" && value.operands[0]?.value;
  const root = source ? rootKind(lookup, source) : undefined;
  // A file that is open needs no name.
  return root === "files" ? "platform" : root;
}

function isScratch(lookup: Lookup, path: Value | undefined): boolean {
  return path !== undefined && involves(path, (part) => rootKind(lookup, part) === "scratch");
}

/** One test, as far as production code could reach into it. */
interface Enclosure {
  lookup: Lookup;
  /** What was called, which has been judged with its call. */
  callees: Set<Value>;
  /** A setup may have left something in a file or in the environment. */
  isPrepared: boolean;
  /** Every value was of a kind that leaves no doubt. */
  isSure: boolean;
}

function isPlatformCall(enclosure: Enclosure, call: Result): boolean {
  const { lookup, isPrepared } = enclosure;
  const { callee, args, stated } = call;
  const root = stated ? stated.is : rootKind(lookup, callee);
  if (root === "files") return !isPrepared && isScratch(lookup, args[0]?.value);
  // The repository may add methods to the platform's types.
  const own = callee.kind === "read" && lookup.definesMethod(callee.key);
  if (own || noteOn({ lookup }, call)?.is === "conversion" || (isPrepared && root === "scratch")) return false;
  if (ROOTS.has(root)) return true;
  // A method that the tables lack is the platform's if its object is, which is judged in its turn.
  enclosure.isSure = false;
  return callee.kind === "read" && callee.object.kind !== "library";
}

/** Whether the value, apart from those that it is made of, may depend on anything but the test's text. */
function isOpen(enclosure: Enclosure, value: Value): boolean {
  const { lookup, callees, isPrepared } = enclosure;
  if (value.origin & (PRODUCTION | DOUBLE)) return true;
  switch (value.kind) {
    case "constant":
      return value.typed === true;
    case "structure":
      return value.type !== undefined;
    case "operation":
      return value.op === "exists" && (isPrepared || !isScratch(lookup, value.operands[0]?.value));
    case "result":
      callees.add(value.callee);
      return !isPlatformCall(enclosure, value);
    case "library":
      return !callees.has(value) && !ROOTS.has(rootKind(lookup, value));
    case "matcher":
      return value.origin !== 0;
    default:
      return value.kind !== "read" && value.kind !== "choice" && value.kind !== "closure";
  }
}

/** A plugin may act on a decorator or a mark. */
function isUnmarked(trace: Trace): boolean {
  const { body, marks, declaration } = trace.test as Declared;
  return body?.kind === "closure" && marks.length === 0 && !body.node.decorators?.length && !declaration?.marks?.length;
}

/** No hook, fixture, helper or mock has a part in it. */
function standsAlone({ test, entered, doubles }: Trace): boolean {
  const { start, end } = test as Declared;
  return doubles.length === 0 && [...entered.keys()].every((node) => node.start >= start && node.end <= end);
}

/** Why no production code can decide the test's checks, if that is so. */
function isolationOf(lookup: Lookup, trace: Trace): ReasonId | undefined {
  const { calls, methods, unknown, doubts, observations, unasked } = trace;
  if (calls.length > (unasked?.calls ?? 0) || methods.length > (unasked?.methods ?? 0)) return undefined;
  if (unknown.length + doubts.length > 0 || trace.network || !isUnmarked(trace)) return undefined;
  // A helper, or the assertion itself, may be what is tested.
  if (trace.testsHelper || trace.sharesHelper || lookup.definesTestLibrary()) return undefined;
  if (observations.some(({ claim }) => claim === "compiles" || claim === "snapshot")) return undefined;
  const otherCalls = trace.otherCalls.slice(unasked?.otherCalls);
  // With no call at all, the value may be one that the package's own start-up has set.
  if (otherCalls.length === 0 && trace.exposed && lookup.dialect.compiled) return undefined;
  const looked = observations.flatMap(({ subject, expected, region }) =>
    [subject, expected, ...outwards(region).map(({ condition }) => condition)].filter((part) => part !== undefined),
  );
  const isPrepared = calls.length > 0 || otherCalls.length < trace.otherCalls.length;
  const enclosure = { lookup, callees: new Set<Value>(), isPrepared, isSure: otherCalls.length > 0 && !isPrepared };
  if ([...otherCalls, ...valuesOf(looked)].some((value) => involves(value, (part) => isOpen(enclosure, part))))
    return undefined;
  const patching = lookup.patching();
  if (patching === "likely") return undefined;
  return enclosure.isSure && !patching && standsAlone(trace) ? "platform-only" : "platform-or-setup";
}

export function onPlatformAlone(lookup: Lookup, trace: Trace, checks: Settled[]): Settled[] {
  const is = checks.length > 0 && isolationOf(lookup, trace);
  // Where there is doubt, any other finding is the better one.
  if (!is || (is === "platform-or-setup" && !checks.some(({ strength }) => strength === "real"))) return checks;
  return checks.map((check) =>
    check.strength === "inert" || check.strength === "tautology"
      ? check
      : { ...check, strength: "tautology", reason: { is } },
  );
}
