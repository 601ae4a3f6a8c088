import type { Capture, ConsoleEntry, Fact, RuleId } from '../model/index.js';
import { fileOf, siteOf, valueOf } from '../model/index.js';
import { oneLine, truncate } from '../text/text.js';
import { format1Error, format1SharedError } from '../url/format-1-identity.js';
import { errorIdentity, sharedIdentity, stablePath } from '../url/identity.js';
import { appRelative, withoutApp, withoutQuery } from '../url/url.js';
import { groupBy } from '../util/group-by.js';
import type { Check } from './check.js';
import { urlSubject } from './network.js';
import { acrossVisits } from './shared/intermittent.js';

const FETCH_FAILED = /Failed to fetch|NetworkError|Network Error|Load failed/;

const CLASSES: [name: string, pattern: RegExp][] = [
  [
    'security',
    /Content.Security.Policy|CORS policy|Cross-Origin|Mixed Content|SecurityError|Trusted ?(Types|HTML|Script)/i,
  ],
  ['framework', /hydrat|did not match|Minified React error|\[Vue warn\]|\bNG0\d+|^Warning: /i],
  [
    'network',
    new RegExp(`${FETCH_FAILED.source}|net::|WebSocket connection|status code \\d{3}|Loading chunk`),
  ],
];

function classOf({ text, origin, level, thirdParty }: ConsoleEntry): string {
  const wasThrown = origin === 'exception' || origin === 'rejection';
  if (!wasThrown && (level === 'warning' || /\bdeprecat/i.test(text.slice(0, 200)))) return 'deprecation';
  if (thirdParty) return 'third-party';
  return CLASSES.find(([, pattern]) => pattern.test(text))?.[0] ?? 'runtime';
}

/** Gatsby's development server logs this as an error on every page of a site with no 404 page of its own. */
const DEV_SERVER_ADVICE = /^404 page could not be found\. Checkout https:\/\/www\.gatsbyjs\.com\//;

const BY_ORIGIN = {
  exception: { rule: 'console/uncaught', lead: 'Uncaught' },
  rejection: { rule: 'console/unhandled-rejection', lead: 'Unhandled rejection:' },
  console: { rule: 'console/error', lead: 'console.error:' },
  browser: { rule: 'console/error', lead: 'The browser reports:' },
} as const;

/** An inline script has its page's address, which is no part of the error. */
function throwerOf(entry: ConsoleEntry, { appUrl, parts }: Capture): Fact['thrower'] {
  if (entry.origin === 'browser' || entry.level !== 'error') return undefined;
  const path = withoutQuery(entry.url ?? '');
  const isFile =
    /\.([cm]?[jt]sx?|vue|svelte|astro)$/.test(path) ||
    valueOf(parts.requests)?.some(({ type, url }) => type === 'script' && withoutQuery(url) === path);
  return { file: isFile ? stablePath(appRelative(appUrl, path)) : '', site: siteOf({ ...entry, url: '' }) };
}

const causeOf = (identity: string, thrower: Fact['thrower']): string =>
  thrower?.file ? `${identity} in ${thrower.file}` : identity;

/** The request that an error only echoes, if there is one. */
function echoedRequest(
  { text, origin }: ConsoleEntry,
  { parts }: Capture,
): { url: string; blocked: boolean } | undefined {
  const unanswered = (valueOf(parts.requests) ?? []).filter(
    ({ outcome, status = 0 }) => outcome === 'failed' || outcome === 'blocked' || status >= 400,
  );
  const named = unanswered.find(({ url, type }) => type !== 'document' && text.includes(withoutQuery(url)));
  const calls = unanswered.filter(({ type, status }) => type === 'api' && status === undefined);
  const request =
    named ??
    (origin !== 'browser' && FETCH_FAILED.test(text)
      ? (calls.find(({ outcome }) => outcome === 'failed') ?? calls[0])
      : undefined);
  return request && { url: request.url, blocked: request.outcome === 'blocked' };
}

