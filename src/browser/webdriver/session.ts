// A session of classic WebDriver, which is JSON over HTTP.
import { request } from '../../http/request.js';
import { logDropped } from '../../util/debug.js';

const MAX_ANSWER_SIZE = 2 ** 29;
/** The caller sets the deadline, and closes the session when it passes. */
const MAX_MS = 2 ** 30;
const START_MS = 60_000;
const END_MS = 4000;

/** The server understood, and said no. */
export class WebDriverError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message ? `${code}: ${message}` : code);
  }
}

export interface DriverSession {
  capabilities: Record<string, unknown>;
  version: string;
  send: <Value = unknown>(method: 'GET' | 'POST' | 'DELETE', path: string, body?: object) => Promise<Value>;
  /** Also ends every call that is waiting. */
  end: () => Promise<void>;
}

export async function callServer<Value>(
  url: string,
  method: string,
  body: object | undefined,
  limits: { timeoutMs: number; signal?: AbortSignal },
): Promise<Value> {
  const headers = { 'content-type': 'application/json; charset=utf-8' };
  const response = await request(url, {
    ...limits,
    method,
    headers,
    body: body && JSON.stringify(body),
    maxBodyBytes: MAX_ANSWER_SIZE,
  });
  let value;
  try {
    ({ value } = JSON.parse(response.body.toString()) as {
      value: Value & { error?: string; message?: string };
    });
  } catch {
    throw new Error(`it answered ${response.status}, and not as a WebDriver server does`);
  }
  if (response.status >= 400)
    throw new WebDriverError(value?.error ?? String(response.status), value?.message ?? '');
  return value;
}

/** The server takes the first of `choices` that it can match. */
export async function newSession(
  serverUrl: string,
  visitOptions: object,
  choices: object[] = [{}],
): Promise<DriverSession> {
  const base = `${serverUrl.replace(/\/+$/, '')}/session`;
  const { sessionId, capabilities } = await callServer<{
    sessionId: string;
    capabilities: Record<string, unknown>;
  }>(
    base,
    'POST',
    { capabilities: { alwaysMatch: visitOptions, firstMatch: choices } },
    { timeoutMs: START_MS },
  );
  const ended = new AbortController();
  return {
    capabilities,
    version: String(capabilities['browserVersion']),
    send: (method, path, body) =>
      callServer(`${base}/${sessionId}${path}`, method, body, {
        timeoutMs: MAX_MS,
        signal: ended.signal,
      }),
    async end() {
      if (ended.signal.aborted) return;
      ended.abort(new Error('the tab was closed'));
      await callServer(`${base}/${sessionId}`, 'DELETE', undefined, { timeoutMs: END_MS }).catch(
        logDropped('ending a WebDriver session'),
      );
    },
  };
}
