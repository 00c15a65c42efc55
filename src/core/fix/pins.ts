import { distinct } from "../base/order.js";
import { isStatusName } from "../grade/names.js";
import type { Pin, Seen, Step, Writer } from "../model/fix.js";
import { echoes, explainsLength, explainsNumber, type Input } from "./input.js";
import { isBlank, partsOf, saysError, sizeOf, textsIn } from "./parts.js";
import type { Steadiness } from "./steady.js";

/** Chooses what to assert about a value: all of it if it is small, and otherwise a few telling parts. */

const MAX_PINS = 4;
/** A literal with more parts or characters than this is a dump. */
const WHOLE = { parts: 8, characters: 110 };
const MAX_TALLY = 3;
const MAX_DEPTH = 3;
const ITEMS_READ = 2;
const MAX_DECIMALS = 6;
/** A shorter text may stand in another by chance. */
const MIN_ECHO = 4;
/** A space at the end of a line, or a lone `?`, is left where a fixture gave a template nothing to put. */
const HOLE = / $|(^|[ :])\?($|[ :])/m;
const LAYOUT = /[-=*]{5,}/g;
/** How a double, or an object with no text of its own, prints. The text around it is an accident too. */
const STAND_IN = /<\w*Mock\b|\[object /;
/** Eight letters, or a few Chinese characters, before a mark that goes on to another clause. */
const FIRST_CLAUSE = /^(?=[\p{L} ]{8}|\p{Script=Han}{2})[\p{L} /+]*?\p{L}(?=([.,:;!] | [\p{Pd}→] |[，。：；])\S)/u;
const RELATIVE = /(^| )(\.\.?|~)(\/|$)/;
/** Three words, or an icon. */
const PROSE = /\S \S+ \S|^\p{Extended_Pictographic}/u;

export interface Taste {
  steadiness: Steadiness;
  input: Input;
  /** What other tests get from the same function. */
  peers: Seen[];
  writer: Pick<Writer, "mayShuffle" | "privateField">;
  /** The whole file. */
  source: string;
  /** The test's name and code, whose words say which parts matter. */
  name: string;
  code: string;
}

type Container = Extract<Seen, { is: "list" | "map" | "object" }>;

function allAlike(items: unknown[]): boolean {
  return new Set(items.map((item) => JSON.stringify(item))).size === 1;
}

function isExact(digits: string): boolean {
  return !/e/i.test(digits) && (digits.split(".")[1] ?? "").length <= MAX_DECIMALS;
}

function mayShuffle(seen: Seen, { writer, code }: Taste): boolean {
  if (seen.is !== "list" || seen.length < 2 || seen.form === "tuple") return false;
  const places = seen.items.map((item) => (item.is === "text" ? code.indexOf(item.value) : -1));
  const isAsWritten = places.every((place, index) => place > (places[index - 1] ?? -1));
  return seen.form === "set" || (writer.mayShuffle(seen.items) && !isAsWritten);
}

function allowsStep({ by, name }: Step, seen: Seen, { steadiness, writer, source }: Taste): boolean {
  if (by !== "field" && by !== "key") return true;
  if (by === "field" && writer.privateField?.test(name) && !source.includes(`.${name}`)) return false;
  // Whether there is a token or a date says nothing about which.
  const isBare = seen.is === "boolean" || seen.is === "nothing";
  return (
    steadiness.allowsText(name) && (isBare || steadiness.allowsKey(name, seen.is === "text" ? seen.value : undefined))
  );
}

/** `step` leads to it, unless it is the whole result. */
function allowsNumber(digits: string, step: Step | undefined, { steadiness, input }: Taste): boolean {
  const isWhole = step?.name === undefined;
  const isTelling = isStatusName(String(step?.name)) || explainsNumber(input, Number(digits), isWhole);
  return isTelling && steadiness.allowsNumber(digits);
}

function allowsText(text: string, { steadiness, input }: Taste): boolean {
  return steadiness.allowsText(text) && ((!HOLE.test(text) && text.search(LAYOUT) < 0) || input.texts.includes(text));
}

/** A list whose size the test does not decide. */
function isCatalogue(seen: Seen, { input }: Taste): boolean {
  if (seen.is !== "list" || seen.form === "tuple") return false;
  return !explainsLength(input, seen.length, textsIn(seen));
}

/** How many parts its literal has. Infinite if it has none, or if a part may differ elsewhere or be changed at will. */
function weightOf(seen: Seen, taste: Taste, step?: Step): number {
  // A decimal or a date is seen as its text, and would not equal that inside a literal.
  if (seen.is === "text") return allowsText(seen.value, taste) && !seen.isRendered ? 1 : Infinity;
  if (seen.is === "number") return allowsNumber(seen.value, step, taste) && isExact(seen.value) ? 1 : Infinity;
  if (seen.is === "boolean" || seen.is === "nothing") return 1;
  const parts = [...partsOf(seen).values()];
  const isWhole = seen.is === "object" ? seen.plain : parts.length === sizeOf(seen);
  // A tally with nothing counted is only a list of its keys, which grows.
  const isTally = parts.length > MAX_TALLY && parts.every((part) => part.seen.is === "number" && isBlank(part.seen));
  if (!isWhole || isTally || isCatalogue(seen, taste)) return Infinity;
  const ofPart = (part: { step: Step; seen: Seen }): number =>
    allowsStep(part.step, part.seen, taste) && !mayShuffle(part.seen, taste)
      ? weightOf(part.seen, taste, part.step)
      : Infinity;
  return Math.max(
    1,
    parts.map(ofPart).reduce((sum, weight) => sum + weight, 0),
  );
}

function widthOf(seen: Seen): number {
  const parts = [...partsOf(seen)].map(
    ([key, part]) => (typeof key === "string" ? key.length + 4 : 2) + widthOf(part.seen),
  );
  return parts.length > 0
    ? parts.reduce((sum, width) => sum + width)
    : String((seen as { value?: unknown }).value).length + 2;
}

function sorted(seen: Seen): Seen {
  const keyOf = (item: Seen): string => String((item as { value?: unknown }).value);
  const compare = (a: Seen, b: Seen): number =>
    a.is === "number" ? Number(keyOf(a)) - Number(keyOf(b)) : Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b));
  return seen.is === "list" ? { ...seen, items: seen.items.toSorted(compare) } : seen;
}

