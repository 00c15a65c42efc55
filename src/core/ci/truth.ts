import type { Truth } from "../model/ci.js";

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function any<Item>(items: readonly Item[], ask: (item: Item) => Truth): Truth {
  let result: Truth = false;
  for (const item of items) {
    const truth = ask(item);
    if (truth) return true;
    if (truth === undefined) result = undefined;
  }
  return result;
}

export function all<Item>(items: readonly Item[], ask: (item: Item) => Truth): Truth {
  return not(any(items, (item) => not(ask(item))));
}
