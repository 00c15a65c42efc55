import { inspect, types } from "node:util";

/** Wrong values of the same shape as a real one. Only `empty` makes anything falsy, and only `foreign` changes a type. */
export type Variation = "wrong" | "longer" | "shorter" | "reversed" | "negative" | "empty" | "foreign";

const WORD = "crucible";
const MAX_DEPTH = 24;
const MAX_VALUES = 3000;
/** A mutant in a loop must not grow a value without end. */
const MAX_LENGTH = 10_000;
const MAX_PREVIEW = 60;

type Table = Record<PropertyKey, unknown>;
type Maker = new (from: unknown) => object;

/** Code may delete the path that it is given. A plain name cannot lead out of the folder that it is joined to. */
function isHarmless(text: string): boolean {
  return /^[\p{L}\p{N}]/u.test(text) && !/[\\/]/.test(text);
}

const STRINGS: Record<Variation, (text: string) => string> = {
  wrong: (text) => (text === WORD ? "mutant" : WORD),
  longer: (text) => (text.length < MAX_LENGTH ? `${WORD}!${text.repeat(2)}!${WORD}` : text),
  shorter: (text) => /[\p{L}\p{N}]/u.exec(text)?.[0] ?? text,
  reversed: (text) => [[...text].reverse().join("")].find(isHarmless) ?? text,
  negative: (text) => text,
  // Joined to a folder, an empty name is the folder itself.
  empty: (text) => text,
  foreign: (text) => text,
};

const NUMBERS: Record<Variation, (value: number) => number> = {
  wrong: (value) => (Number.isFinite(value) && Math.abs(value) < 2 ** 53 ? value + (value < 0 ? -1 : 1) : 1),
  longer: (value) => (value || 1) * 1000,
  shorter: (value) => (Number.isInteger(value) ? Math.sign(value) : value / 1000),
  reversed: (value) => value,
  negative: (value) => (value === 0 ? -1 : -value),
  empty: () => 0,
  foreign: (value) => value,
};

