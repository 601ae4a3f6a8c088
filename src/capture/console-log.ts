import type { TabListener } from '../browser/port.js';
import { type ConsoleEntry, siteOf } from '../model/index.js';
import { truncate } from '../text/text.js';
import { isThirdParty } from './third-party.js';

const MAX_MESSAGES = 200;
const MAX_TEXT_LENGTH = 2000;
/** A framework's stack of components is often cut, which is not worth a note. */
const NOTED_TEXT = 10_000;

export interface ConsoleLog {
  add: TabListener['logged'];
  snapshot(): { entries: ConsoleEntry[]; dropped: number };
}

/** Keeps errors and deprecations, each once with a count, so that a page that logs without end costs little. */
export function createConsoleLog(appUrl: string, noteLimit?: (limit: string) => void): ConsoleLog {
  const entries = new Map<string, ConsoleEntry>();
  const kept = { error: 0, warning: 0 };
  let dropped = 0;
  return {
    add(entry) {
      const text = truncate(entry.text, MAX_TEXT_LENGTH);
      if (entry.level === 'warning' && !/deprecat/i.test(text)) return;
      // A script's error from another place is another error. The browser's own remarks are about the page.
      const site = entry.level === 'error' && entry.origin !== 'browser' ? siteOf(entry) : '';
      if (entry.text.length >= NOTED_TEXT)
        noteLimit?.(
          `A console message is too long, so only its first ${MAX_TEXT_LENGTH} characters are compared.`,
        );
      const key = `${entry.origin} ${entry.level} ${site} ${text}`;
      const known = entries.get(key);
      if (known) known.count++;
      else if (kept[entry.level]++ >= MAX_MESSAGES) dropped++;
      else entries.set(key, { ...entry, text, thirdParty: isThirdParty(appUrl, entry.url), count: 1 });
    },
    snapshot: () => ({ entries: structuredClone([...entries.values()]), dropped }),
  };
}
