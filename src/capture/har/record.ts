// Records visits' API calls, for `--save-har`.
import type { RequestListener, RequestStart, ResponseStart } from '../../browser/port.js';
import type { Place } from '../../model/index.js';
import type { Secrets } from '../../store/secrets.js';
import { isSecretParameter, REDACTED } from '../../text/secret-names.js';
import { queryOf } from '../../url/url.js';
import { logDropped } from '../../util/debug.js';
import { groupBy } from '../../util/group-by.js';
import { parseJson } from '../../util/json.js';
import { VERSION } from '../../util/package-file.js';
import { visitName } from './replay.js';

/** The browser hands a body over as text, which would spoil any other kind. */
const IS_TEXT = /^$|json|xml|graphql|^text\/(plain|csv)/i;
/** Left out: what is secret, and what differs in every reply. */
const UNSAVED_HEADER =
  /cookie|authenticat|authoriz|token|secret|session|csrf|xsrf|api-?key|^(date|etag|content-(length|encoding))$/;
const JSON_TEXT_FIELD = /("([^"\\]{1,100})"\s*:\s*)"((?:[^"\\]|\\.)*)"/g;
const FORM_DATA_FIELD = /(^Content-Disposition: form-data; name="([^"]*)"\r\n\r\n)(.*)/gim;
const JWT = /\b(eyJ[\w-]+\.eyJ[\w-]+\.)[\w-]+/g;

interface Call {
  request: RequestStart;
  response: ResponseStart;
  text: string;
  startedAt: Date;
}

interface RecordedVisit {
  place: Place;
  calls: Promise<Call | void>[];
}

/** Listens in on one request of a visit. */
export type RequestTap = (request: RequestStart, listener: RequestListener) => RequestListener;

export interface HarRecorder {
  tapFor(place: Place): RequestTap;
  /** Called once all visits have ended, when all secrets are known. */
  toHar(secrets: Secrets): Promise<{ json: string; count: number }>;
}

/** An app may read a token's claims, so only its signature goes, without which it opens nothing. */
function withoutSecrets(body: string, secrets: Secrets): string {
  const isSecret = (name: string, value: string): boolean =>
    value !== '' && !value.endsWith('.redacted') && isSecretParameter(name, value);
  const named = body
    .replace(JWT, '$1redacted')
    .replace(JSON_TEXT_FIELD, (all, head: string, name: string, value: string) =>
      isSecret(name, value) ? `${head}"${REDACTED}"` : all,
    )
    .replace(FORM_DATA_FIELD, (all, head: string, name: string, value: string) =>
      isSecret(name, value) ? `${head}${REDACTED}` : all,
    );
  // As a query, so that a form's first field is redacted by its name too.
  if (parseJson(named) === undefined) return secrets.inText(`?${named}`).slice(1);
  return secrets.inJson(named);
}

function entryOf({ request, response, text, startedAt }: Call, place: Place, secrets: Secrets): object {
  const { status, contentType: mimeType, headers = {} } = response;
  const unknown = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1, bodySize: -1 };
  const [url, body] = [secrets.inText(request.url), withoutSecrets(text, secrets)];
  return {
    pageref: visitName(place),
    _user: place.as,
    startedDateTime: startedAt.toISOString(),
    time: 0,
    request: {
      method: request.method,
      url,
      headers: [],
      queryString: [...queryOf(url)].map(([name, value]) => ({
        name,
        value,
      })),
      postData: request.body && {
        mimeType: /^\s*[[{]/.test(request.body) ? 'application/json' : 'text/plain',
        text: withoutSecrets(request.body, secrets),
      },
      ...unknown,
    },
    response: {
      status: status === 304 ? 200 : status,
      statusText: '',
      headers: Object.entries(headers)
        .filter(([name]) => !UNSAVED_HEADER.test(name))
        .map(([name, value]) => ({ name, value: secrets.inText(value) })),
      content: { size: Buffer.byteLength(body), mimeType, text: body },
      redirectURL: secrets.inText(headers['location'] ?? ''),
      ...unknown,
    },
    cache: {},
    timings: { send: 0, wait: 0, receive: 0 },
  };
}

/** Of several visits to one page, the first is kept whole. The others add the calls that it did not make. */
async function callsOf(visits: RecordedVisit[]): Promise<Call[]> {
  const keyOf = ({ request: { method, url, body } }: Call): string => `${method} ${url} ${body}`;
  const kept: Call[] = [];
  for (const visit of visits) {
    const known = new Set(kept.map(keyOf));
    for (const call of await Promise.all(visit.calls)) if (call && !known.has(keyOf(call))) kept.push(call);
  }
  return kept;
}

async function read(request: RequestStart, response: ResponseStart, startedAt: Date): Promise<Call> {
  const isEmpty = request.method === 'HEAD' || [204, 205, 301, 302, 303, 307, 308].includes(response.status);
  const text = isEmpty ? '' : await response.body?.();
  if (text === undefined) throw new Error('its body is too large');
  return { request, response, text, startedAt };
}

export function createHarRecorder(): HarRecorder {
  const visits: RecordedVisit[] = [];
  return {
    tapFor(place) {
      const calls: RecordedVisit['calls'] = [];
      visits.push({ place, calls });
      return (request, listener) => {
        if (request.type !== 'api') return listener;
        // A call keeps the place at which it began.
        const [index, startedAt] = [calls.push(Promise.resolve()) - 1, new Date()];
        let reply: ResponseStart | undefined;
        return {
          responded: (response) => listener.responded((reply = response)),
          ended(outcome, failure) {
            // Chromium calls a reply with no body aborted.
            if (reply && (outcome === 'finished' || reply.status === 204) && IS_TEXT.test(reply.contentType))
              calls[index] = read(request, reply, startedAt).catch(logDropped('recording a call'));
            listener.ended(outcome, failure);
          },
        };
      };
    },
    async toHar(secrets) {
      const [pages, entries]: [object[], object[]] = [[], []];
      const byName = groupBy(visits, ({ place }) => visitName(place));
      // By name, since visits overlap and their order is chance.
      for (const id of [...byName.keys()].sort()) {
        const same = byName.get(id) ?? [];
        const calls = await callsOf(same);
        if (!calls[0] || !same[0]) continue;
        pages.push({ id, title: id, startedDateTime: calls[0].startedAt.toISOString(), pageTimings: {} });
        for (const call of calls) entries.push(entryOf(call, same[0].place, secrets));
      }
      const log = { version: '1.2', creator: { name: 'uiv', version: VERSION }, pages, entries };
      return { json: `${JSON.stringify({ log }, null, 2)}\n`, count: entries.length };
    },
  };
}
