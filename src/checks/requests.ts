import type { ApiCall, Capture, CheckSettings, Fact, Pair, RuleId } from '../model/index.js';
import { apiCallsOf, referenceOf, varies, variesOnlyOn } from '../model/index.js';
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

/** `released` is the sentence by which an accepted file of format 1 knows it, where that is another. */
const fact = (rule: RuleId, cause: unknown[], message: string, released = message): Fact => ({
  rule,
  cause: JSON.stringify(cause),
  message,
  format1: { message: released },
});

const listFact = (
  rule: RuleId,
  cause: unknown[],
  lead: string,
  changes: string[],
  releasedLead: string,
): Fact => ({
  ...fact(rule, cause, `${lead}${listSome(changes)}`, `${releasedLead}${listSome(changes)}`),
  list: { lead, changes },
});

function withFormat1(found: Fact, { endpoint, format1Endpoint }: ApiCall): Fact {
  const asReleased = (text?: string): string | undefined => text?.replace(endpoint, () => format1Endpoint);
  return {
    ...found,
    format1: { cause: asReleased(found.format1?.cause), message: asReleased(found.format1?.message) },
  };
}

/** The names of the parameters and fields that differ. */
function changedPayload(key: string, before: ApiCall, after: ApiCall, pair: Pair): string[] {
  return Object.keys({ ...before.payload, ...after.payload }).filter((name) => {
    const [from, to] = [before.payload[name], after.payload[name]];
    // A value that was not kept says no more than its type.
    const isVague =
      [from, to].some((value) => value?.startsWith('a ')) &&
      [from, to].every(
        (value) => value !== undefined && /^(a string|")/.test(value) === /^(a string|")/.test(from ?? ''),
      );
    return from !== to && !isVague && !varies(pair, `call ${key} payload ${name}`);
  });
}

const describeValue = (name: string, from?: string, to?: string): string =>
  from === undefined ? `${name} is new` : to === undefined ? `${name} is lost` : `${name} ${from} → ${to}`;

function callFacts(key: string, before: ApiCall, after: ApiCall, pair: Pair, { match }: Settings): Fact[] {
  const call = truncate(key, 120);
  const { on } = referenceOf(pair);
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
    const [was, is] = [before.statuses.join(', '), after.statuses.join(', ')];
    const status = fact(
      'requests/status',
      [key, was, is],
      `${call} answers ${is}, but ${was} ${on}`,
      `${call} answers ${is}, where the source's answers ${was}`,
    );
    return [
      {
        ...withVariation(status, variesOnlyOn(pair, `call ${key} status`), key),
        subject: urlSubject(appRelative(pair.target.appUrl, after.url)),
        severity: fixed ? 'info' : undefined,
      },
    ];
  }
  const sent = changedPayload(key, before, after, pair).map(
    (name) => [name, before.payload[name], after.payload[name]] as const,
  );
  const sentVariesOn = Object.keys(after.payload)
    .map((name) => variesOnlyOn(pair, `call ${key} payload ${name}`))
    .filter((side) => side !== undefined);
  const answered =
    before.responseShape && after.responseShape && !varies(pair, `call ${key} response`)
      ? shapeChanges(before.responseShape, after.responseShape)
      : [];
  const usually = before.repeats === 1 ? 'once' : 'twice';
  const isRepeated =
    after.repeats > before.repeats &&
    before.repeats < POLL_REPEATS &&
    !(after.repeats < POLL_REPEATS && varies(pair, `call ${key} repeats`));
  return [
    ...(sent.length > 0
      ? [
          withVariation(
            listFact(
              'requests/payload',
              [key, sent],
              `${call} sends different data: `,
              sent.map((change) => describeValue(...change)),
              `${call} sends something else: `,
            ),
            sentVariesOn.length >= sent.length ? sentVariesOn[0] : undefined,
            key,
          ),
        ]
      : []),
    ...(answered.length > 0
      ? [
          listFact(
            'requests/response',
            [key, answered],
            `${call} has a different response shape: `,
            answered.map(describeShapeChange),
            `${call} answers in another shape: `,
          ),
        ]
      : []),
    ...(isRepeated
      ? [
          {
            rule: 'requests/repeated' as const,
            cause: key,
            extent: [`${before.repeats} → ${after.repeats}`],
            message: `${call} is called ${after.repeats} times, but ${usually} ${on}`,
            format1: {
              cause: key,
              message: `${call} is called ${after.repeats} times, and ${usually} by the source`,
            },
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
      fix: "Compare the call's URL, parameters and credentials on both apps, and read the server's log.",
    },
    'requests/missing': {
      severity: 'warn',
      priority: 'P2',
      summary: 'The target does not make a call that the source makes.',
      fix: 'Restore the call. If it is of no interest, list it under `checks.requests.exclude`.',
    },
    'requests/extra': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The target makes a call that the source does not.',
      fix: 'If the call is meant, accept it, or list it under `checks.requests.exclude`.',
    },
    'requests/repeated': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The target makes the same call more often.',
      fix: 'Look for an effect that runs twice, or two components that fetch the same data.',
    },
    'requests/method': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A call has a different method.',
      fix: 'Restore the method, or make sure that the server accepts the new one.',
    },
    'requests/payload': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A call sends different parameters or a different body.',
      fix: 'Send the old names and values, or make sure that the server reads the new ones.',
    },
    'requests/response': {
      severity: 'warn',
      priority: 'P2',
      summary: "A call's JSON answer has different fields or types.",
      fix: 'Restore the fields, or make sure that no code still reads them.',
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
              [key, other.method],
              `${call.endpoint} is called with ${other.method}, but with ${call.method} ${referenceOf(pair).on}`,
              `${call.endpoint} is called with ${other.method}, and with ${call.method} by the source`,
            )
          : fact('requests/missing', [key], `${truncate(key, 200)} is no longer called`),
      ].map((one) => withFormat1(one, call));
    });
    const added = [...extra].map(([key, call]) => ({
      ...withFormat1(fact('requests/extra', [key], `${truncate(key, 200)} is a new call`), call),
      subject: urlSubject(appRelative(pair.target.appUrl, call.url)),
    }));
    return [...facts, ...added];
  },
};
