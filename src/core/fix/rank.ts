import { isStatusName } from "../grade/names.js";
import type { Pin, Scalar, Seen } from "../model/fix.js";
import { echoes, placed } from "./input.js";
import { isBlank, isVoid, partAt, partsOf, saysError, sizeOf, textsIn } from "./parts.js";
import { candidates, type Taste } from "./pins.js";

/** Chooses the few parts of a value that say most about a test. */

const MAX_PINS = 4;
/** Three words, or an icon. */
const PROSE = /\S \S+ \S|^\p{Extended_Pictographic}/u;

/** Whether nearly all of the other tests are among some. One alone may have a like input by chance. */
export function isMost(some: unknown[], peers: unknown[]): boolean {
  return some.length >= Math.max(2, 0.8 * peers.length);
}

function keysOf({ path }: Pick<Pin, "path">): string[] {
  return path.flatMap((step) => (typeof step.name === "string" ? step.name : []));
}

function leadsTo(pin: Pin, other: Pin): boolean {
  return pin.path.every((step, index) => step === other.path[index]);
}

/** Without what a reader could not judge: a count whose items are not shown, and inner parts that hold nothing of the input. */
export function accounted(pins: Pin[], taste: Taste): Pin[] {
  const isEcho = ({ value }: Pin): boolean => textsIn(value).some((text) => echoes(taste.input, text));
  // The fields of a list's records count from the record. A number is known to follow from the input.
  const isInner = ({ path, value }: Pin): boolean =>
    value.is !== "number" &&
    keysOf({ path: path.slice(path.findLastIndex(({ by }) => by === "index") + 1) }).length >
      ("entries" in value ? 0 : 1);
  const own = pins.filter((pin) => !isInner(pin) || isEcho(pin) || interestIn(pin, taste) > 0);
  const isBare = (count: Pin): boolean => {
    const inner = own.filter((pin) => pin !== count && leadsTo(count, pin));
    const items = new Set(inner.map(({ path }) => path[count.path.length]?.name));
    return count.claim === "length" && items.size < Number((count.value as Scalar).value) && !inner.some(isEcho);
  };
  return own.filter((pin) => !own.some((count) => isBare(count) && leadsTo(count, pin)));
}

/** Whether a test's name has the name of the part. */
export function isNamedBy(name: string, pin: Pick<Pin, "path">): boolean {
  const squeezed = (text = ""): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
  const key = squeezed(keysOf(pin).at(-1));
  return key.length > 2 && squeezed(name).includes(key);
}

/** How much the test's name and code speak of the part. */
function interestIn(pin: Pin, { name, code }: Taste): number {
  const keys = keysOf(pin).slice(-1);
  const isUsed = keys.some(
    (key) => code.includes(`.${key}`) || code.includes(`"${key}"]`) || code.includes(`'${key}']`),
  );
  return 3 * Number(isNamedBy(name, pin)) + 2 * Number(isUsed);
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
  return sizeOf(value) === 0 && peers.some((peer) => Number(sizeOf(partAt(peer, path) ?? value)) > 0);
}

/** Whether nearly all other tests get this part too. It then says nothing of this test's input. */
function isCommon({ path, value }: Pin, whole: Seen, { peers }: Taste): boolean {
  const own = JSON.stringify(partAt(whole, path));
  const alike = peers.filter((peer) => JSON.stringify(partAt(peer, path)) === own);
  const isVerdict = value.is === "boolean" || isStatusName(String(path.at(-1)?.name));
  return !isVerdict && typeof path[0]?.name === "string" && isMost(alike, peers);
}

/** Whether two fields hold the same text. */
function isTwin(pin: Pin, other: Pin): boolean {
  const isSame = JSON.stringify(pin.value) === JSON.stringify(other.value);
  return isSame && pin.value.is === "text" && keysOf(pin).at(-1) !== keysOf(other).at(-1);
}

/** Whether the call got just this, in the same place of a list or record. Code that did nothing would give it too. */
function isHandedBack({ path, value }: Pick<Pin, "path" | "value">, taste: Taste): boolean {
  const parts = [...partsOf(value).values()];
  if (parts.length > 0)
    return parts.every(({ step, seen }) => isHandedBack({ path: [...path, step], value: seen }, taste));
  const names = path.map(({ name }) => name);
  return taste.input.given.includes(placed(names, (value as { value?: unknown }).value));
}

