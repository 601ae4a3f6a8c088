// Leads from a place in a built file to the line that its author wrote.
import type { BuiltDeclaration, ConsoleEntry } from '../model/index.js';
import { stablePath } from '../url/identity.js';
import { withoutQuery } from '../url/url.js';
import { logAndReturn } from '../util/debug.js';
import { type AppFiles, createSourceMaps, type HeadersFor, projectPath } from './source-map.js';
import {
  COMPONENT_FILE,
  findWritten,
  indexRules,
  readWrittenFiles,
  type WrittenRules,
} from './written-rules.js';

/** Of a page's scripts, whose maps may hold its components. */
const MAX_SCRIPTS = 10;
const FRAME = /(https?:\/\/[^\s()]+):(\d+):(\d+)/;
const SCRIPT_FILE = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;

/** What a look-up needs to know of the page that it is for. */
export interface SourcePage {
  headersFor: HeadersFor;
  /** The addresses of its scripts. */
  scripts: string[];
}

/** Neither fails: what cannot be traced is left as it was built. */
export interface Sources {
  ofError(entry: ConsoleEntry, page: SourcePage): Promise<ConsoleEntry['authored']>;
  /** `file:line`. */
  ofStyle(built: BuiltDeclaration, page: SourcePage): Promise<string | undefined>;
}

/** A hash in its name, Next's folder, or a rule far into a line, shows that a tool wrote the sheet. */
const isBundled = (url: string, column: number): boolean =>
  column > 200 || stablePath(url) !== withoutQuery(url) || /\.min\.css$|\/_next\//.test(withoutQuery(url));

export function createSources(app: AppFiles): Sources {
  const maps = createSourceMaps(app);
  const indexes = new Map<string, Promise<WrittenRules>>();

  async function ofError({ stack = '' }: ConsoleEntry, page: SourcePage): Promise<ConsoleEntry['authored']> {
    const frames = await Promise.all(
      stack.split('\n').map(async (text) => {
        const [place = '', url = '', line, column] = FRAME.exec(text) ?? [];
        // An inline script has the address of its page, which is not asked for again.
        const isFile = page.scripts.includes(url) || SCRIPT_FILE.test(withoutQuery(url));
        const map = isFile ? await maps.of(url, page.headersFor) : undefined;
        const at = map?.originalAt(Number(line), Number(column));
        return { at, text: at ? text.replace(place, () => `${at.file}:${at.line}:${at.column}`) : text };
      }),
    );
    // An error that a library throws is most often its caller's.
    const own = frames.find(({ at }) => !at?.isLibrary);
    const { at } = own?.at ? own : (frames[0] ?? {});
    if (!frames.some((frame) => frame.at)) return undefined;
    return { location: at && `${at.file}:${at.line}`, stack: frames.map(({ text }) => text).join('\n') };
  }

  /** The project's files, or else the components that the maps of the page's scripts hold. */
  function writtenRules({ scripts, headersFor }: SourcePage): Promise<WrittenRules> {
    const urls = app.dir ? [] : scripts.toSorted().slice(0, MAX_SCRIPTS);
    async function read(): Promise<WrittenRules> {
      if (app.dir) return indexRules(await readWrittenFiles(app.dir));
      const found = await Promise.all(urls.map((url) => maps.of(url, headersFor)));
      return indexRules(
        found.flatMap((map) => map?.contents() ?? []).filter(({ file }) => COMPONENT_FILE.test(file)),
      );
    }
    const index = indexes.get(urls.join()) ?? read();
    indexes.set(urls.join(), index);
    return index;
  }

  async function ofStyle(built: BuiltDeclaration, page: SourcePage): Promise<string | undefined> {
    const { url, devFile, mapLink, line, column } = built;
    const map = url || mapLink ? await maps.of(url ?? app.appUrl, page.headersFor, mapLink) : undefined;
    const at = map?.originalAt(line, column);
    if (at) return `${at.file}:${at.line}`;
    if (devFile) {
      const file = projectPath(devFile, app.dir);
      const found = findWritten(await writtenRules(page), built, (one) => `/${file}`.endsWith(`/${one}`));
      // The lines of a compiled file are not its own.
      return found ?? (file.endsWith('.css') ? `${file}:${line}` : file);
    }
    if (!url?.startsWith(new URL(app.appUrl).origin)) return undefined;
    const bundled = isBundled(url, column);
    if (!bundled && !app.dir) return undefined;
    // A plain sheet is as it was written, unless it was compiled from another language.
    return findWritten(await writtenRules(page), built, (file) => bundled || /\.(scss|less)$/.test(file));
  }

  return {
    ofError: (entry, page) => ofError(entry, page).catch(logAndReturn('tracing an error', undefined)),
    ofStyle: (built, page) => ofStyle(built, page).catch(logAndReturn('tracing a style', undefined)),
  };
}
