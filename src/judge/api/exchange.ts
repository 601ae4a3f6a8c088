// Runs `api` or `security` on the records of HTTP requests.
import { inspectAnswer } from '../../checks/api/api.js';
import { compareAnswers } from '../../checks/api/changes.js';
import { inspectProbe } from '../../checks/api/security.js';
import { isNotRun } from '../../checks/index.js';
import type {
  Answer,
  Exchange,
  Fact,
  Gate,
  RequestFacts,
  RequestResult,
  Unchecked,
  Where,
} from '../../model/index.js';
import { BROKEN_JSON, checkFor } from '../../model/index.js';
import { type ChangedFact, classifyChanges } from '../changes.js';
import { applyPolicy, type JudgedFact } from '../policy.js';

export interface JudgedRequest {
  place: Where & { method: string };
  result: Omit<RequestResult, 'method' | 'route' | 'as' | 'worst'>;
  facts: JudgedFact[];
  /** The check that reached a judgement on it, if one did. */
  checks: string[];
  unchecked: Omit<Unchecked, 'places'>[];
  covers: string[];
  /** A probe on the off chance, which found nothing. It counts for its check, and is not listed. */
  quiet: boolean;
}

const asNew = (facts: Fact[]): ChangedFact[] => facts.map((fact) => ({ ...fact, change: 'new' }));

function withSource(request: RequestFacts, facts: Fact[], target: Answer, source: Answer): ChangedFact[] {
  const before = inspectAnswer(request, source).facts;
  // What the scenario expects holds whatever the source does.
  const isDemanded = ({ rule }: Fact): boolean => request.purpose === 'listed' && rule !== 'api/slow';
  const told = [
    ...asNew(facts.filter(isDemanded)),
    ...classifyChanges(
      facts.filter((fact) => !isDemanded(fact)),
      before.filter((fact) => !isDemanded(fact)),
    ),
  ];
  const isExplained = told.some(({ change, rule }) => change === 'new' && rule !== 'api/slow');
  if (isExplained) return told.filter(({ change }) => change !== 'fixed');
  return [...told, ...asNew(compareAnswers(request, target, source))];
}

function judgeExchange(
  { request, withheld, uncompared, target, source }: Exchange,
  gate: Gate,
): JudgedRequest {
  const { purpose, method, path, as, variant, covers = [], tentative = false } = request;
  const check = checkFor(request);
  const found = target && (check === 'api' ? inspectAnswer : inspectProbe)(request, target);
  const own = found?.facts ?? [];
  const facts = target && source ? withSource(request, own, target, source) : asNew(own);
  const reason = found ? found.unchecked : (withheld ?? 'The run ended before it reached the request.');
  const shownNothing = reason !== undefined && facts.every(isNotRun);
  const unanswered = target?.failure !== undefined;
  const quiet = purpose === 'redirect' && tentative && facts.length === 0;
  return {
    place: { method, route: target?.path ?? path, as },
    result: {
      kind: purpose === 'anonymous' || purpose === 'redirect' ? 'security' : purpose,
      variant,
      status:
        !target && !withheld ? 'skipped' : shownNothing ? 'unchecked' : unanswered ? 'failed' : 'checked',
      httpStatus: target?.reply?.status,
      sourceHttpStatus: source?.reply?.status,
      durationMs: target?.reply?.durationMs,
      curl: target?.curl,
    },
    facts: applyPolicy(facts, gate, source !== undefined),
    checks: shownNothing ? [] : [check],
    unchecked: [
      ...(reason === undefined || quiet ? [] : [{ what: check, reason }]),
      ...(uncompared ? [{ what: "the replies' values", reason: uncompared }] : []),
    ],
    covers,
    quiet,
  };
}

/** A handler that fails on valid input fails on the rest for the same cause. */
function joinBreakdowns(exchanges: Exchange[], judged: JudgedRequest[]): void {
  const keyOf = (index: number, { rule, change }: JudgedFact): string =>
    `${exchanges[index]?.request.operation} ${rule} ${change}`;
  const onValid = new Map(
    judged.flatMap(({ result, facts }, index) =>
      result.kind === 'valid' && !result.variant
        ? facts.filter(({ rule }) => rule === 'api/5xx').map((fact) => [keyOf(index, fact), fact] as const)
        : [],
    ),
  );
  for (const [index, request] of judged.entries()) {
    // A parser fails on broken JSON before the handler runs.
    if (request.result.variant === BROKEN_JSON) continue;
    request.facts = request.facts.map((fact) => onValid.get(keyOf(index, fact)) ?? fact);
  }
}

/** A check that was given requests and could judge none must not look clean. */
export function judgeExchanges(exchanges: Exchange[], gate: Gate): JudgedRequest[] {
  const judged = exchanges.map((exchange) => judgeExchange(exchange, gate));
  joinBreakdowns(exchanges, judged);
  const own = judged.filter(({ result }) => result.kind !== 'security');
  const [first] = own;
  if (first && own.every(({ result }) => result.status === 'unchecked')) {
    const message = `The api check could judge none of its requests. ${first.unchecked[0]?.reason}`;
    first.facts.push(...applyPolicy(asNew([{ rule: 'api/not-run', cause: '', message }]), gate, false));
  }
  return judged;
}