function isPlain(value: object): boolean {
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function sourceOf(value: object): string {
  const maker = Object.getPrototypeOf(value)?.constructor;
  return typeof maker === "function" ? Function.prototype.toString.call(maker) : "";
}

function tagOf(value: object): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

/** Own fields that hold data. A getter is never run. */
export function fieldsOf(value: object): [string, unknown][] {
  if (types.isProxy(value) || ArrayBuffer.isView(value)) return [];
  return Object.entries(Object.getOwnPropertyDescriptors(value))
    .filter(([key, field]) => "value" in field && (field.enumerable || key === "message"))
    .map(([key, field]) => [key, field.value]);
}

/** The rest of a React element is its identity. With a copy of a context, React would give no value at all. */
function contentOf(value: object): [string, unknown][] {
  const isShown = ([key, field]: [string, unknown]): boolean =>
    key === "props" || (key === "type" && typeof field === "string");
  return "$$typeof" in value ? fieldsOf(value).filter(isShown) : fieldsOf(value);
}

export function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/** Its state lies where a copy cannot reach it, and its methods are not ours to break. */
function isOpaque(value: unknown): boolean {
  if (!isObject(value)) return typeof value === "symbol";
  if (types.isProxy(value)) return true;
  if (ArrayBuffer.isView(value) || /^(Array|Map|Set|Date|RegExp|URL|URLSearchParams|Error)$/.test(tagOf(value))) {
    return false;
  }
  if (tagOf(value) !== "Object") return true;
  return !isPlain(value) && fieldsOf(value).length === 0 && !sourceOf(value).includes("__crucible");
}

/** The array or object that a text holds as JSON. */
function documentIn(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** Returns `value` itself where the variation changes nothing, and never alters it. */
export function vary(variation: Variation, real: unknown, onLimit?: () => void): unknown {
  const seen = new Set<object>();
  let budget = MAX_VALUES;

  function list<Item>(items: Item[], each: (item: Item) => Item, extra: Item): Item[] {
    if (variation === "empty") return items.length > 0 ? [] : items;
    if (variation === "reversed" && items.length > 1) return items.toReversed();
    if (variation === "shorter" && items.length > 1) return items.slice(0, 1);
    if (variation === "wrong" && items.length === 0) return [extra];
    const varied = items.map(each);
    if (variation === "longer" && items.length < MAX_LENGTH)
      return [...varied, ...items.slice(0, 1)].concat(items.length ? [] : [extra]);
    return varied.every((item, index) => Object.is(item, items[index])) ? items : varied;
  }

  function record(value: object, depth: number): object {
    const fields = variation === "foreign" ? fieldsOf(value) : contentOf(value);
    const changed = fields.map(([key, field]) => [key, visit(field, depth + 1), field] as const);
    const grows =
      isPlain(value) &&
      !("$$typeof" in value) &&
      (variation === "longer" || (variation === "wrong" && fields.length === 0));
    if (!grows && changed.every(([, wrong, field]) => Object.is(wrong, field))) return value;
    const descriptors: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(value);
    for (const [key, wrong] of changed) descriptors[key] = { ...descriptors[key], value: wrong };
    if (grows) descriptors[WORD] = { value: WORD, enumerable: true, writable: true, configurable: true };
    return Object.create(Object.getPrototypeOf(value), descriptors);
  }

  function object(value: object, depth: number): unknown {
    const child = (item: unknown): unknown => visit(item, depth + 1);
    // Made by the value's own constructor, since the test may run in another realm.
    const remade = (from: unknown, to: unknown): object => (from === to ? value : new (value.constructor as Maker)(to));
    if (Array.isArray(value)) {
      const items = list(value, child, WORD);
      return items === value ? value : Object.setPrototypeOf([...items], Object.getPrototypeOf(value));
    }
    if (types.isMap(value) || types.isSet(value)) {
      const items = [...(value as Iterable<unknown>)];
      const pair = (item: unknown): unknown => {
        const [key, field] = item as unknown[];
        const wrong = child(field);
        return Object.is(wrong, field) ? item : [key, wrong];
      };
      const [each, extra] = types.isMap(value) ? [pair, [WORD, WORD]] : [child, WORD];
      return remade(items, variation === "longer" ? [...items, extra] : list(items, each, extra));
    }
    if (types.isTypedArray(value)) {
      const items = [...(value as Uint8Array)];
      const varied = list(items, (item) => (variation === "wrong" ? (child(item) as number) : item), 1);
      return varied === items ? value : (value.constructor as Uint8ArrayConstructor).from(varied);
    }
    if (types.isDate(value)) {
      const shift = { wrong: 90_061_001, longer: 4e11, shorter: -4e11 }[variation as string];
      return shift ? remade(undefined, value.getTime() + shift) : value;
    }
    if (types.isRegExp(value) || /^URL/.test(tagOf(value))) {
      return variation === "wrong" ? remade(undefined, `${WORD}://${WORD}.invalid/${WORD}`) : value;
    }
    if (isOpaque(value))
      return depth === 0 && variation === "wrong" ? Object.create(Object.getPrototypeOf(value)) : value;
    // A copy has no private fields.
    return !isPlain(value) && /\.#|PrivateField/.test(sourceOf(value)) ? value : record(value, depth);
  }

  function visit(value: unknown, depth: number): unknown {
    if (--budget < 0 || depth > MAX_DEPTH) {
      onLimit?.();
      return value;
    }
    if (variation === "foreign" && (typeof value === "function" || isOpaque(value))) return {};
    if (typeof value === "string") {
      // Other text would crash the parser, before any check could fail.
      const document = variation === "wrong" && documentIn(value);
      return document ? JSON.stringify(visit(document, depth + 1)) : STRINGS[variation](value);
    }
    if (typeof value === "number") return NUMBERS[variation](value);
    if (typeof value === "bigint") return variation === "wrong" ? value + (value < 0 ? -1n : 1n) : value;
    if (typeof value === "boolean") return variation === "wrong" ? !value : value;
    if (value === undefined || value === null) return variation === "wrong" ? WORD : value;
    if (typeof value === "function") return depth === 0 && variation === "wrong" ? wrongFunction(value) : value;
    if (!isObject(value) || seen.has(value) || types.isProxy(value)) return value;
    seen.add(value);
    try {
      return object(value, depth);
    } catch {
      // A subclass whose constructor takes something else.
      return value;
    } finally {
      seen.delete(value);
    }
  }

  return visit(real, 0);
}

/** Whether some part of the value has no wrong counterpart. */
export function defies(value: unknown): boolean {
  let vast = false;
  const foreign = vary("foreign", value, () => {
    vast = true;
  });
  // Only a function, or a value whose state is hidden, has a foreign counterpart.
  const holdsOne = isObject(value) && foreign !== value;
  return vast || holdsOne || isOpaque(value) || (typeof value === "function" && Object.keys(value).length > 0);
}

function wrongFunction(real: object): object {
  return new Proxy(real as () => unknown, {
    apply(target, self, args) {
      const result = Reflect.apply(target, self, args);
      return types.isPromise(result) ? result.then((value) => vary("wrong", value)) : vary("wrong", result);
    },
  });
}

/** Makes the object's own fields wrong in place, and returns how to put them back; undefined if none changed. */
export function spoil(target: unknown): (() => void) | undefined {
  if (!isObject(target)) return undefined;
  const spoilt = fieldsOf(target)
    .slice(0, MAX_VALUES)
    .map(([key, real]) => ({ key, real, wrong: vary("wrong", real) }))
    .filter(
      ({ key, real, wrong }) =>
        typeof real !== "function" && !isOpaque(real) && wrong !== real && Reflect.set(target, key, wrong),
    );
  if (spoilt.length === 0) return undefined;
  return () => {
    for (const { key, real } of spoilt) (target as Table)[key] = real;
  };
}

export function preview(value: unknown): string {
  const text = inspect(value, {
    depth: 1,
    breakLength: Infinity,
    maxArrayLength: 4,
    customInspect: false,
    compact: true,
  });
  return `\`${(text.length > MAX_PREVIEW ? `${text.slice(0, MAX_PREVIEW)}…` : text).replaceAll("`", "'")}\``;
}
