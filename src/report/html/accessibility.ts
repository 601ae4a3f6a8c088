import { ofCheck } from '../../checks/index.js';
import { countSeverities } from '../../model/index.js';
import { plural } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { describeCounts, describeSetting } from '../shared/wording.js';
import type { Context } from './context.js';

const MAX_PAGES = 6;

const mean = (scores: number[]): number => Math.floor(scores.reduce((a, b) => a + b, 0) / scores.length);

const toneOf = (score: number): string => (score >= 90 ? 'pass' : score >= 70 ? 'warn' : 'block');

const describeChange = (now: number, before: number | undefined): string | undefined =>
  before === undefined || now === before ? undefined : `${now > before ? 'up' : 'down'} from ${before}`;

export function accessibilityView({ report, pageAt, anchorOf }: Context): object | undefined {
  const scored = report.pages.flatMap((page) => {
    const { a11yScore: score, sourceA11yScore: before } = page.measures;
    return score === undefined ? [] : { page, score, before };
  });
  if (scored.length === 0) return undefined;
  const average = mean(scored.map(({ score }) => score));
  const compared = scored.some(({ before }) => before !== undefined);
  const imperfect = scored.filter(({ score }) => score < 100).sort((a, b) => a.score - b.score);
  const faults = ofCheck('a11y', report.findings).filter(
    ({ change, details }) => change !== 'fixed' && details?.category,
  );
  return {
    average,
    tone: toneOf(average),
    change: compared && describeChange(average, mean(scored.map(({ score, before }) => before ?? score))),
    pageCount: plural(scored.length, 'page'),
    lowest: imperfect.slice(0, MAX_PAGES).map(({ page, score, before }) => ({
      route: page.route,
      setting: describeSetting(page),
      anchor: pageAt(page)?.anchor,
      score,
      tone: toneOf(score),
      change: describeChange(score, before),
    })),
    categories: [...groupBy(faults, ({ details }) => details?.category)].map(([name, group]) => ({
      name,
      anchor: anchorOf(group[0]),
      findings: describeCounts(countSeverities(group)),
      priority: group[0].details?.categoryPriority,
      effort: group[0].details?.effort,
    })),
  };
}