function factOf(entry: ConsoleEntry, capture: Capture): Fact[] {
  const echo = echoedRequest(entry, capture);
  // The scenario blocked it, so the app is not at fault.
  if (echo?.blocked) return [];
  const { appUrl, place } = capture;
  const kind = classOf(entry);
  const { rule, lead }: { rule: RuleId; lead: string } =
    kind === 'deprecation'
      ? { rule: 'console/deprecation', lead: 'Deprecation:' }
      : kind === 'third-party'
        ? { rule: 'console/third-party', lead: 'Third-party error:' }
        : BY_ORIGIN[entry.origin];
  const text = withoutApp(appUrl, entry.text);
  const file = entry.url && appRelative(appUrl, entry.url);
  const line = entry.line === undefined ? '' : `:${entry.line}`;
  const built = file && `${file}${line}`;
  const { location = built, stack = entry.stack } = entry.authored ?? {};
  const [identity, thrower] = [errorIdentity(text, place.route), throwerOf(entry, capture)];
  const where = entry.authored?.location
    ? fileOf(entry.authored.location)
    : file && `${truncate(fileOf(file), 40)}${line}`;
  return [
    {
      rule,
      cause: causeOf(identity, thrower),
      identity,
      thrower,
      format1: { cause: format1Error(text, place.route) },
      subject: echo && urlSubject(appRelative(appUrl, echo.url)),
      count: entry.count,
      ...(DEV_SERVER_ADVICE.test(text) && { severity: 'info' }),
      message: `${lead} ${truncate(oneLine(text), 220)}${where ? ` (${where})` : ''}`,
      details: {
        class: kind,
        text,
        ...(location && { location }),
        ...(built && built !== location && { built }),
        ...(stack && { stack: withoutApp(appUrl, stack) }),
      },
    },
  ];
}

/** One place that throws is one fact, however many ids it names. */
function errorsOf(capture: Capture): Fact[] {
  const facts = (valueOf(capture.parts.console) ?? []).flatMap((entry) => factOf(entry, capture));
  const throwers = groupBy(
    facts,
    ({ rule, cause, thrower, subject }) => `${rule} ${cause} ${thrower?.site} ${subject}`,
  );
  return [...throwers.values()].map((same) => ({
    ...same[0],
    count: same.reduce((sum, { count = 1 }) => sum + count, 0),
  }));
}

/** The first, with the words left out in which the second visit's differs, if they are one error. */
function asOneError(first: Fact, second: Fact): Fact | undefined {
  const identity = sharedIdentity(first.identity ?? '', second.identity ?? '');
  if (first.rule !== second.rule || identity === undefined) return undefined;
  const cause = format1SharedError(first.format1?.cause ?? '', second.format1?.cause ?? '');
  return { ...first, identity, cause: causeOf(identity, first.thrower), format1: { cause } };
}

export const consoleCheck: Check = {
  name: 'console',
  defaults: {
    harm: 'broken',
    recheck: 'error',
    advice: 'Fix the script errors',
    accept: 'per-route',
    mergeEnginesBy: 'error',
    listedIn: 'console',
  },
  needs: ['console'],
  explainsFailure: true,
  rules: {
    'console/uncaught': {
      severity: 'block',
      priority: 'P1',
      summary: 'A script threw an error that nothing caught.',
      fix: 'Fix the code at the top of the stack.',
    },
    'console/unhandled-rejection': {
      severity: 'block',
      priority: 'P1',
      summary: 'A promise was rejected, and nothing handled it.',
      fix: 'Fix what makes the promise fail, or catch the error and show it to the visitor.',
    },
    'console/error': {
      severity: 'block',
      priority: 'P2',
      summary: 'The app called console.error, or the browser reported an error in it.',
      fix: 'Fix what the message reports. If it is harmless, add a `rules` entry with `match` and `ignore`.',
    },
    'console/third-party': {
      severity: 'warn',
      priority: 'P3',
      summary: "Another site's script reported an error.",
      fix: 'Update or remove the script, or set `network.thirdParty: block`.',
    },
    'console/deprecation': {
      harm: 'looks',
      listedIn: undefined,
      severity: 'info',
      priority: 'P3',
      summary: 'The page uses something deprecated.',
      fix: 'Move to the replacement that the message names.',
    },
  },
  inspect: (capture) => acrossVisits(capture, errorsOf, asOneError),
};
