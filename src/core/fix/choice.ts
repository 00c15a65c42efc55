import { distinct, groupBy } from "../base/order.js";
import { flatten, nameOf } from "../change/walk.js";
import { wordsOf } from "../grade/names.js";
import type { Test } from "../model/facts.js";
import type { Caught, Pin, Seen } from "../model/fix.js";
import type { Node } from "../model/tree.js";
import type { Statement, TestCode } from "./code.js";
import { echoes, explainsNumber, type Input } from "./input.js";
import { isVoid, partsOf, textsIn } from "./parts.js";
import { isMost, isNamedBy } from "./rank.js";
import { BLANK, calleeOf, type Site } from "./site.js";

/** Weighs the pins of a test's calls together, and says why there are none. */

export interface Sighting {
  site: Site;
  /** For each run that got there, and each time that it did: all the results of the call. */
  runs: Seen[][][];
  caught?: Caught;
  /** False if production code is known to have met no error. */
  raised?: boolean;
  /** The results that other tests got from the same function. Set by `markPeers`. */
  peers?: Seen[][];
}

/** A sighting, with what is pinned of each result of its call. */
export interface Choice extends Sighting {
  input: Input;
  pins: Pin[][];
}

/** Why nothing is pinned. */
export interface Obstacle {
  /** A clause. */
  reason: string;
  /** The message of a failure that the test passes in spite of. */
  hidden?: string;
}

/** A larger number is a hash, whose order means nothing. */
const MAX_MEASURE = 1e6;
/** Keeps the work linear in a file with thousands of tests. */
const MAX_PEERS = 100;
/** Fewer assertions may be repeated for each case. */
const MIN_BLOCK = 3;

/** The one number that a call gave every time. */
function numberOf({ runs }: Sighting): number {
  const [only, ...others] = distinct(runs.flat(2));
  return runs.length > 1 && only?.is === "number" && others.length === 0 ? Number(only.value) : Number.NaN;
}

/** Of two numbers from one function that may be tuned, what lasts is which is the larger. */
export function compared(choice: Choice, index: number, all: Choice[]): Choice {
  const { site } = choice;
  const isLoose = (each: Choice): boolean =>
    Math.abs(numberOf(each)) < MAX_MEASURE && !explainsNumber(each.input, numberOf(each), true);
  const isRival = (other: Choice): boolean =>
    calleeOf(other.site.call) === calleeOf(site.call) &&
    [other, choice].some(isLoose) &&
    other.site.statement.siblings === site.statement.siblings &&
    ![BLANK, site.names[0]].includes(other.site.names[0]) &&
    Math.abs(numberOf(other) - numberOf(choice)) > 0;
  const rival = all.slice(0, index).findLast(isRival);
  if (!rival) return choice;
  const claim = numberOf(choice) > numberOf(rival) ? "above" : "below";
  return { ...choice, pins: [[{ path: [], claim, value: { is: "number", value: rival.site.names[0] as string } }]] };
}

/** The texts of a value, with the keys of its maps. */
function wordsIn(seen: Seen): string[] {
  const inner = [...partsOf(seen)].flatMap(([key, part]) => [
    ...(seen.is === "map" ? [String(key)] : []),
    ...wordsIn(part.seen),
  ]);
  return seen.is === "text" ? [seen.value] : inner;
}

/** Why the pins of a call would write down the opposite of what the test is for. */
export function doubtAbout({ test }: TestCode, { input, runs, pins: all }: Choice): string | undefined {
  const pins = all.flat().filter(({ value }) => value.is !== "success");
  const [only] = pins;
  const said = wordsOf(test.name)
    .split(" ")
    .filter((word) => word === "true" || word === "false");
  if (pins.length === 1 && only?.value.is === "boolean" && said.length === 1)
    return said.join() === String(only.value.value)
      ? undefined
      : `its name says ${said}, and its result is ${only.value.value}`;
  const [seen] = runs.flat(2) as [Seen];
  // Code that reads other keys than the records have gives only its defaults.
  if (
    input.passesRecords &&
    !input.breaks &&
    pins.some(({ value }) => partsOf(value).size > 0) &&
    !wordsIn(seen).some((word) => word !== "" && echoes(input, word))
  )
    return "its result holds nothing of the records that it passes; the code may read other fields";
  const voids = pins.filter(({ value }) => isVoid(value));
  const isEmpty = only !== undefined && voids.length === pins.length;
  const inner = pins.flatMap(({ value }) => [...partsOf(value).values()]).filter((part) => isVoid(part.seen));
  const isMissed = [...voids, ...inner.map(({ step }) => ({ path: [step] }))].some((pin) => isNamedBy(test.name, pin));
  // A check is often left weak because the code did not find what its author expected.
  if (!input.breaks && (isMissed ? input.hasArguments && !input.isEdge : isEmpty && input.feeds))
    return "the code finds nothing in the text that the test gives it; assert that if it is meant";
  if (!isEmpty || pins.some(({ value }) => value.is === "boolean")) return undefined;
  if (input.readsProject) return "its result is empty, but depends on the project's own folder";
  return input.fills || input.seeks
    ? "its result is empty, though it sets up something to find; the code may never see that"
    : undefined;
}

