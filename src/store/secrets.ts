// Keeps secrets out of all that uiv writes.
import { looksLikeToken, percentDecoded, REDACTED, withoutSecretParameters } from '../text/secret-names.js';
import { escapeRegExp } from '../text/text.js';

export interface Secrets {
  /** A value that is known to be secret: a password, or one from the environment. */
  add(value: string): void;
  /** A cookie, header or stored value. Those parts of it that look like tokens are secret, and `dark` is not. */
  addTokensIn(value: string): void;
  /** Without the known secrets, and without the values of parameters such as `?token=`. */
  inText: (text: string) => string;
  /** Redacts the strings of a JSON text, and leaves its keys and its layout alone. */
  inJson(json: string): string;
  /** A redacted copy, or the value itself where it holds no secret. */
  inData<T>(data: T): T;
  /**
   * What a route is called in places, and so in file names, reports and baselines. It stays the same when a secret is
   * changed. Routes that differ in their secrets alone are numbered, in the order in which they are first named.
   */
  routeName(path: string): string;
  /** The job, with its place under the route's name. */
  named<Job extends { place: { route: string } }>(job: Job): Job;
  /** The opposite of `routeName`. */
  routePath(name: string): string;
  /** Grows with each new secret. */
  count(): number;
}

/** Shorter values occur in any text, so redacting them would reveal them. */
const MIN_SECRET_LENGTH = 4;
const MIN_FRAGMENT_LENGTH = 6;

/** uiv's own words, which a password such as `admin`, `block` or `1280` must leave whole. */
const OWN_KEYS =
  /^(rule|route|viewport|browser|device|colorScheme|locale|as|flow|step|snapshot|side|kind|status|outcome|verdict|severity|worst|priority|change|type|tag|role|level|origin|method|id|hash|path|impact|reference|what|enabled|failOn|only|action|by)$/;

/** It could be an ordinary word or number of the page. */
const isCommon = (value: string): boolean => /^([a-z]{1,12}|\d{1,7}|.{1,5})$/i.test(value);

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

const anyOf = (texts: Set<string>): string =>
  [...texts]
    .sort((a, b) => b.length - a.length)
    .map(escapeRegExp)
    .join('|') || '(?!)';

export function createSecrets(known: string[] = []): Secrets {
  const [distinct, common, plain] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const [namesByPath, pathsByName] = [new Map<string, string>(), new Map<string, string>()];
  let patterns: { distinct: RegExp; common: RegExp } | undefined;

  function add(given: string): void {
    const value = given.trim();
    if (value.length < MIN_SECRET_LENGTH) return;
    patterns = undefined;
    for (const spelling of spellingsOf(value)) (isCommon(spelling) ? common : distinct).add(spelling);
    distinct.add(Buffer.from(value).toString('base64'));
    if (value.length >= MIN_FRAGMENT_LENGTH) for (const core of base64Cores(value)) distinct.add(core);
    if (!isCommon(value)) plain.add(value);
  }

  /** An app stores the id of what it last showed. That was in a route before any login gave it, so it is no token. */
  const isInRouteName = (part: string): boolean =>
    [...pathsByName.keys()].some((name) => name.toLowerCase().includes(part.toLowerCase()));

  function addTokensIn(value: string): void {
    for (const spelling of new Set([value, percentDecoded(value)])) {
      // The strings of JSON, or the words of a header such as `Bearer abc`.
      const parts = /^\s*[[{"]/.test(spelling)
        ? [...spelling.matchAll(/"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/g)].flatMap(([, text = '', isKey]) =>
            isKey ? [] : text,
          )
        : spelling.split(/[\s;,]+/);
      for (const part of parts)
        if (looksLikeToken(part) && !/\s|^(https?:)?\//.test(part) && !isInRouteName(part)) add(part);
    }
  }

  /** A message that was cut to length may end in the first part of a secret. */
  function withoutFragments(text: string): string {
    const pieces = text.split('…');
    return pieces
      .map((piece, index) => (index < pieces.length - 1 ? withoutLastFragment(piece) : piece))
      .join('…');
  }

  function withoutLastFragment(piece: string): string {
    for (const value of plain) {
      const head = value.slice(0, MIN_FRAGMENT_LENGTH);
      for (
        let at = piece.indexOf(head, piece.length - value.length);
        at >= 0;
        at = piece.indexOf(head, at + 1)
      )
        if (value.startsWith(piece.slice(at))) return `${piece.slice(0, at)}${REDACTED}`;
    }
    return piece;
  }

  function redact(text: string, commonToo: boolean): string {
    if (distinct.size + common.size === 0) return withoutSecretParameters(text);
    patterns ??= {
      // A host name, a slug or a style may change its case.
      distinct: new RegExp(anyOf(distinct), 'gi'),
      // As a word of its own: not inside another, a path, a host or a size.
      common: new RegExp(
        `(?<=^|[^\\w/.[-]|%3[AD]|%2[02]|\\\\[nt])(?:${anyOf(common)})(?![\\w/-]|\\.\\w)`,
        'g',
      ),
    };
    const rest = withoutFragments(text.replace(patterns.distinct, REDACTED));
    return withoutSecretParameters(
      commonToo && common.size > 0 ? rest.replace(patterns.common, REDACTED) : rest,
    );
  }

  function routeName(path: string): string {
    const known = pathsByName.has(path) ? path : namesByPath.get(path);
    if (known !== undefined) return known;
    const first = redact(path, true);
    let name = first;
    for (let number = 2; pathsByName.has(name); number++)
      name = first.replace(REDACTED, `[redacted-${number}]`);
    namesByPath.set(path, name);
    pathsByName.set(name, path);
    return name;
  }

  function inJson(json: string): string {
    if (redact(json, true) === json) return json;
    let key = '';
    return json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?/g, (all, literal: string, isKey?: string) => {
      const text = JSON.parse(literal) as string;
      if (isKey) key = text;
      const name = !isKey && /^(route|path)$/.test(key) ? namesByPath.get(text) : undefined;
      const clean = redact(name ?? text, !isKey && (!OWN_KEYS.test(key) || text.startsWith('/')));
      return clean === text ? all : `${JSON.stringify(clean)}${isKey ?? ''}`;
    });
  }

  known.forEach(add);
  return {
    add,
    addTokensIn,
    inJson,
    count: () => distinct.size + common.size,
    inText: (text) => redact(text, true),
    routeName,
    named: (job) => ({ ...job, place: { ...job.place, route: routeName(job.place.route) } }),
    routePath: (name) => pathsByName.get(name) ?? name,
    inData(data) {
      if (data === undefined) return data;
      const json = JSON.stringify(data);
      const clean = inJson(json);
      return clean === json ? data : (JSON.parse(clean) as typeof data);
    },
  };
}
