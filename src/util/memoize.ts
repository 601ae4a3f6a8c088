const MAX_REMEMBERED = 10_000;

/** For a pure function that a long page calls with the same few texts thousands of times. */
export function memoize<Result, Key = string>(compute: (text: Key) => Result): (text: Key) => Result {
  const results = new Map<Key, Result>();
  return (text) => {
    if (results.has(text)) return results.get(text) as Result;
    if (results.size >= MAX_REMEMBERED) results.clear();
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}

/** The same for two arguments that are told apart by identity. It keeps them, and so is made anew for each page. */
export function memoizePair<First, Second, Result>(
  compute: (first: First, second: Second) => Result,
): (first: First, second: Second) => Result {
  const results = new Map<First, Map<Second, Result>>();
  return (first, second) => {
    const own = results.get(first) ?? new Map<Second, Result>();
    results.set(first, own);
    if (!own.has(second)) own.set(second, compute(first, second));
    return own.get(second) as Result;
  };
}

/** The same for an object, for as long as it lives. */
export function memoizeWeakly<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}
