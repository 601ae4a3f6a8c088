// A page's fetch and XHR calls, in a form that two apps can be compared by.
import { format1Endpoint } from '../../url/format-1-identity.js';
import { stableEndpoint, stablePath } from '../../url/identity.js';
import { appRelative, readableUrl, withoutQuery } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import type { Shape } from '../../util/json-shape.js';
import { type Capture, type RequestRecord, valueOf } from '../page/capture.js';

const ANALYTICS = /analytics|tracking|hotjar|sentry|facebook|googletagmanager|doubleclick/i;
/** A framework's own traffic: its router's payloads and its development server's. */
const PLUMBING =
  /\/_next\/|[?&]_rsc=|\/__nextjs|\/@vite|\/_nuxt\/|\/__data\.json|\/_payload\.json|\/page-data\/|\.hot-update\.|\/__manifest|\/sockjs-node|\.map$/;

/** Code and pictures that a loader fetches by script. */
const ASSET = /\.([cm]?[jt]sx?|vue|css|less|wasm|svg|png|jpe?g|gif|webp|woff2?)$/;

export interface ApiCall {
  method: string;
  /** With the GraphQL operation, and `*` for each id. */
  endpoint: string;
  format1Endpoint: string;
  url: string;
  statuses: number[];
  /** How often the very same call was made. */
  repeats: number;
  payload: Record<string, string>;
  responseShape?: Shape;
}

function endpointOf(
  { url, thirdParty, operation }: RequestRecord,
  appUrl: string,
  stable = stableEndpoint,
): string {
  // Each app may have its API on a port of its own.
  const path = thirdParty ? url : appRelative(appUrl, url).replace(/^\w+:\/\/[^/]+/, '');
  return `${readableUrl(stable(path)).replace(/(?<=.)\/$/, '')}${operation ? ` (${operation})` : ''}`;
}

/** By method and endpoint. */
export function apiCallsOf({ appUrl, parts }: Capture): Map<string, ApiCall> {
  const calls = (valueOf(parts.requests) ?? []).filter(
    ({ type, method, url, outcome, status }) =>
      type === 'api' &&
      outcome !== 'blocked' &&
      (outcome !== 'aborted' || status !== undefined) &&
      !PLUMBING.test(url) &&
      !(method === 'GET' && ASSET.test(withoutQuery(url))) &&
      !ANALYTICS.test(stablePath(appRelative(appUrl, url))),
  );
  const endpoints = groupBy(calls, (call) => `${call.method} ${endpointOf(call, appUrl)}`);
  return new Map(
    [...endpoints].map(([key, unordered]) => {
      // Calls that start together are answered in any order.
      const same = unordered.toSorted((a, b) =>
        `${a.url} ${JSON.stringify(a.payload)}`.localeCompare(`${b.url} ${JSON.stringify(b.payload)}`),
      );
      const first = same[0] as RequestRecord;
      const call: ApiCall = {
        method: first.method,
        endpoint: endpointOf(first, appUrl),
        format1Endpoint: endpointOf(first, appUrl, format1Endpoint),
        url: first.url,
        statuses: [...new Set(same.flatMap(({ status }) => status ?? []))].sort((a, b) => a - b),
        repeats: Math.max(
          ...[
            ...groupBy(same, ({ url, payload }) => `${stablePath(url)} ${JSON.stringify(payload)}`).values(),
          ].map(({ length }) => length),
        ),
        payload: first.payload ?? {},
        responseShape: same.find(({ responseShape, status = 0 }) => responseShape && status < 400)
          ?.responseShape,
      };
      return [key, call];
    }),
  );
}
