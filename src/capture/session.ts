// What makes a visit or a request a user's.
import { goesTo, hasExpired } from '../browser/cookie-scope.js';
import type { TabOptions } from '../browser/port.js';
import type { Cookie, SavedState, User, WebStorage } from '../model/index.js';
import type { Secrets } from '../store/secrets.js';
import { isLocalHost } from '../url/url.js';
import { isThirdParty } from './third-party.js';
import type { Session, Visit } from './visit.js';

const NO_STORAGE: WebStorage = { local: {}, session: {} };

const MIN_STORED_TOKEN_LENGTH = 20;

/** Browsers take a cookie with such a name only as a secure one. */
const mustBeSecure = (name: string): boolean => /^__(secure|host)-/i.test(name);

const hostOf = ({ domain }: Cookie): string => domain.replace(/^\./, '');

/**
 * A state was saved on one address, and serves both apps. The app that it was saved on is taken to be the one on this
 * app's host or site, else a local one, else the first. Other sites' cookies, such as a login provider's, stay theirs.
 */
function movedTo({ cookies, origins }: SavedState, appUrl: string): Pick<Session, 'cookies' | 'storage'> {
  const app = new URL(appUrl);
  const hosts = [...origins.map(({ origin }) => new URL(origin).hostname), ...cookies.map(hostOf)];
  const home =
    hosts.find((host) => host === app.hostname) ??
    hosts.find((host) => !isThirdParty(appUrl, `http://${host}`)) ??
    hosts.find(isLocalHost) ??
    hosts[0];
  const moved = (cookie: Cookie): Cookie => {
    const secure = cookie.secure && (app.protocol === 'https:' || mustBeSecure(cookie.name));
    const sameSite = cookie.sameSite === 'None' && !secure ? undefined : cookie.sameSite;
    return { ...cookie, domain: app.hostname, secure, sameSite };
  };
  const staysBehind = (cookie: Cookie): boolean =>
    `.${home}`.endsWith(`.${hostOf(cookie)}`) && !goesTo({ ...cookie, path: '/', secure: false }, app);
  const own =
    origins.find(({ origin }) => origin === app.origin) ??
    origins.find(({ origin }) => new URL(origin).hostname === home);
  return {
    cookies: [...cookies, ...cookies.filter(staysBehind).map(moved)],
    storage: own?.storage ?? NO_STORAGE,
  };
}

/** What the scenario itself gives a user, before any step. */
export function givenSession(
  { name: user, cookies, headers, storage, saved }: User,
  appUrl: string,
): Session {
  const domain = new URL(appUrl).hostname;
  const before = saved ? movedTo(saved, appUrl) : { cookies: [], storage: NO_STORAGE };
  return {
    user,
    headers,
    storage: {
      ...before.storage,
      local: { ...before.storage.local, ...storage.local },
      session: storage.session,
    },
    cookies: [
      ...before.cookies.filter(({ name }) => !Object.hasOwn(cookies, name)),
      ...Object.entries(cookies).map(([name, value]) => ({
        name,
        value,
        domain,
        path: '/',
        httpOnly: false,
        secure: mustBeSecure(name),
      })),
    ],
  };
}

const isOnApp = ({ tab, settings }: Visit): boolean =>
  URL.canParse(tab.url()) && new URL(tab.url()).origin === new URL(settings.appUrl).origin;

/** The session as the visit has it now, but with the databases that it began with: they are slow to read. */
export async function readSession(visit: Visit): Promise<Session> {
  const { session } = visit.settings;
  return {
    user: session?.user,
    headers: session?.headers ?? {},
    cookies: await visit.guard(visit.tab.cookies()),
    storage: isOnApp(visit) ? { ...session?.storage, ...(await visit.ask('readWebStorage')) } : NO_STORAGE,
  };
}

/** All that a login has left in its tab. */
export async function readLogin(visit: Visit): Promise<Session> {
  const session = await readSession(visit);
  if (!isOnApp(visit)) return session;
  const { databases, problems } = await visit.ask('readDatabases');
  for (const problem of problems) visit.limits.add(problem);
  return { ...session, storage: { ...session.storage, databases } };
}

export function keepSecret({ cookies, headers, storage }: Session, secrets: Secrets): void {
  const values = [headers, storage.local, storage.session].flatMap((entries) => Object.values(entries));
  for (const value of [...cookies.map((cookie) => cookie.value), ...values]) secrets.addTokensIn(value);
  // A database holds the app's data too, whose short ids must stay visible in pages.
  const records = (storage.databases ?? []).flatMap(({ stores }) => stores.flatMap((store) => store.records));
  for (const [word] of JSON.stringify(records).matchAll(/[\w.~+/=-]+/g))
    if (word.length >= MIN_STORED_TOKEN_LENGTH && /\d/.test(word)) secrets.addTokensIn(word);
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
