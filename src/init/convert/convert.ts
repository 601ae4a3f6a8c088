// Reads another tool's settings, tells the tool by their content, and hands them to its converter.
import { readFileSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodeText } from '../../scenario/source-file.js';
import { firstLineOf, InputError } from '../../util/error.js';
import { groupBy } from '../../util/group-by.js';
import { isObject, lineOfJsonError } from '../../util/json.js';
import type { Draft } from '../draft.js';
import { parseYaml } from '../old-config.js';
import { fromBackstop } from './backstop.js';
import { type Conversion, type Settings, settingsOf } from './conversion.js';
import { fromLighthouse } from './lighthouse.js';
import { fromPa11y } from './pa11y.js';
import { fromRecorder } from './recorder.js';

const MAX_MB = 10;

export const isScript = (file: string): boolean => /\.[cm]?js$/i.test(file);

/** `name` is as the user gave it. */
export function readSettingsText(path: string, name: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && stats.size > MAX_MB * 1e6)
    throw new InputError(`--from: ${name} is over the limit of ${MAX_MB} MB.`);
  const text = stats?.isFile() ? decodeText(readFileSync(path)).replace(/\r\n?/g, '\n') : '';
  if (text.trim() === '')
    throw new InputError(`--from: ${name} ${stats ? 'is empty or not a file' : 'does not exist'}.`);
  return text;
}

/** What opens with a bracket is JSON. As YAML, a comment in it would be read as a key. */
export function parseSettings(text: string, name: string): unknown {
  const isJson = /\.json$/i.test(name) || (/^\s*[[{]/.test(text) && !/\.ya?ml$/i.test(name));
  if (!isJson) return parseYaml(text, name);
  try {
    return JSON.parse(text);
  } catch (error) {
    const line = lineOfJsonError(text, error);
    throw new InputError(
      `${name}${line ? `:${line}` : ''} is not valid JSON.`,
      'Look for a comment, a last comma or a missing quote.',
    );
  }
}

export async function runSettings(path: string, name: string, mayRun: boolean): Promise<unknown> {
  if (!mayRun)
    throw new InputError(
      `--from: ${name} is JavaScript, which uiv would have to run.`,
      'If you trust it, add --yes.',
    );
  try {
    const module = (await import(pathToFileURL(path).href)) as Settings;
    // As plain data, without its functions.
    return JSON.parse(JSON.stringify((await module['default']) ?? { ...module }) ?? 'null');
  } catch (error) {
    throw new InputError(`--from: ${name} failed as it ran: ${firstLineOf(error)}`);
  }
}

function converterFor(
  root: unknown,
  file: string,
  dir: string,
): [tool: string, (conversion: Conversion) => Settings | Promise<Settings>] | undefined {
  const has = (...keys: string[]): boolean =>
    [root].flat().some((item) => keys.some((key) => key in settingsOf(item)));
  const lighthouse = (conversion: Conversion): Promise<Settings> =>
    fromLighthouse(root as Settings, conversion, (name) =>
      parseSettings(readSettingsText(resolve(dir, conversion.rebase(name)), name), name),
    );
  if (Array.isArray(root))
    return has('resourceSizes', 'resourceCounts', 'timings') ? ['Lighthouse', lighthouse] : undefined;
  if (!isObject(root) || has('source_dir', 'output_dir')) return undefined;
  if (Array.isArray(root['scenarios'])) return ['BackstopJS', (conversion) => fromBackstop(root, conversion)];
  if (Array.isArray(root['steps']))
    return ['DevTools Recorder', (conversion) => fromRecorder(root, conversion)];
  if (has('ci', 'lhci', 'collect', 'assert')) return ['Lighthouse CI', lighthouse];
  if (has('urls', 'defaults') || /pa11y/i.test(basename(file)))
    return ['pa11y', (conversion) => fromPa11y(root, conversion)];
  return undefined;
}

/** A line for each reason, with all the keys that it is given for. */
function byReason(unconverted: Conversion['unconverted']): string[] {
  return [...groupBy(unconverted, ([, why]) => why)].map(
    ([why, same]) => `${[...new Set(same.map(([key]) => key))].join(', ')}: ${why}`,
  );
}

/** Undefined for the settings of no tool that is known here. The draft has no `target` where they name no app. */
export async function fromOtherTool(
  root: unknown,
  file: string,
  dir: string,
  rebase: Conversion['rebase'],
): Promise<Draft | undefined> {
  const [tool, convert] = converterFor(root, file, dir) ?? [];
  const conversion: Conversion = { rebase, notes: new Set(), unconverted: [] };
  const scenario = await convert?.(conversion);
  return (
    scenario && {
      origin: `Converted from ${file} (${tool}).`,
      scenario,
      notes: [...conversion.notes],
      unconverted: byReason(conversion.unconverted),
    }
  );
}
