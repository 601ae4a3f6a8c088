import type { Cookie } from '../port.js';
import type { Bidi } from './bidi.js';

const SAME_SITE: Record<string, Cookie['sameSite']> = { strict: 'Strict', lax: 'Lax', none: 'None' };

export interface CookieAccess {
  read: () => Promise<Cookie[]>;
  write: (cookies: Cookie[]) => Promise<void>;
  clear: () => Promise<unknown>;
}

export function cookieAccess(bidi: Bidi, userContext: string): CookieAccess {
  const partition = { type: 'storageKey', userContext } as const;
  return {
    read: async () =>
      (await bidi.send('storage.getCookies', { partition })).cookies.map(
        ({ name, value, domain, path, httpOnly, secure, sameSite, expiry }) => ({
          name,
          value: value.value,
          domain,
          path,
          httpOnly,
          secure,
          sameSite: SAME_SITE[sameSite],
          expires: expiry,
        }),
      ),
    async write(cookies) {
      for (const { value, sameSite, expires, ...cookie } of cookies) {
        await bidi.send('storage.setCookie', {
          partition,
          cookie: {
            ...cookie,
            value: { type: 'string', value },
            sameSite: sameSite?.toLowerCase() as never,
            expiry: expires && Math.floor(expires),
          },
        });
      }
    },
    clear: () => bidi.send('storage.deleteCookies', { partition }),
  };
}
