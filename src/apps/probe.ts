import { type HttpResponse, portOf, request, RequestError } from '../http/request.js';
import type { AppSettings, Side } from '../model/index.js';
import { truncate } from '../text/text.js';
import { baseUrl, routeUrl } from '../url/url.js';
import { debugLog } from '../util/debug.js';
import { InfraError } from '../util/error.js';
import { appFailure } from './failure.js';
import { fillPort } from './process/environment.js';

const debug = debugLog('ready');

/** Says why the wait for an app has ended. */
export const logReadiness = ({ side }: Waiting, url: string, why: string): void =>
  debug(`${side}: ${shownUrl(url)}: ${why}`);

export type ProbeResult = HttpResponse | RequestError;

export interface Waiting {
  side: Side;
  settings: AppSettings;
  signal: AbortSignal;
  timeoutMs: number;
  /** Up to this, `timeoutMs` starts again whenever a command that does not answer yet prints something. */
  busyTimeoutMs?: number;
}

export const isUp = (answer: ProbeResult): answer is HttpResponse =>
  !(answer instanceof RequestError) && answer.status < 500;

export const failedWith = (answer: ProbeResult, ...failures: RequestError['failure'][]): boolean =>
  answer instanceof RequestError && failures.includes(answer.failure);

export function readyUrl(appUrl: string, { ready, url }: AppSettings): string {
  // As written: a server may know /app and not /app/.
  if (!ready) return url ?? appUrl;
  return /^https?:\/\//i.test(ready)
    ? fillPort(ready, portOf(new URL(appUrl)))
    : routeUrl(appUrl, ready.replace(/^\/?/, '/'));
}

export async function probe(
  url: string,
  { settings, signal }: Waiting,
  timeoutMs: number,
): Promise<ProbeResult> {
  try {
    const headers = { accept: 'text/html,*/*' };
    return await request(url, { timeoutMs, signal, insecure: settings.insecure, headers });
  } catch (error) {
    if (error instanceof RequestError) return error;
    throw error;
  }
}

/** It gains a last slash, unless the server knows the page only without one. */
export async function homeUrl(url: string, waiting: Waiting): Promise<string> {
  const [asWritten, withSlash] = [routeUrl(url, '/'), baseUrl(url)];
  const isMissing = async (address: string): Promise<boolean> => {
    const answer = await probe(address, waiting, waiting.timeoutMs);
    return isUp(answer) && answer.status === 404;
  };
  const refusesSlash =
    asWritten !== withSlash && (await isMissing(withSlash)) && !(await isMissing(asWritten));
  return refusesSlash ? asWritten : withSlash;
}

/** Without a password or a query, which may be secret. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return truncate(origin + pathname, 100);
}

export const describeProbeResult = (answer: ProbeResult): string =>
  answer instanceof RequestError ? answer.message : `it answers with status ${answer.status}`;

/** The failure for an answer that no waiting will change. */
export function permanentFailure(side: Side, url: string, answer: ProbeResult): InfraError | undefined {
  if (!failedWith(answer, 'certificate', 'not-tls')) return undefined;
  const what = `cannot be reached at ${shownUrl(url)}: ${describeProbeResult(answer)}`;
  return failedWith(answer, 'certificate')
    ? appFailure(
        side,
        `${what}, and \`insecure\` is not set`,
        `Set \`${side}.insecure: true\` to accept the certificate.`,
      )
    : appFailure(side, what, 'Write the URL with http://.');
}

export const serverErrorFix = (side: Side): string =>
  `Fix the server error. If only that page is broken, name a working path as \`${side}.ready\`.`;
