// Writes the values of parameters and bodies as HTTP.
import { isJsonType, type Operation, type Parameter } from '../model/index.js';

export type Values = Map<Parameter, unknown>;

export interface Encoded {
  path: string;
  headers: Record<string, string>;
  body?: string;
}

const DELIMITERS: Record<string, string> = {
  spaceDelimited: '%20',
  pipeDelimited: '%7C',
  tabDelimited: '%09',
};
const BOUNDARY = 'uiv-boundary';
/** These would change where a request goes, how it is framed, who sends it or what it does. */
const RESERVED =
  /^(host|connection|upgrade|expect|te|transfer-encoding|content-(length|type)|accept(-encoding)?|authorization|cookie|x-(http-)?method(-override)?|if-.*|range)$/i;

export const isSendable = ({ name, in: where }: Parameter): boolean =>
  where === 'header' ? /^[\w!#$%&*+.^|~-]+$/.test(name) && !RESERVED.test(name) : name !== '_method';

const isRecord = (value: unknown): value is object => typeof value === 'object' && value !== null;
const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
// A lone surrogate makes encodeURIComponent throw, and a buffer replaces it.
export const escape = (value: unknown): string => encodeURIComponent(Buffer.from(textOf(value)).toString());

/** A value's pieces: one, an array's items, or an object's keys and values. */
function piecesOf(
  { style, explode }: Parameter,
  value: unknown,
  write: (piece: unknown) => string,
): string[] {
  if (style === 'json') return [write(JSON.stringify(value))];
  if (Array.isArray(value)) return value.map(write);
  if (!isRecord(value)) return [write(value)];
  return Object.entries(value).map((pair) => pair.map(write).join(explode ? '=' : ','));
}

function pairsOf(parameter: Parameter, value: unknown): string[] {
  const { style, explode } = parameter;
  const name = escape(parameter.name);
  const isObject = isRecord(value) && !Array.isArray(value) && style !== 'json';
  if (isObject && style === 'deepObject')
    return Object.entries(value).map(([key, item]) => `${name}%5B${escape(key)}%5D=${escape(item)}`);
  const pieces = piecesOf(parameter, value, escape);
  if (!explode) return [`${name}=${pieces.join(DELIMITERS[style] ?? ',')}`];
  return isObject ? pieces : pieces.map((piece) => `${name}=${piece}`);
}

function segmentOf(parameter: Parameter, value: unknown): string {
  if (parameter.style === 'matrix') return `;${pairsOf(parameter, value).join(';')}`;
  const pieces = piecesOf(parameter, value, escape);
  const text =
    parameter.style === 'label' ? `.${pieces.join(parameter.explode ? '.' : ',')}` : pieces.join(',');
  // Empty or made of dots, it would make the path another operation's.
  return /^\.{0,2}$/.test(text) ? '1' : text;
}

export function encodeParameters({ path: template }: Operation, values: Values): Encoded {
  const at = (where: Parameter['in']): [Parameter, unknown][] =>
    [...values].filter(([each]) => each.in === where);
  const segments = new Map(at('path').map(([each, value]) => [each.name, segmentOf(each, value)]));
  const path = template.replace(/\{([^}]*)\}/g, (_, name: string) => segments.get(name) ?? '1');
  const query = at('query')
    .flatMap(([each, value]) => pairsOf(each, value))
    .join('&');
  const cookie = at('cookie')
    .flatMap(([each, value]) => pairsOf(each, value))
    .join('; ');
  const headers = at('header').map(([each, value]): [string, string] => [
    each.name.toLowerCase(),
    piecesOf(each, value, textOf)
      .join(',')
      .replace(/[^ -~]+/g, escape),
  ]);
  return {
    path: query ? `${path}${path.includes('?') ? '&' : '?'}${query}` : path,
    headers: { ...Object.fromEntries(headers), ...(cookie && { cookie }) },
  };
}

/** Undefined for a media type in which uiv cannot write the value. `files` are the fields that are uploads. */
export function encodeBody(
  mediaType: string,
  value: unknown,
  files: string[],
): { type: string; body: string } | undefined {
  if (isJsonType(mediaType)) return { type: mediaType, body: JSON.stringify(value) };
  if (!isRecord(value))
    return mediaType.startsWith('text/plain') ? { type: mediaType, body: textOf(value) } : undefined;
  const fields = Object.entries(value).flatMap(([name, item]) =>
    [item].flat().map((each): [string, unknown] => [name, each]),
  );
  if (mediaType.startsWith('application/x-www-form-urlencoded'))
    return { type: mediaType, body: fields.map((pair) => pair.map(escape).join('=')).join('&') };
  if (!mediaType.startsWith('multipart/form-data')) return undefined;
  const parts = fields.map(([name, item]) => {
    const file = files.includes(name) ? '; filename="example.txt"' : '';
    return `--${BOUNDARY}\r\ncontent-disposition: form-data; name="${name.replace(/["\r\n]/g, escape)}"${file}\r\n\r\n${textOf(item)}\r\n`;
  });
  return { type: `multipart/form-data; boundary=${BOUNDARY}`, body: `${parts.join('')}--${BOUNDARY}--\r\n` };
}
