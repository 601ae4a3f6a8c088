import type { NetworkMock, ResourceType } from '../model/index.js';

const DESTINATIONS: Record<string, ResourceType> = {
  document: 'document',
  iframe: 'frame',
  frame: 'frame',
  script: 'script',
  worker: 'script',
  sharedworker: 'script',
  serviceworker: 'script',
  style: 'stylesheet',
  image: 'image',
  font: 'font',
  audio: 'media',
  video: 'media',
  empty: 'api',
};

/** Browsers name the destination only to secure and loopback origins. */
function guessDestination(url: string, headers: Record<string, string | undefined>): string {
  const { accept = '', referer, range } = headers;
  if (headers['upgrade-insecure-requests']) return referer ? 'iframe' : 'document';
  if (accept.startsWith('image/')) return 'image';
  if (accept.startsWith('text/css')) return 'style';
  const { pathname } = new URL(url);
  if (/\.([cm]?js|[jt]sx?|vue|svelte)$/.test(pathname)) return 'script';
  if (/\.(woff2?|[ot]tf)$/.test(pathname)) return 'font';
  return range ? 'video' : 'empty';
}

/** What a request is for, by its headers, whose names are in lower case. */
export function requestType(
  url: string,
  headers: Record<string, string | undefined>,
  destination = headers['sec-fetch-dest'],
): ResourceType {
  const isAside =
    headers['accept'] === 'text/event-stream' ||
    /prefetch/.test(headers['sec-purpose'] ?? headers['purpose'] ?? '') ||
    headers['ping-to'];
  return isAside ? 'stream' : (DESTINATIONS[destination ?? guessDestination(url, headers)] ?? 'other');
}

export const isPreflight = (method: string, headers: Record<string, unknown>): boolean =>
  method === 'OPTIONS' && 'access-control-request-method' in headers;

/** A mock stands in for a server that would have let this page read its answer. */
export const allowingHeaders = (headers: Record<string, string | undefined>): Record<string, string> => ({
  'access-control-allow-origin': headers['origin'] ?? '*',
  'access-control-allow-credentials': 'true',
  'access-control-allow-headers': headers['access-control-request-headers'] ?? '*',
  'access-control-allow-methods': headers['access-control-request-method'] ?? '*',
});

export const bytesOf = ({ body, encoding }: NetworkMock): Buffer => Buffer.from(body, encoding);
