import { isProse } from "../base/file-kinds.js";
import { memoize } from "../base/memo.js";
import { baseName, languageOf } from "../base/paths.js";
import type { Check, Test } from "../model/facts.js";
import type { CodeChanges } from "./edits.js";
import type { Fate, Fates } from "./outcomes.js";
import { type Callers, reachOf } from "./reach.js";
import { literalsOf, tokensOf, wordsIn } from "./tokens.js";
import type { Unit } from "./units.js";

export interface Departures {
  code: CodeChanges;
  /** The changed files' code without comments: the production files as they were, and all as they are. */
  productionBefore: string[];
  allAfter: string[];
  deletedFiles: Set<string>;
  /** The changed files that are neither code nor test data, such as templates, scripts and documents. */
  others: { path: string; before: string; after?: string }[];
  /** The earlier code of the test's file, without its tests. */
  setupOf(test: Test): string;
  /** The code of a file on both sides. */
  versionsOf(path: string): [before: string, after: string];
  /** For a language, in the earlier version. */
  callersIn(language: string): Callers;
}

const SHORTEST_NAME = 3;

function vocabularyOf(texts: string[]): Set<string> {
  return new Set(texts.flatMap(wordsIn));
}

const SHORTEST_TEXT = 6;
export const DECLARED = /(\w+)(?::[^=]*)? :?= /;

const textsIn = (code: string): string[] =>
  literalsOf(code).flatMap((token) => (token.length > SHORTEST_TEXT ? token.slice(1) : []));

const expectsFailure = ({ claim, negated }: Check): boolean => claim === (negated ? "succeeds" : "throws");

/** Whether the test names a file that is deleted, or looks for a text that such a file has lost. */
function readsCutFile({ others, setupOf }: Departures, test: Test, code: string): boolean {
  const texts = textsIn(code);
  const words = new Set(tokensOf(code));
  const isLost = (text: string): boolean => !others.some(({ after }) => after?.includes(text));
  return others.some(({ path, before, after }) => {
    // With production code in play, a file that is only named nearby may have no part in the test.
    const isUsed = (line: string): boolean => test.targets.length === 0 || words.has(`${DECLARED.exec(line)?.[1]}`);
    const lines = setupOf(test)
      .split("\n")
      .filter((line) => line.includes(baseName(path)));
    const isNamed = code.includes(baseName(path)) || lines.some(isUsed);
    if (isNamed && after === undefined) return true;
    return (isNamed || !isProse(path)) && texts.some((text) => before.includes(text) && isLost(text));
  });
}

/** A test may go with the code that it tested: a function, or an option, field or message that is no more. */
export function fateIn(departures: Departures): Fates {
  const { code, productionBefore, allAfter, deletedFiles, callersIn } = departures;
  const remaining = vocabularyOf(allAfter);
  const vanished = new Set(
    [...vocabularyOf(productionBefore)].filter(
      (word) => word.length >= SHORTEST_NAME && /\p{L}/u.test(word) && !remaining.has(word) && !code.renamed.has(word),
    ),
  );
  const removedNames = new Set(code.removed.map(({ name }) => name));
  const cutAnyway = [...code.shrunk, ...code.removed.filter(({ kind }) => kind === "function")];
  // A function has stopped using a name, and so have the tests of one file.
  const cutFor = memoize((file) => {
    const [was, is] = departures.versionsOf(file).map((text) => vocabularyOf([text])) as [Set<string>, Set<string>];
    const isForgotten = (name: string): boolean => name.length >= SHORTEST_NAME && was.has(name) && !is.has(name);
    return [...cutAnyway, ...code.dropped.flatMap(([unit, names]) => (names.some(isForgotten) ? [unit] : []))];
  });
  const isCutOut = memoize(
    (part) => productionBefore.some((text) => text.includes(part)) && !allAfter.some((text) => text.includes(part)),
  );
  const droppingAny = (words: string[]): Unit[] =>
    code.dropped.flatMap(([unit, names]) => (names.some((name) => words.includes(name)) ? [unit] : []));
  const reachesAny = (cut: Unit[], { targets, language }: Test, text: string): boolean => {
    // A method may be called on an object that the analysis could not follow.
    const methods = Array.from(text.matchAll(/\.(\w+)\(/g), ([, name]) => name as string);
    const roots = new Set([
      ...targets.map(({ name }) => name),
      ...cut.flatMap(({ name, owner }) => (owner && methods.includes(name) ? name : [])),
    ]);
    return cut.some(
      (unit) => languageOf(unit.location.file) === language && reachOf(unit, roots, callersIn(language)) !== "no",
    );
  };
  const fateOf: Fate = (test, text) => {
    const words = vocabularyOf([text]);
    const isGone = ({ file, name }: Test["targets"][number]): boolean =>
      words.has(name) &&
      (removedNames.has(name) || (deletedFiles.has(file) && !remaining.has(name) && !code.renamed.has(name)));
    if (test.targets.some(isGone) || [...words].some((word) => vanished.has(word))) return "gone";
    // A text may have been a part of a longer one, such as a line of a template or of a help page.
    if (textsIn(text).some(isCutOut)) return "shrunk";
    // A function may also have stopped giving the message or the error that this test expects.
    const refusing = test.checks.some(expectsFailure) ? code.lostExit : [];
    const cut = [...cutFor(test.location.file), ...droppingAny(textsIn(text)), ...refusing];
    return reachesAny(cut, test, text) || readsCutFile(departures, test, text) ? "shrunk" : undefined;
  };
  return {
    fateOf,
    isRetired: (test, { subject, expected = "" }) =>
      reachesAny(droppingAny(tokensOf(`${subject} ${expected}`)), test, subject),
  };
}
