// Hears the page's errors, and words them as Chromium's adapter does, so that one fault is one finding in all engines.
import type { ConsoleEntry } from '../../model/page/capture.js';
import { OWN_PATH } from '../../model/page/recorder.js';
import { native } from '../natives.js';

type RecordedMessage = Omit<ConsoleEntry, 'thirdParty' | 'count'>;

const STACK_FRAMES = 8;
const PREVIEWED = 5;

const isError = (value: unknown): value is Error =>
  value instanceof Error || Object.prototype.toString.call(value) === '[object Error]';

function brief(value: unknown): string {
  if (typeof value !== 'object' || value === null) return typeof value === 'function' ? '' : String(value);
  if (isError(value)) return String(value);
  return Array.isArray(value) ? `Array(${value.length})` : (value.constructor?.name ?? 'Object');
}

function print(value: unknown): string {
  try {
    if (typeof value !== 'object' || value === null || isError(value)) return String(value);
    if (Array.isArray(value)) return `[${value.slice(0, 100).map(brief).join(', ')}]`;
    const items = Object.entries(value).slice(0, PREVIEWED);
    return `{${items.map(([name, item]) => `${name}: ${brief(item)}`).join(', ')}}`;
  } catch {
    return 'Object';
  }
}

/** Fills in `%s` and its kin as the browser's own console does. */
function format([first, ...rest]: unknown[]): string {
  const head = print(first).replace(/%[sdifoOc]/g, (marker) => {
    if (typeof first !== 'string' || rest.length === 0) return marker;
    const next = rest.shift();
    return marker === '%c' ? '' : print(next);
  });
  return [head, ...rest.map(print)].join(' ');
}

const stackOf = (thrown: unknown): string =>
  isError(thrown) && typeof thrown.stack === 'string' ? thrown.stack : '';

/** Firefox and WebKit write a frame as `name@url:line:column`, and Chromium as `at name (url:line:column)`. */
function locate(trace: string, url?: string, line?: number): Pick<RecordedMessage, 'url' | 'line' | 'stack'> {
  const frames = [
    ...trace.matchAll(/^(?:[ \t]+at )?([^@(\n]{0,500}?)(?:@| \()?(https?:\S+):(\d+):(\d+)\)?$/gm),
  ]
    .filter(([, , file]) => !file?.includes(OWN_PATH))
    .slice(0, STACK_FRAMES);
  const stack = frames.map(
    ([, name, file, row, column]) => `at ${name || '<anonymous>'} (${file}:${row}:${column})`,
  );
  const [top] = frames;
  return {
    url: top?.[2] ?? (url || undefined),
    line: top ? Number(top[3]) : line || undefined,
    stack: stack.join('\n') || undefined,
  };
}

/** Hears an event after the page's own listeners, unless one of them has dealt with it. */
function onUnhandled<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  const last = (event: WindowEventMap[Type]): void => {
    // WebKit does not mark its own rejection events as trusted.
    const isReal = event.isTrusted || event instanceof PromiseRejectionEvent;
    if (event.target === window && isReal && !event.defaultPrevented) listener(event);
  };
  native.addEventListener(
    type,
    () => {
      removeEventListener(type, last);
      native.addEventListener(type, last);
    },
    true,
  );
}

/** A page is told neither the text nor the place of an error in another origin's script. */
function hiddenError(): RecordedMessage {
  const foreign = [...document.scripts].filter(
    ({ src, crossOrigin }) =>
      src.startsWith('http') && !src.startsWith(`${location.origin}/`) && crossOrigin === null,
  );
  const running = foreign.find((script) => script === document.currentScript);
  const suspect =
    running ?? foreign.findLast(({ src }) => new URL(src).hostname !== location.hostname) ?? foreign[0];
  return {
    origin: 'exception',
    level: 'error',
    text: 'Script error, of which the engine tells no more, as the script is from another origin',
    url: suspect?.src,
  };
}

export function watchConsole(
  log: (entry: RecordedMessage) => void,
  { hiddenErrors }: { hiddenErrors: boolean },
): void {
  const NativeError = Error;
  for (const method of ['error', 'warn', 'assert'] as const) {
    console[method] = new Proxy(Reflect.get(console, method), {
      apply(original, receiver, args: unknown[]) {
        if (method !== 'assert' || !args[0]) {
          const text =
            method === 'assert'
              ? `Assertion failed: ${format(args.length > 1 ? args.slice(1) : ['console.assert'])}`
              : args.length > 0
                ? format(args)
                : '';
          // The first frame is this function's, which Firefox counts to the page.
          const place = locate(stackOf(new NativeError()).replace(/^.*\n/, ''));
          log({
            origin: 'console',
            level: method === 'warn' ? 'warning' : 'error',
            text,
            ...place,
            stack: locate(stackOf(args.find(isError))).stack ?? place.stack,
          });
        }
        return Reflect.apply(original, receiver, args) as void;
      },
    });
  }
  onUnhandled('error', ({ error, message, filename, lineno }) => {
    // Chromium keeps this notice, which harms nothing, out of its console too.
    if (message.startsWith('ResizeObserver loop')) return;
    if (!error && message === 'Script error.') return hiddenErrors ? log(hiddenError()) : undefined;
    log({
      origin: 'exception',
      level: 'error',
      text: error ? print(error) : message,
      ...locate(stackOf(error), filename, lineno),
    });
  });
  onUnhandled('unhandledrejection', ({ reason }) =>
    log({ origin: 'rejection', level: 'error', text: print(reason), ...locate(stackOf(reason)) }),
  );
  native.addEventListener(
    'securitypolicyviolation',
    ({ disposition, blockedURI, effectiveDirective, sourceFile, lineNumber }) => {
      if (disposition !== 'enforce' || `${blockedURI} ${sourceFile}`.includes(OWN_PATH)) return;
      // WebKit asks for it whether or not the page names it.
      if (blockedURI === `${location.origin}/favicon.ico`) return;
      const text = `The Content Security Policy's ${effectiveDirective} refused ${blockedURI === 'inline' ? 'inline code' : blockedURI}`;
      log({ origin: 'browser', level: 'error', text, ...locate('', sourceFile, lineNumber) });
    },
    true,
  );
}
