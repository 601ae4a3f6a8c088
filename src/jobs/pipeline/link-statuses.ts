// Asks an app about the internal links of one of its pages.
import { readSession } from '../../capture/session.js';
import { isLoginPath, type Link, type LinkStatus, ok, type Part } from '../../model/index.js';
import { isActionFor } from '../../routes/address.js';
import { withoutFragment } from '../../url/url.js';
import { logAndReturn } from '../../util/debug.js';
import { mapInPool } from '../../util/pool.js';
import type { Ask, PageContext } from '../context.js';
import type { SeenPage } from './open.js';

const CONCURRENCY = 4;

/** The address to ask for. `..` climbs out of the app's path. */
function pathOf({ url, besideApp }: Link, appUrl: string): string {
  const depth = besideApp ? new URL(appUrl).pathname.split('/').filter(Boolean).length : 0;
  return `${'/..'.repeat(depth)}${withoutFragment(url)}`;
}

/**
 * A user's links are asked for as that user. A link may also act on what a flow has built up, such as a cart, so a flow
 * with no user lends its cookies only where a stranger is turned away.
 */
async function askerFor({ ask }: PageContext, { capture: { place }, visit }: SeenPage): Promise<Ask> {
  if (!visit || (place.as === undefined && place.flow === undefined)) return ask;
  const session = await readSession(visit).catch(
    logAndReturn('reading the session for links', visit.settings.session),
  );
  if (place.as !== undefined) return (side, path) => ask(side, path, session);
  return async (side, path) => {
    const answer = await ask(side, path);
    const { status = 0, landing } = answer;
    if (status >= 400 || (landing !== path && isLoginPath(landing))) return ask(side, path, session);
    // Where a stranger is sent says nothing of this visitor.
    return { ...answer, landing: status > 0 && status < 400 ? path : landing };
  };
}

/** Only of the links that fail or redirect. */
export async function linkStatuses(run: PageContext, page: SeenPage): Promise<Part<LinkStatus[]>> {
  const { side, appUrl } = page.capture;
  const ask = await askerFor(run, page);
  const internal = (page.links ?? []).filter(
    ({ url, text }) => url.startsWith('/') && !isActionFor(page.capture.place.as, url, text),
  );
  const paths = new Map(internal.map((link) => [withoutFragment(link.url), pathOf(link, appUrl)]));
  const statuses = await mapInPool([...paths], CONCURRENCY, async ([url, path]): Promise<LinkStatus[]> => {
    const { status, landing, redirectStatus } = await ask(side, path);
    if (status === undefined)
      return [{ url, failure: landing === path ? 'it gets no answer' : 'it is redirected without end' }];
    const redirectsTo = landing === url ? undefined : landing;
    return status >= 400 || redirectsTo !== undefined ? [{ url, status, redirectsTo, redirectStatus }] : [];
  });
  return ok(run.secrets.inData(statuses.flat()).toSorted((a, b) => a.url.localeCompare(b.url)));
}
