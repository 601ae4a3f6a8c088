import { escapeRegExp } from '../text/text.js';

/** Whether a host is the user's own machine or a name reserved for testing. */
export function isLocalHost(hostname: string): boolean {
  return /^(localhost|.+\.localhost|.+\.test|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/i.test(
    hostname.replace(/\.$/, ''),
  );
}

/** An app's URL is its home page. It may name a file, and the other routes then lie in that file's folder. */
function baseOf(appUrl: string): { origin: string; folder: string; home: string } {
  const { origin, pathname } = new URL(appUrl);
  const folder = `${origin}${pathname.replace(/\/([^/]+\.([sx]?html?|php|aspx?|jsp|cfm))?$/i, '')}`;
  return { origin, folder, home: `${origin}${pathname}` };
}

/** An app's URL without its query, and with a last slash unless it names a file. */
export function baseUrl(appUrl: string): string {
  const { folder, home } = baseOf(appUrl);
  return home === folder ? `${folder}/` : home;
}

function pathUnder(prefix: string, url: string): string | undefined {
  if (!url.startsWith(prefix)) return undefined;
  const rest = url.slice(prefix.length);
  if (/^($|[?#])/.test(rest)) return `/${rest}`;
  return rest.startsWith('/') ? rest : undefined;
}

/** The address of a route, under the path of the app's URL and otherwise as written. */
export function routeUrl(appUrl: string, route: string): string {
  const { folder, home } = baseOf(appUrl);
  return new URL(/^\/($|[?#])/.test(route) ? `${home}${route.slice(1)}` : `${folder}${route}`).href;
}

/** The opposite of routeUrl. An address outside the app stays whole; one beside its path loses the origin. */
export function appRelative(appUrl: string, url: string): string {
  const { origin, folder, home } = baseOf(appUrl);
  if (withoutQuery(url) === home) return `/${url.slice(home.length)}`;
  return pathUnder(folder, url) ?? pathUnder(origin, url) ?? url;
}

/** Whether an address is on the app's host, but outside the path of its URL. */
export function isBesideApp(appUrl: string, url: string): boolean {
  const { origin, folder } = baseOf(appUrl);
  return pathUnder(folder, url) === undefined && pathUnder(origin, url) !== undefined;
}

/** Takes the app's address out of a text, since it differs between sides and between runs. */
export function withoutApp(appUrl: string, text: string): string {
  const { host } = new URL(appUrl);
  const { folder, home } = baseOf(appUrl);
  return text
    .replaceAll(home === folder ? `${folder}/` : home, '/')
    .replaceAll(`${folder}/`, '/')
    .replace(new RegExp(`(\\b\\w+://)?${escapeRegExp(host)}(?!\\d)`, 'g'), '');
}

export const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

/** Keeps the fragment, which may be a hash route. */
export const withoutSearch = (url: string): string => url.replace(/\?[^#]*/, '');

/** Of a path too, which `URL` would refuse. */
export const queryOf = (url: string): URLSearchParams => new URLSearchParams(/\?([^#]*)/.exec(url)?.[1]);

export const withoutFragment = (url: string): string => url.replace(/#.*/s, '');

/** A Java server writes it into every link until the visitor has its cookie. */
export const withoutSessionId = (url: string): string => url.replace(/;jsessionid=[^/?#]*/i, '');

/** For people: percent escapes become the letters they stand for. A broken one stays as it is. */
export function readableUrl(url: string): string {
  return url.replace(/(%[89a-f][\da-f])+|%[0-7][\da-f]/gi, (escapes) => {
    try {
      return decodeURI(escapes);
    } catch {
      return escapes;
    }
  });
}

/** Equal for spellings of one page: with a last slash, `.html`, `index.html`, a session id, a query or an anchor. */
export function pageIdentity(route: string): string {
  const view = /#!?(\/[^?]*)/.exec(route)?.[1] ?? '';
  const path = withoutQuery(withoutSessionId(route))
    .replace(/(\/index)?\.html?$/, '')
    .replace(/(?<!\/)\/+$/, '');
  return readableUrl(`${path}${view}`).replace(/(?<!\/)\/+$/, '') || '/';
}
