// Routes from sitemaps. Whichever host they name, only the app is asked.
import { gunzipSync } from 'node:zlib';
import type { HttpResponse } from '../../http/request.js';
import { appRelative, isBesideApp, routeUrl } from '../../url/url.js';
import { logDropped } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';
import type { DeclaredRoute, Warn } from './declared.js';

/** The protocol's own limit for one file. */
export const MAX_SITEMAP_BYTES = 50 * 1024 * 1024;
const MAX_SITEMAPS = 50;
const USUAL_PATH = '/sitemap.xml';

type SitemapEntry = { loc?: unknown; priority?: unknown };
type Parsed = { urlset?: { url?: SitemapEntry[] }; sitemapindex?: { sitemap?: SitemapEntry[] } };

/**
 * A sitemap names the production host, which may serve the app under the same path or under none. Gives the same
 * address on the app's host.
 */
function onHost(appUrl: string, address: unknown, from: string): string | undefined {
  if (typeof address !== 'string' || address === '' || !URL.canParse(address, from)) return undefined;
  const { protocol, pathname, search, hash } = new URL(address, from);
  return /^https?:$/.test(protocol) ? `${new URL(appUrl).origin}${pathname}${search}${hash}` : undefined;
}

interface Sitemap {
  /** Something says that it exists. */
  isPromised: boolean;
  /** The whole host's, so its paths start at the host, and only those under the app's are routes. */
  isShared?: boolean;
}

async function parseSitemap(text: string): Promise<Parsed> {
  const { XMLParser, XMLValidator } = await import('fast-xml-parser');
  const validity = XMLValidator.validate(text);
  if (validity !== true) throw new Error(`line ${validity.err.line}: ${validity.err.msg}`);
  const parsed = new XMLParser({
    removeNSPrefix: true,
    parseTagValue: false,
    // Without it, numeric references such as &#039; stay as they are.
    htmlEntities: true,
    isArray: (name) => name === 'url' || name === 'sitemap',
  }).parse(text) as Parsed;
  if (!('urlset' in parsed || 'sitemapindex' in parsed))
    throw new Error('it has no urlset and no sitemapindex');
  return parsed;
}

function textOf({ body, truncated }: HttpResponse): string {
  if (truncated) throw new Error('it is over 50 MB');
  const isZipped = body[0] === 0x1f && body[1] === 0x8b;
  return (isZipped ? gunzipSync(body, { maxOutputLength: MAX_SITEMAP_BYTES }) : body).toString().trim();
}

async function sitemapsIn(robotsUrl: string, get: (url: string) => Promise<HttpResponse>): Promise<string[]> {
  const robots = await get(robotsUrl).catch(logDropped('reading robots.txt'));
  const text = robots?.status === 200 ? robots.body.toString() : '';
  return [...text.matchAll(/^[ \t\uFEFF]*sitemap:\s*(\S+)/gim)].map(([, address = '']) => address);
}

export async function readSitemapRoutes(
  app: { side: string; url: string },
  get: (url: string) => Promise<HttpResponse>,
  warn: Warn,
): Promise<DeclaredRoute[]> {
  // By URL. Each is read once, which ends any loop.
  const sitemaps = new Map<string, Sitemap>([[routeUrl(app.url, USUAL_PATH), { isPromised: false }]]);
  const note = (address: unknown, from: string, sitemap: Sitemap): void => {
    const hosted = onHost(app.url, address, from);
    if (!hosted) return;
    const isShared = sitemap.isShared && isBesideApp(app.url, hosted);
    const url = isShared ? hosted : routeUrl(app.url, appRelative(app.url, hosted));
    // Another app's sitemap need not be served beside this one.
    if (!sitemaps.get(url)?.isPromised)
      sitemaps.set(url, { isShared, isPromised: sitemap.isPromised && !isShared });
  };
  // Crawlers read only the host's own robots.txt, which may name the sitemaps of other apps too.
  const [ownRobots, hostRobots] = [routeUrl(app.url, '/robots.txt'), new URL('/robots.txt', app.url).href];
  for (const address of await sitemapsIn(ownRobots, get)) note(address, app.url, { isPromised: true });
  if (hostRobots !== ownRobots)
    for (const address of await sitemapsIn(hostRobots, get))
      note(address, hostRobots, { isPromised: true, isShared: true });

  const routes: DeclaredRoute[] = [];
  async function read(url: string, { isPromised, isShared }: Sitemap): Promise<void> {
    // An app with no sitemap may do anything at that address, such as show its home page.
    const response = await (isPromised ? get(url) : get(url).catch(logDropped('reading a sitemap')));
    if (!response) return;
    const { status, headers } = response;
    if (status >= 300 && status < 400 && headers.location) {
      if (isPromised || /sitemap/i.test(headers.location.replace(/\?.*/, '')))
        note(headers.location, url, { isPromised, isShared });
      return;
    }
    const text = status === 200 ? textOf(response) : '';
    const isSitemap = /<(\w+:)?(urlset|sitemapindex)\b/.test(text);
    const isPage =
      !isSitemap && (/html|json/.test(headers['content-type'] ?? '') || /^<(!doctype )?html/i.test(text));
    if (status !== 200 || isPage) {
      if (isPromised) throw new Error(isPage && status === 200 ? 'it is a page' : `it answers ${status}`);
      return;
    }
    const parsed: Parsed = /^https?:\/\//.test(text)
      ? { urlset: { url: text.split(/\s+/).map((loc) => ({ loc })) } }
      : await parseSitemap(text);
    for (const { loc } of parsed.sitemapindex?.sitemap ?? []) note(loc, url, { isPromised: true, isShared });
    for (const { loc, priority } of parsed.urlset?.url ?? []) {
      const page = onHost(app.url, loc, url);
      const weight = Number(priority);
      if (page && !(isShared && isBesideApp(app.url, page)))
        routes.push({
          path: appRelative(app.url, page),
          priority: weight >= 0.8 ? 'high' : weight <= 0.3 ? 'low' : undefined,
          files: [],
        });
    }
  }

  let count = 0;
  for (const [url, sitemap] of sitemaps) {
    const path = appRelative(app.url, url);
    if (++count > MAX_SITEMAPS) {
      warn(`The ${app.side} has more than ${MAX_SITEMAPS} sitemaps. Those from ${path} on were not read.`);
      break;
    }
    await read(url, sitemap).catch((error: unknown) =>
      warn(
        `The ${app.side}'s sitemap ${path} could not be read (${messageOf(error)}), so its routes are not known.`,
      ),
    );
  }
  return routes;
}
