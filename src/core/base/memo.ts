/** The files that some work read, and the readings of the remembered results that it used. */
export type Reading = Set<string | Reading>;

/** Most remembered results read nothing, so a reading is made only for the first read. */
type Reader = { reading: Reading | undefined };

let current: Reader | undefined;

export function noteRead(source: string | Reading): void {
  if (!current) return;
  current.reading ??= new Set();
  current.reading.add(source);
}

/** Runs `work`, and adds to `reading` what it reads, be it by way of a remembered result. Nothing else is told. */
export function readInto<Result>(reading: Reading, work: () => Result): Result {
  const outer = current;
  current = { reading };
  try {
    return work();
  } finally {
    current = outer;
  }
}

/** The same for work that waits, as for a module to load. What any other work reads meanwhile would count too. */
export async function readIntoAsync<Result>(reading: Reading, work: () => Result | Promise<Result>): Promise<Result> {
  const outer = current;
  current = { reading };
  try {
    return await work();
  } finally {
    current = outer;
  }
}

/** What the work in hand has read so far, and will go on to read. */
export function currentReading(): Reading | undefined {
  return current?.reading;
}

type Remembered<Result> = Reader & { result: Result | undefined };

function remember<Key, Result>(compute: (key: Key) => Result, key: Key): Remembered<Result> {
  const outer = current;
  const held: Remembered<Result> = { reading: undefined, result: undefined };
  current = held;
  try {
    held.result = compute(key);
    return held;
  } finally {
    current = outer;
    if (held.reading) noteRead(held.reading);
  }
}

function recall<Result>(held: Remembered<Result>): Result {
  if (held.reading) noteRead(held.reading);
  return held.result as Result;
}

/** A name that was cut from a source keeps the whole source alive, and this copy does not. */
function detached(text: string): string {
  return ` ${text}`.slice(1);
}

export type Memoized<Result> = ((key: string) => Result) & { forget(key: string): void };

/**
 * Remembers what a function of one string gave, `undefined` included. Whatever is kept from one test file to the next,
 * and depends on a file's content, is kept through this module: so the cache learns what each verdict depended on.
 */
export function memoize<Result>(compute: (key: string) => Result): Memoized<Result> {
  const store = new Map<string, Remembered<Result>>();
  function get(key: string): Result {
    let held = store.get(key);
    if (!held) {
      held = remember(compute, key);
      store.set(detached(key), held);
    }
    return recall(held);
  }
  get.forget = (key: string): void => void store.delete(key);
  return get;
}

/** Computes a value on first use. */
export function lazy<Result>(compute: () => Result): () => Result {
  let held: Remembered<Result> | undefined;
  return () => {
    held ??= remember(compute, undefined);
    return recall(held);
  };
}

/** Remembers an answer for as long as the object that it is about is kept. */
export function perObject<Key extends object, Result>(): (key: Key, compute: (key: Key) => Result) => Result {
  const store = new WeakMap<Key, Remembered<Result>>();
  return (key, compute) => {
    let held = store.get(key);
    if (!held) {
      held = remember(compute, key);
      store.set(key, held);
    }
    return recall(held);
  };
}

/** Remembers a function that reads no file, and is asked about each path many times. */
export function perPath<Result>(compute: (path: string) => Result): (path: string) => Result {
  const store = new Map<string, Result>();
  return (path) => {
    let result = store.get(path);
    if (result === undefined) {
      result = compute(path);
      store.set(path, result);
    }
    return result;
  };
}
