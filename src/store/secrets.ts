// Keeps secrets out of all that uiv writes.
import { escapeRegExp } from '../model/text.js';

export const REDACTED = '[redacted]';

export interface Secrets {
  /** A value that is known to be secret: a password, or one from the environment. */
  add(value: string): void;
  /** A cookie, header or stored value. Those parts of it that look like tokens are secret, and `dark` is not. */
  addTokensIn(value: string): void;
  inText(text: string): string;
  /** Redacts the strings of a JSON text, and leaves its keys and its layout alone. */
  inJson(json: string): string;
  /** A redacted copy, or the value itself where it holds no secret. */
  inData<T>(data: T): T;
  /** Grows with each new secret. */
  count(): number;
}

/** Shorter values are found all over any text, and hiding them there would give them away. */
const SHORTEST = 4;
const SHORTEST_TOKEN = 8;
const SHORTEST_FRAGMENT = 6;

/** uiv's own words, which a password such as `admin`, `block` or `1280` must leave whole. */
const OWN_KEYS =
  /^(rule|route|viewport|browser|device|as|flow|step|snapshot|side|kind|status|outcome|verdict|severity|worst|priority|change|type|tag|role|level|origin|method|id|hash|path|impact|reference|what|enabled|failOn|only|action|by)$/;

/** It could be an ordinary word or number of the page. */
const isCommon = (value: string): boolean => /^([a-z]{1,12}|\d{1,7}|.{1,5})$/i.test(value);

const looksLikeToken = (part: string): boolean =>
  part.length >= SHORTEST_TOKEN &&
  !/^\d{4}-\d\d-\d\d/.test(part) &&
  ((/\d/.test(part) && /[a-z]/i.test(part)) || part.length >= 20);

/** The stretches of base64 that are the same wherever in a longer text the value stands. */
function base64Cores(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].flatMap((shift) => {
    const encoded = Buffer.concat([Buffer.alloc(shift), bytes]).toString('base64');
    const core = encoded.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3));
    return [core, core.replaceAll('+', '-').replaceAll('/', '_'), encodeURIComponent(core)];
  });
}

function spellingsOf(value: string): string[] {
  const json = JSON.stringify(value).slice(1, -1);
  const form = new URLSearchParams({ v: value }).toString().slice('v='.length);
  const url = encodeURIComponent(Buffer.from(value).toString());
  return [
    value,
    value.replace(/\s+/g, ' '),
    json,
    json.replaceAll('/', '\\/'),
    form,
    url,
    encodeURIComponent(url),
    encodeURI(Buffer.from(value).toString()),
    value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    value.replaceAll('&', '&amp;').replaceAll('"', '&quot;'),
  ];
}

function decoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

const anyOf = (texts: Set<string>): string =>
  [...texts]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join('|') || '(?!)';

export function createSecrets(known: string[] = []): Secrets {
  const [distinct, common, plain] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let patterns: { distinct: RegExp; common: RegExp } | undefined;

  function add(given: string): void {
    const value = given.trim();
    if (value.length < SHORTEST) return;
    patterns = undefined;
    for (const spelling of spellingsOf(value)) (isCommon(spelling) ? common : distinct).add(spelling);
    distinct.add(Buffer.from(value).toString('base64'));
    if (value.length >= SHORTEST_FRAGMENT) for (const core of base64Cores(value)) distinct.add(core);
    if (!isCommon(value)) plain.add(value);
  }

  function addTokensIn(value: string): void {
    for (const spelling of new Set([value, decoded(value)])) {
      // The strings of JSON, or the words of a header such as `Bearer abc`.
      const parts = /^\s*[[{"]/.test(spelling)
        ? [...spelling.matchAll(/"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/g)].flatMap(([, text = '', isKey]) =>
            isKey ? [] : text,
          )
        : spelling.split(/[\s;,]+/);
      for (const part of parts) if (looksLikeToken(part) && !/\s|^(https?:)?\//.test(part)) add(part);
    }
  }

  /** A message that was cut to length may end in the first part of a secret. */
  function withoutFragments(text: string): string {
    if (!text.includes('…')) return text;
    return text.replace(/[^…]+…/g, (piece) => {
      const body = piece.slice(0, -1);
      for (const value of plain) {
        const head = value.slice(0, SHORTEST_FRAGMENT);
        for (let at = body.indexOf(head); at >= 0; at = body.indexOf(head, at + 1))
          if (value.startsWith(body.slice(at))) return `${body.slice(0, at)}${REDACTED}…`;
      }
      return piece;
    });
  }

  function redact(text: string, commonToo: boolean): string {
    patterns ??= {
      distinct: new RegExp(anyOf(distinct), 'g'),
      // As a word of its own: not inside another, a path, a host or a size.
      common: new RegExp(
        `(?<=^|[^\\w/.[-]|%3[AD]|%2[02]|\\\\[nt])(?:${anyOf(common)})(?![\\w/-]|\\.\\w)`,
        'g',
      ),
    };
    const rest = withoutFragments(text.replace(patterns.distinct, REDACTED));
    return commonToo ? rest.replace(patterns.common, REDACTED) : rest;
  }

  const isEmpty = (): boolean => distinct.size + common.size === 0;

  function inJson(json: string): string {
    if (isEmpty() || redact(json, true) === json) return json;
    let key = '';
    return json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g, (all, literal: string, isKey?: string) => {
      const text = JSON.parse(literal) as string;
      if (isKey) key = text;
      const clean = redact(text, !isKey && !OWN_KEYS.test(key));
      return clean === text ? all : `${JSON.stringify(clean)}${isKey ?? ''}`;
    });
  }

  known.forEach(add);
  return {
    add,
    addTokensIn,
    inJson,
    count: () => distinct.size + common.size,
    inText: (text) => (isEmpty() ? text : redact(text, true)),
    inData(data) {
      if (isEmpty() || data === undefined) return data;
      const json = JSON.stringify(data);
      const clean = inJson(json);
      return clean === json ? data : (JSON.parse(clean) as typeof data);
    },
  };
}
