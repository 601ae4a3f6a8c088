import type { WebStorage } from '../../model/flow/user.js';
import { seedDatabase } from './databases.js';

/** The window's name outlasts a navigation and a cleared storage, and goes when the visit ends. */
const SEEDED = 'uiv';

const entriesOf = (storage: Storage): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '').map((key) => [
      key,
      storage.getItem(key) ?? '',
    ]),
  );

export const readWebStorage = (): WebStorage => ({
  local: entriesOf(localStorage),
  session: entriesOf(sessionStorage),
});

/** Stores what a login left, once in a visit: a later page of it must find what the app has made of that. */
export function seedWebStorage(origin: string, { local, session, databases = [] }: WebStorage): void {
  if (window !== top || location.origin !== origin || window.name === SEEDED) return;
  window.name = SEEDED;
  for (const [storage, entries] of [
    [localStorage, local],
    [sessionStorage, session],
  ] as const) {
    for (const [key, value] of Object.entries(entries))
      if (storage.getItem(key) === null) storage.setItem(key, value);
  }
  databases.forEach(seedDatabase);
}
