/** `Map.groupBy`, which Node 20 lacks. Groups keep the order of their first items. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first item for each key. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const firsts = new Map<unknown, Item>();
  for (const item of items) {
    const key = keyOf(item);
    if (!firsts.has(key)) firsts.set(key, item);
  }
  return [...firsts.values()];
}

/** For each name, the values that any of the records lists under it. */
export function unionOf(records: (Record<string, string[]> | undefined)[]): Record<string, string[]> {
  const union = new Map<string, string[]>();
  for (const [name, values] of records.flatMap((record) => Object.entries(record ?? {})))
    union.set(name, [...new Set([...(union.get(name) ?? []), ...values])]);
  return Object.fromEntries(union);
}
