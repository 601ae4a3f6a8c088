import type { ApiCall, Capture, CheckSettings, Fact, Pair, RuleId } from '../model/index.js';
import { apiCallsOf, varies, variesOnlyOn } from '../model/index.js';
import { listSome, truncate } from '../text/text.js';
import { urlMatcher } from '../url/url-glob.js';
import { appRelative } from '../url/url.js';
import { describeShapeChange, shapeChanges } from '../util/json-shape.js';
import type { Check } from './check.js';
import { urlSubject } from './network.js';
import { withVariation } from './shared/differences.js';

/** A call that is made this often is a poll, and its count is chance. */
const POLL_REPEATS = 3;

type Settings = CheckSettings['requests'];

function comparedCalls(capture: Capture, { include, exclude }: Settings): Map<string, ApiCall> {
  const [isIncluded, isExcluded] = [urlMatcher(include, capture.appUrl), urlMatcher(exclude, capture.appUrl)];
  return new Map(
    [...apiCallsOf(capture)].filter(
      ([, { url }]) => (include.length === 0 || isIncluded(url)) && !isExcluded(url),
    ),
  );
}

const fact = (rule: RuleId, message: string, details?: Fact['details']): Fact => ({
  rule,
  cause: message,
  message,
  details,
});

const withFormat1 = (found: Fact, { endpoint, format1Endpoint }: ApiCall): Fact => {
  const reworded = (text: string): string => text.replace(endpoint, () => format1Endpoint);
  return { ...found, format1: { cause: reworded(found.cause), message: reworded(found.message) } };
};

function payloadChanges(key: string, before: ApiCall, after: ApiCall, pair: Pair): string[] {
  return Object.keys({ ...before.payload, ...after.payload }).flatMap((name) => {
    const [from, to] = [before.payload[name], after.payload[name]];
    // A value that was not kept says no more than its type.
    const isVague =
      [from, to].some((value) => value?.startsWith('a ')) &&
      [from, to].every(
        (value) => value !== undefined && /^(a string|")/.test(value) === /^(a string|")/.test(from ?? ''),
      );
    if (from === to || isVague || varies(pair, `call ${key} payload ${name}`)) return [];
    return [
      from === undefined
        ? `${name} is new`
        : to === undefined
          ? `${name} is lost`
          : `${name} ${from} → ${to}`,
    ];
  });
}

function callFacts(key: string, before: ApiCall, after: ApiCall, pair: Pair, { match }: Settings): Fact[] {
  const call = truncate(key, 120);
  const kinds = ({ statuses }: ApiCall): string =>
    [...new Set(statuses.map((status) => (match === 'strict' ? status : Math.floor(status / 100))))].join();
  if (
    before.statuses.length > 0 &&
    after.statuses.length > 0 &&
    kinds(before) !== kinds(after) &&
    !varies(pair, `call ${key} status`)
  ) {
    const fixed =
      before.statuses.some((status) => status >= 400) && after.statuses.every((status) => status < 400);
    const status = fact(
      'requests/status',
      `${call} answers ${after.statuses.join(', ')}, where the source's answers ${before.statuses.join(', ')}`,
    );
    return [
      {
        ...withVariation(status, variesOnlyOn(pair, `call ${key} status`), key),
        subject: urlSubject(appRelative(pair.target.appUrl, after.url)),
        severity: fixed ? 'info' : undefined,
      },
    ];
  }
  const sent = payloadChanges(key, before, after, pair);
  const sentVariesOn = Object.keys(after.payload)
    .map((name) => variesOnlyOn(pair, `call ${key} payload ${name}`))
    .filter((side) => side !== undefined);
  const answered =
    before.responseShape && after.responseShape && !varies(pair, `call ${key} response`)
      ? shapeChanges(before.responseShape, after.responseShape)
      : [];
  const isRepeated =
    after.repeats > before.repeats &&
    before.repeats < POLL_REPEATS &&
    !(after.repeats < POLL_REPEATS && varies(pair, `call ${key} repeats`));
  return [
    ...(sent.length > 0
      ? [
          withVariation(
            fact('requests/payload', `${call} sends something else: ${listSome(sent)}`),
            sentVariesOn.length >= sent.length ? sentVariesOn[0] : undefined,
            key,
          ),
        ]
      : []),
    ...(answered.length > 0
      ? [
          fact(
            'requests/response',
            `${call} answers in another shape: ${listSome(answered.map(describeShapeChange))}`,
          ),
        ]
      : []),
    ...(isRepeated
      ? [
          {
            ...fact(
              'requests/repeated',
              `${call} is called ${after.repeats} times, and ${before.repeats === 1 ? 'once' : 'twice'} by the source`,
            ),
            cause: key,
          },
        ]
      : []),
  ];
}

export const requests: Check = {
  name: 'requests',
  defaults: { harm: 'content', recheck: 'difference', advice: 'Review the changed API calls' },
  needs: ['requests'],
  needsReference: true,
  rules: {
    'requests/status': {
      severity: 'block',
      priority: 'P2',
      summary:
        "An API call's status class changed, or with `match: strict` its status. Info if an error became a success.",
    },
    'requests/missing': {
      severity: 'warn',
      priority: 'P2',
      summary: 'The target does not make a call that the source makes.',
    },
    'requests/extra': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The target makes a call that the source does not.',
    },
    'requests/repeated': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The target makes the same call more often.',
    },
    'requests/method': { severity: 'warn', priority: 'P2', summary: 'A call has another method.' },
    'requests/payload': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A call sends other parameters or another body.',
    },
    'requests/response': {
      severity: 'warn',
      priority: 'P2',
      summary: "A call's JSON answer has other fields or types.",
    },
  },
  judge(pair, { settings }) {
    if (!pair.reference) return [];
    const [before, after] = [
      comparedCalls(pair.reference, settings.requests),
      comparedCalls(pair.target, settings.requests),
    ];
    const extra = new Map([...after].filter(([key]) => !before.has(key) && !varies(pair, `call ${key}`)));
    const facts = [...before].flatMap(([key, call]): Fact[] => {
      const twin = after.get(key);
      if (twin)
        return callFacts(key, call, twin, pair, settings.requests).map((one) => withFormat1(one, twin));
      if (varies(pair, `call ${key}`)) return [];
      const [otherKey, other] = [...extra].find(([, { endpoint }]) => endpoint === call.endpoint) ?? [];
      extra.delete(otherKey ?? '');
      return [
        other
          ? fact(
              'requests/method',
              `${call.endpoint} is called with ${other.method}, and with ${call.method} by the source`,
            )
          : fact('requests/missing', `${truncate(key, 200)} is no longer called`),
      ].map((one) => withFormat1(one, call));
    });
    const added = [...extra].map(([key, call]) => ({
      ...withFormat1(fact('requests/extra', `${truncate(key, 200)} is a new call`), call),
      subject: urlSubject(appRelative(pair.target.appUrl, call.url)),
    }));
    return [...facts, ...added];
  },
};
