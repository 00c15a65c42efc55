import { lazy } from "../base/memo.js";
import { groupBy } from "../base/order.js";

export interface Matching<Item> {
  pairs: [before: Item, after: Item][];
  /** Those of the earlier list that have no partner. */
  lost: Item[];
  /** Those of the later list that have none. */
  fresh: Item[];
}

/** Pairs two lists one to one and in order, by each key in turn. An item whose key is empty sits that round out. */
export function matchBy<Item>(before: Item[], after: Item[], keys: ((item: Item) => string)[]): Matching<Item> {
  const pairs: [Item, Item][] = [];
  let [lost, fresh] = [before, after];
  for (const keyOf of keys) {
    const waiting = groupBy([...fresh.entries()].reverse(), ([, item]) => keyOf(item));
    waiting.delete("");
    const taken = new Set<number>();
    lost = lost.filter((item) => {
      const partner = waiting.get(keyOf(item))?.pop();
      if (!partner) return true;
      taken.add(partner[0]);
      pairs.push([item, partner[1]]);
      return false;
    });
    fresh = fresh.filter((_, index) => !taken.has(index));
  }
  return { pairs, lost, fresh };
}

/** Beyond this many comparisons, each item is compared with only some of the others. */
const MAX_COMPARISONS = 40_000;
const MAX_CANDIDATES = 20;

/** Pairs two lists one to one, the highest scores first. A score of zero is no pair. */
export function matchBest<Item>(
  before: Item[],
  after: Item[],
  score: (a: Item, b: Item) => number,
  near: (item: Item, at: number) => Item[] = (_, at) =>
    after.slice(Math.max(0, at - MAX_CANDIDATES), at + MAX_CANDIDATES),
): Matching<Item> {
  const isSmall = before.length * after.length <= MAX_COMPARISONS;
  const candidates = before
    .flatMap((a, at) =>
      (isSmall ? after : near(a, at)).map((b) => ({ a, b, score: score(a, b) })).filter((each) => each.score > 0),
    )
    .sort((x, y) => y.score - x.score);
  const [lost, fresh] = [new Set(before), new Set(after)];
  const pairs: [Item, Item][] = [];
  for (const { a, b } of candidates) if (fresh.has(b) && lost.delete(a) && fresh.delete(b)) pairs.push([a, b]);
  return { pairs, lost: [...lost], fresh: [...fresh] };
}

/** Finds the few items that share the rarest of some tokens. */
export function indexByToken<Item>(
  items: Item[],
  tokensOf: (item: Item) => Iterable<string>,
): (tokens: Iterable<string>) => Item[] {
  const holders = holdersByToken(items, tokensOf);
  return (tokens) => {
    const lists = Array.from(tokens, holders).sort((a, b) => a.length - b.length);
    return [...new Set(lists.flatMap((list) => list.slice(0, MAX_CANDIDATES)))].slice(0, MAX_CANDIDATES);
  };
}

export function holdersByToken<Item>(
  items: Item[],
  tokensOf: (item: Item) => Iterable<string>,
): (token: string) => Item[] {
  const holders = new Map<string, Item[]>();
  for (const item of items)
    for (const token of tokensOf(item)) holders.get(token)?.push(item) ?? holders.set(token, [item]);
  return (token) => holders.get(token) ?? [];
}

/** `matchBest` for items that are alike only if they share a token. */
export function matchAlike<Item extends { tokens: Set<string> }>(
  before: Item[],
  after: Item[],
  score: (a: Item, b: Item) => number,
): Matching<Item> {
  const index = lazy(() => indexByToken(after, ({ tokens }) => tokens));
  return matchBest(before, after, score, ({ tokens }) => index()(tokens));
}
