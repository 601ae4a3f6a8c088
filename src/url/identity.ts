// What makes two errors, requests or files the same one. Only what is shaped like an id, a hash or a time is left out.
import { escapeRegExp, oneLine } from '../text/text.js';
import { withoutQuery, withoutSessionId } from './url.js';

const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;
const HEX = /^((?=.*\d)[\da-f]{6,}|[\da-f]{8,})$/i;
const ISO_TIME = /\d{4}-\d\d-\d\d([T_ ]\d\d([:-]\d\d){1,2}(\.\d+)?(Z|[+-]\d\d:?\d\d)?)?/g;
const TIMES = [
  ISO_TIME,
  // As `Date` prints itself.
  /\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? ([A-Z][a-z]{2} \d\d?|\d\d? [A-Z][a-z]{2}) \d{4}/g,
  /\b\d\d?[/.]\d\d?[/.]\d{4}\b/g,
  /\b\d+:\d\d(:\d\d)?(\.\d+)?( ?[AP]M\b)?/g,
  // A duration or other measurement. A version has a letter before it, or a second dot.
  /(?<![\w.])(\d+(\.\d+)? ?ms\b|\d+\.\d+(?!\.?\d))/g,
];
/** A number that names the kind of error, such as `code 1006` or `ORA-00942`. */
const ERROR_CODE = /(\b(code|status|errno|error)\b[ :=#"']{0,4}\d{1,4}|\b(NG|ORA-)\d+)\b/gi;
/** Such as `order 98` or `user1042`. */
const NUMBERED_THING =
  /(?<=\b(order|invoice|ticket|id)[ :=#]{1,3})\d+\b|(?<=(?<![a-z\d])[a-z]{4,20})\d{4,}(?![a-z\d])/gi;

export const isUuid = (text: string): boolean => text.length === 36 && text.search(UUID) === 0;

/** A moment, in ISO 8601 or in seconds or milliseconds since 1970. A date alone is none. */
export const isTimestamp = (text: string): boolean =>
  /^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z -]*|[12]\d{9}(\d{3}|\.\d+)?)$/.test(text);

/** `base64Encode` is base, 64 and Encode. */
const piecesOf = (token: string): string[] => token.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];

const isNumber = (piece: string): boolean => /^\d/.test(piece);

const SYLLABLE_START =
  /^([aeiouy]|[^aeiou][aeiouy]|[bcfgps]l|[bcdfgptw]r|[cgpstw]h|s[ckmnpqtw]|tw|kn|http|html)/i;
const isWord = (piece: string): boolean => /^[a-z]{3,}$/i.test(piece) && SYLLABLE_START.test(piece);

/** Whether a run of letters and digits was made by a machine. A name is mostly words, whatever digits it has. */
function isMadeUp(token: string): boolean {
  if (HEX.test(token) || /\d{5}/.test(token)) return true;
  if (token.length < 8 || /^\d+x\d+$/.test(token)) return false;
  const pieces = piecesOf(token);
  const numbers = pieces.filter(isNumber);
  if (numbers.length >= 3 || (token.length >= 14 && token.length < 3 * pieces.length)) return true;
  const letters = token.length - numbers.join('').length;
  return numbers.length > 0 && 2 * pieces.filter(isWord).join('').length < letters;
}

/** Vite's and Angular's hashes have eight characters, with capitals and often no digit. */
function isBundlerHash(token: string): boolean {
  if (!/[A-Z]/.test(token)) return isMadeUp(token);
  if (/^[A-Z2-7]+$/.test(token)) return true;
  const isName =
    /^[a-z\d]+([-_][a-z\d]+)*$/i.test(token) &&
    piecesOf(token.replace(/v\d+$/i, '')).every(
      (piece) => /^\d{2,}$/.test(piece) || (isWord(piece) && /[a-z]|^(IMG|DSC)$/.test(piece)),
    );
  return !isName;
}

const HASH_SLOT = /[.-]([\w-]{8})(?=(\.(chunk|min|module|bundle))?\.\w+(\.map)?$)/;

/** A name that is just a number is the file's own. */
const stableFile = (name: string): string =>
  name
    .replace(HASH_SLOT, (all, slot: string) => (isBundlerHash(slot) ? '' : all))
    .replace(/([.~_-]?)([a-z\d]+)/gi, (all, mark: string, token: string) => {
      if (!isMadeUp(token)) return all;
      return mark ? '' : /^\d{1,9}$/.test(token) ? token : '*';
    });

function stableSegment(segment: string): string {
  // The bytes of an escaped letter would read as hex.
  if (segment.includes('%')) return segment.replace(/[.-][\da-f]{6,}(?=\.\w+$)/i, '');
  if (/\.[a-z]\w*$/i.test(segment)) return stableFile(segment);
  return segment.replace(/[a-z\d]+/gi, (token) => (isMadeUp(token) ? '*' : token));
}

/** A path without its query, and without what a build or a session makes up: hashes, ids and dates. */
export function stablePath(url: string): string {
  // It is the file itself.
  if (url.startsWith('data:')) return url;
  const [, origin = '', path = ''] = /^(\w+:\/\/[^/]*)?(.*)/s.exec(withoutQuery(withoutSessionId(url))) ?? [];
  const stable = path
    // Vite names a file outside its root by the whole path, which differs between two checkouts.
    .replace(/(?<=\/@fs\/).*(?=(\/[^/]+){2}$)/, '*')
    .replace(UUID, '*')
    .replace(ISO_TIME, '*')
    // Next's build id, whose dashes would cut it into pieces that are too short to tell.
    .replace(/(?<=\/_next\/(data|static)\/)[\w-]{21}(?=\/)/, '*')
    // Nuxt and SvelteKit name a chunk by its hash alone.
    .replace(/(?<=\/(_nuxt|chunks)\/)[\w-]{8}(?=\.js$)/, (name) => (isBundlerHash(name) ? '*' : name))
    .replace(/[^/]+/g, stableSegment);
  return `${origin.replace(/[a-z\d]{8,}/gi, (label) => (HEX.test(label) ? '*' : label))}${stable}`;
}

/** An API's path, in which every bare number is the id of a record. */
export const stableEndpoint = (url: string): string => stablePath(url).replace(/(?<=\/)\d+(?=\/|$)/g, '*');

const HASHED_FILE = /(?<![\w.~-])[\w.~-]+\.([cm]?js|css|wasm|json|png|jpe?g|svg|webp|avif|woff2?)\b/g;

/** A text with `#` for each id, hash and time. */
export function withoutIds(text: string): string {
  const timeless = TIMES.reduce((rest, time) => rest.replace(time, '#'), text.replace(UUID, '#'));
  return timeless
    .replace(HASHED_FILE, stableFile)
    .replace(/\beyJ[\w-]+\.[\w.-]+/g, '#')
    .replace(NUMBERED_THING, '#')
    .replace(new RegExp(`${ERROR_CODE.source}|[a-z\\d]+`, 'gi'), (token, code) =>
      !code && (/^\d{4,}$/.test(token) || isMadeUp(token)) ? '#' : token,
    );
}

/** The errors in which an engine quotes a variable. "x is not defined" is none: no minifier renames a global. */
const QUOTES_VARIABLE =
  /is not (a function|a constructor|iterable|an object)|is (undefined|null)\b|before initialization|Cannot destructure/;
const SHORT_VARIABLE =
  /(?<![\w$.])[a-zA-Z_$][\w$]?(?=[.[(]| is |(?<=(?:access|declaration|of|evaluating) '..?)')/g;

/** A minifier gives variables, and a bundler gives exports, other names in each build. */
const withoutMinifiedNames = (text: string): string =>
  QUOTES_VARIABLE.test(text) && /\b(Type|Reference)Error\b/.test(text)
    ? text.replace(/(?<=\(0 ?, ?[\w$]+\.)[\w$]{1,2}(?=\))/g, '_').replace(SHORT_VARIABLE, '_')
    : text;

/** The same error, whichever page, build or moment it came from. The app's address is out of `text` already. */
export function errorIdentity(text: string, route: string): string {
  const message = text.replace(/\n[^\S\n]+at [^]*/, '');
  // The route `/cart` is no part of `/api/cart` or `/cartoon`.
  const here = new RegExp(`(?<![\\w/])${escapeRegExp(route)}(?![\\w-]|[/.]\\w)`, 'g');
  return oneLine(withoutMinifiedNames(withoutIds(route.length > 1 ? message.replace(here, '/') : message)));
}

/** Stands for a word that two visits to one app gave differently. */
const VARYING = '\u{fffd}';
const WORD = new RegExp(`([#${VARYING}]|[a-z\\d]+)`, 'i');

const mayBeId = (word: string): boolean => word === VARYING || /[#\d]/.test(word);

/** The identity that two visits' errors share, if only an id of no known shape tells them apart. */
export function sharedIdentity(first: string, second: string): string | undefined {
  const [own, other] = [first.split(WORD), second.split(WORD)];
  const shared = own.map((word, index) => {
    const twin = other[index] ?? '';
    if (word === twin) return word;
    const areIds = mayBeId(word) && mayBeId(twin);
    const areAsLong = word.length >= 5 && word.length === twin.length;
    return index % 2 === 1 && (areIds || areAsLong) ? VARYING : undefined;
  });
  return own.length === other.length && !shared.includes(undefined) ? shared.join('') : undefined;
}

/** Equal, but for the words that one of the two is known to vary in. */
export function isSameIdentity(a: string, b: string): boolean {
  if (a === b || !`${a}${b}`.includes(VARYING)) return a === b;
  const [own, other] = [a.split(WORD), b.split(WORD)];
  return (
    own.length === other.length &&
    own.every((word, index) => {
      const words = [word, other[index] ?? ''];
      return word === words[1] || (words.includes(VARYING) && words.every(mayBeId));
    })
  );
}
