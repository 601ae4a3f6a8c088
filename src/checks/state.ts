import { type Capture, type Fact, type StoredState, valueOf, varies } from '../model/index.js';
import { quote } from '../text/text.js';
import { format1Key } from '../url/format-1-identity.js';
import { withoutIds } from '../url/identity.js';
import type { Check } from './check.js';

/** What routers, development servers and analytics keep for themselves. */
const PLUMBING =
  /^(__next|sveltekit:|react-router|remix-|nuxt[:-]|__nuxt|@@scroll|vite|__vue|astro[:-]|loglevel|_ga|_gid|_hj|_fbp)/i;
export const isPlumbingKey = (key: string): boolean => PLUMBING.test(key);

const STRICTNESS = ['None', 'Lax', 'Strict'];

type StoredCookie = StoredState['cookies'][number];

/** By a name without the ids in it. */
function keysOf(state: StoredState): Map<string, { store: string; key: string; cookie?: StoredCookie }> {
  const entries = [
    ...state.cookies.map((cookie) => ({ store: 'cookie', key: cookie.name, cookie })),
    ...(['localStorage', 'sessionStorage'] as const).flatMap((store) =>
      state[store].map((key) => ({ store, key })),
    ),
  ];
  return new Map(
    entries
      .filter(({ key }) => !isPlumbingKey(key))
      .map((entry) => [`${entry.store} ${withoutIds(entry.key)}`, entry]),
  );
}

function lostFlags(before: StoredCookie, after: StoredCookie, target: Capture): string[] {
  // Browsers take a cookie with no SameSite as Lax.
  const rank = ({ sameSite = 'Lax' }: StoredCookie): number => STRICTNESS.indexOf(sameSite);
  return [
    ...(before.httpOnly && !after.httpOnly ? ['HttpOnly'] : []),
    ...(before.secure && !after.secure && (target.appUrl.startsWith('https:') || before.sameSite !== 'None')
      ? ['Secure']
      : []),
    ...(rank(after) < rank(before) || (before.sameSite === 'Lax' && !after.sameSite)
      ? [`SameSite=${before.sameSite ?? 'Lax'}`]
      : []),
  ];
}

export const state: Check = {
  name: 'state',
  defaults: { harm: 'content', recheck: 'difference', advice: 'Review the changed cookies and storage' },
  needs: ['state'],
  needsReference: true,
  rules: {
    'state/key-lost': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A cookie or storage key is no longer set.',
      fix: 'Set it again. If it was renamed, read the old key too, or returning visitors lose what it held.',
    },
    'state/cookie-flag': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A cookie lost HttpOnly, Secure or SameSite.',
      fix: 'Restore the attribute where the cookie is set.',
    },
    'state/key-added': { severity: 'info', priority: 'P3', summary: 'A cookie or storage key is new.' },
  },
  judge(pair) {
    const [source, target] = [valueOf(pair.reference?.parts.state), valueOf(pair.target.parts.state)];
    if (!source || !target) return [];
    const [before, after] = [keysOf(source), keysOf(target)];
    return [...new Map([...after, ...before])].flatMap(([cause, { store, key, cookie }]): Fact[] => {
      const name = `The ${store === 'cookie' ? 'cookie' : `${store} key`} ${quote(key, 100)}`;
      if (varies(pair, `${store} ${key}`)) return [];
      const format1 = { cause: `${store} ${format1Key(key)}` };
      if (!before.has(cause)) return [{ rule: 'state/key-added', cause, format1, message: `${name} is new` }];
      const kept = after.get(cause);
      if (!kept) return [{ rule: 'state/key-lost', cause, format1, message: `${name} is no longer set` }];
      const flags = cookie && kept.cookie ? lostFlags(cookie, kept.cookie, pair.target).join(' and ') : '';
      return flags
        ? [
            {
              rule: 'state/cookie-flag',
              cause: `${cause} ${flags}`,
              format1: { cause: `${format1.cause} ${flags}` },
              message: `${name} lost ${flags}`,
            },
          ]
        : [];
    });
  },
};
