// The requests of one visit, and which of them are worth waiting for.
import { EventEmitter, once } from 'node:events';
import type { RequestListener, RequestStart, ResponseStart } from '../browser/port.js';
import type { RequestRecord } from '../model/index.js';
import { jsonWithoutSecrets } from '../text/secret-names.js';
import { truncate } from '../text/text.js';
import { POLL_ROUNDS, pollKey } from '../url/polling.js';
import { storyIdIn } from '../url/story.js';
import { appRelative, withoutQuery } from '../url/url.js';
import { logDropped } from '../util/debug.js';
import { shapeOf } from '../util/json-shape.js';
import { describeCall } from './payload.js';
import { isThirdParty } from './third-party.js';

/** A page cannot do without its code, which a development server may first have to compile. */
const CODE_CAP_MS = 20_000;
const CAP_MS = 5000;
/** For a call that never answered on an earlier page of this app, such as a long poll. */
const KNOWN_OPEN_CAP_MS = 300;
const MAX_REQUESTS = 5000;
const MAX_URL_LENGTH = 2000;
const MAX_REPLY_LENGTH = 300;
const MAX_REMEMBERED_CALLS = 20_000;
const MAX_DOCUMENT_MB = 50;
/** Chromium counts what a call sends against the room for its reply. */
const MAX_CALL_MB = 20;

/** What the visits to one app have learned of its calls: true where one has answered. */
export type CallMemory = Map<string, boolean>;

interface OpenRequest {
  record: RequestRecord;
  call: string;
  waitUntilMs: number;
}

export interface Oversize {
  /** Something of the page goes unchecked. */
  note(limit: string): void;
  /** The page cannot be read at all. */
  giveUp(reason: string): void;
}

/** A reply that has arrived. */
export interface CodeFile {
  record: RequestRecord;
  bytes?: number;
  /** What the browser got, in an engine that keeps it. */
  text(): Promise<string | undefined>;
}

export interface RequestLog {
  start(request: RequestStart): RequestListener;
  documentChanged(): void;
  /** Changes whenever a request that is waited for starts or ends. */
  activity(): number;
  /** How many requests have begun. */
  started(): number;
  /** After a step of a flow, a call that is made again is an answer to that step, and no polling. */
  forgetAnswers(): void;
  /** Whether a request outlived its cap, and so may hold up the load event. */
  gaveUp(): boolean;
  /** The calls and scripts that are still open, past their caps too. */
  unanswered(): string[];
  lastCall(): string;
  /** Resolves when no request is worth waiting for, or at the given time. */
  idle(untilMs: number, options?: { patient: boolean }): Promise<void>;
  /** The top frame's latest document request. */
  lastDocument(): RequestRecord | undefined;
  /** The start of the JSON with which a server last refused this call. It is in no record, and so in no baseline. */
  refusalOf(request: RequestRecord): string | undefined;
  /** Of a document. They hold cookies, and so are no part of its record. */
  headersOf(document: RequestRecord): Record<string, string> | undefined;
  /** Scripts and style sheets. */
  codeFiles(): CodeFile[];
  /** What the page's markup is made from: the app's documents, scripts and replies to calls. */
  markupFiles(): CodeFile[];
  snapshot(): { records: RequestRecord[]; dropped: number };
}

const callOf = ({ method, url, body }: RequestStart): string =>
  pollKey(`${method} ${url.slice(0, MAX_URL_LENGTH)} ${body?.slice(0, 500) ?? ''}`);

const refusalKey = ({ method, url, status }: RequestRecord): string => `${method} ${url} ${status}`;

const UNHEARD: RequestListener = { responded: () => undefined, ended: () => undefined };

