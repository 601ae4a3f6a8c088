// The first screen: the verdict, what to do first, and how each check went.
import { describeProject, type Report } from '../../model/index.js';
import { listSome, plural } from '../../text/text.js';
import { unmeasuredRoutes } from '../shared/perf.js';
import { describeUnmet } from '../shared/requirements.js';
import * as words from '../shared/wording.js';
import type { Context } from './context.js';

const MAX_VISIBLE_STEPS = 5;
/** A list of checks this long leaves room beside it for two more steps. */
const MANY_CHECKS = 12;
const MAX_UNMEASURED = 100;
const WORST_FIRST = ['fail', 'warn', 'pass', 'skipped'];

/** The bar counts what the pass rate above it counts. */
function barView({ pages, flows = [], requests = [] }: Report): object {
  const sent = requests.filter(({ status }) => status !== 'unchecked');
  const tones = [...pages, ...flows, ...sent].map(({ status, worst = 'info' }) =>
    status === 'skipped' ? status : worst === 'info' ? 'pass' : worst,
  );
  const counted = Object.entries({ page: pages, flow: flows, request: sent }).filter(
    ([, all]) => all.length > 0,
  );
  const parts = Object.entries({
    // Not "blocking", which counts findings.
    block: 'failed',
    warn: 'with warnings',
    pass: 'clean',
    skipped: 'not reached',
  })
    .map(([tone, label]) => ({ tone, label, count: tones.filter((one) => one === tone).length }))
    .filter(({ count }) => count > 0);
  return { parts, subject: listSome(counted.map(([noun, all]) => plural(all.length, noun))) };
}

function stepsView({ report, anchorOf }: Context): object {
  const byId = new Map(report.findings.map((finding) => [finding.id, finding]));
  const work = words.stepsOf(report);
  // An upgrade has few kinds of work and many findings of each, which leaves room to name some.
  const named = Math.max(1, Math.floor(MAX_VISIBLE_STEPS / work.length));
  const steps = work.map(({ action, severity, priority, where, findings }) => {
    const worst = byId.get(findings[0] ?? '');
    const further = findings.slice(1, named).flatMap((id) => byId.get(id) ?? []);
    return {
      action,
      severity,
      priority,
      where,
      example: worst && words.headline(worst),
      anchor: worst && anchorOf(worst),
      further: further.map(words.headline),
      others: findings.length - 1 - further.length,
    };
  });
  const inSight = MAX_VISIBLE_STEPS + (report.checks.length >= MANY_CHECKS ? 2 : 0);
  return { first: steps.slice(0, inSight), rest: steps.slice(inSight), restStart: inSight + 1 };
}

export function overviewView(context: Context): object {
  const { report } = context;
  const { passRatePercent } = report.summary;
  return {
    name: report.name,
    verdict: report.verdict,
    verdictLabel: words.verdictLabel(report),
    explanation: words.explainVerdict(report),
    unmet: describeUnmet(report),
    unmeasured: listSome(unmeasuredRoutes(report), MAX_UNMEASURED),
    coverage: words.describePages(report),
    againstBaseline: report.reference === 'baseline',
    gaps: report.unchecked.length,
    notChecked: words.describeUnchecked(report),
    bar: barView(report),
    passRate: passRatePercent === undefined ? undefined : words.percent(passRatePercent),
    startedAt: report.startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC'),
    project: report.project && describeProject(report.project),
    steps: stepsView(context),
    checks: report.checks
      .toSorted((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status))
      .map((check) => ({
        name: check.name,
        label: words.checkLabel(check.name),
        status: check.status,
        result: words.describeCheck(check),
        hasFindings: Object.values(check.findings).some(Boolean),
      })),
  };
}
