// Asks an app about the internal links of one of its pages.
import { type Capture, type Link, ok, valueOf } from '../model/capture.js';
import type { LinkStatus } from '../model/page-parts.js';
import { isAction } from '../routes/address.js';
import { createAsk } from './ask-app.js';
import type { RunContext } from './context.js';

const AT_ONCE = 4;

/** The address to ask for. `..` climbs out of the app's path. */
function pathOf({ url, besideApp }: Link, appUrl: string): string {
  const depth = besideApp ? new URL(appUrl).pathname.split('/').filter(Boolean).length : 0;
  return `${'/..'.repeat(depth)}${url.replace(/#.*/s, '')}`;
}

export async function recordLinkStatuses(run: RunContext, capture: Capture): Promise<void> {
  const { side, appUrl, parts } = capture;
  const ask = createAsk(run);
  const internal = (valueOf(parts.page)?.links ?? []).filter(
    ({ url, text }) => url.startsWith('/') && !isAction(url, text),
  );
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
  parts.links = ok(statuses.sort((a, b) => a.url.localeCompare(b.url)));
}
