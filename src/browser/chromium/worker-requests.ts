// Chromium tells a page that its worker's script is asked for, and only the worker that it has come. Nobody hears the
// end of a request whose worker is shared or was terminated, and each visit would wait out that request's cap.
import type { CDPSession, Page, Protocol } from 'puppeteer-core';
import { type EndRequests, idOf } from '../puppeteer-requests.js';

export function endWorkerRequests(page: Page, session: CDPSession, end: EndRequests): void {
  const connection = session.connection();
  // The request for a worker's script has the id of that worker.
  const endScript = (targetId: string, outcome: 'finished' | 'aborted'): void =>
    end((request) => idOf(request) === targetId, outcome);

  function onAttached({
    sessionId,
    targetInfo: { type, targetId },
  }: Protocol.Target.AttachedToTargetEvent): void {
    if (type === 'shared_worker')
      connection
        ?.session(sessionId)
        ?.once('Inspector.workerScriptLoaded', () => endScript(targetId, 'finished'));
  }
  const onDestroyed = ({ targetId }: Protocol.Target.TargetDestroyedEvent): void =>
    endScript(targetId, 'aborted');

  connection?.on('Target.attachedToTarget', onAttached).on('Target.targetDestroyed', onDestroyed);
  page.once('close', () =>
    connection?.off('Target.attachedToTarget', onAttached).off('Target.targetDestroyed', onDestroyed),
  );
  page.on('workerdestroyed', ({ client }) => end((request) => request.client === client, 'aborted'));
}
