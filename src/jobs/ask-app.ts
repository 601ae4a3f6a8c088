// Plain HTTP requests to the apps, for discovery, the `links` check and source maps.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sessionHeaders } from '../capture/session.js';
import type { Session } from '../capture/visit.js';
import { type HttpResponse, request, RequestError } from '../http/request.js';
import type { AppSettings, Side } from '../model/index.js';
import { isActionFor } from '../routes/address.js';
import type { HeadAnswer } from '../routes/answers.js';
import { createSources, type Sources } from '../sources/sources.js';
import { appRelative, isBesideApp, routeUrl } from '../url/url.js';
import { appOf, type AppsContext, type Ask } from './context.js';

const MAX_REDIRECTS = 10;
const SOURCE_MAP_TIMEOUT_MS = 5000;

export const getFrom = (
  run: AppsContext,
  side: Side,
  url: string,
  maxBodyBytes?: number,
  headers: Record<string, string> = {},
): Promise<HttpResponse> =>
  request(url, {
    timeoutMs: run.scenario.timeouts.navigationMs,
    signal: run.signal,
    insecure: appOf(run, side).insecure,
    // A single-page app's server shows its page only to those who ask for HTML.
    headers: { ...(!maxBodyBytes && { accept: 'text/html,*/*;q=0.8' }), ...headers },
    maxBodyBytes,
  });

async function follow(run: AppsContext, side: Side, asked: string, session?: Session): Promise<HeadAnswer> {
  const app = appOf(run, side);
  let url = new URL(routeUrl(app.info.url, asked));
  let redirectStatus: number | undefined;
  const answer = (status?: number, isHtml = false): HeadAnswer => ({
    side,
    asked,
    landing: appRelative(app.info.url, url.href),
    besideApp: isBesideApp(app.info.url, url.href),
    status,
    redirectStatus,
    isHtml,
  });
  // Some sites redirect until the visitor has a cookie for a session or a language.
  const cookies = new Map<string, string>();
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const own = session ? sessionHeaders(session, app.info.url, url.href) : {};
    const cookie = [own['cookie'], ...cookies.values()].filter(Boolean).join('; ');
    const sent = cookie ? { ...own, cookie } : own;
    const response = await getFrom(run, side, url.href, undefined, sent).catch(async (error: unknown) => {
      throw (error instanceof RequestError && (await app.diagnose())) || error;
    });
    const { status, headers } = response;
    if (status < 300 || status >= 400 || !headers.location || !URL.canParse(headers.location, url.href)) {
      const isDownload = /^\s*attachment/i.test(headers['content-disposition'] ?? '');
      return answer(status, status !== 204 && !isDownload && /html/i.test(headers['content-type'] ?? 'html'));
    }
    for (const line of headers['set-cookie'] ?? [])
      cookies.set(line.replace(/=.*/s, ''), line.replace(/;.*/s, ''));
    redirectStatus ??= status;
    const { origin, hash } = url;
    url = new URL(headers.location, url);
    url.hash ||= hash;
    if (url.origin !== origin || isActionFor(session?.user, url.pathname)) return answer(status);
  }
  return answer();
}

export function createAsk(run: AppsContext): Ask {
  const answers = new Map<string, Promise<HeadAnswer>>();
  return (side, asked, session) => {
    const key = `${side} ${asked} ${session ? JSON.stringify([session.cookies, session.headers]) : ''}`;
    const answer =
      answers.get(key) ??
      follow(run, side, asked, session).catch((error: unknown): HeadAnswer => {
        if (!(error instanceof RequestError)) throw error;
        return { side, asked, landing: asked, isHtml: false };
      });
    answers.set(key, answer);
    return answer;
  };
}

/** A static folder is a project's build, such as `dist` or `.output/public`, only if the manifest is that near. */
const projectOf = ({ dir, static: root }: Pick<AppSettings, 'dir' | 'static'>): string | undefined =>
  dir ??
  (root &&
    ['.', '..', '../..']
      .map((up) => join(root, up))
      .find((folder) => existsSync(join(folder, 'package.json'))));

export function sourcesOf(run: AppsContext): (side: Side) => Sources {
  const made: Partial<Record<Side, Sources>> = {};
  return (side) => {
    const { info, insecure } = appOf(run, side);
    return (made[side] ??= createSources({
      appUrl: info.url,
      dir: projectOf(run.scenario[side] ?? {}),
      get: (url, maxBodyBytes, headers) =>
        request(url, {
          timeoutMs: SOURCE_MAP_TIMEOUT_MS,
          signal: run.signal,
          insecure,
          headers,
          maxBodyBytes,
        }),
    }));
  };
}
