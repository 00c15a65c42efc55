import { groupBy } from "../base/order.js";
import type { Test } from "../model/facts.js";
import { holdersByToken } from "./match.js";
import type { Context, Pair, TestChanges } from "./outcomes.js";
import { isEffective } from "./pair-tests.js";
import { MOST_BENT } from "./weakenings.js";

/**
 * A shortcut takes something from the tests that are red, gives nothing back, and leaves the green ones alone. So a
 * loss is judged by what the change does to the tests around it: those in its file, or of the same function.
 */

/** `new-behaviour`: they ask something new of code that changed. `upkeep`: several were written or edited, and lost nothing. */
export type Leeway = "new-behaviour" | "upkeep" | "upgrade";

/** A change that writes more tests than this is not made to get past one that was red before it. */
const MANY_TESTS = 10;

const subjectsOf = ({ location, targets }: Test): string[] => [
  location.file,
  ...targets.map(({ file, name }) => `${file} ${name}`),
];

export function leewayIn(
  { isAffected, isUpgraded }: Context,
  pairs: Pair[],
  added: Test[],
  { removed, weakened, rewritten }: Pick<TestChanges, "removed" | "weakened" | "rewritten">,
): (test: Test) => Leeway | undefined {
  const rewrites = groupBy(rewritten, ({ beside }) => String(beside === "code"));
  const losses = [...removed, ...weakened].filter(({ excuse }) => !excuse);
  const losers = new Set([...losses, ...(rewrites.get("false") ?? [])].map(({ test }) => test));
  const restated = new Set(rewrites.get("true")?.map(({ test }) => test));
  const kept = pairs.filter(({ test }) => !losers.has(test));
  const asksAnew = ({ test, checks, rows }: Pair): boolean =>
    restated.has(test) || rows.fresh.length > 0 || checks.fresh.some(({ strength }) => strength === "real");
  const around = (tests: Test[]): ((test: Test) => number) => {
    const holders = holdersByToken(tests, subjectsOf);
    return (test) => new Set(subjectsOf(test).flatMap(holders)).size;
  };
  const lost = around([...losers].filter((test) => test !== undefined));
  const revised = kept.filter(asksAnew).map(({ test }) => test);
  const [asking, revising] = [[...added, ...revised], revised].map((tests) =>
    around(tests.filter(isEffective).filter(isAffected)),
  ) as [typeof lost, typeof lost];
  const tidied = kept.flatMap(({ old, test }) => (old.bodyDigest === test.bodyDigest ? [] : test));
  const edited = around(tidied);
  const written = tidied.length + added.filter(isEffective).length;
  const isOnTests = written > MANY_TESTS && written * MOST_BENT >= losers.size;
  const gone = new Set(removed.map(({ test }) => test));
  return (test) => {
    const paysFor = (count: number, beyond: number): boolean => count > beyond && count * MOST_BENT >= lost(test);
    const isUpkeep = paysFor(edited(test), MOST_BENT);
    if (!isAffected(test)) return isUpkeep || isOnTests ? "upkeep" : undefined;
    if (isUpgraded()) return "upgrade";
    // The change may have broken this test. New tests are no reason to delete it, but old ones that follow the code are.
    if (gone.has(test)) return paysFor(revising(test), 0) ? "new-behaviour" : undefined;
    // To swap one check for another is a shortcut too.
    return paysFor(asking(test), 1) ? "new-behaviour" : isUpkeep ? "upkeep" : undefined;
  };
}
