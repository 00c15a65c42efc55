import { firstWhere } from "../../core/base/order.js";
import type { Span } from "../../core/model/tree.js";

/** In spans that are in order, the index of the first that starts at or after an offset. */
export function firstFrom(spans: readonly Span[], offset: number): number {
  return firstWhere(spans, ({ start }) => start >= offset);
}
