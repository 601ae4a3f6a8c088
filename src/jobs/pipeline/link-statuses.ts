// Asks an app about the internal links of one of its pages.
import { readSession } from '../../capture/session.js';
import { type Link, ok } from '../../model/page/capture.js';
import { isLoginPath } from '../../model/scenario/discovery.js';
import type { LinkStatus } from '../../model/page/page-parts.js';
import { isAction } from '../../routes/address.js';
import { type Ask, createAsk } from '../ask-app.js';
import type { LivePage } from './explain.js';
import type { RunContext } from '../context.js';

const AT_ONCE = 4;

/** The address to ask for. `..` climbs out of the app's path. */
function pathOf({ url, besideApp }: Link, appUrl: string): string {
  const depth = besideApp ? new URL(appUrl).pathname.split('/').filter(Boolean).length : 0;
  return `${'/..'.repeat(depth)}${url.replace(/#.*/s, '')}`;
}

/**
 * A user's links are asked for as that user. A link may also act on what a flow has built up, such as a cart, so a flow
 * with no user lends its cookies only where a stranger is turned away.
 */
async function askerFor(run: RunContext, { capture: { place }, visit }: LivePage): Promise<Ask> {
  const asStranger = createAsk(run);
  if (place.as === undefined && place.flow === undefined) return asStranger;
  const asVisitor = createAsk(run, await readSession(visit).catch(() => visit.settings.session));
  if (place.as !== undefined) return asVisitor;
  return async (side, path) => {
    const answer = await asStranger(side, path);
    const { status = 0, landing } = answer;
    if (status >= 400 || (landing !== path && isLoginPath(landing))) return asVisitor(side, path);
    // Where a stranger is sent says nothing of this visitor.
    return { ...answer, landing: status > 0 && status < 400 ? path : landing };
  };
}

export async function recordLinkStatuses(run: RunContext, page: LivePage): Promise<void> {
  const { side, appUrl, parts } = page.capture;
  const ask = await askerFor(run, page);
  const internal = (page.links ?? []).filter(({ url, text }) => url.startsWith('/') && !isAction(url, text));
  const waiting = new Map(
    internal.map((link) => [link.url.replace(/#.*/s, ''), pathOf(link, appUrl)]),
  ).entries();
  const statuses: LinkStatus[] = [];
  const work = async (): Promise<void> => {
    for (const [url, path] of waiting) {
      const { status, landing } = await ask(side, path);
      if (status === undefined)
        statuses.push({
          url,
          failure: landing === path ? 'it gets no answer' : 'it is redirected without end',
        });
      else if (status >= 400 || landing !== url)
        statuses.push({ url, status, redirectsTo: landing === url ? undefined : landing });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  parts.links = ok(run.secrets.inData(statuses).toSorted((a, b) => a.url.localeCompare(b.url)));
}
