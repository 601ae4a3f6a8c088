// Turns Chromium's log events into entries. Puppeteer's own lose objects, and do not tell a rejection from a throw.
import type { CDPSession, Protocol } from 'puppeteer-core';
import type { TabListener } from '../port.js';
import { CONSOLE_LIMIT } from './console-limit.js';

type ConsoleCall = Parameters<TabListener['logged']>[0];
type Remote = Protocol.Runtime.RemoteObject;

const STACK_FRAMES = 8;

const withoutStack = (description: string): string => description.replace(/\n[^\S\n]+at [^]*$/, '');

function print({ type, subtype, value, description, preview, unserializableValue }: Remote): string {
  if (subtype === 'error') return withoutStack(description ?? 'Error');
  if (type !== 'object' || !preview) return description ?? unserializableValue ?? String(value);
  const items = preview.properties
    .map(({ name, value: item }) => (subtype === 'array' ? item : `${name}: ${item}`))
    .join(', ');
  return subtype === 'array' ? `[${items}]` : `{${items}}`;
}

/** Fills in `%s` and its kin as the browser's own console does. */
function format([first, ...rest]: Remote[]): string {
  if (!first) return '';
  const head = print(first).replace(/%[sdifoOc]/g, (marker) => {
    const next = first.type === 'string' ? rest.shift() : undefined;
    return !next ? marker : marker === '%c' ? '' : print(next);
  });
  return [head, ...rest.map(print)].join(' ');
}

function locate(
  trace: Protocol.Runtime.StackTrace | undefined,
  url?: string,
  line?: number,
): Pick<ConsoleCall, 'url' | 'line' | 'stack'> {
  const frames = (trace?.callFrames ?? []).filter((frame) => frame.url !== '').slice(0, STACK_FRAMES);
  const stack = frames.map(
    (frame) =>
      `at ${frame.functionName || '<anonymous>'} (${frame.url}:${frame.lineNumber + 1}:${frame.columnNumber + 1})`,
  );
  const lineNumber = frames[0]?.lineNumber ?? line;
  return {
    url: frames[0]?.url ?? (url || undefined),
    line: lineNumber === undefined ? undefined : lineNumber + 1,
    stack: stack.join('\n') || undefined,
  };
}

/** Frameworks catch a component's error and log it, so only the error's own stack leads to the component. */
function stackOfError(args: Remote[]): string | undefined {
  const description = args.find(({ subtype }) => subtype === 'error')?.description ?? '';
  return description
    .match(/(?<=^ {4})at .{0,500}?https?:\/\/.{1,500}:\d+:\d+\)?$/gm)
    ?.slice(0, STACK_FRAMES)
    .join('\n');
}

export async function listenToConsole(session: CDPSession, log: (entry: ConsoleCall) => void): Promise<void> {
  session.on('Runtime.consoleAPICalled', ({ type, args, stackTrace }) => {
    if (type !== 'error' && type !== 'assert' && type !== 'warning') return;
    const text = type === 'assert' ? `Assertion failed: ${format(args)}` : format(args);
    const place = locate(stackTrace);
    const stack = stackOfError(args) ?? place.stack;
    log({ origin: 'console', level: type === 'warning' ? 'warning' : 'error', text, ...place, stack });
  });
  session.on(
    'Runtime.exceptionThrown',
    ({ exceptionDetails: { text, exception, stackTrace, url, lineNumber } }) => {
      log({
        origin: text.includes('in promise') ? 'rejection' : 'exception',
        level: 'error',
        text: exception ? print(exception) : text.replace(/^Uncaught (\(in promise\) )?/, ''),
        ...locate(stackTrace, url, lineNumber),
      });
    },
  );
  session.on('Log.entryAdded', ({ entry: { source, level, text, url, lineNumber, stackTrace } }) => {
    // The request log has a failed load, with its status.
    if ((level !== 'error' && level !== 'warning') || text.startsWith('Failed to load resource')) return;
    log({
      origin: source === 'worker' ? 'console' : 'browser',
      level,
      text,
      ...locate(stackTrace, url, lineNumber),
    });
  });
  session.on('Audits.issueAdded', ({ issue }) => {
    const { type, sourceCodeLocation: at } = issue.details.deprecationIssueDetails ?? {};
    // With no URL the call was uiv's own.
    if (at?.url)
      log({
        origin: 'browser',
        level: 'warning',
        text: `Deprecated feature used: ${type}`,
        ...locate(undefined, at.url, at.lineNumber),
      });
  });
  await Promise.all([
    session.send('Page.addScriptToEvaluateOnNewDocument', { source: CONSOLE_LIMIT }),
    session.send('Runtime.enable'),
    session.send('Log.enable'),
    session.send('Audits.enable'),
  ]);
}