export function createRequestLog(
  appUrl: string,
  memory: CallMemory,
  oversize: Oversize,
  notReplayed?: ReadonlySet<string>,
): RequestLog {
  const records: RequestRecord[] = [];
  const files: CodeFile[] = [];
  const open = new Set<OpenRequest>();
  const headersOf = new Map<RequestRecord, Record<string, string>>();
  const answers = new Map<string, number>();
  const refusals = new Map<string, string>();
  const changes = new EventEmitter();
  let [activity, dropped, lastCall] = [0, 0, ''];

  function capOf({ type, thirdParty }: RequestRecord, call: string): number {
    if (type === 'stream' || type === 'media' || (answers.get(call) ?? 0) >= POLL_ROUNDS) return 0;
    if (type === 'api' && memory.get(call) === false) return KNOWN_OPEN_CAP_MS;
    return !thirdParty && /^(document|script|stylesheet)$/.test(type) ? CODE_CAP_MS : CAP_MS;
  }

  async function recordShape(
    record: RequestRecord,
    body: Promise<string | undefined>,
    sent = '',
  ): Promise<void> {
    try {
      const text = await body;
      const path = withoutQuery(appRelative(appUrl, record.url));
      const why =
        sent.length > MAX_CALL_MB * 1e6
          ? `The request to ${path} sends ${Math.round(sent.length / 1e6)} MB, and the browser keeps up to ${MAX_CALL_MB} MB of a call, so its reply's`
          : `The reply to ${path} is too large to read, so its`;
      if (text === undefined) return oversize.note(`${why} shape is not compared.`);
      const reply: unknown = JSON.parse(text);
      record.responseShape = shapeOf(reply);
      if ((record.status ?? 0) >= 400)
        refusals.set(refusalKey(record), truncate(jsonWithoutSecrets(reply), MAX_REPLY_LENGTH));
    } catch (error) {
      logDropped("reading a reply's shape")(error);
    }
  }

  const arrived = (types: RegExp): CodeFile[] =>
    files.filter(({ record }) => record.outcome === 'finished' && types.test(record.type));

  function stopWaitingFor(entry: OpenRequest): void {
    if (!open.delete(entry)) return;
    activity++;
    changes.emit('change');
  }

  return {
    start(request) {
      const { method, type, url } = request;
      if (records.length >= MAX_REQUESTS && type !== 'document') {
        dropped++;
        return UNHEARD;
      }
      const record: RequestRecord = {
        method,
        url: truncate(url, MAX_URL_LENGTH),
        type,
        thirdParty: isThirdParty(appUrl, url),
        outcome: 'pending',
        ...(type === 'api' && describeCall(request)),
      };
      let json: ResponseStart | undefined;
      const call = (lastCall = callOf(request));
      const capMs = capOf(record, call);
      const entry: OpenRequest = { record, call, waitUntilMs: performance.now() + capMs };
      records.push(record);
      if (capMs > 0) {
        open.add(entry);
        activity++;
      }
      return {
        responded(response) {
          const { status, contentType, headers = {}, bytes = 0 } = response;
          if (type === 'document' && /html|json/.test(contentType) && bytes > MAX_DOCUMENT_MB * 1e6)
            oversize.giveUp(
              `its document has ${Math.ceil(bytes / 1e6)} MB, and uiv reads up to ${MAX_DOCUMENT_MB} MB`,
            );
          if (type === 'document') headersOf.set(record, headers);
          if (type === 'document' && headers['x-robots-tag']) record.robots = headers['x-robots-tag'];
          if (/^(document|script|stylesheet|api)$/.test(type) && (status < 300 || status === 304))
            files.push({ record, bytes, text: () => Promise.resolve(response.body?.()) });
          // Storybook's index changes with each story that is added, which is no change to the others.
          const isIndex = url.endsWith('/index.json') && storyIdIn(records[0]?.url ?? '') !== undefined;
          if (type === 'api' && /json/.test(contentType) && !isIndex) json = response;
          // A warm cache is uiv's doing, and no difference between two apps.
          record.status = status === 304 ? 200 : status;
          if (!contentType.includes('event-stream')) return;
          record.type = 'stream';
          stopWaitingFor(entry);
        },
        ended(outcome, failure) {
          record.outcome = outcome;
          if (notReplayed?.has(`${method} ${url}`)) record.notReplayed = true;
          if (outcome === 'failed') record.failure = failure;
          if (
            type === 'api' &&
            outcome === 'finished' &&
            (memory.size < MAX_REMEMBERED_CALLS || memory.has(call))
          )
            memory.set(call, true);
          if (type !== 'document') answers.set(call, (answers.get(call) ?? 0) + 1);
          if (outcome === 'finished' && json?.body)
            void recordShape(record, json.body(), request.body).then(() => stopWaitingFor(entry));
          else stopWaitingFor(entry);
        },
      };
    },
    documentChanged() {
      const current = records.findLastIndex((record) => record.type === 'document');
      const left = new Set(
        records.slice(0, Math.max(0, current)).filter((record) => record.outcome === 'pending'),
      );
      for (const record of left) record.outcome = 'aborted';
      for (const entry of open) if (left.has(entry.record)) stopWaitingFor(entry);
      activity++;
    },
    activity: () => activity,
    started: () => records.length + dropped,
    forgetAnswers: () => answers.clear(),
    gaveUp: () => [...open].some((entry) => entry.waitUntilMs <= performance.now()),
    unanswered: () =>
      [...open].filter(({ record }) => /^(api|script)$/.test(record.type)).map(({ call }) => call),
    lastCall: () => lastCall,
    async idle(untilMs, options) {
      for (;;) {
        const lastMs = [...open].reduce(
          (last, entry) => Math.max(last, options?.patient ? untilMs : entry.waitUntilMs),
          0,
        );
        const remainingMs = Math.min(lastMs, untilMs) - performance.now();
        if (remainingMs <= 0) break;
        await once(changes, 'change', { signal: AbortSignal.timeout(Math.ceil(remainingMs)) }).catch(
          () => undefined,
        );
      }
      for (const { call, record, waitUntilMs } of open) {
        if (record.type === 'api' && waitUntilMs <= performance.now() && !memory.has(call))
          memory.set(call, false);
      }
    },
    lastDocument: () =>
      records.findLast((record) => record.type === 'document' && record.outcome !== 'aborted'),
    refusalOf: (request) => refusals.get(refusalKey(request)),
    headersOf: (document) => headersOf.get(document),
    codeFiles: () => arrived(/^(script|stylesheet)$/),
    markupFiles: () => arrived(/^(document|script|api)$/).filter(({ record }) => !record.thirdParty),
    snapshot: () => ({ records: structuredClone(records), dropped }),
  };
}
