// Judges the answers to listed and generated requests.
import type { Answer, Fact, Reply, RequestFacts, RuleId } from '../../model/index.js';
import { BROKEN_JSON, requestLabel, SLOW_MS, statusKey } from '../../model/index.js';
import { formatDuration, listSome } from '../../text/text.js';
import type { RuleSet } from '../check.js';
import { ADVICE_FOR } from '../shared/advice.js';

/** What an answer shows: its faults, or why it shows nothing. */
export interface Inspection {
  facts: Fact[];
  unchecked?: string;
}

export const apiRules: RuleSet = {
  name: 'api',
  defaults: { harm: 'broken', recheck: 'never', advice: 'Make the API keep its contract' },
  rules: {
    'api/5xx': {
      advice: ADVICE_FOR.requests,
      severity: 'block',
      priority: 'P1',
      summary: 'A request got a 5xx status, on valid input or on invalid.',
      fix: "Read the app's own log for the error.",
    },
    'api/no-answer': {
      advice: ADVICE_FOR.requests,
      severity: 'block',
      priority: 'P1',
      neverDemoted: true,
      summary: 'The connection broke, or the app stopped over a request.',
      fix: "Repeat the request with its curl command, and read the app's log.",
    },
    'api/timeout': {
      advice: ADVICE_FOR.requests,
      severity: 'block',
      priority: 'P2',
      neverDemoted: true,
      summary: 'A request got no answer within `timeouts.navigation`, or `timeouts.job` if that is shorter.',
      fix: 'Find what the handler waits for. If it is only slow, raise `timeouts.navigation`.',
    },
    'api/status': {
      severity: 'block',
      priority: 'P2',
      summary: 'Valid input got a status that the OpenAPI file does not declare.',
      fix: 'Fix the API, or declare the status.',
    },
    'api/shape': {
      severity: 'block',
      priority: 'P2',
      summary: 'A body does not fit its declared schema, or is not the JSON that it claims to be.',
      fix: 'Fix the response, or update its schema in the OpenAPI file.',
    },
    'api/accepts-invalid': {
      severity: 'block',
      priority: 'P2',
      summary: 'Input that the OpenAPI file forbids was accepted.',
      fix: 'Answer it with a 4xx status, or allow it in the OpenAPI file.',
    },
    'api/expect': {
      severity: 'block',
      priority: 'P2',
      summary: 'A listed request does not meet its `expect`. With no `status`, any under 400 is expected.',
      fix: "Fix the API, or update the request's `expect`.",
    },
    'api/status-changed': {
      severity: 'block',
      priority: 'P2',
      summary: "The status is not the source's. Warns within one status class. Info if the source fails.",
      fix: 'Repeat the request with its curl command. Restore the status, or make sure that clients handle the new one.',
    },
    'api/shape-changed': {
      severity: 'block',
      priority: 'P2',
      summary:
        "A field of the source's answer is lost, or has another type. In an error's body it only warns.",
      fix: 'Restore the fields, or make sure that no client still reads them.',
    },
    'api/value-changed': {
      harm: 'content',
      severity: 'block',
      priority: 'P2',
      summary:
        "With `api.compare: values`: a value is not the source's, or a list lost or gained an item. Another order only warns.",
      fix: 'Fix the API. If the field may differ between the apps, name it under `api.ignore`.',
    },
    'api/field-added': {
      severity: 'info',
      priority: 'P3',
      summary: "The answer has a field that the source's lacks.",
    },
    'api/slow': {
      harm: 'looks',
      advice: 'Speed up the slow requests',
      severity: 'warn',
      priority: 'P3',
      summary: 'An answer took more than 2 s.',
      fix: 'Profile the handler, starting with its database queries.',
    },
  },
};

export function evidenceOf({ curl, reply }: Answer): Record<string, string | number> {
  const { status, excerpt, location } = reply ?? {};
  return {
    curl,
    ...(status && { status }),
    ...(excerpt && { response: excerpt }),
    ...(location && { redirect: location }),
  };
}

/** One handler that checks nothing fails on each field, and that is one cause. */
export const causeOf = ({ purpose, operation, variant }: RequestFacts): string =>
  purpose !== 'invalid' ? operation : `${operation} ${variant === BROKEN_JSON ? variant : 'invalid'}`;

const fact = (
  request: RequestFacts,
  answer: Answer,
  rule: RuleId,
  what: string,
  rest: Partial<Fact> = {},
): Fact => ({
  rule,
  cause: causeOf(request),
  message: `${requestLabel(request)} ${what}`,
  details: evidenceOf(answer),
  ...rest,
});

/** A crash or a 5xx, after which nothing else about an answer matters. */
export function breakdown(request: RequestFacts, answer: Answer): Fact | undefined {
  if (!answer.reply) {
    const why = answer.crashed ? 'the app stopped while it handled the request' : answer.failure;
    return fact(
      request,
      answer,
      answer.timedOut && !answer.crashed ? 'api/timeout' : 'api/no-answer',
      `got no answer: ${why}`,
    );
  }
  const { status } = answer.reply;
  const isExpected = request.purpose === 'listed' && statusKey(status, request.statuses ?? []);
  if (status < 500 || isExpected) return undefined;
  const due = request.purpose === 'invalid' ? ', but a 4xx status is expected' : '';
  return fact(request, answer, 'api/5xx', `answers ${status}${due}`);
}

