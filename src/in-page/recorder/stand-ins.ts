// What uiv sets from outside in Chromium, and other engines let it set only from within.
import type { Dialog } from '../../model/page/capture.js';
import type { RecorderSettings } from '../../model/page/recorder.js';

/** A true dialog would hold up the driver, which then drops the command that met it. */
export function answerDialogs(tell: (dialog: Dialog) => void): void {
  const answering =
    <Result>(type: string, answer: (suggestion: unknown) => Result) =>
    (message: unknown = '', suggestion: unknown = ''): Result => {
      tell({ type, message: String(message) });
      return answer(suggestion);
    };
  window.alert = answering('alert', () => undefined);
  window.confirm = answering('confirm', () => true);
  window.prompt = answering('prompt', String);
  window.print = () => undefined;
}

const tellOfNavigator = (name: string, value: unknown): void =>
  void Object.defineProperty(Navigator.prototype, name, {
    get: () => value,
    configurable: true,
    enumerable: true,
  });

const FORMATTERS = [
  'Collator',
  'DateTimeFormat',
  'DisplayNames',
  'ListFormat',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
];

function speak(locale: string): void {
  tellOfNavigator('language', locale);
  tellOfNavigator('languages', Object.freeze([locale]));
  const withDefault = (owner: object, name: string, at: number): void => {
    const original = Reflect.get(owner, name) as ((...args: unknown[]) => unknown) | undefined;
    if (!original) return;
    const filled = (args: unknown[]): unknown[] => {
      const wish = args[at];
      return wish === undefined || (Array.isArray(wish) && wish.length === 0)
        ? Object.assign([...args], { [at]: locale })
        : args;
    };
    const handler: ProxyHandler<typeof original> = {
      apply: (target, receiver, args) => Reflect.apply(target, receiver, filled(args)),
      construct: (target, args, newTarget) => Reflect.construct(target, filled(args), newTarget) as object,
    };
    Reflect.set(owner, name, new Proxy(original, handler));
  };
  for (const name of FORMATTERS) withDefault(Intl, name, 0);
  for (const { prototype } of [Number, BigInt, Date]) withDefault(prototype, 'toLocaleString', 0);
  for (const name of ['toLocaleDateString', 'toLocaleTimeString']) withDefault(Date.prototype, name, 0);
  withDefault(String.prototype, 'localeCompare', 1);
}

export function pretend({ locale, userAgent }: RecorderSettings): void {
  if (
    locale &&
    (navigator.language !== locale || new Intl.NumberFormat().resolvedOptions().locale !== locale)
  )
    speak(locale);
  if (userAgent) tellOfNavigator('userAgent', userAgent);
}
