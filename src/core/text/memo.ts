/** The files that some work read, and the readings of the remembered results that it used. */
export type Reading = Set<string | Reading>;

let current: Reading | undefined;

export function noteRead(source: string | Reading): void {
  current?.add(source);
}

/** Runs `work`, and adds to `reading` what it reads, be it by way of a remembered result. Nothing else is told. */
export function readInto<Result>(reading: Reading, work: () => Result): Result {
  const outer = current;
  current = reading;
  try {
    return work();
  } finally {
    current = outer;
  }
}

type Remembered<Result> = { result: Result; reading: Reading | undefined };
type Store<Key, Result> = {
  get(key: Key): Remembered<Result> | undefined;
  set(key: Key, held: Remembered<Result>): unknown;
};

function recall<Key, Result>(store: Store<Key, Result>, key: Key, compute: (key: Key) => Result): Result {
  let held = store.get(key);
  if (!held) {
    const outer = current;
    const reading: Reading = new Set();
    current = reading;
    try {
      held = { result: compute(key), reading: reading.size > 0 ? reading : undefined };
    } catch (error) {
      outer?.add(reading);
      throw error;
    } finally {
      current = outer;
    }
    store.set(key, held);
  }
  if (held.reading) noteRead(held.reading);
  return held.result;
}

export type Memoized<Result> = ((key: string) => Result) & { forget(key: string): void };

/**
 * Remembers what a function of one string gave, `undefined` included. Whatever is kept from one test file to the next,
 * and depends on a file's content, is kept through this module: so the cache learns what each verdict depended on.
 */
export function memoize<Result>(compute: (key: string) => Result): Memoized<Result> {
  const store = new Map<string, Remembered<Result>>();
  return Object.assign((key: string) => recall(store, key, compute), {
    forget: (key: string) => void store.delete(key),
  });
}

/** Computes a value on first use. */
export function lazy<Result>(compute: () => Result): () => Result {
  const store = new Map<0, Remembered<Result>>();
  return () => recall(store, 0, compute);
}

/** Remembers an answer for as long as the object that it is about is kept. */
export function perObject<Key extends object, Result>(): (key: Key, compute: (key: Key) => Result) => Result {
  const store = new WeakMap<Key, Remembered<Result>>();
  return (key, compute) => recall(store, key, compute);
}
