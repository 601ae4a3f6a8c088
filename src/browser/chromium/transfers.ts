// Lists what a page loads, with true sizes: to the page itself, those of other origins are hidden.
import type { CDPSession } from 'puppeteer-core';
import type { Transfer } from '../cold-page.js';

export async function recordTransfers(session: CDPSession): Promise<Transfer[]> {
  const transfers: Transfer[] = [];
  const open = new Map<string, { transfer: Transfer; startSeconds: number }>();
  const { frameTree } = await session.send('Page.getFrameTree');

  function end(id: string, seconds: number, last: Partial<Transfer>): void {
    const entry = open.get(id);
    if (entry) Object.assign(entry.transfer, last, { durationMs: (seconds - entry.startSeconds) * 1000 });
    open.delete(id);
  }

  session.on('Network.requestWillBeSent', (event) => {
    const { requestId, request, type = 'Other', redirectResponse: hop, timestamp } = event;
    if (hop) end(requestId, timestamp, { status: hop.status, bytes: hop.encodedDataLength });
    if (!/^https?:/.test(request.url) || type === 'Preflight') return;
    const transfer: Transfer = {
      method: request.method,
      url: request.url,
      type,
      isTopDocument: type === 'Document' && event.frameId === frameTree.frame.id,
      bytes: 0,
      startedAtMs: event.wallTime * 1000,
    };
    transfers.push(transfer);
    // A worker's script is asked for here, and its end is told to the worker.
    if (event.loaderId === '') transfer.durationMs = 0;
    else open.set(requestId, { transfer, startSeconds: timestamp });
  });
  session.on('Network.responseReceived', ({ requestId, response }) => {
    const transfer = open.get(requestId)?.transfer;
    if (!transfer) return;
    transfer.status = response.status;
    if (response.mimeType === 'text/event-stream') transfer.type = 'EventSource';
    // A prefetched or fetched script is JavaScript all the same.
    else if (transfer.type === 'Other' && /javascript/.test(response.mimeType)) transfer.type = 'Script';
  });
  session.on('Network.dataReceived', ({ requestId, encodedDataLength }) => {
    const transfer = open.get(requestId)?.transfer;
    if (transfer) transfer.bytes += encodedDataLength;
  });
  session.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) =>
    end(requestId, timestamp, { bytes: encodedDataLength }),
  );
  session.on('Network.loadingFailed', ({ requestId, timestamp, errorText }) =>
    end(requestId, timestamp, /BLOCKED_BY_CLIENT/.test(errorText) ? { blocked: true } : {}),
  );
  await session.send('Network.enable');
  return transfers;
}
