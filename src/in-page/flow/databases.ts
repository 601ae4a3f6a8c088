// Carries IndexedDB from a login to later visits.
import type { Database, DatabaseStore, KeyPaths } from '../../model/flow/user.js';
import { native } from '../natives.js';

/** Each later visit is sent all of it. */
const MAX_DATABASE_LENGTH = 5_000_000;
const MAX_RECORDS = 20_000;

const VIEWS: Record<string, new (buffer: ArrayBuffer) => ArrayBufferView> = {
  i8: Int8Array,
  ui8: Uint8Array,
  ui8c: Uint8ClampedArray,
  i16: Int16Array,
  ui16: Uint16Array,
  i32: Int32Array,
  ui32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  bi64: BigInt64Array,
  bui64: BigUint64Array,
};

const toBase64 = (bytes: Uint8Array): string =>
  btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));

const fromBase64 = (text: string): ArrayBuffer =>
  Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

/** Throws for what cannot leave the page, such as a CryptoKey or a Blob. */
function encode(value: unknown): unknown {
  if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return value;
  if (typeof value === 'bigint') return { bi: String(value) };
  if (typeof value !== 'object' || value === null) return { v: String(value) };
  if (value instanceof native.Date) return { d: value.toJSON() };
  if (value instanceof RegExp) return { r: { p: value.source, f: value.flags } };
  if (value instanceof ArrayBuffer) return { ab: { b: toBase64(new Uint8Array(value)) } };
  if (Array.isArray(value)) return ['a', ...value.map(encode)];
  if (value instanceof Set) return ['s', ...[...value].map(encode)];
  if (value instanceof Map) return ['m', ...[...value].flat().map(encode)];
  if (Object.getPrototypeOf(value) === Object.prototype)
    return ['o', ...Object.entries(value).flat().map(encode)];
  const kind = Object.keys(VIEWS).find((name) => value.constructor === VIEWS[name]);
  if (!kind || !ArrayBuffer.isView(value)) throw new Error(`it holds a ${value.constructor.name}`);
  return { ta: { k: kind, b: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)) } };
}

interface Encoded {
  v?: string;
  d?: string;
  bi?: string;
  r?: { p: string; f: string };
  ab?: { b: string };
  ta?: { k: string; b: string };
  /** Counts the collections from 1, in the order in which they open. */
  ref?: number;
  /** How an older Playwright wrote lists and objects. */
  a?: unknown[];
  o?: { k: string; v: unknown }[];
}

function decodeCollection([kind, ...items]: unknown[], seen: unknown[]): unknown {
  const collection = kind === 'm' ? new Map() : kind === 's' ? new Set() : kind === 'a' ? [] : {};
  seen.push(collection);
  const values = items.map((item) => decode(item, seen));
  for (const [index, value] of values.entries()) {
    if (Array.isArray(collection)) collection.push(value);
    else if (collection instanceof Set) collection.add(value);
    else if (index % 2 === 0) continue;
    else if (collection instanceof Map) collection.set(values[index - 1], value);
    else Reflect.set(collection, String(values[index - 1]), value);
  }
  return collection;
}

function decode(value: unknown, seen: unknown[] = []): unknown {
  if (Array.isArray(value)) return decodeCollection(value, seen);
  if (typeof value !== 'object' || value === null) return value;
  const { v = 'undefined', d, bi, r, ab, ta, ref, a, o } = value as Encoded;
  if (a) return decodeCollection(['a', ...a], seen);
  if (o) return decodeCollection(['o', ...o.flatMap((entry) => [entry.k, entry.v])], seen);
  if (ref) return seen[ref - 1];
  if (d) return new native.Date(d);
  if (bi) return BigInt(bi);
  if (r) return new RegExp(r.p, r.f);
  if (ab) return fromBase64(ab.b);
  if (ta) return new (VIEWS[ta.k] ?? Uint8Array)(fromBase64(ta.b));
  return v === 'undefined' ? undefined : v === 'null' ? null : Number(v);
}

const resultOf = <T>(request: IDBRequest<T>): Promise<T> =>
  new native.Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const keyPathsOf = ({ keyPath }: IDBObjectStore | IDBIndex): KeyPaths =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

async function readStore(store: IDBObjectStore): Promise<DatabaseStore> {
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({
      name: index.name,
      unique: index.unique,
      multiEntry: index.multiEntry,
      ...keyPathsOf(index),
    }));
  const [keys, values] = await native.Promise.all([
    resultOf(store.getAllKeys(null, MAX_RECORDS + 1)),
    resultOf(store.getAll(null, MAX_RECORDS + 1)),
  ]);
  if (keys.length > MAX_RECORDS) throw new Error(`it has more than ${MAX_RECORDS} records in one store`);
  const records = values.map((value, index) => ({
    keyEncoded: store.keyPath === null ? encode(keys[index]) : undefined,
    valueEncoded: encode(value),
  }));
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathsOf(store), indexes, records };
}

async function readDatabase(name: string): Promise<Database> {
  const database = await resultOf(indexedDB.open(name));
  try {
    const stores = await native.Promise.all(
      [...database.objectStoreNames].map((store) =>
        readStore(database.transaction(store).objectStore(store)),
      ),
    );
    if (native.stringify(stores).length > MAX_DATABASE_LENGTH) throw new Error('it is over 5 MB');
    return { name, version: database.version, stores };
  } finally {
    database.close();
  }
}

/** A database is carried whole or not at all, since an app would take a part of one for its state. */
export async function readDatabases(): Promise<{ databases: Database[]; problems: string[] }> {
  const [databases, problems]: [Database[], string[]] = [[], []];
  for (const { name = '' } of await indexedDB.databases()) {
    await readDatabase(name).then(
      (database) => databases.push(database),
      (error: Error) =>
        problems.push(
          `The IndexedDB database "${name}" is not carried over from the login: ${error.message}.`,
        ),
    );
  }
  return { databases, problems };
}

/** Called before the page's scripts, whose own requests to open the database then wait for this one. */
export function seedDatabase({ name, version, stores }: Database): void {
  const request = indexedDB.open(name, version);
  request.onsuccess = () => request.result.close();
  request.onupgradeneeded = () => {
    for (const { name: storeName, keyPath, keyPathArray, autoIncrement, indexes, records } of stores) {
      const store = request.result.createObjectStore(storeName, {
        keyPath: keyPathArray ?? keyPath,
        autoIncrement,
      });
      for (const index of indexes)
        store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      for (const { key, keyEncoded, value, valueEncoded } of records)
        store.put(
          valueEncoded === undefined ? value : decode(valueEncoded),
          (key ?? decode(keyEncoded)) as IDBValidKey | undefined,
        );
    }
  };
}
