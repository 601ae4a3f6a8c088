// Asks an app about what one of its pages points to: the targets of its `#fragment` links, and its icon.
import { sessionHeaders } from '../../capture/session.js';
import type { CheckContext } from '../../checks/check.js';
import type { HttpResponse } from '../../http/request.js';
import type { Annotations, Capture, Icon, Link, Viewport } from '../../model/index.js';
import { ok, valueOf, variantLabel } from '../../model/index.js';
import { addressKey, isActionFor, isAsset } from '../../routes/address.js';
import { isPage } from '../../routes/answers.js';
import { percentDecoded } from '../../text/secret-names.js';
import { plural } from '../../text/text.js';
import { appRelative, routeUrl, withoutFragment } from '../../url/url.js';
import { logAndReturn } from '../../util/debug.js';
import { messageOf, UivError } from '../../util/error.js';
import { groupBy } from '../../util/group-by.js';
import { sha1 } from '../../util/hash.js';
import { mapInPool } from '../../util/pool.js';
import { getFrom } from '../ask-app.js';
import { type Anchors, appOf, type PageContext } from '../context.js';
import { hasOneTab, openPage, type SeenPage } from './open.js';

const CONCURRENCY = 4;
const MAX_FILE_BYTES = 5_000_000;
/** For one page's links. A page whose scripts may add the target costs a visit. */
const MAX_FETCHED_PAGES = 200;
const MAX_OPENED_PAGES = 5;

/** Hash routes, a script's parameters, text to highlight, and the names that mean the top or nothing. */
const NAMES_NO_ELEMENT = /^(top|0|_|)$|^!|[/=]|^:~:/i;
const ANCHOR_ATTRIBUTE = /\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/gi;

/** Runs `work` once in a run for each app, user and key. */
function once<Value>(
  cache: Map<string, Promise<Value>>,
  { side, place }: Capture,
  key: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const whole = `${side} ${place.as} ${key}`;
  if (!cache.has(whole)) cache.set(whole, work());
  return cache.get(whole) as Promise<Value>;
}

function download(
  run: PageContext,
  { capture: { side, appUrl }, visit }: SeenPage,
  url: string,
  accept: string,
): Promise<HttpResponse | undefined> {
  const session = visit?.settings.session;
  const headers = { accept, ...(session && sessionHeaders(session, appUrl, url)) };
  return getFrom(run, side, url, MAX_FILE_BYTES, headers).catch(
    logAndReturn('reading a linked file', undefined),
  );
}

// Fragments

