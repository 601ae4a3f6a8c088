import { METRIC_NAMES, type PerfResult } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { metricView, scoreText } from '../shared/perf.js';
import { ICONS } from './icons.js';

export function perfRoute(result: PerfResult): object {
  const { route, metrics, target, source, reason } = result;
  const rows = METRIC_NAMES.map((name) => metricView(name, metrics[name], result));
  const tone = (['block', 'warn'] as const).find((wanted) => rows.some((row) => row.tone === wanted));
  const lighthouse = target?.lighthouse;
  return {
    route: truncate(route, 100),
    reason: reason && truncate(reason, 300),
    runs: target?.runs,
    compared: source !== undefined,
    score: scoreText(target?.score, source?.score),
    lighthouse: lighthouse && scoreText(lighthouse.score, source?.lighthouse?.score),
    savings: lighthouse?.savings
      .slice(0, 3)
      .map(({ title }) => title)
      .join('; '),
    // A table with nothing to act on is folded.
    folded: !tone,
    rows: rows.map((row) => ({ ...row, icon: ICONS[row.tone === 'block' ? 'fail' : row.tone] })),
  };
}
