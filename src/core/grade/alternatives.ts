import { involves, unaliased } from "../flow/origin.js";
import { outwards, type Region } from "../flow/regions.js";
import type { Observation } from "../flow/trace.js";
import { constantOf, PRODUCTION, type Value } from "../flow/values.js";
import type { Graded } from "./checks.js";
import { type Atom, OPPOSITE } from "./claims.js";
import type { Grade } from "./strength.js";

/** Where one of several checks is enough, the weakest decides. */

const WEAKEST_FIRST: Grade["strength"][] = [
  "inert",
  "tautology",
  "mocked",
  "hollow",
  "success",
  "called",
  "ran",
  "real",
];

function isTrueLiteral({ subject, claim, negated }: Atom): boolean {
  return subject.node.kind === "literal" && claim === "truthy" && Boolean(constantOf(subject.value)) !== negated;
}

/** One value, or one question put twice to one object. */
function areSame(one: Value | undefined, other: Value | undefined): boolean {
  if (one?.kind === "result" && other?.kind === "result")
    return one === other || (one.args.length + other.args.length === 0 && areSame(one.callee, other.callee));
  if (one?.kind === "read" && other?.kind === "read") return one.key === other.key && areSame(one.object, other.object);
  return one === other || (constantOf(one) !== undefined && constantOf(one) === constantOf(other));
}

function areOpposite(one: Atom, other: Atom): boolean {
  const opposed = one.claim === other.claim ? one.negated !== other.negated : OPPOSITE[one.claim] === other.claim;
  return (
    opposed && areSame(one.subject.value, other.subject.value) && areSame(one.expected?.value, other.expected?.value)
  );
}

/** Whether a weak side lets through the very value that a real side pins. One about another value only picks the case. */
function undercuts({ strength, atom }: Graded, real: Graded): boolean {
  const subject = unaliased(atom.subject.value);
  const weak = (strength === "hollow" || strength === "ran") && !atom.joint;
  return weak && involves(real.atom.subject.value, (part) => areSame(part, subject));
}

/** `a or b` is as weak as its weakest side, except that a side about the test's own data only picks the case. */
export function eitherOf(sides: Graded[]): Graded {
  const whole = sides.filter(({ atom }) => !atom.joint);
  const always = whole.find(({ atom }) => isTrueLiteral(atom));
  // A side that is lost is inert already.
  if (always)
    return always.seen.lost ? always : { ...always, strength: "tautology", reason: { is: "true-alternative" } };
  const opposed = whole.find(({ atom }, index) => whole.slice(0, index).some((side) => areOpposite(side.atom, atom)));
  if (opposed && !opposed.seen.lost) return { ...opposed, strength: "tautology", reason: { is: "either-way" } };
  const about = sides.filter(({ atom }) => atom.origin & PRODUCTION);
  const [weakest] = (about.length > 0 ? about : sides).toSorted(
    (a, b) => WEAKEST_FIRST.indexOf(a.strength) - WEAKEST_FIRST.indexOf(b.strength),
  );
  const hollow = sides.some(({ strength }) => strength === "hollow");
  const real = sides.find(
    (side) =>
      side.strength === "real" &&
      !(hollow && side.atom.claim === "present" && !side.atom.joint) &&
      !sides.some((other) => undercuts(other, side)),
  );
  // `x is None or x > 0` and `err != nil && !wanted` still pin something.
  return real && (weakest as Graded).strength !== "tautology" ? real : (weakest as Graded);
}

function fallbackOf({ capture }: Observation): Region | undefined {
  return outwards(capture).find(({ fallback }) => fallback)?.fallback;
}

export function hasFallback(seen: Observation): boolean {
  return fallbackOf(seen) !== undefined;
}

/** A real check cannot fail the test if the handler that catches its failure settles for less. */
export function withFallbacks(graded: Graded[]): Graded[] {
  const settlesForLess = (handler: Region): boolean => {
    const own = graded.filter(({ seen }) => outwards(seen.region).includes(handler));
    return own.length > 0 && own.every(({ strength }) => ["tautology", "hollow", "ran"].includes(strength));
  };
  return graded.map((check) => {
    const handler = check.strength === "real" ? fallbackOf(check.seen) : undefined;
    return handler && settlesForLess(handler)
      ? { ...check, strength: "inert", reason: { is: "weaker-fallback" } }
      : check;
  });
}
