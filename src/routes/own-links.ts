// A site may link to itself by another name than the one under which it is being checked.
import type { Link, PageFacts } from '../model/index.js';
import { appRelative, isBesideApp, pageIdentity } from '../url/url.js';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** Where the site is published, if the page's canonical address is its own route there. */
function publishedUrl(canonical: string | undefined, route: string): string[] {
  if (!canonical || !/^https?:\/\//.test(canonical)) return [];
  const [whole, own] = [pageIdentity(canonical), pageIdentity(route).replace(/^\/$/, '')];
  const site = whole.slice(0, whole.length - own.length);
  return whole.endsWith(own) && URL.canParse(site) ? [`${site}/`] : [];
}

function loopbackUrls(appUrl: string): string[] {
  if (!LOOPBACK_NAMES.includes(new URL(appUrl).hostname)) return [];
  return LOOPBACK_NAMES.map((hostname) => Object.assign(new URL(appUrl), { hostname }).href);
}

/** A page's links, with those to the site's other names as routes. Only the app is ever asked for them. */
export function ownLinks(
  { links, meta }: Pick<PageFacts, 'links' | 'meta'>,
  appUrl: string,
  route: string,
): Link[] {
  const names = [...loopbackUrls(appUrl), ...publishedUrl(meta.canonical, route)];
  return links.map((link) => {
    const name = /^https?:/.test(link.url)
      ? names.find((url) => appRelative(url, link.url) !== link.url && !isBesideApp(url, link.url))
      : undefined;
    return name ? { ...link, url: appRelative(name, link.url) } : link;
  });
}
