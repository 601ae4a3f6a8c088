import type { Emulation, Variant } from '../../model/index.js';
import type { Field } from '../field.js';
import type { EmulateInput } from '../input.js';

export function readEmulation(input: EmulateInput = {}, field: Field): Emulation {
  const timezone = input.timezone && readTimezone(input.timezone, field.at('timezone'));
  const [colorScheme, ...otherSchemes] = new Set(input.colorScheme);
  const [locale, ...otherLocales] = new Set(
    input.locale?.flatMap((text, index) => readLocale(text, field.at('locale', index)) ?? []),
  );
  const schemes: Variant[] = [{}, ...otherSchemes.map((other) => ({ colorScheme: other }))];
  const [, ...variants] = schemes.flatMap((scheme) => [
    scheme,
    ...otherLocales.map((other) => ({ ...scheme, locale: other })),
  ]);
  return {
    colorScheme,
    locale,
    variants: variants.length > 0 ? variants : undefined,
    timezone,
    seed: input.seed,
    clockMs: input.clock === undefined ? undefined : readClock(input.clock, timezone, field.at('clock')),
  };
}

/** Intl throws on an invalid name. */
function undefinedIfThrows<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}

function readLocale(text: string, field: Field): string | undefined {
  const tag = text.replaceAll('_', '-');
  // By its grammar alone, "english" would be a language tag too.
  const locale = /^[a-z]{2,3}(-|$)/i.test(tag)
    ? undefinedIfThrows(() => Intl.getCanonicalLocales(tag)[0])
    : undefined;
  if (!locale) field.refuse('is not a language tag', 'Write one like en-GB or de.');
  return locale;
}

function readTimezone(text: string, field: Field): string | undefined {
  const zone = undefinedIfThrows(
    () => new Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone,
  );
  // Only newer versions of Node take an offset such as +01:00.
  if (!zone || /^[+-]/.test(zone)) {
    const fix = field.suggest(Intl.supportedValuesOf('timeZone')) ?? 'Write one like UTC or Europe/Berlin.';
    field.refuse('is not a time zone', fix);
    return undefined;
  }
  return zone;
}

const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ]\s*(\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?\s*(Z|UTC|[+-]\d\d:?\d\d)?$/;

function readClock(text: string, timezone: string | undefined, field: Field): number | undefined {
  const [, date, time = '00:00', offset] = ISO_TIME.exec(text.toUpperCase()) ?? [];
  const clockMs = Date.parse(`${date}T${time}${offset?.replace('UTC', 'Z') ?? 'Z'}`);
  // Date.parse takes 30 February for a day in March.
  if (Number.isNaN(clockMs) || new Date(`${date}T00:00Z`).toISOString().slice(0, 10) !== date) {
    field.refuse('is not a date and time', 'Write it like 2026-01-05T10:00:00Z.');
    return undefined;
  }
  if (!offset && timezone && timezone !== 'UTC') {
    field.refuse('could be in UTC or in `timezone`', 'End it with Z, or with an offset such as +01:00.');
  }
  return clockMs;
}
