import type { Mutant } from "../../../core/model/prove.js";

/**
 * What the probes report of a function's calls:
 * - in its results: `number`, `text`, `flag`, `list`, `variant` (of an enum), `other` (anything else that has a wrong
 *   value), `gap` (a nil or `None` within), `opaque` (a part with no wrong value), `path` (an absolute one);
 * - how they ended: `success`, `error` (with `kinds` if that is an enum), `panic`;
 * - `receiver`: it has one that can be changed; `prints`: it writes to a formatter; `again`: it was called twice;
 *   `more`: further calls went unseen, and one of them may have failed.
 *
 * `asked` is added for a `flag` that both the test and production code call for.
 */
export type Traits = Set<string>;

interface Operator {
  name: string;
  /** Any one of these traits makes it worth a trial. */
  needs: string;
  blunt?: true;
  /** Also tried on a function that the test reaches only through others. */
  inside?: true;
}

const VALUES = "number text flag list variant other";

/** What is assumed of a function whose results could not be looked at. */
export const UNSEEN_TRAITS = `${VALUES} opaque error success path`;

/** Most telling first. Both probes know them by these names. */
const OPERATORS: Operator[] = [
  { name: "swallow", needs: "error panic", inside: true },
  { name: "wrong", needs: VALUES, inside: true },
  // A truth value that production code also asks for can be flipped twice. This flips it only for the test.
  { name: "direct", needs: "asked" },
  { name: "garble", needs: "prints", inside: true },
  { name: "reword", needs: "error", inside: true },
  { name: "switch", needs: "variant kinds", inside: true },
  { name: "longer", needs: "number text list" },
  { name: "shorter", needs: "number text list" },
  { name: "reversed", needs: "text list" },
  { name: "empty", needs: `${VALUES} opaque`, blunt: true, inside: true },
  { name: "negative", needs: "number", blunt: true },
  { name: "filled", needs: "gap", blunt: true },
  { name: "fail", needs: "success", blunt: true, inside: true },
  { name: "spoil", needs: "receiver", blunt: true },
];

/** Only some calls are wrong, which a test that compares two calls notices. */
const UNEVEN = ["once", "alternate"];

export function mutantsOf(id: string, traits: Traits, inside: boolean): Mutant[] {
  const has = (needs: string): boolean => needs.split(" ").some((trait) => traits.has(trait));
  const operators = OPERATORS.filter((operator) => operator.inside || !inside);
  const mutants = operators
    .filter(({ needs }) => has(needs))
    .map(({ name, blunt }): Mutant => ({ function: id, operator: name, blunt }));
  // These seldom change anything, and then cost a whole run of a test that makes many calls.
  const unlikely = operators
    .filter(({ needs }) => has("more") && !has(needs) && needs.includes("error"))
    .map(({ name }): Mutant => ({ function: id, operator: name }));
  // With its body gone, a function that has a result gives an empty one.
  const givesValue = has(`${VALUES} opaque prints`);
  const skip: Mutant = { function: id, operator: "skip", effect: true, blunt: givesValue || undefined };
  const uneven = !inside && has(VALUES) && has("again") ? UNEVEN : [];
  // With the path gone, `folder + "/cache"` would lead from the root of the disk.
  const isSafe = ({ operator }: Mutant): boolean => !(has("path") && ["skip", "empty"].includes(operator));
  return [
    ...[...mutants, ...unlikely, skip].filter(isSafe),
    ...uneven.map((operator) => ({ function: id, operator, blunt: true })),
  ];
}
