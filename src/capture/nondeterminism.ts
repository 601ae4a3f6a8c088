import { type Capture, type RequestRecord, valueOf } from '../model/index.js';
import { appRelative, withoutQuery } from '../url/url.js';
import { logAndReturn } from '../util/debug.js';
import { sha1 } from '../util/hash.js';
import type { Visit } from './visit.js';

const MAX_SAMPLED_URLS = 6;

const sampledUrls = ({ parts }: Capture): string[] =>
  (valueOf(parts.requests) ?? [])
    .filter(
      ({ method, type, status, thirdParty, outcome }) =>
        method === 'GET' &&
        /^(document|api)$/.test(type) &&
        status === 200 &&
        outcome === 'finished' &&
        !thirdParty,
    )
    .map(({ url }) => url)
    .slice(0, MAX_SAMPLED_URLS);

/** Whether the page draws random numbers, or its server answers the same request in several ways. */
export const isNondeterministic = (visit: Visit, capture: Capture): Promise<boolean> =>
  visit
    .ask('isNondeterministic', sampledUrls(capture))
    .catch(logAndReturn('asking whether the page is random', false));

/** Whether two pages were given the same HTML, scripts and data. Their markup then differs only by a race. */
export async function haveSameInputs(one: Visit, other: Visit): Promise<boolean> {
  const sizesOf = ({ requests }: Visit): string =>
    [...new Set(requests.markupFiles().map(({ bytes }) => String(bytes)))].sort().join();
  async function hashOf(visit: Visit): Promise<string> {
    const { host } = new URL(visit.settings.appUrl);
    const texts = await visit.guard(Promise.all(visit.requests.markupFiles().map((file) => file.text())));
    return [...new Set(texts.map((text = '') => sha1(text.replaceAll(host, ''))))].sort().join();
  }
  if (sizesOf(one) !== sizesOf(other)) return false;
  return Promise.all([hashOf(one), hashOf(other)]).then(
    ([a, b]) => a === b,
    logAndReturn("reading a page's files", false),
  );
}

/** With these a server says who may write, or where, and nothing of what was written. */
const NOT_OF_THE_CONTENT = [401, 403, 404, 405];
const CONFLICT = 409;

/** Every visit draws the same numbers, so a server may have refused these writes for an id that it had before. */
export async function refusedSeededWrites(visit: Visit): Promise<RequestRecord[]> {
  const refused = visit.requests
    .snapshot()
    .records.filter(
      ({ method, type, status = 0 }) =>
        /^(POST|PUT|PATCH)$/.test(method) &&
        type !== 'stream' &&
        status >= 400 &&
        !NOT_OF_THE_CONTENT.includes(status),
    );
  if (refused.length === 0 || visit.settings.unseeded) return [];
  // The reply to a form is a new document, which knows nothing of what the last one drew.
  if (refused.some(({ type, status }) => type === 'document' && status === CONFLICT)) return refused;
  return (await visit.ask('usedSeed').catch(logAndReturn('asking whether the seed was used', false)))
    ? refused
    : [];
}

/** For a flow, which cannot be played again with other numbers. Any other status more likely has another cause. */
export async function seedHint(visit: Visit): Promise<string | undefined> {
  const conflict = (await refusedSeededWrites(visit)).find(({ status }) => status === CONFLICT);
  if (!conflict) return undefined;
  const path = withoutQuery(appRelative(visit.settings.appUrl, conflict.url));
  return `${conflict.method} ${path} got 409, perhaps for an id that it had before: uiv gives Math.random the same seed on every visit, which \`emulate.seed: false\` turns off`;
}
