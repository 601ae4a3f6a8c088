// Brings an open, frozen page into a state, and reads it there.
import { withoutQuery } from '../url/url.js';
import { logDropped } from '../util/debug.js';
import { sha1 } from '../util/hash.js';
import { ask } from './agent.js';
import type { CodeFile } from './request-log.js';
import { listening, untilQuiet } from './settle.js';
import type { Visit } from './visit.js';

/** The page has loaded, so this is only for a redraw and the pictures that it asks for. */
const REACTION_CAP_MS = 3000;

/** Lets the page's scripts react to a change, and freezes it again. A change of styles alone needs none of this. */
export async function withReaction(visit: Visit, change: () => Promise<unknown>): Promise<void> {
  await visit.inEveryFrame((frame) => ask(frame, 'wake'));
  await visit.guard(change());
  await untilQuiet(visit, performance.now() + REACTION_CAP_MS, listening(visit, 'ignore'));
  await visit.inEveryFrame((frame) => ask(frame, 'pause'));
}

const textOf = (visit: Visit, file: CodeFile): Promise<string | undefined> =>
  visit.guard(file.text()).catch(logDropped('reading a script or style sheet'));

/** Hands the page the sheets that another origin keeps it from reading. Returns the addresses of those that it still lacks. */
export async function revealSheets(visit: Visit): Promise<string[]> {
  if ((await visit.ask('unreadableSheets')).length === 0) return [];
  const { origin } = new URL(visit.tab.url());
  const texts: Record<string, string> = {};
  const sheets = visit.requests.codeFiles().filter(({ record }) => record.type === 'stylesheet');
  for (const sheet of sheets) {
    const isForeign = new URL(sheet.record.url).origin !== origin;
    const text = isForeign ? await textOf(visit, sheet) : undefined;
    if (text !== undefined) texts[sheet.record.url] = text;
  }
  await visit.ask('copySheets', texts);
  return (await visit.ask('unreadableSheets')).filter((url) =>
    sheets.some(({ record }) => record.url === url),
  );
}

/** By address, the hashes of the files that a run has read. Most pages of an app share theirs. */
export type FileHashes = Map<string, Promise<string | undefined>>;

/** Equal where two pages load the same styles, scripts and markup. Undefined where a file cannot be read. */
export async function codeHashOf(visit: Visit, known: FileHashes): Promise<string | undefined> {
  async function hashOf(file: CodeFile): Promise<string | undefined> {
    const { url, thirdParty } = file.record;
    if (thirdParty) return withoutQuery(url);
    const key = `${url} ${file.bytes}`;
    const hash =
      known.get(key) ?? textOf(visit, file).then((text) => (text === undefined ? text : sha1(text)));
    known.set(key, hash);
    if ((await hash) === undefined) known.delete(key);
    return hash;
  }
  const [inPage, ...files] = await Promise.all([
    visit.ask('hashOfMarkupAndRules'),
    ...visit.requests.codeFiles().map(hashOf),
  ]);
  const hashes = files.filter((hash) => hash !== undefined);
  return hashes.length < files.length ? undefined : sha1([inPage, ...new Set(hashes.sort())].join());
}
