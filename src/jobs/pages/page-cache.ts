// Keeps a revision's pages from run to run. A page is not visited again while both apps serve, byte for byte, the files
// that it loaded. Only folders that uiv serves itself take part, since their replies depend on nothing but the files.
import { copyFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { agentScript, ask } from '../../capture/agent.js';
import type { Visit } from '../../capture/visit.js';
import type { CheckContext } from '../../checks/check.js';
import type { Capture, Pair, RequestRecord, Side } from '../../model/index.js';
import { annotate, BOTH_SIDES, ok, valueOf } from '../../model/index.js';
import { fileNameOf, screenshotFile } from '../../store/file-name.js';
import { appRelative } from '../../url/url.js';
import { debugLog, logDropped } from '../../util/debug.js';
import { sha1, sha256 } from '../../util/hash.js';
import { VERSION } from '../../util/package-file.js';
import { getFrom } from '../ask-app.js';
import { appOf, type PageContext } from '../context.js';
import { urlOn } from '../discovery/stories.js';
import { areEqual, askApp } from '../pipeline/explain.js';
import { closedPage, type OpenPage, type OpenPair } from '../pipeline/open.js';
import type { PageJob } from '../plan.js';

const debug = debugLog('cache');

const MAX_FILE_BYTES = 100_000_000;

interface CachedPage {
  format: 1;
  /** A hash of all that decides a capture but the replies. */
  key: string;
  /** By path, the hash of each reply that the page loaded. */
  replies: Record<string, string>;
  /** The source's, whose files cannot have been edited during the visit. */
  capture: Capture;
}

/** One page's entry. */
export interface PageCache {
  /** Nothing where the page must be visited. */
  read(): Promise<OpenPair | undefined>;
  /** Notes what the pages loaded, while they are still open. */
  watch(pages: OpenPair): Promise<void>;
  write(pair: Pair): Promise<void>;
}

/** Another site's picture, font or style sheet cannot make the page ask for more of the app's files. Its script can. */
const isPassive = ({ type, outcome }: RequestRecord): boolean =>
  outcome === 'blocked' || /^(image|font|stylesheet)$/.test(type);

/** Nothing where a visit depends on more than the app's files, or may load some unseen. */
async function pathsLoadedBy(visit: Visit): Promise<string[] | undefined> {
  const { origin } = new URL(visit.settings.appUrl);
  const { records, dropped } = visit.requests.snapshot();
  const sent = records.filter(({ url }) => !/^(data|blob):/.test(url));
  const isOwn = ({ url }: RequestRecord): boolean => url.startsWith(`${origin}/`);
  const repeatable = await visit.inEveryFrame((frame) => ask(frame, 'isRepeatable'));
  const isClosed =
    dropped === 0 &&
    sent.every((one) => one.method === 'GET' && (isOwn(one) || isPassive(one))) &&
    repeatable.filter(Boolean).length === visit.tab.frames().length;
  return isClosed ? sent.filter(isOwn).map(({ url }) => url.slice(origin.length)) : undefined;
}

/** Both visits saw the same, and all of it. */
const isSettled = (target: Capture, source: Capture): boolean =>
  areEqual(source, target) &&
  source.codeHash === target.codeHash &&
  [target, source].every(
    ({ noise, limits, stillLoading, missingSelector, navigation, parts }) =>
      !(noise ?? stillLoading ?? missingSelector ?? navigation.failure) &&
      limits.length === 0 &&
      Object.values(parts).every(({ status }) => status === 'ok'),
  );

/** The same capture as one of the app at another origin. */
function movedTo(capture: Capture, side: Side, appUrl: string): Capture {
  const [from, to] = [capture.appUrl, appUrl].map((url) => new URL(url).origin) as [string, string];
  const json = JSON.stringify(capture).replace(/https?:\/\/[\w.:[\]-]+/g, (one) => (one === from ? to : one));
  return { ...(JSON.parse(json) as Capture), side };
}

/** Gives each page's entry, or nothing for a page that is always visited. */
export function createPageCache(
  run: PageContext,
): (job: PageJob, context: CheckContext) => PageCache | undefined {
  const { scenario, apps, folder, secrets, pageCacheDir: dir } = run;
  const { emulate, network, timeouts } = scenario;
  const isPlain = network.mock.length === 0 && !network.replay && !run.har;
  if (dir === undefined || !isPlain || BOTH_SIDES.some((side) => apps[side]?.info.kind !== 'static'))
    return () => undefined;

  const hashes = new Map<string, Promise<string | undefined>>();
  async function download(side: Side, path: string, accept = '*/*'): Promise<string | undefined> {
    const url = `${new URL(appOf(run, side).info.url).origin}${path}`;
    const { status, headers, body, truncated } = await getFrom(run, side, url, MAX_FILE_BYTES, { accept });
    // A single-page app has its page in place of a missing file, for those who ask for HTML.
    const asPage = status === 404 && accept === '*/*' ? await download(side, path, 'text/html') : '';
    if (truncated || asPage === undefined) return undefined;
    return sha256(JSON.stringify([status, headers['content-type'], headers.location, sha256(body), asPage]));
  }
  /** Nothing where the two apps' replies differ. */
  function sharedHashOf(path: string): Promise<string | undefined> {
    const hash =
      hashes.get(path) ??
      Promise.all(BOTH_SIDES.map((side) => download(side, path))).then(
        ([one, other]) => (one === other ? one : undefined),
        logDropped('hashing a reply'),
      );
    hashes.set(path, hash);
    return hash;
  }
  async function repliesTo(paths: string[]): Promise<Record<string, string | undefined>> {
    const replies: Record<string, string | undefined> = {};
    for (const path of paths) replies[path] = await sharedHashOf(path);
    return replies;
  }

  const ofTheRun = [
    [VERSION, sha1(agentScript()), run.browsers.get('chromium')?.version, scenario.headless],
    // A page may load other files on another day.
    emulate.clockMs ?? new Date().toDateString(),
    BOTH_SIDES.map((side) => appOf(run, side).info.url.replace(/:\d+\//, '/')),
    [emulate, network, timeouts, scenario.checks.explore],
  ];

  return ({ place, route, viewport }, context) => {
    const [sourcePath, targetPath] = BOTH_SIDES.map((side) =>
      appRelative(appOf(run, side).info.url, urlOn(run, side, route)),
    );
    if (place.browser !== 'chromium' || place.as !== undefined || sourcePath !== targetPath) return undefined;
    const key = sha256(
      JSON.stringify([ofTheRun, place, viewport, route.waitFor, route.expect, context.settings]),
    );
    const name = join(dir, fileNameOf(place));
    const [jsonFile, pngFile] = [`${name}.json`, `${name}.png`];
    let loaded: string[] | undefined;

    async function restore(side: Side, cached: Capture, png?: Buffer): Promise<OpenPage> {
      const screenshot = valueOf(cached.parts.screenshot);
      const path = screenshotFile(side, place);
      if (png) await folder.write(path, png);
      const capture = annotate(movedTo(cached, side, appOf(run, side).info.url), {
        cached: true,
        parts: screenshot && { screenshot: ok({ ...screenshot, path }) },
      });
      // What its links lead to is no part of what it loaded.
      const page = { capture, links: valueOf(capture.parts.page)?.links };
      return closedPage((await askApp(run, page, capture, context)).reduce(annotate, capture));
    }

    async function readUnchanged(): Promise<{ capture: Capture; png?: Buffer } | undefined> {
      const {
        format,
        key: own,
        replies,
        capture,
      } = JSON.parse(await readFile(jsonFile, 'utf8')) as CachedPage;
      if (format !== 1 || own !== key) throw new Error('it is of another day, or of other settings');
      const now = await repliesTo(Object.keys(replies));
      const changed = Object.keys(replies).find((path) => now[path] !== replies[path]);
      if (changed) throw new Error(`${changed} has changed`);
      const screenshot = valueOf(capture.parts.screenshot);
      const png = screenshot && (await readFile(pngFile));
      if (png && sha1(png) !== screenshot.hash) throw new Error('its screenshot is damaged');
      return { capture, png };
    }

    return {
      async read() {
        if (scenario.revisit) return undefined;
        const found = await readUnchanged().catch(logDropped(`reading ${place.route} from the cache`));
        if (!found) return undefined;
        debug(`${place.route}: unchanged, and not visited`);
        const [target, reference] = await Promise.all([
          restore('target', found.capture, found.png),
          restore('source', found.capture, found.png),
        ]);
        return { target, reference };
      },
      async watch({ target, reference }) {
        if (!target.visit || !reference?.visit) return;
        const paths = await Promise.all([target.visit, reference.visit].map(pathsLoadedBy)).catch(
          logDropped('listing what a page loaded'),
        );
        const all = paths?.every((one) => one !== undefined) ? [...new Set(paths.flat())] : undefined;
        const plain = JSON.stringify([all, reference.links]);
        // The cache holds no secret, and a link that has lost one cannot be asked for.
        loaded = JSON.stringify(secrets.inData([all, reference.links])) === plain ? all : undefined;
      },
      async write({ target, reference }) {
        if (!loaded || !reference || !isSettled(target, reference)) return;
        const replies = await repliesTo(loaded);
        if (Object.values(replies).includes(undefined)) return;
        const screenshot = valueOf(reference.parts.screenshot);
        const capture = { ...reference, sameAsMadeUpPath: undefined };
        try {
          await mkdir(dir, { recursive: true });
          if (screenshot) await copyFile(join(folder.dir, screenshot.path), pngFile);
          await writeFile(jsonFile, JSON.stringify({ format: 1, key, replies, capture }));
        } catch (error) {
          logDropped('writing a page to the cache')(error);
        }
      },
    };
  };
}
