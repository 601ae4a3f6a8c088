import { type Capture, type ConsoleEntry, valueOf } from '../model/capture.js';
import { fileOf } from '../model/element-name.js';
import type { Fact } from '../model/fact.js';
import { oneLine, truncate } from '../model/text.js';
import { appRelative, withoutApp, withoutQuery } from '../model/url.js';
import type { Check } from './check.js';
import { acrossVisits } from './intermittent.js';
import { urlSubject } from './network.js';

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

const BY_ORIGIN = {
  exception: { rule: 'console/uncaught', lead: 'Uncaught' },
  rejection: { rule: 'console/unhandled-rejection', lead: 'Unhandled rejection:' },
  console: { rule: 'console/error', lead: 'console.error:' },
  browser: { rule: 'console/error', lead: 'The browser reports:' },
};

/** The same error, whichever page, build or moment it came from. Statuses and other short numbers still count. */
export function sameness(text: string, route: string): string {
  return (route.length > 1 ? text.replaceAll(route, '/') : text)
    .replace(/\n\s+at [^]*/, '')
    .replace(/\d{4}-\d\d-\d\d[T ]?[\d:.]*Z?|\d+:\d\d(:\d\d)?|\d*\.\d+|\d+ ?ms\b/g, '#')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?<![\w+/])(?=[\w+/=]*\d)[\w+/=]{6,}|\d{4,}/gi, '#')
    .replace(/\s+/g, ' ')
    .slice(0, 300);
}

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
  const { rule, lead } =
    kind === 'deprecation'
      ? { rule: 'console/deprecation', lead: 'Deprecation:' }
      : kind === 'third-party'
        ? { rule: 'console/third-party', lead: 'Third-party error:' }
        : BY_ORIGIN[entry.origin];
  const text = withoutApp(appUrl, entry.text);
  const file = entry.url && appRelative(appUrl, entry.url);
  const line = entry.line === undefined ? '' : `:${entry.line}`;
  return [
    {
      rule,
      cause: sameness(text, place.route),
      subject: echo && urlSubject(appRelative(appUrl, echo.url)),
      count: entry.count,
      message: `${lead} ${truncate(oneLine(text), 220)}${file ? ` (${truncate(fileOf(file), 40)}${line})` : ''}`,
      details: {
        class: kind,
        text,
        ...(file && { location: `${file}${line}` }),
        ...(entry.stack && { stack: withoutApp(appUrl, entry.stack) }),
      },
    },
  ];
}

const NUMBER = /(#|\d+)/;

/** The cause that two messages share if only numbers tell them apart, with those numbers left out. */
function butForNumbers(a: Fact, b: Fact): string | undefined {
  const [own, other] = [a.cause.split(NUMBER), b.cause.split(NUMBER)];
  const differsInWords = own.some((part, index) => index % 2 === 0 && part !== other[index]);
  if (a.rule !== b.rule || own.length !== other.length || differsInWords) return undefined;
  return own.map((part, index) => (part === other[index] ? part : '#')).join('');
}

export const consoleCheck: Check = {
  name: 'console',
  needs: ['console'],
  explainsFailure: true,
  rules: {
    'console/uncaught': {
      severity: 'block',
      priority: 'P1',
      summary: 'A script threw an error that nothing caught.',
    },
    'console/unhandled-rejection': {
      severity: 'block',
      priority: 'P1',
      summary: 'A promise was rejected, and nothing handled it.',
    },
    'console/error': {
      severity: 'block',
      priority: 'P2',
      summary: 'The app called console.error, or the browser reported an error in it.',
    },
    'console/third-party': {
      severity: 'warn',
      priority: 'P3',
      summary: "Another site's script reported an error.",
    },
    'console/deprecation': {
      severity: 'info',
      priority: 'P3',
      summary: 'The page uses something deprecated.',
    },
  },
  inspect: (first) =>
    acrossVisits(
      first,
      (capture) => (valueOf(capture.parts.console) ?? []).flatMap((entry) => factOf(entry, capture)),
      butForNumbers,
    ),
};
