// The first screen: the verdict, what to do first, and how each check went.
import { describeProject } from '../../model/project.js';
import type { Report } from '../../model/report.js';
import { plural } from '../../model/text.js';
import * as words from '../wording.js';
import type { Context } from './context.js';
import { stateOf } from '../page-state.js';

const STEPS_IN_SIGHT = 5;

function pagesBar({ pages }: Report): object[] {
  const count = (...states: string[]): number =>
    pages.filter((page) => states.includes(stateOf(page))).length;
  return [
    { tone: 'block', count: count('block', 'failed'), label: 'blocked' },
    { tone: 'warn', count: count('warn'), label: 'with warnings' },
    { tone: 'pass', count: count('pass'), label: 'passed' },
    { tone: 'skipped', count: count('skipped'), label: 'not reached' },
  ].filter((part) => part.count > 0);
}

function stepsView({ report, anchorOf }: Context): object {
  const byId = new Map(report.findings.map((finding) => [finding.id, finding]));
  const steps = words.stepsOf(report).map(({ action, severity, priority, where, findings }) => {
    const worst = byId.get(findings[0] ?? '');
    return {
      action,
      severity,
      priority,
      where,
      example: worst && words.headline(worst),
      anchor: worst && anchorOf(worst),
      others: findings.length - 1,
    };
  });
  return {
    first: steps.slice(0, STEPS_IN_SIGHT),
    rest: steps.slice(STEPS_IN_SIGHT),
    restStart: STEPS_IN_SIGHT + 1,
  };
}

export function overviewView(context: Context): object {
  const { report } = context;
  const { passRatePercent } = report.summary;
  return {
    name: report.name,
    verdict: report.verdict,
    verdictLabel: words.verdictLabel(report),
    explanation: words.explainVerdict(report),
    coverage: words.describePages(report),
    againstBaseline: report.reference === 'baseline',
    gaps: report.unchecked.length,
    pageCount: plural(report.pages.length, 'page'),
    bar: pagesBar(report),
    passRate: passRatePercent === undefined ? undefined : words.percent(passRatePercent),
    startedAt: report.startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC'),
    project: report.project && describeProject(report.project),
    steps: stepsView(context),
    checks: report.checks.map((check) => ({
      name: check.name,
      label: words.checkLabel(check.name),
      status: check.status,
      result: words.describeCheck(check),
      hasFindings: Object.values(check.findings).some(Boolean),
    })),
  };
}
