// Which replies a warm tab may keep for its next visit. Any other could stand in for a broken reply to another page.

const FILE = /javascript|css|font|image|wasm/;
/** Where bundlers put files whose names change with their content. */
const BUILD_FOLDER = /\/(_next\/static|_app\/immutable|_astro)\//;
const VERSION = /\d+\.\d+\.\d+|[?&](v|ver|version|hash)=\w/;
const PERMANENT_REDIRECTS = [301, 308];

/** `index-BxK3f9aQ.js` and `main.4f2a91c0.chunk.css`, but not `app-settings.js`. */
const hasHash = (path: string): boolean =>
  [...path.slice(path.lastIndexOf('/')).matchAll(/[/.-](?=([\w-]{8}\w*)\.)/g)].some(
    ([, word = '']) => /\d/.test(word) || /[A-Z].*[A-Z]/.test(word),
  );

/** With no lifetime given, a browser guesses one from the age of the file. */
function isReusedUnasked(status: number, headers: Record<string, string>): boolean {
  const control = headers['cache-control'] ?? '';
  if (/no-store|no-cache/i.test(control)) return false;
  const maxAge = /max-age="?(\d+)/i.exec(control)?.[1];
  if (maxAge !== undefined) return Number(maxAge) > 0 || /stale-while-revalidate/i.test(control);
  if ('expires' in headers) return Date.parse(headers['expires']) > Date.now();
  return 'last-modified' in headers || PERMANENT_REDIRECTS.includes(status);
}

/** Safe are replies that the browser asks about again, and files that are versioned or another site's. */
export function isSafeToCache(
  reply: { url: string; status: number; headers: Record<string, string> },
  pageUrl: string,
): boolean {
  const { url, status, headers } = reply;
  if (!/^https?:/.test(url) || !isReusedUnasked(status, headers)) return true;
  if (!FILE.test(headers['content-type'] ?? '')) return false;
  const { hostname, pathname, search } = new URL(url);
  const isForeign = /^https?:/.test(pageUrl) && new URL(pageUrl).hostname !== hostname;
  return isForeign || BUILD_FOLDER.test(pathname) || VERSION.test(pathname + search) || hasHash(pathname);
}

type Headers = Record<string, string>;

/** A 304 need not repeat a document's headers, and the browser goes on applying those that it has. One for each tab. */
export function createHeaderMemory(): (url: string, status: number, headers: Headers) => Headers {
  const known = new Map<string, Headers>();
  return (url, status, headers) => {
    const whole = status === 304 ? { ...known.get(url), ...headers } : headers;
    if (/html/.test(whole['content-type'] ?? '')) known.set(url, whole);
    return whole;
  };
}