function messagePin(path: Step[], runs: Seen[], taste: Taste): Pin[] {
  const { steadiness } = taste;
  const texts = runs.map((seen) => (seen as { value: string }).value);
  const [text] = texts as [string];
  const { is, isRendered } = runs[0] as { is: "text" | "error"; isRendered?: boolean };
  // What follows a colon in an error is its cause, often in the words of the system or of another program.
  const [head = ""] = text.split(/: |\n/);
  if (STAND_IN.test(text)) return [];
  const isError = is === "error" || saysError(String(path.at(-1)?.name));
  const isWrapped = isError && head !== text;
  const isExactly = !isWrapped && allAlike(texts) && allowsText(text, taste);
  // Of a message in several clauses, the first tells it from the others, and leaves the rest free to be reworded.
  const [clause = text] =
    is === "text" && !isRendered && !/\d/.test(text) && !echoes(taste.input, text)
      ? (FIRST_CLAUSE.exec(text) ?? [])
      : [];
  if (isExactly && clause !== text) return [{ path, claim: "contains", value: { ...runs[0], is, value: clause } }];
  if (isExactly) return [{ path, claim: "equals", value: runs[0] as Seen }];
  // A piece of what an object prints of itself is a piece of a dump.
  if (isRendered) return [];
  // What the test put into a long text is still there when the text is reworded.
  const given = distinct(taste.input.texts).filter(
    (each) =>
      !isError &&
      each.length >= MIN_ECHO &&
      steadiness.allowsText(each) &&
      texts.every((whole) => whole.includes(each)),
  );
  const echoed = given.filter((each) => !given.some((other) => other !== each && other.includes(each)));
  if (echoed.length > 0)
    return echoed.slice(0, ITEMS_READ).map((value) => ({ path, claim: "contains", value: { ...runs[0], is, value } }));
  const own = isWrapped ? steadiness.fragmentOf([head, ...texts]) : undefined;
  const fragment = own ?? steadiness.fragmentOf([text.replace(LAYOUT, "\n"), ...texts]);
  return fragment ? [{ path, claim: "contains", value: { ...runs[0], is, value: fragment } }] : [];
}

