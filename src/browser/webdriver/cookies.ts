// WebDriver reads, sets and deletes only the cookies of the page that is open. The proxy has seen the others being set.
import { OWN_PATH } from '../../model/index.js';
import { goesTo, hasExpired, isOfHost } from '../cookie-scope.js';
import type { Cookie } from '../port.js';
import type { Window } from './window.js';

type DriverCookie = Omit<Cookie, 'expires'> & { expiry?: number };

const SAME_SITE: Record<string, Cookie['sameSite']> = { strict: 'Strict', lax: 'Lax', none: 'None' };

const keyOf = ({ name, domain, path }: Cookie): string => JSON.stringify([name, domain, path]);
function parseCookie(header: string, url: URL): Cookie {
  const [[name = '', value = ''] = [], ...rest] = header
    .split(';')
    .map((part) => part.split(/=(.*)/s).map((side) => side.trim()));
  const attributes = new Map(rest.map(([key = '', text = '']) => [key.toLowerCase(), text]));
  const [domain, maxAge, until] = [
    attributes.get('domain'),
    attributes.get('max-age'),
    attributes.get('expires'),
  ];
  return {
    name,
    value,
    domain: domain ? domain.replace(/^\.?/, '.') : url.hostname,
    path: attributes.get('path') || url.pathname.replace(/\/[^/]*$/, '') || '/',
    httpOnly: attributes.has('httponly'),
    secure: attributes.has('secure'),
    sameSite: SAME_SITE[attributes.get('samesite')?.toLowerCase() ?? ''],
    expires: maxAge ? Date.now() / 1000 + Number(maxAge) : until ? Date.parse(until) / 1000 : undefined,
  };
}

export interface CookieJar {
  saw: (headers: string[], url: string) => void;
  read(window: Window, pageUrl: string): Promise<Cookie[]>;
  write(window: Window, cookies: Cookie[]): Promise<void>;
  /** False where some are out of the page's reach. */
  clear(window: Window, pageUrl: string): Promise<boolean>;
}

export function createCookieJar(): CookieJar {
  const seen = new Map<string, Cookie>();
  const living = (): Cookie[] => [...seen.values()].filter((cookie) => !hasExpired(cookie));
  const remember = (cookie: Cookie): void => void seen.set(keyOf(cookie), cookie);
  return {
    saw: (headers, url) => headers.forEach((header) => remember(parseCookie(header, new URL(url)))),
    async read(window, pageUrl) {
      const here = await window.send<DriverCookie[]>('GET', '/cookie');
      const own = here.map(({ name, value, domain, path, httpOnly, secure, sameSite, expiry }): Cookie => {
        const cookie = { name, value, domain, path, httpOnly, secure, expires: expiry };
        // The driver gives one that names no SameSite a default.
        return {
          ...cookie,
          sameSite: seen.has(keyOf(cookie))
            ? seen.get(keyOf(cookie))?.sameSite
            : sameSite === 'Strict'
              ? sameSite
              : undefined,
        };
      });
      return [...own, ...living().filter((cookie) => !goesTo(cookie, new URL(pageUrl)))];
    },
    async write(window, cookies) {
      let open = '';
      for (const cookie of cookies) {
        const { expires, ...rest } = cookie;
        const host = cookie.domain.replace(/^\./, '').replace(/^[\da-f]*:.*/, '[$&]');
        const url = `${cookie.secure ? 'https' : 'http'}://${host}${OWN_PATH}`;
        if (url !== open) await window.open(url);
        open = url;
        await window.send('POST', '/cookie', { cookie: { ...rest, expiry: expires && Math.floor(expires) } });
        remember(cookie);
      }
    },
    async clear(window, pageUrl) {
      if (!living().every((cookie) => isOfHost(cookie, new URL(pageUrl)))) return false;
      seen.clear();
      await window.send('DELETE', '/cookie');
      return true;
    },
  };
}
