import { isTable } from "../../../repo/formats/document.js";

/** What cannot be known without running the file. In a list it may stand for any number of items. */
export const UNKNOWN = Symbol("unknown");

/** The key, holding UNKNOWN, of a table that may have any further keys, as after a spread of something unknown. */
export const OPEN = "...";

/** Absolute paths, such as `__dirname`, start with this in place of the repository's root. */
export const ROOT = "/<root>";

export type Table = Record<string, unknown>;

interface Origin {
  file: string;
  at: number;
}

/** Where each item of an evaluated table or list was written. */
const origins = new WeakMap<object, Map<string, Origin>>();

export function originOf(container: object, key: string | number): Origin | undefined {
  return origins.get(container)?.get(String(key));
}

export function put(container: object, key: string | number, value: unknown, origin: Origin | undefined): void {
  // Defined, not assigned, so that a key such as `__proto__` is only a key.
  if (Array.isArray(container) && !/^\d{1,6}$/.test(String(key))) return;
  Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  if (origin) origins.set(container, (origins.get(container) ?? new Map()).set(String(key), origin));
}

/** A longer list comes only from a file that doubles one again and again. */
const MAX_ITEMS = 10_000;

export function append(list: unknown[], items: unknown): unknown[] {
  if (!Array.isArray(items) || list.length + items.length > MAX_ITEMS) list.push(UNKNOWN);
  else for (const [index, item] of [...items.entries()]) put(list, list.length, item, originOf(items, index));
  return list;
}

export function spreadInto(table: Table, source: unknown): Table {
  if (source === UNKNOWN) table[OPEN] = UNKNOWN;
  else if (isTable(source)) for (const key of Object.keys(source)) put(table, key, source[key], originOf(source, key));
  return table;
}

/** How many values one walk may visit. Tables that share their parts can hold billions. */
function allowance(): { left: number } {
  return { left: 5000 };
}

/** Vite's `mergeConfig`: tables merge, and lists are joined. */
export function merge(base: unknown, override: unknown, visits = allowance()): unknown {
  if (--visits.left < 0) return UNKNOWN;
  if (override === undefined || override === null) return base;
  if (base === undefined) return override;
  if (Array.isArray(base) || Array.isArray(override)) {
    const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
    return append(append([], asList(base)), asList(override));
  }
  if (base === UNKNOWN && isTable(override)) return merge(openTables(override, visits), override, visits);
  if (override === UNKNOWN && isTable(base)) return merge(base, openTables(base, visits), visits);
  if (!isTable(base) || !isTable(override) || override instanceof RegExp) return override;
  const merged = spreadInto({}, base);
  for (const key of Object.keys(override))
    put(merged, key, merge(merged[key], override[key], visits), originOf(override, key));
  return merged;
}

/** What an unknown configuration may add to this one: a key to any table, an item to any list. */
function openTables(table: Table, visits: { left: number }): Table {
  const open: Table = { [OPEN]: UNKNOWN };
  if (--visits.left < 0) return open;
  for (const [key, value] of Object.entries(table)) {
    if (Array.isArray(value)) put(open, key, [UNKNOWN], undefined);
    else if (isTable(value)) put(open, key, openTables(value, visits), undefined);
  }
  return open;
}

/** What is known of a value that is one or the other: what both agree on. */
export function either(left: unknown, right: unknown, visits = allowance()): unknown {
  if (left === right) return left;
  if (--visits.left < 0) return UNKNOWN;
  if (Array.isArray(left) && Array.isArray(right)) {
    const shared: unknown[] = [];
    for (const [index, item] of left.entries()) {
      if (right.includes(item)) put(shared, shared.length, item, originOf(left, index));
    }
    if (shared.length < Math.max(left.length, right.length)) shared.push(UNKNOWN);
    return shared;
  }
  if (!isTable(left) || !isTable(right) || left instanceof RegExp) return UNKNOWN;
  const agreed: Table = {};
  for (const key of Object.keys({ ...left, ...right }))
    put(agreed, key, either(left[key], right[key], visits), originOf(left, key));
  return agreed;
}

/** Like `valueAt`, but UNKNOWN when the path leads through something unknown, or to a key that may have been set. */
export function settingAt(data: unknown, ...path: (string | number)[]): unknown {
  let value = data;
  for (const key of path) {
    if (value === UNKNOWN || typeof value === "function") return UNKNOWN;
    if (typeof value !== "object" || value === null) return undefined;
    if (!Object.hasOwn(value, key)) return OPEN in value ? UNKNOWN : undefined;
    value = (value as Table)[key];
  }
  return value;
}
