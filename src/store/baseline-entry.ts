// One approved page: a capture with all taken out that only says when and where it was made.
import { createHash } from 'node:crypto';
import { type Capture, ok, type Part, valueOf } from '../model/index.js';
import { fileNameOf } from './file-name.js';
import { damaged, diffableJson, type FileKind, readVersioned } from './json-file.js';

export const BASELINE_FILE: FileKind = {
  noun: 'baseline file',
  format: 2,
  fix: 'Restore it from git. Or delete it, run uiv, and approve the page again.',
};

/** Stands for the app's host and port, which differ from run to run. */
const APP_HOST = 'app.uiv.invalid';

/** What decides how a page is drawn, beside the page. */
export interface Renderer {
  system: string;
  browser: string;
}

export interface BaselineEntry {
  /** Both have one shape. They differ in the conditions of the capture, which its comparison must repeat. */
  format: 1 | 2;
  renderer: Renderer;
  /** Of the capture. It tells a whole file from one that a merge or an editor has changed. */
  checksum: string;
  capture: Capture;
}

const checksumOf = (capture: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify(capture ?? null))
    .digest('hex')
    .slice(0, 16);

/** The capture as if the app had answered at another host. */
export function atHost(capture: Capture, host: string): Capture {
  const own = new URL(capture.appUrl).host.replace(/[.[\]]/g, '\\$&');
  const text = JSON.stringify(capture).replace(new RegExp(`//${own}(?![\\w-]|[.:]\\w)`, 'g'), `//${host}`);
  return JSON.parse(text) as Capture;
}

/** Requests and messages are recorded as they happen, and race each other. */
function sorted<Item>(part: Part<Item[]> | undefined): Part<Item[]> | undefined {
  const texts = valueOf(part)?.map((item) => JSON.stringify(item));
  return texts ? ok(texts.sort().map((text) => JSON.parse(text) as Item)) : part;
}

export function baselineEntry(visited: Capture, renderer: Renderer): BaselineEntry {
  const { parts, navigation, ...rest } = atHost(visited, APP_HOST);
  const screenshot = valueOf(parts.screenshot);
  const capture: Capture = {
    ...rest,
    side: 'source',
    styleSources: undefined,
    rareStyles: undefined,
    noise: undefined,
    secondVisit: undefined,
    navigation: { ...navigation, loadMs: undefined },
    parts: {
      ...parts,
      console: sorted(parts.console),
      requests: sorted(parts.requests),
      screenshot: screenshot
        ? ok({ ...screenshot, path: `${fileNameOf(rest.place)}.png` })
        : parts.screenshot,
    },
  };
  return { format: capture.conditions ?? 1, renderer, checksum: checksumOf(capture), capture };
}

export const sameRenderer = (a: Renderer, b: Renderer): boolean =>
  a.system === b.system && a.browser === b.browser;

export const differInClockAlone = (a: BaselineEntry, b: BaselineEntry): boolean =>
  sameRenderer(a.renderer, b.renderer) &&
  checksumOf({ ...b.capture, clockMs: a.capture.clockMs }) === a.checksum;

export const entryText = (entry: BaselineEntry): string => `${diffableJson(entry)}\n`;

export async function readEntry(path: string): Promise<BaselineEntry> {
  const entry = await readVersioned<BaselineEntry>(path, BASELINE_FILE);
  if (entry.checksum !== checksumOf(entry.capture) || !entry.renderer)
    throw damaged(path, BASELINE_FILE, 'it was changed after uiv wrote it');
  return entry;
}