/** Of a catalogue of names, one that is there: the one that the test speaks of, or else the first. */
function memberPin(path: Step[], runs: Container[], taste: Taste): Pin[] {
  const namesOf = (seen: Seen): string[] =>
    [...partsOf(seen).values()].flatMap((part) =>
      part.seen.is === "text" && !part.seen.isRendered ? part.seen.value : [],
    );
  const [first] = runs as [Container];
  const isOrdered = allAlike(runs) && !mayShuffle(first, taste);
  const names = namesOf(isOrdered ? first : sorted(first)).filter(
    (name) => allowsText(name, taste) && !PROSE.test(name) && runs.every((run) => namesOf(run).includes(name)),
  );
  const value = names.find((name) => taste.code.includes(name)) ?? names[0];
  // The files of a folder outside the test come and go.
  const isListing = taste.input.texts.some((text) => RELATIVE.test(text));
  return value && !isListing ? [{ path, claim: "has", value: { is: "text", value, type: first.type } }] : [];
}

function containerPins(path: Step[], runs: Container[], taste: Taste): Pin[] {
  const [first] = runs as [Container];
  if (isCatalogue(first, taste)) return memberPin(path, runs, taste);
  const isSmall = weightOf(first, taste) <= WHOLE.parts && widthOf(first) <= WHOLE.characters;
  const isShuffled = mayShuffle(first, taste) || (!allAlike(runs) && allAlike(runs.map(sorted)));
  if (isSmall && !isShuffled && allAlike(runs)) return [{ path, claim: "equals", value: first }];
  const isFlat =
    first.is === "list" && allAlike(first.items.map(({ is }) => is)) && /text|number/.test(String(first.items[0]?.is));
  if (isSmall && isFlat && allAlike(runs.map(sorted))) return [{ path, claim: "members", value: sorted(first) }];
  const size = sizeOf(first);
  const parts = isShuffled || path.length >= MAX_DEPTH ? [] : partPins(path, runs, taste);
  // The size of a record is no news beside its fields.
  const isCounted =
    size !== undefined &&
    (first.is !== "list" || first.form !== "tuple") &&
    allAlike(runs.map(sizeOf)) &&
    (first.is === "list" ||
      (parts.length === 0 && explainsLength(taste.input, size, [...partsOf(first).keys()].map(String))));
  const length: Pin[] = isCounted
    ? [{ path, claim: "length", value: { is: "number", value: String(size), type: first.is } }]
    : [];
  return first.is === "list" && first.form !== "tuple" && !isCounted ? [] : [...length, ...parts];
}

function partPins(path: Step[], runs: Seen[], taste: Taste): Pin[] {
  const all = runs.map(partsOf);
  return [...(all[0] as ReturnType<typeof partsOf>)].flatMap(([key, { step, seen }]) => {
    const parts = all.flatMap((run) => run.get(key)?.seen ?? []);
    const isRead = typeof key === "string" || key < ITEMS_READ;
    return isRead && parts.length === runs.length && allowsStep(step, seen, taste)
      ? candidates([...path, step], parts, taste)
      : [];
  });
}

function candidates(path: Step[], runs: Seen[], taste: Taste): Pin[] {
  const [first] = runs as [Seen];
  if (first.is === "other" || !allAlike(runs.map(({ is }) => is))) return [];
  if (first.is === "text" || first.is === "error") return messagePin(path, runs, taste);
  if (first.is === "ok" || first.is === "some") return partPins(path, runs, taste);
  if (first.is === "list" || first.is === "map" || first.is === "object")
    return containerPins(path, runs as Container[], taste);
  if (!allAlike(runs)) return [];
  if (first.is === "variant" && !taste.steadiness.allowsText(first.value)) return [];
  if (first.is !== "number") return [{ path, claim: "equals", value: first }];
  if (!allowsNumber(first.value, path.at(-1), taste)) return [];
  if (isExact(first.value)) return [{ path, claim: "equals", value: first }];
  const rounded = Number(first.value).toFixed(4);
  return Number(rounded) === 0 || /e/.test(rounded)
    ? []
    : [{ path, claim: "near", value: { ...first, value: rounded } }];
}

function keysOf({ path }: Pin): string[] {
  return path.flatMap((step) => (typeof step.name === "string" ? step.name : []));
}