const fragmentOf = ({ url }: Link): string => url.replace(/^[^#]*#?/s, '');

/** GitHub's Markdown gives each target a prefix, and a script that finds it. */
const isAmong = (names: ReadonlySet<string>, link: Link): boolean =>
  [fragmentOf(link), percentDecoded(fragmentOf(link))].some(
    (name) => names.has(name) || names.has(`user-content-${name}`),
  );

/** Nothing where the address leads to no page, which is the link's own fault or a login. */
function anchorsInHtml(run: PageContext, page: SeenPage, path: string): Promise<Anchors | undefined> {
  return once(run.linked.anchors, page.capture, `html ${path}`, async () => {
    const answer = await run.ask(page.capture.side, path, page.visit?.settings.session);
    const isThere = isPage(answer) && addressKey(answer.landing) === addressKey(path);
    const reply = isThere
      ? await download(run, page, routeUrl(page.capture.appUrl, answer.landing), 'text/html')
      : undefined;
    if (reply?.status !== 200) return undefined;
    const html = reply.body.toString();
    const names = [...html.matchAll(ANCHOR_ATTRIBUTE)].map(
      ([, double, single, bare]) => double ?? single ?? bare ?? '',
    );
    const isWhole =
      !reply.truncated && !/<script/i.test(html) && names.every((name) => /^[^&\ufffd]*$/.test(name));
    return { names: new Set(names), isWhole };
  });
}

function anchorsInBrowser(
  run: PageContext,
  { capture, visit }: SeenPage,
  path: string,
  viewport: Viewport,
): Promise<Anchors | undefined> {
  const { side, place, clockMs } = capture;
  const session = visit?.settings.session;
  return once(
    run.linked.anchors,
    capture,
    `${place.browser} ${place.viewport} ${variantLabel(place)} ${path}`,
    async () => {
      const other = await openPage(
        run,
        {
          side,
          place: { ...place, route: path },
          url: routeUrl(appOf(run, side).info.url, path),
          visible: [],
          visual: run.scenario.checks.visual,
          parts: new Set(),
          saveScreenshot: () => Promise.reject(new Error('No screenshot was asked for')),
        },
        { viewport, clockMs, secondVisit: false, session },
      );
      const { failure, finalUrl } = other.capture.navigation;
      const isThere = !failure && addressKey(appRelative(capture.appUrl, finalUrl)) === addressKey(path);
      const names =
        isThere && (await other.visit.ask('anchors').catch(logAndReturn('reading anchors', undefined)));
      await other.close();
      return names ? { names: new Set(names), isWhole: true } : undefined;
    },
  );
}

/** A page that is not open has those that its visit found. */
async function deadInPage({ capture, visit }: SeenPage, links: Link[]): Promise<Link[]> {
  if (!visit) return links.filter(({ url }) => valueOf(capture.parts.fragments)?.includes(url));
  const names = new Set(links.length > 0 ? await visit.ask('anchors') : []);
  return links.filter((link) => !isAmong(names, link));
}

async function deadFragments(run: PageContext, page: SeenPage, viewport: Viewport): Promise<Annotations> {
  const { capture } = page;
  const here = addressKey(withoutFragment(appRelative(capture.appUrl, capture.navigation.finalUrl)));
  const links = (page.links ?? []).filter(
    (link) => link.url.startsWith('/') && !link.besideApp && !NAMES_NO_ELEMENT.test(fragmentOf(link)),
  );
  const byPage = [...groupBy(links, ({ url }) => withoutFragment(url))];
  const own = byPage.flatMap(([path, same]) => (addressKey(path) === here ? same : []));
  const others = byPage.filter(
    ([path, same]) =>
      addressKey(path) !== here &&
      !isAsset(path) &&
      !same.some(({ text }) => isActionFor(capture.place.as, path, text)),
  );
  const dead = await deadInPage(page, own);

  const fetched = await mapInPool(others.slice(0, MAX_FETCHED_PAGES), CONCURRENCY, async ([path, same]) => {
    const anchors = await anchorsInHtml(run, page, path);
    return { path, anchors, missing: anchors ? same.filter((link) => !isAmong(anchors.names, link)) : [] };
  });
  let visitsLeft = hasOneTab(run, capture.place) ? 0 : MAX_OPENED_PAGES;
  let skipped = others.length - fetched.length;
  for (const { path, anchors, missing } of fetched.filter((one) => one.missing.length > 0)) {
    const drawn = anchors?.isWhole
      ? anchors
      : visitsLeft-- > 0 && (await anchorsInBrowser(run, page, path, viewport));
    if (drawn) dead.push(...missing.filter((link) => !isAmong(drawn.names, link)));
    else if (drawn === false) skipped++;
  }
  return {
    parts: { fragments: ok(run.secrets.inData(dead.map(({ url }) => url).sort())) },
    limits:
      skipped > 0 ? [`The #fragments of links to ${plural(skipped, 'other page')} were not checked.`] : [],
  };
}

// The icon

const DEFAULT_ICON: Icon = { url: '/favicon.ico', isDefault: true };

/** Another site's icon is known by its address alone. */
async function withContent(run: PageContext, page: SeenPage, icon: Icon): Promise<Icon> {
  if (!icon.url.startsWith('/')) return icon;
  const content = await once(run.linked.icons, page.capture, icon.url, async () => {
    const { appUrl } = page.capture;
    // An address beside the app's path is stored as one under it is.
    const atRoot = `${new URL(appUrl).origin}${icon.url}`;
    let failure: string | undefined;
    for (const url of new Set(icon.isDefault ? [atRoot] : [routeUrl(appUrl, icon.url), atRoot])) {
      const reply = await download(run, page, url, 'image/*');
      if (!reply || (reply.status >= 300 && reply.status < 400)) return {};
      // A single-page app answers with its page for any address.
      if (reply.status < 300 && !/html/i.test(reply.headers['content-type'] ?? ''))
        return { hash: sha1(reply.body).slice(0, 12) };
      failure ??= reply.status >= 400 ? `it answers ${reply.status}` : 'it answers with a page';
    }
    return { failure };
  });
  return { ...icon, hash: content.hash, failure: content.failure };
}

/** The default address is asked for only where the other app names an icon, which it may stand in for. */
async function iconsOf(run: PageContext, page: SeenPage, other?: Capture): Promise<Annotations> {
  const metadata = valueOf(page.capture.parts.metadata);
  if (!metadata || !run.reference.kind) return {};
  const needsDefault = metadata.icons.length === 0 && valueOf(other?.parts.metadata)?.icons.length;
  const icons = await Promise.all(
    (needsDefault ? [DEFAULT_ICON] : metadata.icons).map((icon) => withContent(run, page, icon)),
  );
  return { parts: { metadata: ok({ ...metadata, icons }) } };
}

function serverOf(run: PageContext, { side, parts }: Capture): Annotations {
  const headers = valueOf(parts.headers);
  const { kind, devServer } = appOf(run, side).info;
  const server = kind === 'static' ? 'static' : devServer ? 'development' : undefined;
  return { parts: headers && { headers: ok({ ...headers, server }) } };
}

/** What the enabled checks need to know of a page that the page itself cannot tell. */
export async function askAboutPage(
  run: PageContext,
  page: SeenPage,
  other: Capture | undefined,
  { settings, viewport }: CheckContext,
): Promise<Annotations[]> {
  const fragments =
    settings.enabled.includes('links') &&
    deadFragments(run, page, viewport).catch((error: unknown): Annotations => {
      if (error instanceof UivError || run.signal.aborted) throw error;
      const limits = [`The #fragments of links were not checked: ${messageOf(error)}.`];
      return { parts: { fragments: ok([]) }, limits };
    });
  return [serverOf(run, page.capture), ...(await Promise.all([fragments || {}, iconsOf(run, page, other)]))];
}
