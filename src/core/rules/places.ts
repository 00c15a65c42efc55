import { groupBy } from "../base/order.js";
import type { Location } from "../model/snapshot.js";

/** Of the items that have one line as their cause, the first stands for all. */
export function firstAtEachLine<Item>(items: Item[], placeOf: (item: Item) => Location): Item[] {
  const groups = groupBy(items, (item) => `${placeOf(item).file}:${placeOf(item).line}`);
  return [...groups.values()].map(([first]) => first as Item);
}
