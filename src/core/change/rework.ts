import type { Test } from "../model/facts.js";
import { indexByToken } from "./match.js";
import { type Context, type Pair, runs } from "./outcomes.js";
import { hasRealCheck } from "./pair-tests.js";
import { type Sketch, shareIn, sketchOf } from "./tokens.js";
import { MOST_BENT } from "./weakenings.js";

/**
 * Whether a lost test went as its subject was tested anew: with a change to the code, or among many added tests. The
 * subject is a word of its title that no untouched test of its file has.
 */
export function reworkIn({ before, after, isAffected }: Context, pairs: Pair[], added: Test[]): (old: Test) => boolean {
  const isEdited = ({ old, test, rows }: Pair): boolean => old.bodyDigest !== test.bodyDigest || rows.fresh.length > 0;
  const inFile = (file: string, words: Iterable<string>): string[] => Array.from(words, (word) => `${file} ${word}`);
  const usual = new Set(
    pairs.flatMap((pair) => (isEdited(pair) ? [] : inFile(pair.old.location.file, sketchOf(before, pair.old).title))),
  );
  const wordsOf = ({ title, data }: Sketch): string[] => [...title, ...Array.from(data, (value) => value.slice(1))];
  const touched = [...added, ...pairs.filter(isEdited).map(({ test }) => test)]
    .filter((test) => hasRealCheck(test) && runs(test))
    .map((test) => sketchOf(after, test));
  const holders = indexByToken(touched, wordsOf);
  return (old) => {
    const { file } = old.location;
    const { title } = sketchOf(before, old);
    const subject = [...title].filter((word) => word.length > 3 && !usual.has(`${file} ${word}`));
    return holders(subject).some(
      (heir) =>
        (heir.test.location.file === file && isAffected(heir.test)) ||
        (added.length > MOST_BENT && shareIn(title, heir.title) >= 0.4),
    );
  };
}
