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

/** Beyond this many comparisons, nothing is paired by likeness. */
const MAX_COMPARISONS = 1_000_000;

/** Pairs two lists one to one, the highest scores first. A score of zero is no pair. */
export function matchBest<Item>(before: Item[], after: Item[], score: (a: Item, b: Item) => number): Matching<Item> {
  const candidates = (before.length * after.length > MAX_COMPARISONS ? [] : before)
    .flatMap((a) => after.map((b) => ({ a, b, score: score(a, b) })).filter((each) => each.score > 0))
    .sort((x, y) => y.score - x.score);
  const [lost, fresh] = [new Set(before), new Set(after)];
  const pairs: [Item, Item][] = [];
  for (const { a, b } of candidates) if (fresh.has(b) && lost.delete(a) && fresh.delete(b)) pairs.push([a, b]);
  return { pairs, lost: [...lost], fresh: [...fresh] };
}
