// Puts the judged pages of a run together into its report.
import { enabledChecks, ofCheck, ruleOf } from '../checks/index.js';
import type {
  CheckResult,
  Finding,
  FlowResult,
  Gate,
  JudgingSettings,
  PageResult,
  Recommendation,
  Report,
  ReportTerms,
  RequestResult,
  Summary,
  Unchecked,
  Verdict,
} from '../model/index.js';
import { checkStatus, countSeverities, partsOf, placeKey, worstOf } from '../model/index.js';
import { listSome, truncate } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import type { InfraError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import type { JudgedRequest } from './api/exchange.js';
import { countRequests, requestCheckResults, requestCoverings, requestResults } from './api/requests.js';
import {
  type Discovery,
  discoveryFindings,
  summariseRoutes,
  uncheckedRoutes,
  withoutAbsent,
} from './discovery.js';
import { withMissingEngines } from './engines.js';
import { gapsOfCheck, isUnseen, withUnseen } from './evidence/check.js';
import { assessRun, unexplainedGaps, unusedMasks } from './evidence/run.js';
import { exploreResult, untriedControls, withExplored } from './explore/results.js';
import { groupFindings, infraFinding, joinServerErrors } from './findings.js';
import { arrangedWithFlows, flowCheckResults, flowCoverings, flowResults } from './flows/results.js';
import { type JudgedPage, reportedPlace } from './judged-page.js';
import { withCritical, worstFirst } from './order.js';
import { withFlowInp } from './perf/flows.js';
import { type JudgedPerf, withPerf } from './perf/perf.js';
import { perfCheckResult, type PerfChoice, savingsToMake, unchosenRoutes } from './perf/summary.js';
import { requirementsOf } from './requirements.js';
import { passRateFinding, unusedFindings, unusedMaskFinding } from './run-findings.js';
import { withOldErrors } from './old-errors.js';
import { withSharedCauses } from './shared-causes.js';
import { withStatesFolded } from './states.js';
import { withUndone } from './undone.js';
import { applyWaivers } from './waivers.js';

const TOP_ERRORS = 5;

export interface RunOutcome extends Pick<
  Report,
  'startedAt' | 'durationMs' | 'environment' | 'project' | 'apps'
> {
  /** In plan order. */
  pages: JudgedPage[];
  /** Absent where this run has none to send. */
  requests?: JudgedRequest[];
  discovery?: Discovery;
  /** In plan order. */
  perf?: JudgedPerf[];
  perfChoice?: PerfChoice;
  /** What kept the run from gathering evidence. */
  infraErrors: InfraError[];
  /** The user chose to check nothing. */
  skipped: boolean;
}

function verdictOf(findings: Finding[], gate: Gate): Verdict {
  const gates = ({ severity }: Finding): boolean =>
    severity === 'block' || (severity === 'warn' && gate.failOn === 'warn');
  const isOfTheApp = ({ rule }: Finding): boolean => !ruleOf(rule).aboutRun || rule === 'infra/pass-rate';
  // With no reference, a warning may be of an old fault.
  const lacksReference = findings.some(
    ({ rule, severity }) => rule === 'infra/no-reference' && severity === 'block',
  );
  const fails = (finding: Finding): boolean =>
    lacksReference ? finding.severity === 'block' : gates(finding);
  if (findings.some((finding) => isOfTheApp(finding) && fails(finding))) return 'fail';
  if (findings.some(({ severity }) => severity === 'block')) return 'inconclusive';
  return findings.some(({ severity }) => severity === 'warn') ? 'warn' : 'pass';
}

function topErrors(findings: Finding[]): CheckResult['top'] {
  return findings
    .filter(({ change, rule }) => change !== 'fixed' && rule !== 'console/deprecation')
    .map(({ message, occurrences }) => ({
      message,
      count: occurrences.reduce((sum, { count }) => sum + count, 0),
    }))
    .sort((a, b) => b.count - a.count)
    .slice(0, TOP_ERRORS);
}

/** The one reason why a check left out pages that loaded and were seen. */
function whySkipped(name: string, pages: JudgedPage[]): string | undefined {
  const reasons = pages
    .filter((page) => !page.evidence?.failure && !isUnseen(page))
    .flatMap(({ unchecked }) => unchecked.filter(({ what }) => what === name).map(({ reason }) => reason));
  return new Set(reasons).size === 1 ? reasons[0] : undefined;
}

function checkResults(
  scenario: JudgingSettings,
  { reference }: ReportTerms,
  pages: JudgedPage[],
  findings: Finding[],
): CheckResult[] {
  return enabledChecks(scenario.checks.enabled).map(({ name, needsReference }) => {
    const own = ofCheck(name, findings);
    const counts = countSeverities(own);
    const judged = pages.filter((page) => page.checks.includes(name)).length;
    const status = checkStatus(counts, judged);
    const ownReason = status === 'skipped' ? whySkipped(name, pages) : undefined;
    const reason =
      needsReference && !reference
        ? 'It needs a source or a baseline to compare with.'
        : (ownReason ?? 'It had no page to check.');
    return {
      name,
      status,
      reason: status === 'skipped' ? reason : undefined,
      gaps: ownReason ? undefined : gapsOfCheck(name, pages),
      pages: judged,
      findings: counts,
      top: name === 'console' ? topErrors(own) : undefined,
    };
  });
}

/** A page that was not reached or not seen has not passed. Where nothing passed or failed, there is no rate. */
function passRateOf(pages: JudgedPage[], others: (FlowResult | RequestResult)[]): number | undefined {
  const outcomes = [
    ...pages.map((page) => {
      if (worstOf(page.facts) === 'block') return 'failed';
      return page.result.status === 'skipped' || isUnseen(page) ? 'unknown' : 'passed';
    }),
    ...others
      .filter(({ status }) => status !== 'skipped' && status !== 'unchecked')
      .map(({ worst }) => (worst === 'block' ? 'failed' : 'passed')),
  ];
  if (outcomes.every((outcome) => outcome === 'unknown')) return undefined;
  return (
    Math.floor((1000 * outcomes.filter((outcome) => outcome === 'passed').length) / outcomes.length) / 10
  );
}

function countPages(pages: PageResult[]): Summary['pages'] {
  const counts = { checked: 0, failed: 0, skipped: 0 };
  for (const { status } of pages) counts[status]++;
  return counts;
}

function listUnchecked(pages: (JudgedPage | JudgedRequest)[]): Unchecked[] {
  const gaps = pages.flatMap(({ place, unchecked }) =>
    [...groupBy(unchecked, ({ reason }) => reason)].map(([reason, same]) => ({
      place,
      reason,
      what: same.map(({ what }) => what).join(', '),
    })),
  );
  return [...groupBy(gaps, ({ what, reason }) => `${what} ${reason}`).values()].map((same) => ({
    what: same[0].what,
    reason: same[0].reason,
    places: same.map(({ place }) => place),
  }));
}

/** Says that the report is of a part, lest its verdict be taken for the whole's. */
function leftOut({ shard, narrowedBy }: ReportTerms): Unchecked[] {
  const reason = `This is shard ${shard?.index} of ${shard?.count}. \`uiv report\` merges them.`;
  if (shard) return [{ what: 'the other shards', reason, places: [] }];
  return narrowedBy === '--last-failed'
    ? [{ what: 'what passed last time', reason: '--last-failed leaves it out.', places: [] }]
    : [];
}

function withApproval(finding: Finding, { approveCommand }: ReportTerms): Finding {
  if (finding.severity === 'info' || ruleOf(finding.rule).accept === 'never') return finding;
  const flags = partsOf(finding).map(({ id }) => `--finding ${id}`);
  return { ...finding, approve: `${approveCommand} ${flags.join(' ')} --reason "..."` };
}

export function buildReport(scenario: JudgingSettings, outcome: RunOutcome, terms: ReportTerms): Report {
  const {
    pages: planned,
    requests: sent = [],
    infraErrors: met,
    skipped,
    discovery,
    perf: measured = [],
    perfChoice,
    ...about
  } = outcome;
  const gathered = withMissingEngines(
    arrangedWithFlows(
      withoutAbsent(
        withPerf(
          withSharedCauses(withExplored(withStatesFolded(withOldErrors(planned, scenario.gate)))),
          measured,
        ),
        discovery,
      ),
    ),
    about.environment.browsers,
  );
  const routes = summariseRoutes(discovery);
  const explore = exploreResult(planned);
  const { gate, rules } = scenario;
  const seen = assessRun(gathered, scenario, terms, discovery?.routes);
  const { items, unused } = applyWaivers([...seen.pages, ...sent], { rules, gate, accepted: terms.accepted });
  const waived = (items.slice(0, seen.pages.length) as JudgedPage[]).map(withUnseen);
  const judged = withUndone(waived, terms.accepted, unused);
  const asked = items.slice(seen.pages.length) as JudgedRequest[];
  const requests = requestResults(asked);
  const flows = flowResults(judged);
  const listed = judged.filter(({ unlisted }) => !unlisted);
  const pages = listed.map((page): PageResult => ({
    ...reportedPlace(page),
    ...page.result,
    worst: worstOf(page.facts),
  }));
  const consistency = judged.flatMap((page) => page.consistency ?? []);
  const shown = new Set(pages.map(placeKey));
  const perf = measured.flatMap(({ place, result }) =>
    shown.has(placeKey(place)) ? withFlowInp(result, flows) : [],
  );

  const blocks = (error: InfraError): boolean =>
    error.rule === 'infra/interrupted' || !(skipped || gate.allowInconclusive);
  const found = withCritical(groupFindings([...judged, ...asked]), scenario.routes);
  const checks = [
    // An API with no pages has no use for a list of the checks of pages.
    ...(asked.length > 0 && !discovery ? [] : checkResults(scenario, terms, judged, worstFirst(found))),
    ...flowCheckResults(flows, found),
    ...(scenario.checks.enabled.includes('perf') ? [perfCheckResult(perf, found)] : []),
    ...requestCheckResults(scenario.checks.enabled, asked, found),
  ];
  const known = [...met, ...seen.errors];
  const infraErrors = known.length > 0 || skipped ? known : unexplainedGaps(judged, checks, scenario, terms);
  const isWholeRun = infraErrors.length === 0 && !terms.shard && !terms.narrowedBy;
  const judgedNothing = infraErrors.some(
    ({ rule }) => rule === 'infra/no-reference' || rule === 'infra/no-check',
  );
  const passRatePercent = judgedNothing ? undefined : passRateOf(listed, [...flows, ...requests]);
  const { minPassRatePercent = 0 } = gate;
  // The rate of a run that was cut short says nothing against the app.
  const isUnderRate =
    passRatePercent !== undefined && passRatePercent < minPassRatePercent && !infraErrors.some(blocks);
  const findings = worstFirst([
    ...infraErrors.map((error) => infraFinding(error, blocks(error))),
    ...discoveryFindings(discovery),
    ...joinServerErrors(found).map((finding) => withApproval(finding, terms)),
    ...(isUnderRate ? [passRateFinding(passRatePercent, minPassRatePercent)] : []),
    ...unusedFindings(unused, isWholeRun, found),
    ...(isWholeRun ? unusedMasks(judged).map(unusedMaskFinding) : []),
  ]);
  const interrupted = infraErrors.some(({ rule }) => rule === 'infra/interrupted');
  return {
    format: 1,
    verdict: interrupted ? 'inconclusive' : skipped ? 'skipped' : verdictOf(findings, gate),
    name: scenario.name,
    ...about,
    reference: terms.reference,
    summary: {
      pages: countPages(pages),
      unseenPages: listed.filter(isUnseen).length || undefined,
      cachedPages: listed.filter(({ evidence }) => evidence?.cached).length || undefined,
      requests: countRequests(requests),
      controls: explore && { tried: explore.tried, total: explore.controls },
      findings: countSeverities(findings),
      passRatePercent,
    },
    routes,
    checks,
    pages,
    consistency: consistency.length > 0 ? consistency : undefined,
    explore,
    flows: flows.length > 0 ? flows : undefined,
    requests: requests.length > 0 ? requests : undefined,
    perf: perf.length > 0 ? perf : undefined,
    requirements: requirementsOf([...flowCoverings(flows), ...requestCoverings(asked)]),
    findings,
    recommendations: [...recommend(findings), ...savingsToMake(perf)],
    unchecked: [
      ...listUnchecked([...judged, ...asked]),
      ...untriedControls(explore),
      ...uncheckedRoutes(routes),
      ...unchosenRoutes(perfChoice),
      ...leftOut(terms),
    ],
  };
}

// Turns findings into a short list of work: one item for each kind of job, most urgent first.

function actionFor({ rule, details }: Finding): string {
  const { advice = '' } = ruleOf(rule);
  return details?.category ? `${advice}: ${details.category}` : advice;
}

const isInfraError = ({ rule }: Finding): boolean => ruleOf(rule).aboutRun === true;

export function recommend(findings: Finding[]): Recommendation[] {
  const open = worstFirst(findings)
    .filter(({ severity }) => severity !== 'info')
    // A fault of the run leads, since it may explain the others.
    .sort((a, b) => Number(isInfraError(b)) - Number(isInfraError(a)));
  return [...groupBy(open, actionFor)].map(([action, group]) => {
    const [{ priority, severity }] = group;
    const routes = new Set(
      group.flatMap(({ occurrences }) =>
        occurrences.map(({ route, method }) => (method ? withoutQuery(route) : route)),
      ),
    );
    return {
      priority,
      severity,
      action,
      where: listSome([...routes].map((route) => truncate(route, 60))) || undefined,
      findings: group.map(({ id }) => id),
    };
  });
}
