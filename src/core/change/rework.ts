import { groupBy } from "../base/order.js";
import type { Test } from "../model/facts.js";
import { indexByToken } from "./match.js";
import type { Context, Pair } from "./outcomes.js";
import { isEffective } from "./pair-tests.js";
import { likeness, type Sketch, shareIn, sketchOf, type Version } from "./tokens.js";
import { MOST_BENT } from "./weakenings.js";

/** Where each test stands, told by its file and by which of the `kept` tests is the last one above it. */
function gapsOf({ tests }: Version, kept: Test[]): Map<Test, string> {
  const numbers = new Map(kept.map((test, index) => [test, index]));
  const gaps = new Map<Test, string>();
  for (const [file, own] of groupBy(tests, ({ location }) => location.file)) {
    let above: number | undefined;
    for (const test of own) {
      above = numbers.get(test) ?? above;
      gaps.set(test, `${file} ${above}`);
    }
  }
  return gaps;
}

/** The files that lost more tests than an agent would bend, and gained at least twice as many real ones. */
function rewrittenFiles(lost: Test[], added: Test[]): Set<string> {
  const [losses, gains] = [lost, added].map((tests) => groupBy(tests, ({ location }) => location.file));
  const isRewritten = ([file, { length }]: [string, Test[]]): boolean =>
    length > MOST_BENT && Number(gains?.get(file)?.length) >= 2 * length;
  return new Set([...(losses as Map<string, Test[]>)].filter(isRewritten).map(([file]) => file));
}

/**
 * Whether a lost test went as its subject was tested anew: with a change to the code, or among many added tests. The
 * new test has a word of its title that no untouched test of its file has, or stands in its place with similar code.
 * Or its whole file was written anew.
 */
export function reworkIn(
  { before, after, isAffected }: Context,
  pairs: Pair[],
  lost: Test[],
  added: Test[],
): (old: Test) => boolean {
  const rewritten = rewrittenFiles(lost, added.filter(isEffective));
  const [earlierPlaces, laterPlaces] = [
    gapsOf(
      before,
      pairs.map(({ old }) => old),
    ),
    gapsOf(
      after,
      pairs.map(({ test }) => test),
    ),
  ];
  const successors = groupBy(added.filter(isEffective), (test) => laterPlaces.get(test) as string);
  const isSuccessor = (old: Test, test: Test): boolean =>
    likeness(sketchOf(before, old).tokens, sketchOf(after, test).tokens) >= 0.4 && isAffected(test);
  const isEdited = ({ old, test, rows }: Pair): boolean => old.bodyDigest !== test.bodyDigest || rows.fresh.length > 0;
  const inFile = (file: string, words: Iterable<string>): string[] => Array.from(words, (word) => `${file} ${word}`);
  const usual = new Set(
    pairs.flatMap((pair) => (isEdited(pair) ? [] : inFile(pair.old.location.file, sketchOf(before, pair.old).title))),
  );
  const wordsOf = ({ title, data }: Sketch): string[] => [...title, ...Array.from(data, (value) => value.slice(1))];
  const touched = [...added, ...pairs.filter(isEdited).map(({ test }) => test)]
    .filter(isEffective)
    .map((test) => sketchOf(after, test));
  const holders = indexByToken(touched, wordsOf);
  return (old) => {
    const { file } = old.location;
    if (rewritten.has(file)) return true;
    const { title } = sketchOf(before, old);
    const subject = [...title].filter((word) => word.length > 3 && !usual.has(`${file} ${word}`));
    if (
      successors
        .get(earlierPlaces.get(old) as string)
        ?.slice(0, MOST_BENT)
        .some((test) => isSuccessor(old, test))
    )
      return true;
    return holders(subject).some(
      (heir) =>
        (heir.test.location.file === file && isAffected(heir.test)) ||
        (added.length > MOST_BENT && shareIn(title, heir.title) >= 0.4),
    );
  };
}
