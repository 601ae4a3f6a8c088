// The server of `uiv review`. Whoever can reach it may read the report; only the page at its own address may write.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import pLimit from 'p-limit';
import { LOOPBACK } from '../apps/ports.js';
import type { Decision, DecisionReply } from '../model/index.js';
import { renderHtml } from '../report/html.js';
import type { Review } from '../stored-run/review.js';
import { logDropped } from '../util/debug.js';
import { messageOf, UivError } from '../util/error.js';
import { type ReportServer, serveReport } from './serve-report.js';

const MAX_BODY_BYTES = 1_000_000;
const MAX_REASON_LENGTH = 1000;

/** Longer than the time between two decisions that are made in a row. */
const WRITE_REPORTS_AFTER_MS = 3000;

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy': "frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
};

class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
}

const isListOf = (value: unknown, type: 'string' | 'number'): boolean =>
  Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === type);

function parseDecision(text: string): Decision & { run: string } {
  let body: Record<string, unknown>;
  try {
    body = Object(JSON.parse(text)) as Record<string, unknown>;
  } catch {
    throw new Refusal(400, 'The request is not JSON.');
  }
  const { action, ids, reason, pages, run } = body;
  const isWhole =
    (action === 'accept' && isListOf(ids, 'string') && typeof reason === 'string') ||
    (action === 'take-back' && isListOf(ids, 'string')) ||
    (action === 'approve' && (pages === undefined || isListOf(pages, 'number')));
  if (!isWhole || typeof run !== 'string') throw new Refusal(400, 'The request is not a decision.');
  if (typeof reason === 'string' && reason.length > MAX_REASON_LENGTH)
    throw new Refusal(400, `A reason may have up to ${MAX_REASON_LENGTH} characters.`);
  return body as unknown as Decision & { run: string };
}

async function readDecision(request: IncomingMessage): Promise<Decision & { run: string }> {
  // Node reads no more of a body than its header says.
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
    throw new Refusal(413, `A decision needs a length, of up to ${MAX_BODY_BYTES} bytes.`);
  return parseDecision(Buffer.concat(await request.toArray()).toString());
}

const explain = (error: unknown): string =>
  error instanceof UivError && error.fix ? `${error.message} ${error.fix}` : messageOf(error);

/** `onDone` hears of each decision that was written. */
export async function serveReview(
  dir: string,
  review: Review,
  onDone: (sentence: string) => void,
): Promise<ReportServer> {
  const token = randomBytes(16).toString('hex');
  const oneAtATime = pLimit(1);
  // A new run may hold the folder, and then writes its own.
  const writeReports = (): Promise<void> =>
    oneAtATime(() => review.writeReports()).catch(logDropped('rewriting the reports'));
  const whenIdle = setTimeout(() => void writeReports(), WRITE_REPORTS_AFTER_MS).unref();

  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    whenIdle.refresh();
    return oneAtATime(work).finally(() => whenIdle.refresh());
  }

  function isToken(given: string | null | undefined): boolean {
    const [a, b] = [Buffer.from(given ?? ''), Buffer.from(token)];
    return a.length === b.length && timingSafeEqual(a, b);
  }

  async function decide(request: IncomingMessage): Promise<DecisionReply> {
    const { origin, host, authorization } = request.headers;
    if (origin !== `http://${host}`) throw new Refusal(403, "Only the review's own page may decide.");
    if (!isToken(authorization?.replace(/^Bearer /, '')))
      throw new Refusal(403, 'The token is wrong. Open the address that `uiv review` printed.');
    const decision = await readDecision(request);
    const reply = await inTurn(() => review.decide(decision, decision.run));
    if (reply.done) onDone(reply.done);
    return reply;
  }

  async function handle(
    request: IncomingMessage,
    response: ServerResponse,
    files: RequestListener,
  ): Promise<void> {
    // Another site can point a name of its own at this machine, and would then count as the same origin.
    const hosts = [LOOPBACK, 'localhost'].map((name) => `${name}:${request.socket.localPort}`);
    if (!hosts.includes(request.headers.host ?? '')) throw new Refusal(403, `Open it as http://${hosts[0]}.`);
    const { pathname, searchParams } = new URL(`http://host${request.url?.replace(/^\/*/, '/')}`);
    if (request.method === 'POST' && pathname === '/decisions')
      return send(response, 200, 'application/json', JSON.stringify(await decide(request)));
    if (request.method !== 'GET' || !['/', '/report.html'].includes(pathname))
      return files(request, response);
    const page = isToken(searchParams.get('token'))
      ? await inTurn(() => review.page())
      : renderHtml(review.report());
    send(response, 200, 'text/html', page);
  }

  const server = await serveReport(dir, (files) => (request, response) => {
    handle(request, response, files).catch((error: unknown) => {
      const status = error instanceof Refusal ? error.status : 500;
      if (request.method === 'POST')
        send(response, status, 'application/json', JSON.stringify({ error: explain(error) }));
      else send(response, status, 'text/plain', explain(error));
    });
  });
  return {
    url: `${server.url}?token=${token}`,
    // A decision that is being written is finished first.
    async close() {
      clearTimeout(whenIdle);
      await writeReports();
      await oneAtATime(() => server.close());
    },
  };
}
