/** Remembers what a function of one string gave, `undefined` included. */
export function memoize<Result>(compute: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined && !results.has(key)) {
      result = compute(key);
      results.set(key, result);
    }
    return result as Result;
  };
}

/** Computes a value on first use. */
export function lazy<Result>(compute: () => Result): () => Result {
  const get = memoize(compute);
  return () => get("");
}
