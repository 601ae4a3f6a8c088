// The headers of a page's document that are compared, and the redirects that led to it.
import type { DocumentHeaders, Redirect, RequestRecord } from '../model/index.js';
import { oneLine, truncate } from '../text/text.js';
import { appRelative } from '../url/url.js';

const MAX_VALUE_LENGTH = 10_000;

/** No other is stored: they hold dates, ids, server names and cookies. */
const COMPARED = [
  'content-security-policy',
  'content-security-policy-report-only',
  'strict-transport-security',
  'x-frame-options',
  'x-content-type-options',
  'referrer-policy',
  'permissions-policy',
  'cross-origin-opener-policy',
  'cross-origin-embedder-policy',
  'cross-origin-resource-policy',
  'cache-control',
  'vary',
  'x-robots-tag',
];

/** Chromium joins the values of a repeated header with line breaks. A nonce and a report's address vary or hold keys. */
const steady = (value: string): string =>
  oneLine(value.replaceAll('\n', ', '))
    .replace(/'nonce-[^']*'/gi, "'nonce-'")
    .replace(/\breport-uri [^;,]*/gi, 'report-uri');

function redirectsIn(requests: RequestRecord[], appUrl: string): Redirect[] {
  const documents = requests.filter(({ type }) => type === 'document');
  return documents.flatMap(({ url, status = 0 }, index) => {
    const next = documents[index + 1];
    if (!next || status < 300 || status >= 400) return [];
    return [{ from: appRelative(appUrl, url), to: appRelative(appUrl, next.url), status }];
  });
}

/** `sources` are the reply's headers, and those that the page gives in meta tags. */
export function documentHeaders(
  sources: Record<string, string>[],
  requests: RequestRecord[],
  appUrl: string,
): DocumentHeaders {
  const values = COMPARED.flatMap((name) => {
    const value = sources.flatMap((headers) => headers[name] || []).join(', ');
    return value ? [[name, truncate(steady(value), MAX_VALUE_LENGTH)] as const] : [];
  });
  return { values: Object.fromEntries(values), redirects: redirectsIn(requests, appUrl) };
}
