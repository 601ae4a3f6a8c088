// A baseline folder: `approved/` holds a capture and a screenshot for each page, and nothing lists them,
// so two branches that approve different pages merge without a conflict.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Capture,
  ok,
  type Part,
  type Place,
  STATE_CHECKS,
  stateRecordOf,
  valueOf,
} from '../model/index.js';
import { escapeRegExp } from '../text/text.js';
import { InputError, messageOf } from '../util/error.js';
import { sha256 } from '../util/hash.js';
import { fileNameOf } from './file-name.js';
import { codeOf } from './folder-entries.js';
import { damaged, diffableJson, type FileKind, readVersioned } from './json-file.js';
import { requireWholePicture } from './picture-file.js';
import type { Secrets } from './secrets.js';

export const APPROVED = 'approved';
/** Where an approval builds the next `approved/`, and moves the old one while it swaps the two. */
export const STAGING_DIR = '.approving';

const ENTRY_NAME = /_[\da-f]{12}\.json$/;
const SCREENSHOT = {
  noun: 'baseline screenshot',
  fix: 'Restore it from git. Or delete it and the .json file beside it, run uiv, and approve again.',
};

export interface Baseline {
  /** Holds the entries. */
  dir: string;
  /** By file name with no extension, in that order. Empty before the first approval. */
  places: Map<string, Place>;
  /** The names of the entries of format 1. */
  legacy: Set<string>;
  /** Those on which its pages were captured. */
  systems: Set<string>;
}

/** A route's secret may stand in clear in a baseline, until the page is approved again. */
export function approvedPlace(baseline: Baseline | undefined, place: Place, secrets: Secrets): Place {
  const path = secrets.routePath(place.route);
  const isInClear =
    path !== place.route && [...(baseline?.places.values() ?? [])].some(({ route }) => route === path);
  return isInClear && !baseline?.places.has(fileNameOf(place)) ? { ...place, route: path } : place;
}

/** An approval that was killed between its two renames has left the old baseline aside, and whole. */
export function entriesDir(baselineDir: string): string {
  const [usual, aside] = [join(baselineDir, APPROVED), join(baselineDir, STAGING_DIR, 'old')];
  return !existsSync(usual) && existsSync(aside) ? aside : usual;
}

/** Checks every entry, so that a damaged one stops a run before it starts anything. */
export async function readBaseline(baselineDir: string): Promise<Baseline> {
  const dir = entriesDir(baselineDir);
  const files = await readdir(dir).catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return [];
    throw new InputError(`The baseline ${dir} cannot be read (${messageOf(error)}).`);
  });
  const places = new Map<string, Place>();
  const [legacy, systems] = [new Set<string>(), new Set<string>()];
  for (const file of files.filter((name) => ENTRY_NAME.test(name)).sort()) {
    const { capture, format, renderer } = await readEntry(join(dir, file));
    const name = fileNameOf(capture.place);
    if (file !== `${name}.json`)
      throw damaged(join(dir, file), BASELINE_FILE, 'it contains a different page');
    if (valueOf(capture.parts.screenshot)) await requireWholePicture(join(dir, `${name}.png`), SCREENSHOT);
    places.set(name, capture.place);
    if (format === 1) legacy.add(name);
    systems.add(renderer.system);
  }
  return { dir, places, legacy, systems };
}

// One approved page: a capture with all taken out that only says when and where it was made.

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

const checksumOf = (capture: unknown): string => sha256(JSON.stringify(capture ?? null)).slice(0, 16);

/** The capture as if the app had answered at another host. */
export function atHost(capture: Capture, host: string): Capture {
  const own = escapeRegExp(new URL(capture.appUrl).host);
  const text = JSON.stringify(capture).replace(new RegExp(`//${own}(?![\\w-]|[.:]\\w)`, 'g'), `//${host}`);
  return JSON.parse(text) as Capture;
}

/** Requests and messages are recorded as they happen, and race each other. */
function sorted<Item>(part: Part<Item[]> | undefined): Part<Item[]> | undefined {
  const texts = valueOf(part)?.map((item) => JSON.stringify(item));
  return texts ? ok(texts.sort().map((text) => JSON.parse(text) as Item)) : part;
}

/** A state keeps its outline and its layout faults. Its pictures would make a baseline many times as large. */
function approvedStates(capture: Capture): Capture['parts'] {
  const records = STATE_CHECKS.flatMap((check) => {
    const record = stateRecordOf(capture, check);
    const readings = record?.readings.flatMap(({ state, outline, layout, outdated }) =>
      outdated ? [] : { state, outline, layout },
    );
    return record ? [[check, ok({ ...record, readings })]] : [];
  });
  return Object.fromEntries(records) as Capture['parts'];
}

export function baselineEntry(visited: Capture, renderer: Renderer): BaselineEntry {
  const moved = atHost(visited, APP_HOST);
  const { parts, navigation, ...rest } = moved;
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
      ...approvedStates(moved),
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
