import type { Lookup } from "../flow/lookup.js";
import { involves, unaliased } from "../flow/origin.js";
import { outwards } from "../flow/regions.js";
import type { Declared } from "../flow/suite.js";
import type { Trace } from "../flow/trace.js";
import { DOUBLE, PRODUCTION, type Result, type Value, valuesOf } from "../flow/values.js";
import type { Kind } from "../model/library.js";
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

function isPlatformCall(lookup: Lookup, call: Result): boolean {
  const { callee, args, stated } = call;
  const root = stated ? stated.is : rootKind(lookup, callee);
  if (root === "files") return isScratch(lookup, args[0]?.value);
  // The repository may add methods to the platform's types.
  const own = callee.kind === "read" && lookup.definesMethod(callee.key);
  return ROOTS.has(root) && !own && noteOn({ lookup }, call)?.is !== "conversion";
}

/** Whether the value, apart from those that it is made of, may depend on anything but the test's text. */
function isOpen(lookup: Lookup, value: Value, callees: Set<Value>): boolean {
  if (value.origin & (PRODUCTION | DOUBLE)) return true;
  switch (value.kind) {
    case "constant":
      return value.typed === true;
    case "structure":
      return value.type !== undefined;
    case "operation":
      return value.op === "exists" && !isScratch(lookup, value.operands[0]?.value);
    case "result":
      callees.add(value.callee);
      return !isPlatformCall(lookup, value);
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

/** No hook, fixture or helper has a part in it. */
function standsAlone({ test, entered }: Trace): boolean {
  const { start, end } = test as Declared;
  return [...entered.keys()].every((node) => node.start >= start && node.end <= end);
}

function usesPlatformAlone(lookup: Lookup, trace: Trace): boolean {
  const { calls, methods, unknown, doubts, doubles, otherCalls, observations } = trace;
  if (otherCalls.length === 0 || [calls, methods, unknown, doubts, doubles].some(({ length }) => length > 0))
    return false;
  if (trace.network || observations.some(({ claim }) => claim === "compiles" || claim === "snapshot")) return false;
  const looked = observations.flatMap(({ subject, expected, region }) =>
    [subject, expected, ...outwards(region).map(({ condition }) => condition)].filter((part) => part !== undefined),
  );
  const values = [...otherCalls, ...valuesOf(looked)];
  const callees = new Set<Value>();
  const closed = values.every((value) => !involves(value, (part) => isOpen(lookup, part, callees)));
  return closed && isUnmarked(trace) && !trace.testsHelper && !lookup.mayBePatched();
}

export function onPlatformAlone(lookup: Lookup, trace: Trace, checks: Settled[]): Settled[] {
  if (checks.length === 0 || !usesPlatformAlone(lookup, trace)) return checks;
  const isSure = standsAlone(trace) && !lookup.loadsMore();
  // Where there is doubt, any other finding is the better one.
  if (!isSure && !checks.some(({ strength }) => strength === "real")) return checks;
  return checks.map((check) =>
    check.strength === "inert" || check.strength === "tautology"
      ? check
      : { ...check, strength: "tautology", reason: { is: isSure ? "platform-only" : "platform-or-setup" } },
  );
}
