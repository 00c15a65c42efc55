import { flatten } from "../change/walk.js";
import { isErrorName, isStatusName, wordsOf } from "../grade/names.js";
import type { Check } from "../model/facts.js";
import type { Seen } from "../model/fix.js";
import type { Node } from "../model/tree.js";
import type { Choice, Obstacle } from "./choice.js";
import { asksFor, liveChecks, type TestCode } from "./code.js";
import { echoes, type Input, makesError } from "./input.js";
import { partsOf, saysError, textsIn } from "./parts.js";
import { calleeOf, type Site } from "./site.js";

/** Tells a failure that a test is about from one that its setup causes, which must not become the expected result. */

interface Mishap {
  /** What the result says of it. */
  message: string;
  /** The field that holds it. */
  field?: string;
}

/** Two words are taken for one if they start with this many letters in common. Shorter ones say too little. */
const STEM = 5;
/** pytest puts this much of a test's name into that of its folder. */
const FOLDER_NAME = 30;
/** A longer literal is a text to work on, and no hint such as `"missing.txt"`. */
const MAX_LABEL = 40;
const MAX_MESSAGE = 120;
const ADVICE = "repair its setup, or assert the failure if it is meant";
const FAILED_STATUS = /^[45]\d\d$/;

/** An error, a filled field for one, or a failed HTTP status. */
function mishapIn(seen: Seen, isWhole = true): Mishap | undefined {
  if (seen.is === "error") return { message: seen.value };
  if (seen.is === "text")
    return isWhole && isErrorName(/^\W*(\w+):/.exec(seen.value)?.[1] ?? "") ? { message: seen.value } : undefined;
  for (const [key, { seen: part }] of partsOf(seen)) {
    const field = String(key);
    if (part.is === "number" && isStatusName(field) && FAILED_STATUS.test(part.value))
      return { message: [part.value, ...textsIn(seen)].join(" ") };
    const isRaised = part.is === "boolean" && part.value;
    const texts = saysError(field) ? textsIn(isRaised ? seen : part).filter(Boolean) : [];
    const found = texts.length > 0 ? { message: texts.join(" "), field } : mishapIn(part, false);
    if (found) return found;
  }
  return undefined;
}

function stemsOf(text: string): string[] {
  return wordsOf(text)
    .split(" ")
    .flatMap((word) => (word.length >= STEM || FAILED_STATUS.test(word) ? word.slice(0, STEM) : []));
}

/** Whether the test's name has a word of the message. A word that its code has too is only what both are about. */
function isNamed({ test, body }: TestCode, { message }: Mishap): boolean {
  const wordOf = (node: Node): string =>
    node.kind === "name" ? node.name : node.kind === "call" ? calleeOf(node) : "";
  const nodes = flatten(body);
  // A parser's message quotes its input.
  const sources = nodes.flatMap((node) =>
    node.kind === "literal" && String(node.value).length > MAX_LABEL ? String(node.value) : [],
  );
  const common = [...nodes.map(wordOf).filter((name) => !isErrorName(name)), ...sources].flatMap(stemsOf);
  // A word before a colon says where it failed, and not how. A temporary folder is named after its test.
  const complaint = message.replace(/(?<=^|: )\w+: /g, "");
  const said = stemsOf(
    complaint.replace(/\w+/g, (word) => (word.startsWith(test.name.slice(0, FOLDER_NAME)) ? "" : word)),
  );
  return stemsOf(test.name).some((stem) => said.includes(stem) && !common.includes(stem) && !isErrorName(stem));
}

/** Whether the test has a remark for a success alone. */
function notesSuccess(code: TestCode, { names, fillers }: Site): boolean {
  return fillers.some(
    ({ node }) =>
      node.kind === "branch" && node.otherwise.length === 0 && asksFor(code, node, "success", String(names.at(-1))),
  );
}

/** Whether the test's code looks for a failure, or is surprised by none. */
function isAwaited(code: TestCode, site: Site, { field }: Mishap): boolean {
  const wants = ({ claim, negated, subject, strength }: Check): boolean =>
    claim === "succeeds"
      ? negated && strength !== "tautology"
      : !negated && field !== undefined && subject.includes(field);
  return liveChecks(code.test).some(wants) || notesSuccess(code, site);
}

