// Tells a listener of a Puppeteer page's requests, and blocks or answers those that the scenario names.
import type { HTTPRequest, HTTPResponse, Page } from 'puppeteer-core';
import type { ResourceType } from '../model/index.js';
import { logDropped } from '../util/debug.js';
import { createHeaderMemory } from './cache.js';
import type { RequestListener, RequestStart, TabListener, TabOptions } from './port.js';
import { allowingHeaders, bytesOf } from './request-type.js';

const TYPES: Record<string, ResourceType> = {
  script: 'script',
  stylesheet: 'stylesheet',
  image: 'image',
  font: 'font',
  media: 'media',
  fetch: 'api',
  xhr: 'api',
  eventsource: 'stream',
  ping: 'stream',
  prefetch: 'stream',
};

/** Chromium keeps no larger body, but for one that the page took as a blob. */
const MAX_BODY_SIZE = 20_000_000;

async function bodyOf(response: HTTPResponse, bytes = 0): Promise<string | undefined> {
  if (bytes > MAX_BODY_SIZE) return undefined;
  return response.text().catch((error: unknown) => {
    if (!String(error).includes('evicted')) throw error;
    return undefined;
  });
}

function describe(page: Page, request: HTTPRequest): RequestStart {
  const navigates = request.frame() === page.mainFrame() ? 'document' : 'frame';
  return {
    method: request.method(),
    url: request.url(),
    type: request.isNavigationRequest() ? navigates : (TYPES[request.resourceType()] ?? 'other'),
    body: request.postData(),
  };
}

function resolve(
  request: HTTPRequest,
  decision: ReturnType<NonNullable<TabOptions['intercept']>>,
): Promise<void> {
  if (decision === 'continue') return request.continue();
  if (decision === 'block') return request.abort('blockedbyclient');
  if ('addHeaders' in decision)
    return request.continue({ headers: { ...request.headers(), ...decision.addHeaders } });
  return request.respond({
    status: decision.status,
    headers: { ...allowingHeaders(request.headers()), ...decision.headers },
    body: bytesOf(decision),
  });
}

/** Puppeteer has it, and does not declare it. */
export const idOf = (request: HTTPRequest): string => (request as HTTPRequest & { id: string }).id;

/** A redirect keeps a request's id. */
const hopOf = (request: HTTPRequest): string => `${idOf(request)} ${request.url()}`;

/** For open requests whose end the page will not hear. */
export type EndRequests = (test: (request: HTTPRequest) => boolean, outcome: 'finished' | 'aborted') => void;

export async function listenToRequests(
  page: Page,
  listener: () => TabListener | undefined,
  intercept: TabOptions['intercept'],
): Promise<EndRequests> {
  const listeners = new WeakMap<HTTPRequest, RequestListener | undefined>();
  const open = new Map<string, HTTPRequest>();

  function begin(request: HTTPRequest, start: RequestStart): void {
    // Chromium intercepts a font twice, once to try the cache. Puppeteer makes two requests of that, and ends only the second.
    const twin = open.get(hopOf(request));
    listeners.set(request, twin ? listeners.get(twin) : listener()?.requested(start));
    open.set(hopOf(request), request);
  }

  function end(request: HTTPRequest, ...result: Parameters<RequestListener['ended']>): void {
    open.delete(hopOf(request));
    listeners.get(request)?.ended(...result);
  }

  page.on('request', (request) => {
    const start = describe(page, request);
    const overNetwork = /^https?:/.test(start.url);
    // Of a worklet's request the page hears only that it is intercepted, and never that it has ended.
    const isOwn = request.resourceType() !== 'preflight' && !idOf(request).startsWith('interception-job');
    if (overNetwork && isOwn) begin(request, start);
    // The page may be gone before the answer reaches it.
    if (intercept)
      resolve(request, overNetwork ? intercept(start) : 'continue').catch(logDropped('resolving a request'));
  });
  const wholeHeaders = createHeaderMemory();
  page.on('response', (response) => {
    const headers = response.headers();
    const bytes = Number(headers['content-length']) || undefined;
    listeners.get(response.request())?.responded({
      status: response.status(),
      contentType: headers['content-type'] ?? '',
      headers: wholeHeaders(response.url(), response.status(), headers),
      bytes: /^\s*attachment/i.test(headers['content-disposition'] ?? '') ? undefined : bytes,
      body: () => bodyOf(response, bytes),
    });
  });
  page.on('requestfinished', (request) => end(request, 'finished'));
  page.on('requestfailed', (request) => {
    const failure = request.failure()?.errorText ?? 'failed';
    const outcome = /BLOCKED_BY_CLIENT/.test(failure)
      ? 'blocked'
      : /ABORTED/.test(failure)
        ? 'aborted'
        : 'failed';
    end(request, outcome, failure);
  });
  if (intercept) await page.setRequestInterception(true);
  return (test, outcome) => [...open.values()].filter(test).forEach((request) => end(request, outcome));
}