function shapeFacts(request: RequestFacts, answer: Answer, rule: RuleId): Fact[] {
  const { status, violations = [] } = answer.reply ?? {};
  if (violations.length === 0) return [];
  const lead = `answers ${status} with a wrong shape: `;
  return [
    fact(request, answer, rule, `${lead}${listSome(violations)}`, {
      cause: `${request.operation} shape`,
      // A second violation is news, even where the source has the first.
      identity: violations.toSorted().join(),
      list: { lead: `${requestLabel(request)} ${lead}`, changes: violations },
      details: { ...evidenceOf(answer), ...(violations.length > 3 && { violations: violations.join('\n') }) },
    }),
  ];
}

function slowFacts(request: RequestFacts, answer: Answer, { durationMs }: Reply): Fact[] {
  const { withinMs } = request;
  if (durationMs <= (withinMs ?? SLOW_MS)) return [];
  const what = `took ${formatDuration(durationMs)}, more than ${formatDuration(withinMs ?? SLOW_MS)}`;
  return [
    fact(request, answer, withinMs ? 'api/expect' : 'api/slow', what, { cause: `${request.operation} time` }),
  ];
}

function inspectListed(request: RequestFacts, answer: Answer, reply: Reply): Inspection {
  const { statuses } = request;
  if (statuses ? statusKey(reply.status, statuses) : reply.status < 400)
    return { facts: shapeFacts(request, answer, 'api/expect'), unchecked: reply.unread };
  const expected = statuses ? statuses.join(' or ') : 'success';
  return {
    facts: [fact(request, answer, 'api/expect', `answers ${reply.status}, but ${expected} is expected`)],
  };
}

/** Why a refusal may be the fault of what uiv sent, and not of the API. */
function excuseFor(
  { statuses, input, namesRecord, as, secured }: RequestFacts,
  status: number,
): string | undefined {
  if (status < 400) return undefined;
  const key = statuses && statusKey(status, statuses);
  const isAllowed = !statuses || key !== undefined;
  if (status === 429) return 'The API limits the rate of requests (429).';
  if ((status === 401 || status === 403) && (isAllowed || secured))
    return as
      ? `The API refuses the login ${as} (${status}).`
      : `It needs a login (${status}). Name one as \`api.as\`.`;
  if (status === 404 || status === 410) {
    if (namesRecord)
      return 'No record has the id that uiv tried. Give the parameter an example, or list the request.';
    // Where nothing was sent that could be missing, a mere `default` does not excuse a route that is gone.
    if (!input && key === 'default') return undefined;
  }
  const mayBeOurs =
    status === 409 || (input === 'guessed' && status !== 405 && status !== 401 && status !== 403);
  if (!isAllowed && !mayBeOurs) return undefined;
  return `The API refuses what uiv sent (${status}). List the request, with values that it accepts.`;
}

function inspectValid(request: RequestFacts, answer: Answer, reply: Reply): Inspection {
  const { status } = reply;
  const { statuses } = request;
  const excuse = excuseFor(request, status);
  const isDeclared = !statuses || statusKey(status, statuses);
  if (excuse) {
    // A framework's own error page for a guess is no broken contract; JSON of another shape is.
    return {
      facts: isDeclared && reply.shape ? shapeFacts(request, answer, 'api/shape') : [],
      unchecked: excuse,
    };
  }
  if (isDeclared && status < 400)
    return { facts: shapeFacts(request, answer, 'api/shape'), unchecked: reply.unread };
  const declared =
    listSome(
      (statuses ?? []).filter((key) => key !== 'default'),
      6,
    ) || 'no such status';
  const fix =
    status === 404
      ? 'Restore the route. If the API is served under another path, set `api.basePath`.'
      : undefined;
  const what = `answers ${status}, but the OpenAPI file declares ${declared}`;
  return { facts: [fact(request, answer, 'api/status', what, { fix, identity: String(status) })] };
}

function inspectInvalid(request: RequestFacts, answer: Answer, { status }: Reply): Inspection {
  if ([401, 403, 429].includes(status) || (status >= 300 && status < 400))
    return { facts: [], unchecked: `The API answers ${status} before it reads the input.` };
  if (status >= 400 || request.tentative) return { facts: [] };
  return {
    facts: [fact(request, answer, 'api/accepts-invalid', `answers ${status}, but a 4xx status is expected`)],
  };
}

export function inspectAnswer(request: RequestFacts, answer: Answer): Inspection {
  const { reply } = answer;
  const broken = breakdown(request, answer);
  if (broken || !reply) return { facts: broken ? [broken] : [] };
  if (request.purpose === 'invalid') return inspectInvalid(request, answer, reply);
  const { facts, unchecked } = (request.purpose === 'listed' ? inspectListed : inspectValid)(
    request,
    answer,
    reply,
  );
  return { facts: [...facts, ...slowFacts(request, answer, reply)], unchecked };
}