/** Whether a double that the test's file defines makes an error with that message. */
function isStaged({ definitions }: TestCode, { message }: Mishap): boolean {
  const says = (node: Node): boolean =>
    node.kind === "literal" && message.endsWith(String(node.value)) && node.value !== "";
  return definitions
    .flatMap(({ value }) => flatten(value))
    .some((node) => node.kind === "call" && makesError(node) && node.args.some(says));
}

function isMeant(code: TestCode, site: Site, input: Input, mishap: Mishap): boolean {
  // A name that asks for some error says which one only if nothing but the arguments can have caused it.
  const isOnlyOne = input.isBare && wordsOf(code.test.name).split(" ").some(saysError);
  return (
    input.breaks ||
    input.isEdge ||
    isOnlyOne ||
    isStaged(code, mishap) ||
    isAwaited(code, site, mishap) ||
    isNamed(code, mishap)
  );
}

/** Whether the test has a remark for a failure, and another for a success. */
function takesEither({ fillers }: Site): boolean {
  return fillers
    .flatMap(({ node }) => flatten(node))
    .some((node) => node.kind === "branch" && node.otherwise.length > 0);
}

function shortened(message: string): string {
  return message.replace(/\s+/g, " ").slice(0, MAX_MESSAGE).toWellFormed();
}

/** Whether the test sets a mock to raise an error, and the code fails without ever meeting it. */
function isForestalled({ body }: TestCode, { raised }: Choice): boolean {
  const stages = (node: Node): boolean =>
    node.kind === "assign" && node.target.kind === "member" && node.value.kind === "call" && makesError(node.value);
  return raised === false && flatten(body).some(stages);
}

function fallbackAt(code: TestCode, { site, runs, input, caught }: Choice): Obstacle | undefined {
  if (!caught) return undefined;
  const message = shortened(caught.message);
  const words = caught.message.replace(/^\w+: /, "");
  // The interpreter's words for a slip are no part of what the code promises.
  const isQuoted = !echoes(input, words) && runs.flat(2).flatMap(textsIn).includes(words);
  if (input.breaks && !isQuoted) return undefined;
  if (caught.isSetup)
    return { reason: `it passes because the code under test catches an error; ${ADVICE}`, hidden: message };
  // The test may give a value of the wrong type to see what the code makes of it.
  const isPoint = input.breaks || input.plain !== undefined || isMeant(code, site, input, caught);
  const reason = `the code under test fails and falls back (${message}); ${ADVICE}`;
  return isPoint && !isQuoted ? undefined : { reason, hidden: isPoint ? undefined : message };
}

/** A failure that the test does not ask for. Its setup has most often caused it, before the code came to its subject. */
export function accidentAt(code: TestCode, choice: Choice): Obstacle | undefined {
  const { site, runs, input } = choice;
  // A table may have rows that are meant to fail, and only what all rows share is pinned.
  const mishaps = runs.flat().map((results) => results.map((seen) => mishapIn(seen)).find(Boolean));
  const [mishap] = mishaps.every(Boolean) ? mishaps : [];
  const isSurprise = site.fillers.every(({ node }) =>
    flatten(node).every((part) => part.kind !== "call" || part.args.every(({ kind }) => kind === "literal")),
  );
  if (runs.flat(2).at(-1)?.is === "success" && notesSuccess(code, site) && isSurprise)
    return { reason: "its call succeeds, and it notes a success as if it expected an error" };
  if (!mishap || (isMeant(code, site, input, mishap) && !isForestalled(code, choice))) return fallbackAt(code, choice);
  const message = shortened(mishap.message);
  // With nothing but literals to go wrong, the failure may well be the test's point.
  const isDropped = runs.flat(2).some(({ is }) => is === "error") && !input.isBare && !takesEither(site);
  // If other inputs fail in the same way, or the test's own error is never met, the code has not come to this input.
  const isStuck =
    isForestalled(code, choice) ||
    (!input.isBare && choice.peers?.flat().some((peer) => mishapIn(peer)?.message === mishap.message));
  return isDropped
    ? { reason: `its call returns an error, which it drops; ${ADVICE}`, hidden: message }
    : {
        reason: `its result is a failure that it does not ask for (${message}); ${ADVICE}`,
        hidden: isStuck && !takesEither(site) ? message : undefined,
      };
}