/** Whether other tests or rows get this number or message too, from other inputs: the code has then not come to any of them. */
export function isStock({ runs, input, peers = [] }: Choice): boolean {
  const [results = []] = runs.flat();
  const [seen] = results;
  const texts = seen?.is === "text" || seen?.is === "list" ? textsIn(seen) : [];
  const messages = texts.filter((text) => !/^[\w./:-]*$/.test(text));
  const isMessage = messages.length > 0 && !texts.some((text) => echoes(input, text));
  // A complaint that nearly every input gets is about the way in which all the tests call the code.
  const peersWith = (text: string): Seen[][] => peers.filter((other) => other.flatMap(textsIn).includes(text));
  const isGeneral = messages.some((text) => !echoes(input, text) && isMost(peersWith(text), peers));
  const isScore = seen?.is === "number" && !input.plain;
  const isShared = peers.some((other) => JSON.stringify(other) === JSON.stringify(results));
  const [turns = []] = runs;
  const isRepeated =
    isMessage && !input.plain && input.hasArguments && turns.length > 1 && distinct(turns).length === 1;
  return !input.isEdge && (isGeneral || ((isMessage || isScore) && (isShared || isRepeated)));
}

/** Whether it is a list that starts with no input, and that the test itself adds to. */
export function isNotebook({ statements }: TestCode, { site, runs, input }: Choice): boolean {
  const adds = ({ node }: Statement): boolean =>
    node.kind === "call" &&
    node.callee.kind === "member" &&
    node.args.length > 0 &&
    site.names.includes(nameOf(node.callee.object));
  return runs.flat(2)[0]?.is === "list" && !input.hasArguments && statements.some(adds);
}

/** Whether a block of assertions would be repeated for some of the calls of a function, and the others left out. */
export function wantsTable({ body }: TestCode, { site }: Choice, chosen: Choice[]): boolean {
  const isAlike = (node: Node): boolean => node.kind === "call" && calleeOf(node) === calleeOf(site.call);
  const blocks = chosen.filter((each) => isAlike(each.site.call) && each.pins.flat().length >= MIN_BLOCK);
  return blocks.length > 1 && blocks.length < flatten(body).filter(isAlike).length;
}

export function markPeers(tests: { test: Test; sightings: Sighting[] }[]): void {
  const all = tests.flatMap(({ test, sightings }) => sightings.map((sighting) => ({ test, sighting })));
  const keyOf = ({ test, sighting }: (typeof all)[number]): string => {
    const callee = calleeOf(sighting.site.call);
    const { file } = test.targets.find(({ name }) => name === callee) ?? test.location;
    return JSON.stringify([file, callee]);
  };
  for (const group of groupBy(all, keyOf).values())
    for (const { test, sighting } of group)
      sighting.peers = group
        .filter((other) => other.test.bodyDigest !== test.bodyDigest)
        .flatMap((other) => other.sighting.runs.flat().slice(0, 1))
        .slice(0, MAX_PEERS);
}

export function obstacleOf({ runs, input }: Choice): string {
  const differ = (values: unknown[]): boolean => distinct(values).length > 1;
  if (runs.length === 0) return "it never gets as far as its result";
  if (runs.length === 1) return "it gets its result only in some runs";
  const kindsIn = (times: Seen[][]): string[] => distinct(times.map((each) => JSON.stringify(each))).sort();
  if (differ(runs.map(kindsIn))) return "its result differs from run to run";
  if (differ(runs.flat())) return "it gets another result for each row or turn; give each its expected value";
  if (runs.flat(2).every(({ is }) => is === "nothing")) return "its call returns nothing; check the effect that it has";
  const [seen] = runs.flat(2) as [Seen];
  if (seen.is === "number" && !explainsNumber(input, Number(seen.value), true))
    return `its result, ${seen.value}, does not follow from its input and may be tuned; compare it with another result`;
  if (seen.is === "list")
    return "its result is a list that does not come from its input; check the item that it is about";
  if (seen.is === "text") return "no steady part of its text comes from its input; check the line that it is about";
  return "no part of its result is steady, safe to commit and can be written as a literal";
}
