/** Whether a host is the user's own machine or a name reserved for testing. */
export function isLocalHost(hostname: string): boolean {
  return /^(localhost|.+\.localhost|.+\.test|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/i.test(
    hostname.replace(/\.$/, ''),
  );
}

/** The address of a route, under the path of the app's URL and otherwise as written. */
export function routeUrl(appUrl: string, route: string): string {
  const { origin, pathname } = new URL(appUrl);
  return new URL(`${origin}${pathname.replace(/\/$/, '')}${route}`).href;
}

/** The opposite of routeUrl. An address outside the app stays whole; one beside its path loses the origin. */
export function appRelative(appUrl: string, url: string): string {
  const { origin, pathname } = new URL(appUrl);
  const base = `${origin}${pathname.replace(/\/$/, '')}`;
  for (const prefix of [base, origin]) {
    if (!url.startsWith(prefix)) continue;
    const rest = url.slice(prefix.length);
    if (/^($|[?#])/.test(rest)) return `/${rest}`;
    if (rest.startsWith('/')) return rest;
  }
  return url;
}

/** Takes the app's address out of a text, since it differs between sides and between runs. */
export function withoutApp(appUrl: string, text: string): string {
  const { origin, host, pathname } = new URL(appUrl);
  return text
    .replaceAll(`${origin}${pathname.replace(/\/?$/, '/')}`, '/')
    .replace(new RegExp(`(\\w+://)?${host.replace(/[.[\]]/g, '\\$&')}(?!\\d)`, 'g'), '');
}

export const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

/** For people: percent escapes become the letters they stand for. */
export function readableUrl(url: string): string {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

/** A path without what a build or a session makes up: content hashes, UUIDs and long numbers. */
export function stablePath(url: string): string {
  return withoutQuery(url)
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, '*')
    .replace(/[.-](?=[\w-]{0,19}\d)[\w-]{8,20}(?=\.\w+$)/, '')
    .replace(/(?<=\/)(\d{5,}|[\da-f]{16,})(?=\/|$)/gi, '*');
}

/** Equal for spellings of one page: with a last slash, `.html`, `index.html`, a query or an anchor. */
export function pageIdentity(route: string): string {
  const view = /#!?(\/[^?]*)/.exec(route)?.[1] ?? '';
  const path = withoutQuery(route)
    .replace(/(\/index)?\.html?$/, '')
    .replace(/\/+$/, '');
  return readableUrl(`${path}${view}`).replace(/\/+$/, '') || '/';
}
