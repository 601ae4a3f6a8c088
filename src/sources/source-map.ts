// Finds a built file's source map, and reads positions from it.
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { type HttpResponse, RequestError } from '../http/request.js';
import { readableUrl, withoutQuery } from '../url/url.js';
import { debugLog, logDropped } from '../util/debug.js';

const debug = debugLog('sources');

const MAX_FILE_BYTES = 40_000_000;
/** For all the files and maps of one app. */
const MAX_TOTAL_BYTES = 200_000_000;
/** An app that has left this many requests unanswered is asked for no more. */
const MAX_TIMEOUTS = 2;

export interface AppFiles {
  /** Nothing is asked of any other origin. */
  appUrl: string;
  /** The project that the app was built from, where that is known. */
  dir?: string;
  get(url: string, maxBytes: number, headers: Record<string, string>): Promise<HttpResponse>;
}

/** The headers that make a request for this address the visitor's. */
export type HeadersFor = (url: string) => Record<string, string>;

export interface Original {
  /** Such as `src/Cart.vue`. */
  file: string;
  line: number;
  column: number;
  isLibrary: boolean;
}

export interface SourceMap {
  /** Lines and columns count from 1. */
  originalAt(line: number, column: number): Original | undefined;
  /** The written files whose text it holds. */
  contents(): { file: string; text: string }[];
}

export interface SourceMaps {
  /** `link` is the map's address, where the browser has read that already. */
  of(url: string, headersFor: HeadersFor, link?: string): Promise<SourceMap | undefined>;
}

/** A file as the project names it, without what bundlers and servers put before that. */
export function projectPath(source: string, dir?: string): string {
  const path = readableUrl(withoutQuery(source))
    .replaceAll('\\', '/')
    .replace(/^[\w-]+:\/\/(@[^/]+\/)?[^/]*/, '')
    .replace(/^\/(@fs|\[project\])(?=\/)/, '');
  const root = dir && `${dir.replaceAll('\\', '/').replace(/^\//, '')}/`;
  const at = root ? path.indexOf(root) : -1;
  return (root && at >= 0 ? path.slice(at + root.length) : path).replace(/^(\.{0,2}\/)+/, '');
}

/** The last one counts. A bundle may hold others, in its strings. */
function linkIn(text: string): string | undefined {
  const at = Math.max(text.lastIndexOf('# sourceMappingURL='), text.lastIndexOf('@ sourceMappingURL='));
  return at < 0 ? undefined : /^. sourceMappingURL=([^\s*'"`]+)(?:\s*\*\/)?\s*$/.exec(text.slice(at))?.[1];
}

function decodeInline(link: string): string {
  const comma = link.indexOf(',');
  const data = link.slice(comma + 1);
  return link.slice(0, comma).endsWith(';base64')
    ? Buffer.from(data, 'base64').toString()
    : decodeURIComponent(data);
}

async function parse(text: string, mapUrl: string, dir: string | undefined): Promise<SourceMap> {
  const { FlattenMap, originalPositionFor, isIgnored, decodedMappings } =
    await import('@jridgewell/trace-mapping');
  // Some servers put a guard against script inclusion before JSON.
  const map: TraceMap = new FlattenMap(text.replace(/^\uFEFF?(\)\]\}'.*)?/, ''), mapUrl);
  // It would otherwise be decoded at the first look-up, and fail there.
  decodedMappings(map);
  return {
    originalAt(line, column) {
      if (line < 1 || column < 1) return undefined;
      const found = originalPositionFor(map, { line, column: column - 1 });
      if (!found.source) return undefined;
      const file = projectPath(found.source, dir);
      const isLibrary = isIgnored(map, found.source) || /(^|\/)node_modules\//.test(file);
      return { file, line: found.line, column: found.column + 1, isLibrary };
    },
    contents: () =>
      map.resolvedSources.flatMap((source, index) => {
        const content = map.sourcesContent?.[index];
        return typeof content === 'string' ? [{ file: projectPath(source, dir), text: content }] : [];
      }),
  };
}

/** A map that the server keeps to itself. It counts only beside a file that is the one that was served. */
async function readBeside(dir: string, url: string, served: string): Promise<string | undefined> {
  const { glob, escapePath } = await import('tinyglobby');
  const name = basename(readableUrl(new URL(url).pathname));
  const maps = await glob(`**/${escapePath(name)}.map`, {
    cwd: dir,
    dot: true,
    deep: 8,
    followSymbolicLinks: false,
    ignore: ['**/node_modules/**', '**/.git/**'],
  });
  for (const map of maps.sort()) {
    const path = join(dir, map);
    const built = await readFile(path.replace(/\.map$/, ''), 'utf8').catch(
      logDropped('reading a built file'),
    );
    if (built === served && (await stat(path)).size <= MAX_FILE_BYTES) return readFile(path, 'utf8');
  }
  return undefined;
}

/** Each file is asked for once in a run. A map that is missing, broken or too large is no map. */
export function createSourceMaps(app: AppFiles): SourceMaps {
  const { origin } = new URL(app.appUrl);
  const maps = new Map<string, Promise<SourceMap | undefined>>();
  let [bytes, timeouts] = [0, 0];

  async function download(url: string, headersFor: HeadersFor): Promise<HttpResponse | undefined> {
    const room = Math.min(MAX_FILE_BYTES, MAX_TOTAL_BYTES - bytes);
    if (!URL.canParse(url) || new URL(url).origin !== origin || room <= 0 || timeouts >= MAX_TIMEOUTS)
      return undefined;
    const response = await app.get(url, room, headersFor(url)).catch((error: unknown) => {
      if (error instanceof RequestError && error.failure === 'timeout') timeouts++;
      return logDropped(`asking for ${url}`)(error);
    });
    bytes += response?.body.length ?? 0;
    if (response?.truncated) debug(`${url} is larger than ${room} bytes`);
    return response?.status === 200 && !response.truncated ? response : undefined;
  }

  async function follow(link: string, url: string, headersFor: HeadersFor): Promise<SourceMap | undefined> {
    if (link.startsWith('data:'))
      return link.length > MAX_FILE_BYTES ? undefined : parse(decodeInline(link), url, app.dir);
    const mapUrl = new URL(link, url).href;
    const response = await download(mapUrl, headersFor);
    return response && parse(response.body.toString(), mapUrl, app.dir);
  }

  async function find(url: string, headersFor: HeadersFor, known?: string): Promise<SourceMap | undefined> {
    const dropped = logDropped(`reading the source map of ${url}`);
    const linked = known ? await follow(known, url, headersFor).catch(dropped) : undefined;
    // A style element has no file beside which a map could lie.
    if (linked || known?.startsWith('data:')) return linked;
    const file = await download(url, headersFor);
    if (!file) return undefined;
    const text = file.body.toString();
    const header = file.headers['sourcemap'] ?? file.headers['x-sourcemap'];
    const beside = `${withoutQuery(url)}.map`;
    const link = known ? beside : typeof header === 'string' ? header : (linkIn(text) ?? beside);
    const served = await follow(link, url, headersFor).catch(dropped);
    if (served || !app.dir) return served;
    const stored = await readBeside(app.dir, url, text);
    return stored === undefined ? undefined : parse(stored, beside, app.dir);
  }

  return {
    of(url, headersFor, link) {
      const key = `${url} ${link}`;
      const map =
        maps.get(key) ?? find(url, headersFor, link).catch(logDropped(`reading the source map of ${url}`));
      maps.set(key, map);
      return map;
    },
  };
}
