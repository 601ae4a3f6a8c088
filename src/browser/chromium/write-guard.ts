// Asks before each request of a tab leaves the browser, whether a frame, a worker or a service worker sends it.
import type { CDPSession, Page, Protocol, WebWorker } from 'puppeteer-core';
import { allOrLog, logDropped } from '../../util/debug.js';
import type { RequestStart, WriteGuard } from '../port.js';

/** A socket's messages pass no interceptor. */
const WITHOUT_SOCKETS = 'WebSocket.prototype.send = () => {};';
/** Chromium cannot start to intercept for a shared worker that is already running. */
const READING_ONLY = `${WITHOUT_SOCKETS} {
  const reads = (method = 'GET') => /^(GET|HEAD|OPTIONS)$/i.test(method);
  const [fetch, open] = [self.fetch, XMLHttpRequest.prototype.open];
  self.fetch = (input, init) => reads(init?.method ?? input?.method) ? fetch(input, init) : new Promise(() => {});
  XMLHttpRequest.prototype.open = function (method, ...rest) { if (reads(method)) open.call(this, method, ...rest); };
}`;

function bodyOf({ hasPostData, postData, postDataEntries }: Protocol.Network.Request): string | undefined {
  const entries = postDataEntries?.map(({ bytes = '' }) => Buffer.from(bytes, 'base64').toString());
  return postData ?? (hasPostData ? entries?.join('') || '(a file or a stream)' : undefined);
}

/** Returns the undo, which must wait until the page is gone. It gives false where a worker may outlive the page. */
export async function holdWrites(
  page: Page,
  session: CDPSession,
  guard: WriteGuard,
): Promise<() => Promise<boolean>> {
  const { frameTree } = await session.send('Page.getFrameTree');

  function typeOf({ resourceType, frameId }: Protocol.Fetch.RequestPausedEvent): RequestStart['type'] {
    if (resourceType === 'Document') return frameId === frameTree.frame.id ? 'document' : 'frame';
    return /^(XHR|Fetch)$/.test(resourceType) ? 'api' : 'other';
  }

  const answerOn =
    (client: CDPSession) =>
    (paused: Protocol.Fetch.RequestPausedEvent): void => {
      const { requestId, request } = paused;
      const start = { method: request.method, url: request.url, type: typeOf(paused), body: bodyOf(request) };
      // For any other reason, a navigation would end on the browser's error page.
      const answer = guard.allows(start)
        ? client.send('Fetch.continueRequest', { requestId })
        : client.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
      answer.catch(logDropped('answering a held request'));
    };
  const onPaused = answerOn(session);
  const onDownload = ({ suggestedFilename }: Protocol.Page.DownloadWillBeginEvent): void =>
    guard.downloaded(suggestedFilename);
  const guardWorker = (worker: WebWorker): Promise<unknown> =>
    worker.client
      .send('Runtime.evaluate', { expression: WITHOUT_SOCKETS })
      .catch(logDropped('guarding a worker'));
  const onWorker = (worker: WebWorker): void => void guardWorker(worker);

  const outsidePage = page
    .browserContext()
    .targets()
    .filter((target) => /^(service|shared)_worker$/.test(target.type()));
  session.on('Fetch.requestPaused', onPaused).on('Page.downloadWillBegin', onDownload);
  page.on('workercreated', onWorker);
  const [{ identifier }] = await Promise.all([
    page.evaluateOnNewDocument(guard.preload),
    session.send('Fetch.enable'),
    ...page.workers().map(guardWorker),
    // One that has stopped since it was listed sends nothing.
    allOrLog(
      'guarding a service worker',
      outsidePage.map(async (target) => {
        const client = await target.createCDPSession();
        client.on('Fetch.requestPaused', answerOn(client));
        await client.send('Fetch.enable');
        const isShared = String(target.type()) === 'shared_worker';
        await client.send('Runtime.evaluate', { expression: isShared ? READING_ONLY : WITHOUT_SOCKETS });
      }),
    ),
  ]);

  return async () => {
    await Promise.all([session.send('Fetch.disable'), page.removeScriptToEvaluateOnNewDocument(identifier)]);
    session.off('Fetch.requestPaused', onPaused).off('Page.downloadWillBegin', onDownload);
    page.off('workercreated', onWorker);
    return outsidePage.length === 0;
  };
}
