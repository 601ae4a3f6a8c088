import { setTimeout as sleep } from 'node:timers/promises';
import { RequestError } from '../http/request.js';
import type { Side } from '../model/index.js';
import { appFailure } from './failure.js';
import {
  type ProbeResult,
  describeProbeResult,
  isUp,
  logReadiness,
  permanentFailure,
  probe,
  readyUrl,
  serverErrorFix,
  shownUrl,
  type Waiting,
} from './probe.js';

/** Long enough for a server that is restarting, short enough that a wrong URL is no wait. */
const GRACE_MS = 2000;
const POLL_MS = 100;

function fixFor(side: Side, answer: ProbeResult): string {
  if (!(answer instanceof RequestError)) return serverErrorFix(side);
  if (answer.failure === 'timeout')
    return 'Check that the app responds. If it is only slow, raise `timeouts.start`.';
  if (answer.failure === 'unknown-host') return "Check the URL's spelling, and the network.";
  if (answer.failure === 'broken') return 'Check the port, and whether the app uses http:// or https://.';
  return `Start the app, or check the URL. Set \`${side}.dir\` for uiv to start it, or \`${side}.ready\` for uiv to wait for it.`;
}

/** Waits for an app that uiv has no process for. Only `ready` says that it may still be on its way. */
export async function waitForResponse(appUrl: string, waiting: Waiting): Promise<void> {
  const { side, settings, signal, timeoutMs } = waiting;
  const url = readyUrl(appUrl, settings);
  const startedAt = performance.now();
  const patienceMs = settings.ready ? timeoutMs : Math.min(timeoutMs, GRACE_MS);
  for (;;) {
    const answer = await probe(url, waiting, Math.max(1000, startedAt + timeoutMs - performance.now()));
    if (isUp(answer)) return logReadiness(waiting, url, describeProbeResult(answer));
    const failure = permanentFailure(side, url, answer);
    if (failure) throw failure;
    if (performance.now() - startedAt >= patienceMs) {
      throw appFailure(
        side,
        `is not up at ${shownUrl(url)}: ${describeProbeResult(answer)}`,
        fixFor(side, answer),
      );
    }
    await sleep(POLL_MS, undefined, { signal });
  }
}
