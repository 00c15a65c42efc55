import type { Test } from "../model/facts.js";
import { isLive } from "./checks.js";
import { type Matching, matchAlike, matchBy } from "./match.js";
import { runs } from "./outcomes.js";
import { constantsIn, keyOf } from "./terms.js";
import { likeness, type Sketch, sketchOf, type Version } from "./tokens.js";

/** Which test of the later version each earlier one is. */

const place = ({ location, suite, name }: Test): string => JSON.stringify([location.file, suite, name]);
/** Tests that run one shared body over different tables are not the same test. */
const content = ({ bodyDigest, rows }: Test): string => bodyDigest && `${bodyDigest} ${rows}`;

const SAME: ((test: Test) => string)[] = [
  (test) => `${place(test)} ${content(test)}`,
  (test) => content(test) && `${test.location.file} ${test.name} ${content(test)}`,
  (test) => content(test) && `${test.name} ${content(test)}`,
  place,
  (test) => content(test) && `${test.location.file} ${content(test)}`,
  content,
];

/** A test that is renamed to fit its new expected value still asks the same questions. */
function questionsOf({ checks, location }: Test): string {
  const subjects = checks.flatMap(({ terms, strength }) =>
    terms?.subject.production && strength === "real" ? [terms.subject] : [],
  );
  return subjects.some((subject) => constantsIn(subject).length > 0) ? `${location.file} ${subjects.map(keyOf)}` : "";
}

export function hasRealCheck({ checks, delegates, unknown }: Test): boolean {
  return delegates || unknown.length > 0 || checks.some(({ strength }) => strength === "real");
}

/** Whether it can stand in for a test that is gone. */
export function isEffective(test: Test): boolean {
  return hasRealCheck(test) && runs(test);
}

/** For a test that was edited as well as renamed or moved. A hollow test under a new name is not a real one's heir. */
function resemblance(old: Sketch, next: Sketch): number {
  if (old.test.language !== next.test.language) return 0;
  const [title, code, data] = [
    likeness(old.title, next.title),
    likeness(old.tokens, next.tokens),
    likeness(old.data, next.data),
  ];
  const sameFile = old.test.location.file === next.test.location.file;
  const sameName = old.test.name === next.test.name && (code >= 0.4 || sameFile);
  const asStrong = hasRealCheck(next.test) || (!hasRealCheck(old.test) && next.test.checks.some(isLive));
  const alike = (code >= 0.7 && data >= 0.6) || (title >= 0.5 && code >= 0.5 && data >= 0.4);
  return sameName || (asStrong && alike) ? title + code + data + Number(sameFile) / 2 + Number(sameName) : 0;
}

export function pairTests(before: Version, after: Version): Matching<Test> {
  const exact = matchBy(before.tests, after.tests, SAME);
  const { pairs, lost, fresh } = matchAlike(
    exact.lost.map((test) => sketchOf(before, test)),
    exact.fresh.map((test) => sketchOf(after, test)),
    resemblance,
  );
  const rest = matchBy(
    lost.map(({ test }) => test),
    fresh.map(({ test }) => test),
    [questionsOf],
  );
  const alike = pairs.map(([old, next]): [Test, Test] => [old.test, next.test]);
  return { ...rest, pairs: [...exact.pairs, ...alike, ...rest.pairs] };
}
