// Sends a job's request to one app. It follows no redirect, and so never leaves that app.
import type { Validate } from '../http/json-schema.js';
import { type HttpResponse, request, RequestError } from '../http/request.js';
import type { Answer, Reply } from '../model/index.js';
import { isRead, PROBE_HOST, redirectingParameter, SLOW_MS } from '../model/index.js';
import { REDACTED } from '../text/secret-names.js';
import { truncate } from '../text/text.js';
import { appRelative, routeUrl, withoutQuery } from '../url/url.js';
import { parseJson } from '../util/json.js';
import { curlFor } from './curl.js';
import { escape } from './encode.js';
import type { RequestJob } from './job.js';
import { narrowedTo, schemeless } from './probes.js';
import { MAX_BODY_BYTES, replyOf, sightOf, textOf } from './reply.js';
import { isSecretName } from './secrets.js';

export interface Sender {
  appUrl: string;
  insecure: boolean;
  timeoutMs: number;
  signal: AbortSignal;
  validate: Validate;
  /** The headers that make a request to this address its user's. */
  login(url: string): Record<string, string>;
  redact: (text: string) => string;
}

export interface Sending {
  answer: Answer;
  /** The body of a reply. */
  text?: string;
  failure?: RequestError['failure'];
}

const MAX_EXCERPT_LENGTH = 300;

function withoutSecrets(reply: Reply, { redact }: Sender): Reply {
  const { excerpt, location, violations, shape } = reply;
  return {
    ...reply,
    excerpt: excerpt && truncate(redact(excerpt), MAX_EXCERPT_LENGTH),
    location: location && redact(location),
    violations: violations?.map(redact),
    shape: shape && Object.fromEntries(Object.entries(shape).map(([path, type]) => [redact(path), type])),
  };
}

async function sendOnce(job: RequestJob, sender: Sender, path = job.request.path): Promise<Sending> {
  const { method, purpose } = job.request;
  const { insecure, timeoutMs, signal, redact } = sender;
  const url = routeUrl(sender.appUrl, path);
  const login = sender.login(url);
  const headers = { ...login, ...job.headers };
  const isSecret = (name: string): boolean => name in login || (purpose === 'listed' && isSecretName(name));
  const shown = Object.entries(headers).map(([name, value]): [string, string] => [
    name,
    isSecret(name) ? REDACTED : redact(value),
  ]);
  const record = {
    path: path === job.request.path ? undefined : redact(path),
    curl: curlFor({
      method,
      url: redact(url),
      headers: Object.fromEntries(shown),
      body: job.body && redact(job.body),
      insecure,
    }),
  };
  const startedMs = performance.now();
  let response: HttpResponse;
  try {
    response = await request(url, {
      method,
      headers,
      body: job.body,
      insecure,
      timeoutMs,
      signal,
      maxBodyBytes: MAX_BODY_BYTES,
    });
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    return {
      answer: { ...record, failure: error.message, timedOut: error.failure === 'timeout' },
      failure: error.failure,
    };
  }
  const reply = replyOf(response, Math.round(performance.now() - startedMs), job, sender.validate);
  return { answer: { ...record, reply: withoutSecrets(reply, sender) }, text: textOf(response) };
}

/** The id of the first record in a list, which may be wrapped in an object. */
function firstId(json: unknown, field: string): unknown {
  const lists = [json, ...Object.values(json ?? {})].filter((value) => Array.isArray(value));
  const record = lists.find((list) => list.length > 0)?.[0] as Record<string, unknown> | null | undefined;
  return [field, 'id', '_id', 'uuid', 'slug']
    .map((key) => record?.[key])
    .find((id) => /^(string|number)$/.test(typeof id));
}

async function withRealId(job: RequestJob, sender: Sender, guessed: Sending): Promise<Sending> {
  const { lookup } = job;
  if (!lookup || ![400, 404, 422].includes(guessed.answer.reply?.status ?? 0)) return guessed;
  const { text = '' } = await sendOnce(
    { ...job, request: { ...job.request, method: 'GET' }, responses: {} },
    sender,
    lookup.list,
  );
  const id = firstId(parseJson(text), lookup.field);
  if (id === undefined || /^\.*$/.test(escape(id))) return guessed;
  return sendOnce(job, sender, `${lookup.before}${escape(id)}${lookup.after}`);
}

/** The first answer may have waited for a compiler or a cold cache, so a slow read is timed once more. */
async function retimed(job: RequestJob, sender: Sender, first: Sending, path?: string): Promise<Sending> {
  const { reply } = first.answer;
  if (!reply || !isRead(job.request.method) || reply.durationMs <= (job.request.withinMs ?? SLOW_MS))
    return first;
  const again = (await sendOnce(job, sender, path)).answer.reply;
  reply.durationMs = Math.min(reply.durationMs, again?.durationMs ?? Infinity);
  return first;
}

async function probeRedirect(job: RequestJob, sender: Sender): Promise<Sending> {
  const nameIn = ({ answer }: Sending): string | undefined =>
    answer.reply && redirectingParameter(answer.reply);
  const first = await sendOnce(job, sender);
  const status = first.answer.reply?.status ?? 0;
  const readsAnAddress = (status >= 300 && status < 500 && status !== 404) || !job.request.tentative;
  const path =
    nameIn(first) === undefined && readsAnAddress ? schemeless(job.request.path) : job.request.path;
  const found = path === job.request.path ? first : await sendOnce(job, sender, path);
  const name = nameIn(found);
  if (name === undefined) return first;
  if (path.split(PROBE_HOST).length <= 2) return found;
  const narrowed = await sendOnce(job, sender, narrowedTo(path, name));
  return nameIn(narrowed) === undefined ? found : narrowed;
}

async function probeLogin(job: RequestJob, sender: Sender): Promise<Sending> {
  const sending = await withRealId(job, sender, await sendOnce(job, sender));
  const {
    answer: { reply, path = job.request.path },
    text = '',
  } = sending;
  if (reply && reply.status < 300) reply.sight = sightOf(text);
  const from = routeUrl(sender.appUrl, path);
  const to = reply?.location && URL.canParse(reply.location, from) ? new URL(reply.location, from).href : '';
  const isFurtherIn = `${withoutQuery(to)}/`.startsWith(`${withoutQuery(from).replace(/\/$/, '')}/`);
  if (reply && isFurtherIn) reply.furtherIn = withoutQuery(appRelative(sender.appUrl, to));
  return sending;
}

export async function send(job: RequestJob, sender: Sender): Promise<Sending> {
  const { purpose } = job.request;
  if (purpose === 'redirect') return probeRedirect(job, sender);
  if (purpose === 'anonymous') return probeLogin(job, sender);
  const sending = await withRealId(job, sender, await sendOnce(job, sender));
  return purpose === 'invalid' ? sending : retimed(job, sender, sending, sending.answer.path);
}
