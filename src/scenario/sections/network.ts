import type { NetworkMock, NetworkSettings } from '../../model/index.js';
import type { Field } from '../field.js';
import type { MockInput, NetworkInput } from '../input.js';

export function readNetwork(input: NetworkInput = {}, field: Field): NetworkSettings {
  const { thirdParty = 'allow', block = [], mock = [] } = input;
  return {
    thirdParty,
    block: block.map((glob, index) => readGlob(glob, field.at('block', index))),
    mock: mock.map((item, index) => readMock(item, field.at('mock', index))),
  };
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

function readMock(
  { url, method, status = 200, headers = {}, json, body }: MockInput,
  field: Field,
): NetworkMock {
  if (json !== undefined && body !== undefined)
    field.refuse('has both `json` and `body`', 'Keep only one of them.');
  return {
    url: readGlob(url, field.at('url')),
    method,
    status,
    headers: {
      ...(json !== undefined && { 'content-type': 'application/json' }),
      ...Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    },
    body: json === undefined ? (body ?? '') : JSON.stringify(json),
  };
}
