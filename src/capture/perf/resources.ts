// From a page's transfers to what it weighs, and to what is still worth waiting for.
import type { Transfer } from '../../browser/cold-page.js';
import type { Resource, Sample } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { stablePath } from '../../url/identity.js';
import { POLL_ROUNDS, pollKey } from '../../url/polling.js';
import { appRelative, withoutQuery } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import { isThirdParty } from '../third-party.js';

const TYPES: Record<string, Resource['type']> = {
  Script: 'script',
  Stylesheet: 'css',
  Image: 'image',
  Font: 'font',
};
const MAX_URL_LENGTH = 300;

/** Without the query, which may hold a token or a time stamp. */
export const shortUrl = (appUrl: string, url: string): string =>
  truncate(withoutQuery(appRelative(appUrl, url)), MAX_URL_LENGTH);

export const callOf = ({ method, url }: Transfer): string => `${method} ${stablePath(url)}`;

/** Those that end, and whose end the page may act on. */
export function awaitedOf(transfers: Transfer[]): Transfer[] {
  const finite = transfers.filter(({ type }) => !/^(EventSource|Media|Ping|Prefetch)$/.test(type));
  const rounds = groupBy(finite, (transfer) =>
    /^(XHR|Fetch)$/.test(transfer.type) ? `${transfer.method} ${pollKey(transfer.url)}` : transfer,
  );
  return [...rounds.values()].flatMap((same) => same.slice(0, POLL_ROUNDS));
}

export function weigh(
  transfers: Transfer[],
  appUrl: string,
  startedAtMs: number,
): Pick<Sample, 'values' | 'resources'> {
  const resources = transfers
    // Only a browser with a window asks for the icon.
    .filter(
      ({ blocked, url, type }) => !blocked && !(type === 'Other' && /favicon[^/]*$/.test(withoutQuery(url))),
    )
    .map((transfer): Resource => {
      const startMs = Math.max(0, transfer.startedAtMs - startedAtMs);
      return {
        url: shortUrl(appUrl, transfer.url),
        type: TYPES[transfer.type] ?? 'other',
        bytes: transfer.bytes,
        thirdParty: isThirdParty(appUrl, transfer.url) || undefined,
        startMs: Math.round(startMs),
        endMs: Math.round(startMs + (transfer.durationMs ?? 0)),
      };
    });
  const bytesOf = (type?: Resource['type']): number =>
    resources.reduce((sum, resource) => sum + (!type || resource.type === type ? resource.bytes : 0), 0);
  return {
    resources,
    values: { js: bytesOf('script'), css: bytesOf('css'), transfer: bytesOf(), requests: resources.length },
  };
}