/** Those inside the parts that the test's checks look at, if there are any. The rest is not its subject. */
function focused(pins: Pin[], taste: Taste): Pin[] {
  const inside = pins.filter((pin) => keysOf(pin).some((key) => taste.fields.includes(key)));
  if (inside.length > 0) return inside;
  // Failing that, the file's other tests show which parts its maintainer cares for.
  const isUsual = (pin: Pin): boolean => keysOf(pin).some((key) => taste.usual.includes(key));
  return pins.some((pin) => isUsual(pin) && (!isVoid(pin.value) || pins.every(({ value }) => isVoid(value))))
    ? pins.filter((pin) => isUsual(pin) || keysOf(pin).length === 0 || interestIn(pin, taste) > 0)
    : pins;
}

/** Of a few records, the field that tells them apart, in each. The first record may be any of them. */
function columnOf(runs: Seen[], pins: Pin[], taste: Taste): Pin[] {
  const columns = pins.map((pin) => {
    const at = pin.path.findIndex(({ by }) => by === "index");
    const length = sizeOf(partAt(runs[0], pin.path.slice(0, at)) as Seen) as number;
    const isLabel = pin.claim === "equals" && ["text", "variant"].includes(pin.value.is);
    if (at < 0 || at === pin.path.length - 1 || length > MAX_PINS || !isLabel) return [];
    const cells = Array.from({ length }, (_, name) => {
      const path = pin.path.with(at, { by: "index", name });
      const parts = runs.flatMap((run) => partAt(run, path) ?? []);
      return parts.length === runs.length ? candidates(path, parts, taste) : [];
    }).flat();
    const labels = new Set(cells.map(({ value }) => JSON.stringify(value)));
    const isProse = cells.some(({ value }) => value.is === "text" && PROSE.test(value.value));
    return cells.length === length && labels.size > 1 && !isProse ? cells : [];
  });
  return columns.find(({ length }) => length > 0) ?? [];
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
  const news = all.filter((pin) => pin.path.length === 0 || interestIn(pin, taste) > 0 || !isHandedBack(pin, taste));
  if (news.length < all.length && news.every(({ claim, value }) => claim === "length" || isBlank(value))) return [];
  const ranked = focused(news, taste).toSorted((a, b) => scoreOf(b, taste) - scoreOf(a, taste));
  // An object inside the result is often a fixture that was passed through, so one of its fields is enough.
  const ownerOf = (pin: Pin): string => (keysOf(pin).length > 1 ? JSON.stringify(pin.path.slice(0, -1)) : "");
  const isAside = (pin: Pin, rank: number): boolean =>
    isWording(pin, taste) ||
    (ownerOf(pin) !== "" &&
      pin.value.is === "text" &&
      ranked.slice(0, rank).some((other) => ownerOf(other) === ownerOf(pin)));
  const main = ranked.filter((pin, rank) => interestIn(pin, taste) > 0 || !isAside(pin, rank));
  const few = (main.some(({ value }) => !isBlank(value)) ? main : ranked).slice(0, MAX_PINS);
  // Nothing moves up into the place of these, since it would say even less.
  const isIncidental = (pin: Pin, rank: number): boolean =>
    isCommon(pin, runs[0] as Seen, taste) ||
    (isVoid(pin.value) && !isBlank(pin.value)) ||
    (ownerOf(pin) !== "" && pin.claim === "length" && pin.path.some(({ by }) => by === "index")) ||
    few.slice(0, rank).some((other) => isTwin(pin, other));
  const own = few.filter((pin, rank) => interestIn(pin, taste) > 0 || !isIncidental(pin, rank));
  const kept = own.some((pin) => !isBlank(pin.value) || isVacant(pin, taste)) ? own : few;
  // Of a value with nothing in it, no one field says more than another.
  const isEmpty = kept.every(({ value }) => isBlank(value));
  if (isEmpty && holdsContent(runs[0] as Seen) && !kept.some((pin) => interestIn(pin, taste) > 0)) return [];
  const best = kept.filter((pin, rank) => rank < (isEmpty ? 2 : 1) || !isBlank(pin.value) || scoreOf(pin, taste) > -3);
  // An index is safe only after the length.
  const chosen = all.filter(
    (pin) => best.includes(pin) || (pin.claim === "length" && best.some((other) => leadsTo(pin, other))),
  );
  const column = columnOf(
    runs,
    news.toSorted((a, b) => interestIn(b, taste) - interestIn(a, taste)),
    taste,
  );
  const list = chosen.find((pin) => pin.claim === "length" && column[0] && leadsTo(pin, column[0]));
  if (!list) return chosen;
  return chosen.flatMap((pin) => (pin === list ? [pin, ...column] : leadsTo(list, pin) ? [] : pin));
}
