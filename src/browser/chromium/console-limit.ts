// Chromium sends every console call whole and at once, so a flood must be stopped where it starts.

/** Runs in the page, and so uses nothing outside itself. */
function limitConsole(): void {
  const FREE_CALLS = 1000;
  const MAX_LATE_TEXTS = 1000;
  const MAX_STRING_LENGTH = 10_000;
  const { apply } = Reflect;
  /** Sending a message of megabytes holds up the page for seconds, as a loop would. */
  const HUGE_STRING = 1_000_000;
  const isHuge = (value: unknown): value is string => typeof value === 'string' && value.length > HUGE_STRING;
  function cut(value: unknown): unknown {
    if (typeof value === 'string') return value.slice(0, MAX_STRING_LENGTH);
    if (value instanceof Error && isHuge(value.message)) {
      const message = value.message.slice(0, MAX_STRING_LENGTH);
      Reflect.set(
        value,
        'stack',
        value.stack?.replace(value.message, () => message),
      );
      Reflect.defineProperty(value, 'message', { value: message });
    }
    return value;
  }
  /** The browser reports what was thrown after its listeners have run. A string cannot be changed, so it is thrown anew. */
  function cutThrown(event: Event, thrown: unknown, throwAgain: (short: unknown) => unknown): void {
    const short = cut(thrown);
    if (!isHuge(thrown)) return;
    event.preventDefault();
    queueMicrotask(() => void throwAgain(short));
  }
  const page = globalThis as unknown as EventTarget;
  page.addEventListener('error', (event) =>
    cutThrown(event, Reflect.get(event, 'error'), (short) => {
      throw short;
    }),
  );
  page.addEventListener('unhandledrejection', (event) =>
    cutThrown(event, Reflect.get(event, 'reason'), (short) => Promise.reject(short)),
  );
  const gist = (value: unknown): unknown =>
    value instanceof Error ? value.message : Object(value) === value ? '' : String(value).slice(0, 200);

  const methods = console as unknown as Record<string, (...args: unknown[]) => void>;
  for (const name of ['log', 'info', 'debug', 'trace', 'dir', 'table', 'warn', 'error', 'assert']) {
    const original = methods[name];
    if (!original) continue;
    const lateTexts = new Set<string>();
    let calls = 0;
    // A new error must not drown among the repeats of an old one.
    const isNew = (args: unknown[]): boolean =>
      lateTexts.size < MAX_LATE_TEXTS && lateTexts.size < lateTexts.add(args.map(gist).join(' ')).size;
    methods[name] = new Proxy(original, {
      apply(target, self, args: unknown[]) {
        if (name === 'assert' && args[0]) return;
        if (++calls <= FREE_CALLS || isNew(args)) apply(target, self, args.map(cut));
      },
    });
  }
}

export const CONSOLE_LIMIT = `(${limitConsole.toString()})()`;
