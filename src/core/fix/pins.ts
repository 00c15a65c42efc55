import type { Pin, Seen, Step, Writer } from "../model/fix.js";
import type { Steadiness } from "./steady.js";

/** Chooses what to assert about a value: all of it if it is small, and otherwise a few telling parts. */

const MAX_PINS = 4;
/** A literal with more parts or characters than this is a dump. */
const WHOLE = { parts: 8, characters: 110 };
const MAX_DEPTH = 3;
const ITEMS_READ = 2;
const MAX_DECIMALS = 6;

export interface Taste {
  steadiness: Steadiness;
  writer: Pick<Writer, "mayShuffle" | "privateField">;
  /** The whole file. */
  source: string;
  /** The test's name and code, whose words say which parts matter. */
  name: string;
  code: string;
}

type Container = Extract<Seen, { is: "list" | "map" | "object" }>;

/** The parts of a value, by a key that is the same in every run. */
function partsOf(seen: Seen): Map<string | number, { step: Step; seen: Seen }> {
  if (seen.is === "list")
    return new Map(seen.items.map((item, name) => [name, { step: { by: "index", name }, seen: item }]));
  if (seen.is === "ok" || seen.is === "some") return new Map([["", { step: { by: seen.is }, seen: seen.value }]]);
  if (seen.is !== "map" && seen.is !== "object") return new Map();
  const by = seen.is === "map" ? "key" : "field";
  return new Map(seen.entries.map(([name, part]) => [name, { step: { by, name }, seen: part }]));
}

function sizeOf(seen: Seen): number | undefined {
  return seen.is === "list" ? seen.length : seen.is === "map" ? seen.size : undefined;
}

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

/** How many parts its literal has. Infinite if it has none, or if a part may differ elsewhere. */
function weightOf(seen: Seen, taste: Taste): number {
  const { steadiness } = taste;
  // A decimal or a date is seen as its text, and would not equal that inside a literal.
  if (seen.is === "text") return steadiness.allowsText(seen.value) && !seen.isRendered ? 1 : Infinity;
  if (seen.is === "number") return steadiness.allowsNumber(seen.value) && isExact(seen.value) ? 1 : Infinity;
  if (seen.is === "boolean" || seen.is === "nothing") return 1;
  const parts = [...partsOf(seen).values()];
  const isWhole = seen.is === "object" ? seen.plain : parts.length === sizeOf(seen);
  if (!isWhole) return Infinity;
  const ofPart = (part: { step: Step; seen: Seen }): number =>
    allowsStep(part.step, part.seen, taste) && !mayShuffle(part.seen, taste) ? weightOf(part.seen, taste) : Infinity;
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

function messagePin(path: Step[], runs: Seen[], { steadiness }: Taste): Pin[] {
  const texts = runs.map((seen) => (seen as { value: string }).value);
  const [text] = texts as [string];
  const { is } = runs[0] as Seen & { is: "text" | "error" };
  // What follows a colon in an error is its cause, often in the words of the system or of another program.
  const [head = ""] = text.split(/: |\n/);
  const isWrapped = is === "error" && head !== text;
  if (!isWrapped && allAlike(texts) && steadiness.allowsText(text))
    return [{ path, claim: "equals", value: runs[0] as Seen }];
  const own = isWrapped ? steadiness.fragmentOf([head, ...texts]) : undefined;
  const fragment = own ?? steadiness.fragmentOf(texts);
  return fragment ? [{ path, claim: "contains", value: { ...runs[0], is, value: fragment } }] : [];
}

function containerPins(path: Step[], runs: Container[], taste: Taste): Pin[] {
  const [first] = runs as [Container];
  const isSmall = weightOf(first, taste) <= WHOLE.parts && widthOf(first) <= WHOLE.characters;
  const isShuffled = mayShuffle(first, taste) || (!allAlike(runs) && allAlike(runs.map(sorted)));
  if (isSmall && !isShuffled && allAlike(runs)) return [{ path, claim: "equals", value: first }];
  const isFlat =
    first.is === "list" && allAlike(first.items.map(({ is }) => is)) && /text|number/.test(String(first.items[0]?.is));
  if (isSmall && isFlat && allAlike(runs.map(sorted))) return [{ path, claim: "members", value: sorted(first) }];
  const size = sizeOf(first);
  const parts = isShuffled || path.length >= MAX_DEPTH ? [] : partPins(path, runs, taste);
  // The size of a record is no news beside its fields.
  const isCounted = size !== undefined && allAlike(runs.map(sizeOf)) && (first.is === "list" || parts.length === 0);
  const length: Pin[] = isCounted
    ? [{ path, claim: "length", value: { is: "number", value: String(size), type: first.is } }]
    : [];
  return first.is === "list" && !isCounted ? [] : [...length, ...parts];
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
  if (!taste.steadiness.allowsNumber(first.value)) return [];
  if (isExact(first.value)) return [{ path, claim: "equals", value: first }];
  const rounded = Number(first.value).toFixed(4);
  return Number(rounded) === 0 || /e/.test(rounded)
    ? []
    : [{ path, claim: "near", value: { ...first, value: rounded } }];
}

/** Whether it is what a field holds when nothing was put there. */
function isBlank(seen: Seen): boolean {
  const { value } = seen as { value?: unknown };
  return seen.is === "nothing" || value === "" || value === false || Number(value) === 0 || sizeOf(seen) === 0;
}

function scoreOf({ path, claim, value }: Pin, { name, code }: Taste): number {
  const keys = path.flatMap((step) => (typeof step.name === "string" ? step.name : []));
  const squeezed = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const isNamed = keys.some((key) => squeezed(key).length > 2 && squeezed(name).includes(squeezed(key)));
  const isUsed = keys.some(
    (key) => code.includes(`.${key}`) || code.includes(`"${key}"]`) || code.includes(`'${key}']`),
  );
  const isInput = value.is === "text" && value.value !== "" && code.includes(value.value);
  const isLater = path.some((step) => step.by === "index" && step.name > 0);
  const bonus = 3 * Number(isNamed) + 2 * Number(isUsed) + Number(isInput) + 2 * Number(claim === "length");
  return bonus - 3 * Number(isBlank(value)) - Number(claim === "contains") - Number(isLater) - keys.length;
}

/** `runs` holds the value as each run, row and turn of a loop saw it. Only what they all agree on is pinned. */
export function pinsOf(runs: Seen[], taste: Taste): Pin[] {
  const all = candidates([], runs, taste);
  const ranked = all.toSorted((a, b) => scoreOf(b, taste) - scoreOf(a, taste));
  const best = ranked
    .slice(0, MAX_PINS)
    .filter((pin, rank) => rank === 0 || !isBlank(pin.value) || scoreOf(pin, taste) > -3);
  // An index is safe only after the length.
  const leadsTo = (pin: Pin, other: Pin): boolean => pin.path.every((step, index) => step === other.path[index]);
  return all.filter(
    (pin) => best.includes(pin) || (pin.claim === "length" && best.some((other) => leadsTo(pin, other))),
  );
}
