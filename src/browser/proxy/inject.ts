// Puts uiv's preload before a document's own scripts, and leaves its lines and its policy as they were.
import { randomBytes } from 'node:crypto';
import { Transform } from 'node:stream';
import { OWN_PATH } from '../../model/index.js';

export const PRELOAD_PATH = `${OWN_PATH}preload.js`;

const NONCE = randomBytes(12).toString('base64url');
const TAG = `<script nonce="${NONCE}" src="${PRELOAD_PATH}" charset="utf-8"></script>`;
const MAX_OPENING_LENGTH = 64_000;

const FILLER = String.raw`(?:\s|<!--(?:(?!-->)[^])*-->|<\?[^>]*>)*`;
const startTag = (name: string): string =>
  String.raw`(?:${FILLER}<${name}(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>)?`;
/** Read as Latin-1, in which a UTF-8 byte order mark is three letters. */
const OPENING = new RegExp(
  `^(?:\xEF\xBB\xBF)?(?:${FILLER}<!doctype[^>]*>)?${startTag('html')}${startTag('head')}`,
  'i',
);
const UNFINISHED = /^\s*(?:<!--(?:(?!-->)[^])*-->\s*)*(?:<!--(?:(?!-->)[^])*|<[^>]*)?$/;

/** Lets the preload through a Content-Security-Policy header, and nothing else that it would refuse. */
export function admitPreload(header: string, origin: string): string {
  const admit = (policy: string): string => {
    const directives = policy.split(';').map((directive) => directive.trim().split(/\s+/));
    const ruling = ['script-src-elem', 'script-src', 'default-src']
      .map((name) => directives.find(([first]) => first?.toLowerCase() === name))
      .find(Boolean);
    if (!ruling) return policy;
    const sources = ruling.slice(1).filter((source) => source.toLowerCase() !== "'none'");
    // A nonce would switch 'unsafe-inline' off.
    const keepsInline =
      /'unsafe-inline'/i.test(sources.join()) && !/'(nonce-|sha\d+-|strict-dynamic)/i.test(sources.join());
    ruling.splice(1, Infinity, ...sources, keepsInline ? `${origin}${OWN_PATH}` : `'nonce-${NONCE}'`);
    return directives.map((words) => words.join(' ')).join('; ');
  };
  return header.split(',').map(admit).join(', ');
}

/** Holds a document back only until its opening tags have passed. */
export function injectPreload(): Transform {
  let held: string | undefined = '';
  function release(text: string): Buffer {
    held = undefined;
    const isUtf16 = /^(\xFF\xFE|\xFE\xFF)/.test(text);
    return Buffer.from(isUtf16 ? text : text.replace(OPENING, (opening) => `${opening}${TAG}`), 'latin1');
  }
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      if (held === undefined) return done(null, chunk);
      held += chunk.toString('latin1');
      const opening = OPENING.exec(held)?.[0] ?? '';
      const mayGoOn = !/<head[\s>]/i.test(opening) && UNFINISHED.test(held.slice(opening.length));
      done(null, mayGoOn && held.length < MAX_OPENING_LENGTH ? undefined : release(held));
    },
    flush: (done) => done(null, held === undefined ? undefined : release(held)),
  });
}
