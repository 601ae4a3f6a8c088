import { formatDuration } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import { DeadlineError } from '../util/deadline.js';
import { debugLog } from '../util/debug.js';
import { messageOf } from '../util/error.js';
import type { Visit } from './visit.js';

const debug = debugLog('navigate');

/** By Chromium's codes and Firefox's. WebKit's adapter has words already. */
const REASONS: [RegExp, string][] = [
  [/TOO_MANY_REDIRECTS|REDIRECT_LOOP/, 'it redirects in a loop'],
  [/CONNECTION_REFUSED/, 'the connection was refused'],
  [/NAME_NOT_RESOLVED|UNKNOWN_HOST/, 'its host name is unknown'],
  [
    /EMPTY_RESPONSE|CONNECTION_RESET|CONNECTION_CLOSED|NET_RESET|NET_INTERRUPT/,
    'the server closed the connection without an answer',
  ],
  [
    /ERR_CERT_|PKIX_ERROR|SEC_ERROR|SSL_ERROR_BAD_CERT|MODULE_SECURITY|GENERATE_FAILURE/,
    'its certificate is not trusted; set `insecure: true` on the app to accept it',
  ],
  [/UNSAFE_PORT|PORT_ACCESS/, 'browsers refuse its port'],
  [/ERR_ABORTED|BINDING_ABORTED/, 'it is a download or an empty reply, not a page'],
];

export function inPlainWords(error: unknown): unknown {
  const code = /net::\w+|\b(NS|MOZILLA|SEC|SSL)_[A-Z_]+/.exec(messageOf(error))?.[0];
  const reason = REASONS.find(([pattern]) => pattern.test(code ?? ''))?.[1];
  return code ? new Error(reason ? `${reason} (${code})` : code) : error;
}

/** Opens a URL, and returns how long the document took. Throws the reason in plain words. */
export async function navigate(visit: Visit, url: string): Promise<number> {
  const { navigationMs, jobMs } = visit.settings.timeouts;
  const startedMs = performance.now();
  try {
    await visit.guard(visit.tab.goto(url), { timeoutMs: navigationMs, reason: 'late' });
    debug(`${withoutQuery(url)}: its document has arrived`);
    return performance.now() - startedMs;
  } catch (error) {
    debug(`${withoutQuery(url)}: ${error instanceof DeadlineError ? whyLate(visit) : messageOf(error)}`);
    if (error instanceof DeadlineError)
      throw new DeadlineError(`after ${formatDuration(Math.min(navigationMs, jobMs))}, ${whyLate(visit)}`);
    throw inPlainWords(error);
  }
}

function whyLate({ requests }: Visit): string {
  const document = requests.lastDocument();
  if (document?.status === undefined) return 'the server had not answered';
  const blocker = requests
    .snapshot()
    .records.find(({ type, outcome }) => outcome === 'pending' && /^(script|stylesheet)$/.test(type));
  if (blocker) return `${blocker.url}, which the page waits for, had not arrived`;
  return document.outcome === 'pending'
    ? 'the body had not ended, or a script in it was looping'
    : 'a script was still looping';
}
