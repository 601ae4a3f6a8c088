// A run's secrets, and its outcome and record without them.
import { secretsIn } from '../api/secrets.js';
import { findingId } from '../judge/findings.js';
import type { JudgedFact } from '../judge/policy.js';
import type { RunOutcome } from '../judge/report.js';
import type { Scenario } from '../model/index.js';
import { createSecrets, type Secrets } from '../store/secrets.js';
import { redactDebugLog } from '../util/debug.js';
import { InfraError } from '../util/error.js';
import type { RunRecord } from './run-file.js';

/** Everything that comes from the scenario. Its routes are named here, so that no name depends on which of them a run checks. */
export function secretsOf({ secrets: known, api, auth, routes, flows }: Scenario): Secrets {
  const secrets = createSecrets([...known, ...(api?.requests ?? []).flatMap(secretsIn)]);
  redactDebugLog(secrets.inText);
  for (const { cookies, headers } of auth)
    for (const value of Object.values({ ...cookies, ...headers })) secrets.addTokensIn(value);
  for (const { path } of routes) secrets.routeName(path);
  for (const step of flows.flatMap(({ steps }) => steps))
    if (step.action === 'goto') secrets.routeName(step.path.target);
  return secrets;
}

/** The parts of a record that hold addresses. */
export function redactRecord<Run extends RunRecord>(record: Run, secrets: Secrets): Run {
  const { scenario, terms, plan } = record;
  return {
    ...record,
    scenario: { ...scenario, ...secrets.inData({ routes: scenario.routes, rules: scenario.rules }) },
    terms: { ...terms, accepted: secrets.inData(terms.accepted) },
    plan: secrets.inData(plan),
  };
}

const withUnredactedId = (fact: JudgedFact): JudgedFact => ({
  ...fact,
  unredactedId: findingId({ ...fact, cause: fact.format1?.cause ?? fact.cause }),
});

/** Every report is made from what this gives, once all the run's secrets are known. */
export function redactOutcome({ infraErrors, pages, ...rest }: RunOutcome, secrets: Secrets): RunOutcome {
  const clean = (text?: string): string | undefined => text && secrets.inText(text);
  return {
    ...secrets.inData(rest),
    pages: pages.map((page) => secrets.inData({ ...page, facts: page.facts.map(withUnredactedId) })),
    infraErrors: infraErrors.map(
      ({ rule, message, fix, output }) =>
        new InfraError(rule, secrets.inText(message), clean(fix), clean(output)),
    ),
  };
}
