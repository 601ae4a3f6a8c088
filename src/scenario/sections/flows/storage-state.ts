// Reads the file that Playwright's `storageState()` saves.
import type { Cookie, Database, SavedState } from '../../../model/index.js';
import { isObject } from '../../../util/json.js';
import { readJsonFile } from '../../data-file.js';
import type { Field } from '../../field.js';

const SAVE_FIX = "Log in with Playwright, and save it with `context.storageState({ path: 'FILE' })`.";

interface SavedOrigin {
  origin: string;
  localStorage?: { name: string; value: string }[];
  indexedDB?: Database[];
}

const isListOf = (value: unknown, fits: (item: Record<string, unknown>) => boolean): boolean =>
  value === undefined || (Array.isArray(value) && value.every((item) => isObject(item) && fits(item)));

const isEntry = ({ name, value }: Record<string, unknown>): boolean =>
  typeof name === 'string' && typeof value === 'string';

const isCookie = (cookie: Record<string, unknown>): boolean =>
  isEntry(cookie) && typeof cookie['domain'] === 'string';

const isOrigin = ({ origin, localStorage, indexedDB }: Record<string, unknown>): boolean =>
  typeof origin === 'string' &&
  URL.canParse(origin) &&
  isListOf(localStorage, isEntry) &&
  isListOf(indexedDB, ({ name, stores }) => typeof name === 'string' && Array.isArray(stores));

/** Playwright writes -1 for a cookie that ends with the browser's session. */
const cookieOf = ({
  name,
  value,
  domain,
  path,
  httpOnly,
  secure,
  sameSite,
  expires = -1,
}: Cookie): Cookie => ({
  name,
  value,
  domain: domain.trim().toLowerCase(),
  path: path || '/',
  httpOnly: Boolean(httpOnly),
  secure: Boolean(secure),
  // Browsers refuse `None` on a cookie that is not secure.
  sameSite: sameSite === 'None' && !secure ? undefined : sameSite,
  expires: expires > 0 ? expires : undefined,
});

export function readStorageState(name: string, field: Field): SavedState | undefined {
  const file = readJsonFile(name, field, SAVE_FIX);
  if (file === undefined) return undefined;
  const { cookies, origins } = isObject(file) ? file : {};
  const fault =
    (!cookies && !origins && 'it has no `cookies` and no `origins`') ||
    (!isListOf(cookies, isCookie) && 'each of its `cookies` needs a name, a value and a domain') ||
    (!isListOf(origins, isOrigin) && 'each of its `origins` needs a URL, and lists of names and values');
  if (fault) {
    field.refuse(`is not a storage state of Playwright: ${fault}`, SAVE_FIX);
    return undefined;
  }
  const all = ((cookies ?? []) as Cookie[]).map(cookieOf);
  const state: SavedState = {
    cookies: all.filter(({ expires = Infinity }) => expires * 1000 > Date.now()),
    origins: ((origins ?? []) as SavedOrigin[]).map(({ origin, localStorage = [], indexedDB }) => ({
      origin,
      storage: {
        local: Object.fromEntries(localStorage.map((entry) => [entry.name, entry.value])),
        session: {},
        databases: indexedDB,
      },
    })),
  };
  if (state.cookies.length + state.origins.length === 0)
    field.refuse(all.length > 0 ? 'holds only cookies that have expired' : 'holds no login', SAVE_FIX);
  return state;
}
