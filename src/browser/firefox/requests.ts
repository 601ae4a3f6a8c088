// Tells of a tab's requests from BiDi's events, and blocks or answers those that the scenario names.
import { logDropped } from '../../util/debug.js';
import { createHeaderMemory } from '../cache.js';
import type { Interception, RequestListener, RequestStart, TabOptions } from '../port.js';
import type { RecorderLink } from '../recorder.js';
import { allowingHeaders, isPreflight, requestType } from '../request-type.js';
import type { Bidi, BidiEvents } from './bidi.js';

type RequestEvent = BidiEvents['network.beforeRequestSent'];
type Headers = RequestEvent['request']['headers'];
type Bytes = Headers[number]['value'];

const MAX_BODY_SIZE = 5_000_000;

const textOf = ({ type, value }: Bytes): string =>
  type === 'string' ? value : Buffer.from(value, 'base64').toString();
export const plain = (headers: Headers): Record<string, string> =>
  Object.fromEntries(headers.map(({ name, value }) => [name.toLowerCase(), textOf(value)]));
const listed = (headers: Record<string, string>): Headers =>
  Object.entries(headers).map(([name, value]) => ({ name, value: { type: 'string', value } }));

/** One request through all its redirects. */
interface TrackedRequest {
  origin: string;
  /** Of the latest hop. It is told of only once the body that it sends has been read. */
  hop: Promise<RequestListener | undefined>;
  added: string[];
}

export interface RequestWatch {
  top: string;
  userContext: string;
  owns: (context: string | null) => boolean;
  link: RecorderLink;
  intercept: TabOptions['intercept'];
}

export async function listenToRequests(
  bidi: Bidi,
  { top, userContext, owns, link, intercept }: RequestWatch,
): Promise<void> {
  const exchanges = new Map<string, TrackedRequest>();
  const read = async (request: string, dataType: 'request' | 'response'): Promise<string> =>
    textOf((await bidi.send('network.getData', { request, dataType: dataType as never })).bytes);

  function describe({ request, context, navigation }: RequestEvent): RequestStart {
    const headers = plain(request.headers);
    const type = requestType(
      request.url,
      headers,
      request.destination || (/fetch|xmlhttp/.test(request.initiatorType ?? '') ? 'empty' : 'other'),
    );
    const navigates = navigation !== null || type === 'document' || type === 'frame';
    const asked = request.initiatorType === 'beacon' ? 'stream' : type;
    return {
      method: request.method,
      url: request.url,
      type: navigates ? (context === top ? 'document' : 'frame') : asked,
    };
  }

  function resolve(
    { request: { request, headers } }: RequestEvent,
    decision: Interception,
    exchange: TrackedRequest,
  ): Promise<unknown> {
    if (decision === 'block') return bidi.send('network.failRequest', { request });
    if (decision !== 'continue' && 'status' in decision) {
      const answer = listed({ ...allowingHeaders(plain(headers)), ...decision.headers });
      return bidi.send('network.provideResponse', {
        request,
        statusCode: decision.status,
        headers: answer,
        body: { type: decision.encoding ?? 'string', value: decision.body },
      });
    }
    // Firefox takes a request's headers along to wherever it is redirected.
    const adding = decision === 'continue' ? {} : decision.addHeaders;
    exchange.added.push(...Object.keys(adding).map((name) => name.toLowerCase()));
    const kept = headers.filter(({ name }) => !exchange.added.includes(name.toLowerCase()));
    return bidi.send('network.continueRequest', {
      request,
      headers: exchange.added.length > 0 ? [...kept, ...listed(adding)] : undefined,
    });
  }

  bidi.on('network.beforeRequestSent', (event) => {
    if (!owns(event.context)) return;
    const { request: id, url, method, headers, bodySize } = event.request;
    const overNetwork = /^https?:/.test(url);
    const start = overNetwork ? describe(event) : undefined;
    const decision = (start && intercept?.(start)) ?? 'continue';
    const earlier = exchanges.get(id);
    const tell = async (): Promise<RequestListener | undefined> => {
      if (!start || isPreflight(method, plain(headers))) return undefined;
      const body = bodySize
        ? await read(id, 'request').catch(logDropped('reading a request body'))
        : undefined;
      const listener = link.requested({ ...start, body }, earlier?.origin);
      if (decision === 'block') listener.ended('blocked');
      return listener;
    };
    const exchange = { origin: earlier?.origin ?? url, added: earlier?.added ?? [], hop: tell() };
    exchanges.set(id, exchange);
    void earlier?.hop.then((listener) => listener?.ended('finished'));
    // The page may be gone before the answer reaches it.
    if (event.isBlocked) resolve(event, decision, exchange).catch(logDropped('resolving a request'));
  });

  const wholeHeaders = createHeaderMemory();
  function responded({ request, response }: BidiEvents['network.responseStarted']): void {
    const headers = plain(response.headers);
    void exchanges.get(request.request)?.hop.then((listener) =>
      listener?.responded({
        status: response.status,
        contentType: headers['content-type'] ?? '',
        headers: wholeHeaders(request.url, response.status, headers),
        body: () => read(request.request, 'response'),
      }),
    );
  }
  bidi.on('network.responseStarted', responded);
  bidi.on('network.responseCompleted', (event) => {
    responded(event);
    const id = event.request.request;
    void exchanges.get(id)?.hop.then((listener) => listener?.ended('finished'));
    if (!('location' in plain(event.response.headers))) exchanges.delete(id);
  });
  bidi.on('network.fetchError', ({ request: { request: id }, errorText }) => {
    const outcome = /NS_BINDING_(ABORTED|CANCELLED)|NS_ERROR_ABORT|PARSED_DATA_CACHED/.test(errorText)
      ? 'aborted'
      : 'failed';
    void exchanges.get(id)?.hop.then((listener) => listener?.ended(outcome, errorText));
    exchanges.delete(id);
  });

  // An older Firefox keeps only responses, or no bodies at all.
  const keep = (...dataTypes: string[]): Promise<unknown> =>
    bidi.send('network.addDataCollector', {
      dataTypes: dataTypes as never,
      maxEncodedDataSize: MAX_BODY_SIZE,
      userContexts: [userContext],
    });
  await keep('request', 'response')
    .catch(() => keep('response'))
    .catch(logDropped('keeping response bodies'));
  if (intercept)
    await bidi.send('network.addIntercept', { phases: ['beforeRequestSent' as never], contexts: [top] });
}
