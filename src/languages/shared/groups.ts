/** Adds an item to those of a key, unless it is already their last. */
export function addTo<Item>(index: Map<string, Item[]>, key: string, item: Item): void {
  const items = index.get(key);
  if (!items) index.set(key, [item]);
  else if (items.at(-1) !== item) items.push(item);
}
