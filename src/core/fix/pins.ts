import { distinct } from "../base/order.js";
import { isStatusName, wordsOf } from "../grade/names.js";
import type { Pin, Seen, Step, Writer } from "../model/fix.js";
import { echoes, explainsLength, explainsNumber, type Input } from "./input.js";
import { isBlank, partsOf, saysError, sizeOf, textsIn } from "./parts.js";
import type { Steadiness } from "./steady.js";

/** What could be asserted about a value: all of it if it is small, and otherwise each part that will last. */

/** A literal with more parts or characters than this is a dump. */
const WHOLE = { parts: 8, characters: 110 };
const MAX_TALLY = 3;
const MAX_DEPTH = 3;
const ITEMS_READ = 2;
const FILE = /^\S*(\/\S*|\.[a-z]\w{0,4})$/;
const MAX_DECIMALS = 6;
/** A shorter text may stand in another by chance. */
const MIN_ECHO = 4;
/** A space at the end of a line, or a lone `?`, is left where a fixture gave a template nothing to put. */
const HOLE = / $|(^|[ :])\?($|[ :])/m;
/** A rule, a terminal's colour, or the line end of a protocol. */
const LAYOUT = /[-=*]{5,}|\p{Cc}\[[\d;]*m|(?<=\S)\r/gu;
/** How a double, or an object with no text of its own, prints. The text around it is an accident too. */
const STAND_IN = /<\w*Mock\b|\[object | object at 0x/;
/** Eight letters, or a few Chinese characters, before a mark that goes on to another clause. */
const FIRST_CLAUSE = /^(?=[\p{L} ]{8}|\p{Script=Han}{2})[\p{L} /+]*?\p{L}(?=([.,:;!] | [\p{Pd}→] |[，。：；])\S)/u;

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
  /** The fields that its checks look at. */
  fields: string[];
  /** Those that the real tests of the same function in its file look at. */
  usual: string[];
}

type Container = Extract<Seen, { is: "list" | "map" | "object" }>;

function allAlike(items: unknown[]): boolean {
  return new Set(items.map((item) => JSON.stringify(item))).size === 1;
}

function isTuple(seen: Seen): boolean {
  return seen.is === "list" && seen.form === "tuple";
}

function isExact(digits: string): boolean {
  return !/e/i.test(digits) && (digits.split(".")[1] ?? "").length <= MAX_DECIMALS;
}

function mayShuffle(seen: Seen, { writer, code }: Taste): boolean {
  if (seen.is !== "list" || seen.length < 2 || isTuple(seen)) return false;
  const places = seen.items.map((item) => (item.is === "text" ? code.indexOf(item.value) : -1));
  const isAsWritten = places.every((place, index) => place > (places[index - 1] ?? -1));
  return seen.form === "set" || (writer.mayShuffle(seen.items) && !isAsWritten);
}

function allowsStep({ by, name }: Step, seen: Seen, { steadiness, writer, source }: Taste): boolean {
  if (by !== "field" && by !== "key") return true;
  const isPrivate = by === "field" && writer.privateField?.test(name);
  if (isPrivate && (!source.includes(`.${name}`) || seen.is === "map" || seen.is === "object")) return false;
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

/** A list, or a map of records, whose size the test does not decide. */
function isCatalogue(seen: Seen, { input }: Taste): boolean {
  if (seen.is === "map" && seen.entries.every(([, part]) => part.is === "object"))
    return !explainsLength(input, seen.entries.length, [...partsOf(seen).keys()].map(String));
  if (seen.is !== "list" || isTuple(seen)) return false;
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
  const ofPart = ({ step, seen }: (typeof parts)[number]): number =>
    allowsStep(step, seen, taste) && !mayShuffle(seen, taste) ? weightOf(seen, taste, step) : Infinity;
  return parts.reduce((sum, part) => sum + ofPart(part), 0) || 1;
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

/** Of a document, the line that shows each argument. If the test gives a text to work on, no few lines would show that work. */
function linesOf(texts: string[], { input, steadiness }: Taste): string[] {
  const lines = (texts[0] as string).replace(LAYOUT, "").split(/,?\s*\n\s*/);
  const labels = input.texts.some((given) => /\S\s+\S/.test(given)) ? [] : (input.plain ?? []);
  const shows = (line: string, label: unknown): boolean =>
    line.split(/[^\w-]+/).includes(label as string) &&
    steadiness.allowsText(line) &&
    texts.every((all) => all.includes(line));
  return distinct(labels.flatMap((label) => (label && lines.find((line) => shows(line, label))) || []));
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
  const containing = (value: string): Pin => ({ path, claim: "contains", value: { ...runs[0], is, value } });
  if (isExactly && clause !== text) return [containing(clause)];
  if (isExactly) return [{ path, claim: "equals", value: runs[0] as Seen }];
  // A piece of what an object prints of itself is a piece of a dump.
  if (isRendered) return [];
  if (!isError && /\S\s*\n.*\n\s*\S/s.test(text)) return linesOf(texts, taste).map(containing);
  // What the test put into a long text is still there when the text is reworded.
  const given = distinct(taste.input.texts).filter(
    (each) =>
      !isError &&
      each.length >= MIN_ECHO &&
      steadiness.allowsText(each) &&
      texts.every((whole) => whole.includes(each)),
  );
  // The key of the text, or a name in a source that the test gives, would be there whatever the code did.
  const isThereAnyway = (each: string): boolean =>
    (path.length === 0 &&
      (FILE.test(each) || taste.input.texts.some((other) => /\S\s+\S/.test(other) && !text.includes(other)))) ||
    path.some(({ name }) => name === each) ||
    taste.input.texts.some((other) => other !== each && other.includes(each));
  const echoed = given.filter((each) => !isThereAnyway(each));
  // One that only this test has tells it from its neighbours, and a long one stands in no template by chance.
  const usesOf = (each: string): number => (taste.code.includes(each) ? taste.source.split(each).length : Infinity);
  const telling = echoed.toSorted((a, b) => Number(usesOf(a) > 2) - Number(usesOf(b) > 2) || b.length - a.length);
  if (given.length > 0) return telling.slice(0, ITEMS_READ).map(containing);
  // A head with a line or a column says where, and the rest says what.
  const complaint = /\d$/.test(head) ? text.slice(head.length + 1).trimStart() : head;
  const own = isWrapped ? steadiness.fragmentOf([complaint, ...texts]) : undefined;
  const fragment = own ?? steadiness.fragmentOf([text.replace(LAYOUT, "\n"), ...texts]);
  return fragment ? [containing(fragment)] : [];
}

/** Of a catalogue of names, the one that the test speaks of. Any other would be chosen by chance. */
function memberPin(path: Step[], runs: Container[], taste: Taste): Pin[] {
  const namesOf = (seen: Seen): string[] =>
    [...partsOf(seen).values()].flatMap((part) =>
      part.seen.is === "text" && !part.seen.isRendered ? part.seen.value : [],
    );
  const [first] = runs as [Container];
  const words = new Set([...wordsOf(taste.name).split(" "), ...taste.input.texts]);
  const value = namesOf(sorted(first)).find(
    (name) => words.has(name) && allowsText(name, taste) && runs.every((run) => namesOf(run).includes(name)),
  );
  return value ? [{ path, claim: "has", value: { is: "text", value, type: first.type } }] : [];
}

function containerPins(path: Step[], runs: Container[], taste: Taste, isOneOfSeveral: boolean): Pin[] {
  const [first] = runs as [Container];
  if (isCatalogue(first, taste)) return memberPin(path, runs, taste);
  const keys = [...partsOf(first).keys()].map(String);
  // Where the file's tests go by fields, a record of lists is not compared as a whole.
  const isPicked =
    keys.some((key) => taste.usual.includes(key)) && [...partsOf(first).values()].some((part) => sizeOf(part.seen));
  // One record of several is not compared as a whole either: a field of each says more.
  const isSmall =
    !isPicked && !isOneOfSeveral && weightOf(first, taste) <= WHOLE.parts && widthOf(first) <= WHOLE.characters;
  const isShuffled = mayShuffle(first, taste) || (!allAlike(runs) && allAlike(runs.map(sorted)));
  if (isSmall && !isShuffled && allAlike(runs)) return [{ path, claim: "equals", value: first }];
  const isFlat =
    first.is === "list" && allAlike(first.items.map(({ is }) => is)) && /text|number/.test(String(first.items[0]?.is));
  if (isSmall && isFlat && allAlike(runs.map(sorted))) return [{ path, claim: "members", value: sorted(first) }];
  const parts = isShuffled || path.length >= MAX_DEPTH ? [] : partPins(path, runs, taste);
  // The size of a record is no news beside its fields.
  if (first.is !== "list" || isTuple(first)) return parts;
  const value: Seen = { is: "number", value: String(first.length), type: first.is };
  return allAlike(runs.map(sizeOf)) ? [{ path, claim: "length", value }, ...parts] : [];
}

function partPins(path: Step[], runs: Seen[], taste: Taste): Pin[] {
  const all = runs.map(partsOf);
  return [...(all[0] as ReturnType<typeof partsOf>)].flatMap(([key, { step, seen }]) => {
    const parts = all.flatMap((run) => run.get(key)?.seen ?? []);
    // The first record of a list shows what the others are like.
    const isRow = "entries" in seen && typeof key === "number" && !isTuple(runs[0] as Seen);
    const isRead = typeof key === "string" || key < (isRow ? 1 : ITEMS_READ);
    if (!isRead || parts.length < runs.length || !allowsStep(step, seen, taste)) return [];
    return candidates([...path, step], parts, taste, isRow && all[0]?.size !== 1);
  });
}

export function candidates(path: Step[], runs: Seen[], taste: Taste, isOneOfSeveral = false): Pin[] {
  const [first] = runs as [Seen];
  if (first.is === "other" || !allAlike(runs.map(({ is }) => is))) return [];
  if (first.is === "text" || first.is === "error") return messagePin(path, runs, taste);
  if (first.is === "ok" || first.is === "some") return partPins(path, runs, taste);
  if (first.is === "list" || first.is === "map" || first.is === "object")
    return containerPins(path, runs as Container[], taste, isOneOfSeveral);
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
