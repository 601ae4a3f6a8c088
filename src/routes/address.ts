// What an address tells by its spelling alone.
import { endsSession, isDeletingAddress, isDeletingLink } from '../text/destructive.js';
import { globMatcher } from '../url/url-glob.js';
import { pageIdentity, readableUrl, withoutQuery, withoutSessionId } from '../url/url.js';

const TRACKING = /^(utm_\w+|gclid|fbclid|msclkid|mc_[ce]id|_ga|phpsessid)(=|$)/i;
/** As in `index.php?page=about`, where the query is what names the page. */
const NAMES_A_PAGE = /^(p|page|view|route|r|action|module|section)=\D/i;
/** Not `.js`, which also ends the names of pages, such as /docs/node.js. */
const ASSET =
  /\.(css|mjs|min\.js|map|json|xml|rss|atom|txt|csv|ics|pdf|png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|woff2?|[ot]tf|eot|mp[34]|webm|og[gv]|wav|mov|zip|t?gz|tar|7z|rar|dmg|exe|apk|wasm|docx?|xlsx?|pptx?|epub|webmanifest)$/i;
/** The title of an article, as in /help/how-to-log-out. */
const TITLE = /\/([a-z\d]+-)*?(how|why|what|when|to|an?|the|with)-[a-z\d-]+/gi;
const FILLS_CART = /[/?&]add[_-]?to[_-]?(cart|basket|wishlist)($|[/?&=.])/i;

function split(route: string): { path: string; query: string[]; view: string } {
  const [, path = '', query = '', fragment = ''] =
    /^([^?#]*)(?:\?([^#]*))?(#.*)?$/s.exec(withoutSessionId(route)) ?? [];
  return {
    path,
    query: query.split('&').filter((pair) => pair !== '' && !TRACKING.test(pair)),
    // `#/a` and `#!/a` are views of a hash router; `#top` is a place on the page.
    view: /^#(!?\/|!)[^/]/.test(fragment) ? fragment : '',
  };
}

/** A browser escapes these again by itself, so the address stays the same. */
const withLetters = (route: string): string =>
  route.replace(/(%[89a-f][\da-f])+/gi, (escapes) => {
    const text = readableUrl(escapes);
    return /^[\p{L}\p{M}\p{N}]+$/u.test(text) ? text : escapes;
  });

/** As a person would write it: in its own letters, without an anchor, and without what only tracks the visitor. */
export function cleanRoute(route: string): string {
  const { path, query, view } = split(withLetters(route));
  return `${path}${query.length > 0 ? '?' : ''}${query.join('&')}${view}`;
}

function keyWith(route: string, counts: (pair: string) => boolean): string {
  const { path, query, view } = split(route);
  return [
    pageIdentity(path),
    query.map(readableUrl).filter(counts).sort().join('&'),
    readableUrl(view).replace(/\/$/, ''),
  ].join(' ');
}

/** Equal for spellings of one address: with a last slash, `.html`, `index.html`, or its query in another order. */
export const addressKey = (route: string): string => keyWith(route, () => true);

/** Equal also where only the query differs. */
export const pageKey = (route: string): string =>
  keyWith(route.replace(/^([^#]*#[^?]*)\?.*/s, '$1'), (pair) => NAMES_A_PAGE.test(pair));

export const isHome = (route: string): boolean => addressKey(route) === addressKey('/');

export const isAsset = (route: string): boolean => ASSET.test(withoutQuery(route));

/** "Sign out" acts, and "How to sign out" is an article. */
const wordsIn = (text: string): number => text.match(/\p{L}+/gu)?.length ?? 0;

export function logsOut(route: string, text = ''): boolean {
  const words = readableUrl(route).replace(TITLE, (title) => (/^\/(log|sign)-?o/i.test(title) ? title : '/'));
  return endsSession(words) || (wordsIn(text.replace(/\([^()]*\)/g, '')) <= 2 && endsSession(text));
}

/** Whether merely asking for it may log out, delete or fill a cart. */
export const isAction = (route: string, text = ''): boolean =>
  logsOut(route, text) || isDeletingAddress(readableUrl(route)) || FILLS_CART.test(route);

/** Only a link that changes something needs a token against forgery. */
const SIGNED_LINK = /[?&]_?(wpnonce|nonce|csrf\w*|xsrf\w*|sesskey|authenticity_token)=/i;
const DELETES_IN_QUERY = /[?&](del|delete|remove|trash)(_?id)?=|=(del|delete|remove|trash|destroy)($|&)/i;
const MAX_COMMAND_WORDS = 4;

/** A user may do more harm than a stranger, so less is enough to leave a link alone. */
export function isActionFor(user: string | undefined, route: string, text = ''): boolean {
  if (isAction(route, text)) return true;
  if (user === undefined) return false;
  const lastSegment = readableUrl(withoutQuery(route)).split('/').findLast(Boolean) ?? '';
  const isCommand = (words: string): boolean => wordsIn(words) <= MAX_COMMAND_WORDS && isDeletingLink(words);
  return SIGNED_LINK.test(route) || DELETES_IN_QUERY.test(route) || [text, lastSegment].some(isCommand);
}

/** Other spellings that a migration may have given an address, the likeliest first. */
export function respellings(route: string): string[] {
  const { path, view } = split(route);
  const stem = view
    ? view.replace(/^#!?\/?/, '/')
    : path.replace(/(\/index)?\.([sx]?html?|php|aspx?|jsp|cfm)$|\/$/i, '');
  const spellings = [stem, stem.toLowerCase(), `${stem}/`, `${stem}.html`];
  return stem === '' ? [] : [...new Set(spellings)].filter((spelling) => spelling !== path);
}

/** A glob that starts with `!` takes back what the others exclude. */
export function excluder(globs: string[]): (route: string) => boolean {
  const excludes = globMatcher(globs.filter((glob) => !glob.startsWith('!')));
  const keeps = globMatcher(globs.flatMap((glob) => (glob.startsWith('!') ? [glob.slice(1)] : [])));
  return (route) => {
    const forms = [route, route.replace(/^[^#]*#!?(?=\/)/, '')];
    return forms.some(excludes) && !forms.some(keeps);
  };
}