/** How much the test's name and code speak of the part. */
function interestIn(pin: Pin, { name, code }: Taste): number {
  const keys = keysOf(pin).slice(-1);
  const squeezed = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const isNamed = keys.some((key) => squeezed(key).length > 2 && squeezed(name).includes(squeezed(key)));
  const isUsed = keys.some(
    (key) => code.includes(`.${key}`) || code.includes(`"${key}"]`) || code.includes(`'${key}']`),
  );
  return 3 * Number(isNamed) + 2 * Number(isUsed);
}

/** Words for people, which the test did not give: they get reworded. */
function isWording({ path, value }: Pin, { input }: Taste): boolean {
  return (
    !saysError(String(path.at(-1)?.name)) &&
    value.is === "text" &&
    PROSE.test(value.value) &&
    !echoes(input, value.value)
  );
}

/** Whether it says that a list is empty where another test gets items. That is then this test's answer. */
function isVacant({ path, value }: Pin, { peers }: Taste): boolean {
  const partIn = (seen: Seen | undefined, { name }: Step): Seen | undefined =>
    seen && [...partsOf(seen).values()].find(({ step }) => step.name === name)?.seen;
  const parts = (): Seen[] => peers.flatMap((peer) => path.reduce(partIn, peer) ?? []);
  return sizeOf(value) === 0 && parts().some((part) => Number(sizeOf(part)) > 0);
}

function scoreOf(pin: Pin, taste: Taste): number {
  const { path, claim, value } = pin;
  const isInput = value.is === "text" && value.value !== "" && taste.code.includes(value.value);
  const isLater = path.some((step) => step.by === "index" && step.name > 0);
  const bonus =
    interestIn(pin, taste) + Number(isInput) + 2 * Number(claim === "length") + 5 * Number(isVacant(pin, taste));
  return bonus - 3 * Number(isBlank(value)) - Number(claim === "contains") - Number(isLater) - keysOf(pin).length;
}

/** Whether a list or map in it has something. The empty fields beside that one are then not what the call is for. */
function holdsContent(seen: Seen): boolean {
  const isFull = (part: Seen): boolean => {
    const inner = [...partsOf(part).values()];
    return Number(sizeOf(part)) > inner.filter((each) => isBlank(each.seen)).length;
  };
  return [...partsOf(seen).values()].some(
    (part) => (typeof part.step.name === "string" && isFull(part.seen)) || holdsContent(part.seen),
  );
}

/** `runs` holds the value as each run, row and turn of a loop saw it. Only what they all agree on is pinned. */
export function pinsOf(runs: Seen[], taste: Taste): Pin[] {
  const all = candidates([], runs, taste);
  const ranked = all.toSorted((a, b) => scoreOf(b, taste) - scoreOf(a, taste));
  // An object inside the result is often a fixture that was passed through, so one of its fields is enough.
  const ownerOf = (pin: Pin): string => (keysOf(pin).length > 1 ? JSON.stringify(pin.path.slice(0, -1)) : "");
  const isAside = (pin: Pin, rank: number): boolean =>
    isWording(pin, taste) ||
    (ownerOf(pin) !== "" &&
      pin.value.is === "text" &&
      ranked.slice(0, rank).some((other) => ownerOf(other) === ownerOf(pin)));
  const main = ranked.filter((pin, rank) => interestIn(pin, taste) > 0 || !isAside(pin, rank));
  const kept = (main.some(({ value }) => !isBlank(value)) ? main : ranked).slice(0, MAX_PINS);
  // Of a value with nothing in it, no one field says more than another.
  const isEmpty = kept.every(({ value }) => isBlank(value));
  if (isEmpty && holdsContent(runs[0] as Seen) && !kept.some((pin) => interestIn(pin, taste) > 0)) return [];
  const best = kept.filter((pin, rank) => rank < (isEmpty ? 2 : 1) || !isBlank(pin.value) || scoreOf(pin, taste) > -3);
  // An index is safe only after the length.
  const leadsTo = (pin: Pin, other: Pin): boolean => pin.path.every((step, index) => step === other.path[index]);
  return all.filter(
    (pin) => best.includes(pin) || (pin.claim === "length" && best.some((other) => leadsTo(pin, other))),
  );
}
