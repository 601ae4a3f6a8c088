// What makes a visit or a request a user's.
import { goesTo, hasExpired } from '../browser/cookie-scope.js';
import type { TabOptions } from '../browser/port.js';
import type { User, WebStorage } from '../model/index.js';
import type { Secrets } from '../store/secrets.js';
import type { Session, Visit } from './visit.js';

const NO_STORAGE: WebStorage = { local: {}, session: {} };

/** What the scenario itself gives a user, before any step. */
export function givenSession({ name: user, cookies, headers }: User, appUrl: string): Session {
  const domain = new URL(appUrl).hostname;
  return {
    user,
    headers,
    storage: NO_STORAGE,
    cookies: Object.entries(cookies).map(([name, value]) => ({
      name,
      value,
      domain,
      path: '/',
      httpOnly: false,
      // Browsers take a cookie with such a name only as a secure one.
      secure: /^__(secure|host)-/i.test(name),
    })),
  };
}

/** The session as the visit has it now. */
export async function readSession(visit: Visit): Promise<Session> {
  const { appUrl, session } = visit.settings;
  const isOnApp = URL.canParse(visit.tab.url()) && new URL(visit.tab.url()).origin === new URL(appUrl).origin;
  return {
    user: session?.user,
    headers: session?.headers ?? {},
    cookies: await visit.guard(visit.tab.cookies()),
    storage: isOnApp ? await visit.ask('readWebStorage') : NO_STORAGE,
  };
}

export function keepSecret({ cookies, headers, storage }: Session, secrets: Secrets): void {
  const values = [headers, storage.local, storage.session].flatMap((entries) => Object.values(entries));
  for (const value of [...cookies.map((cookie) => cookie.value), ...values]) secrets.addTokensIn(value);
}

const keysOf = ({ cookies, storage }: Session): string[] => [
  ...cookies.filter(({ value }) => value !== '').map(({ name }) => `cookie ${name}`),
  ...[storage.local, storage.session].flatMap((entries) => Object.keys(entries)),
];

/** Whether a part of a session has gone, as it does on signing out. */
export const hasEnded = (before: Session, after: Session): boolean =>
  keysOf(before).some((key) => !keysOf(after).includes(key));

/** The headers, `cookie` among them, that make a plain HTTP request the user's. */
export function sessionHeaders(session: Session, appUrl: string, url: string): Record<string, string> {
  const address = new URL(url);
  const headers = address.origin === new URL(appUrl).origin ? session.headers : {};
  const cookies = session.cookies
    .filter((cookie) => goesTo(cookie, address) && !hasExpired(cookie))
    .map(({ name, value }) => `${name}=${value}`);
  const cookie = [headers['cookie'], ...cookies].filter(Boolean).join('; ');
  return cookie ? { ...headers, cookie } : { ...headers };
}

export function withSessionHeaders(
  intercept: TabOptions['intercept'],
  appUrl: string,
  session?: Session,
): TabOptions['intercept'] {
  if (!session || Object.keys(session.headers).length === 0) return intercept;
  const { origin } = new URL(appUrl);
  return (request) => {
    const decision = intercept?.(request) ?? 'continue';
    return decision === 'continue' && new URL(request.url).origin === origin
      ? { addHeaders: session.headers }
      : decision;
  };
}
