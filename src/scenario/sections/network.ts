import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { lookup } from 'mrmime';
import type { NetworkMock, NetworkSettings } from '../../model/index.js';
import { readDataFile } from '../data-file.js';
import type { Field } from '../field.js';
import type { MockInput, NetworkInput } from '../input.js';
import { type Problem, problemAt } from '../problems.js';
import { readHar } from './har.js';

export function readNetwork(input: NetworkInput = {}, field: Field): NetworkSettings {
  const { thirdParty = 'allow', block = [], mock = [], replay } = input;
  return {
    thirdParty,
    block: block.map((glob, index) => readGlob(glob, field.at('block', index))),
    mock: mock.map((item, index) => readMock(item, field.at('mock', index))),
    replay: replay === undefined ? undefined : readHar(replay, field.at('replay')),
  };
}

/** The file of `--save-har`. It is checked now, so that a slip costs neither a run nor another file. */
export function readHarPath(name: string | undefined, cwd: string, problems: Problem[]): string | undefined {
  if (name === undefined) return undefined;
  const path = resolve(cwd, name);
  const existing = existsSync(path) && statSync(path);
  if (existing && (!existing.isFile() || !/\.har(\.json)?$/i.test(path))) {
    const statement = `--save-har names ${existing.isFile() ? 'a file that exists, and is no .har file' : 'a folder'}`;
    problems.push(problemAt('--save-har', statement, 'Name a file such as calls.har.'));
  }
  return path;
}

function readGlob(glob: string, field: Field): string {
  if (/^[\w.-]+(:\d+)?(\/|$)/.test(glob)) {
    field.refuse(
      'can never match a URL',
      'Start it with / for a path, with https:// for a site, or with **/ for any.',
    );
  }
  return glob;
}

export function readMock(
  { url, method, status = 200, headers = {}, json, body, file }: MockInput,
  field: Field,
): NetworkMock {
  const [one, another] = Object.entries({ json, body, file }).filter(([, value]) => value !== undefined);
  if (one && another) field.refuse(`has both \`${one[0]}\` and \`${another[0]}\``, 'Keep only one of them.');
  const bytes = file === undefined ? undefined : readDataFile(file, field.at('file'));
  return {
    url: readGlob(url, field.at('url')),
    method,
    status,
    headers: {
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...(file !== undefined && { 'content-type': lookup(file) ?? 'application/octet-stream' }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    },
    body: json === undefined ? (body ?? '') : JSON.stringify(json),
    ...(bytes && { body: bytes.toString('base64'), encoding: 'base64' as const }),
  };
}
