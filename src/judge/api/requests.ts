// The part of a report that is about HTTP requests.
import { ofCheck } from '../../checks/index.js';
import type { CheckResult, Finding, RequestResult, Summary } from '../../model/index.js';
import { checkStatus, countSeverities, HTTP_CHECKS, worstOf } from '../../model/index.js';
import { InfraError } from '../../util/error.js';
import type { Covering } from '../requirements.js';
import type { JudgedRequest } from './exchange.js';

export const requestResults = (judged: JudgedRequest[]): RequestResult[] =>
  judged
    .filter(({ quiet }) => !quiet)
    .map(({ place: { method, route, as }, result, facts }) => ({
      method,
      route,
      as,
      ...result,
      worst: worstOf(facts),
    }));

export function countRequests(results: RequestResult[]): Summary['requests'] {
  const counts = { checked: 0, failed: 0, unchecked: 0, skipped: 0 };
  for (const { status } of results) counts[status]++;
  return results.length > 0 ? counts : undefined;
}

export const requestCoverings = (judged: JudgedRequest[]): Covering[] =>
  judged.map(({ place, covers, checks, facts }) => ({
    name: `${place.method} ${place.route}`,
    covers,
    judged: checks.length > 0,
    worst: worstOf(facts),
  }));

export function requestCheckResults(
  enabled: readonly string[],
  judged: JudgedRequest[],
  findings: Finding[],
): CheckResult[] {
  return HTTP_CHECKS.filter((name) => enabled.includes(name)).map((name) => {
    const counts = countSeverities(ofCheck(name, findings));
    const requests = judged.filter(({ checks }) => checks.includes(name)).length;
    const status = checkStatus(counts, requests);
    const why = judged.flatMap(({ unchecked }) => unchecked).find(({ what }) => what === name)?.reason;
    const reason = status === 'skipped' ? (why ?? 'It had no request to check.') : undefined;
    return { name, status, reason, pages: 0, requests, findings: counts };
  });
}

/** For a run with no pages. A probe that finds nothing does not show that an API works, nor does a 5xx that the source shares. */
export function lackOfEvidence(judged: JudgedRequest[], enabled: readonly string[]): InfraError | undefined {
  const own = judged.filter(({ result }) => result.kind !== 'security');
  const isOldBreakdown = ({ facts }: JudgedRequest): boolean =>
    facts.some(({ rule, change }) => rule === 'api/5xx' && change === 'existing');
  const shows = (request: JudgedRequest): boolean => request.checks.length > 0 && !isOldBreakdown(request);
  const counted = own.length > 0 ? own : judged.filter(({ quiet }) => !(quiet && enabled.includes('api')));
  const blocks = judged.some(({ facts }) => facts.some(({ severity }) => severity === 'block'));
  if (blocks || counted.some(shows)) return undefined;
  if (own.some(isOldBreakdown))
    return new InfraError(
      'infra/no-routes',
      'No request gave any evidence, since both apps answer with a 5xx status.',
      "Read the apps' own logs for the error.",
    );
  const why = judged.find(({ unchecked }) => unchecked.length > 0)?.unchecked[0]?.reason;
  return new InfraError(
    'infra/no-routes',
    why
      ? `No request gave any evidence. The first: ${why}`
      : 'There is no page to visit and no request to send.',
    'List requests under `api.requests`, or name an OpenAPI file as `api.openapi`.',
  );
}
