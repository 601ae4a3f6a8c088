// The log that `DEBUG=uiv:*` turns on.
import createDebug from 'debug';
import { messageOf } from './error.js';

// Puppeteer makes a logger for each message of the browser, and each logger would ask the system for a terminal.
const hasColours = (createDebug as unknown as { useColors(): boolean }).useColors();
Object.assign(createDebug, { useColors: () => hasColours });

/** One for each run of this process: what a run left behind may still fail after it has ended. */
const redactors: ((text: string) => string)[] = [];

export const redactDebugLog = (redact: (text: string) => string): void => void redactors.push(redact);

/** On one line, without secrets, and without the control characters that a page may have put in. */
export const debugLine = (text: string): string =>
  redactors.reduce((clean, redact) => redact(clean), text).replace(/\p{Cc}+/gu, ' ');

export function debugLog(topic: string): (text: string) => void {
  const debug = createDebug(`uiv:${topic}`);
  return (text) => {
    if (debug.enabled) debug('%s', debugLine(text));
  };
}

const dropped = debugLog('dropped');

/** For `.catch()`, where the work goes on with `value` instead. */
export const logAndReturn =
  <T>(doing: string, value: T) =>
  (error: unknown): T => (dropped(`${doing}: ${messageOf(error)}`), value);

export const logDropped = (doing: string): ((error: unknown) => undefined) => logAndReturn(doing, undefined);

/** The values of the work that succeeds, once all of it has ended. */
export async function allOrLog<T>(doing: string, work: Promise<T>[]): Promise<T[]> {
  return (await Promise.all(work.map((one) => one.then((value) => [value], logAndReturn(doing, []))))).flat();
}
