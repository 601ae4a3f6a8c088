// What the report says of performance beyond its findings.
import { ofCheck } from '../../checks/index.js';
import type { CheckResult, Finding, PerfResult, Recommendation, Unchecked } from '../../model/index.js';
import { checkStatus, countSeverities, formatBytes } from '../../model/index.js';
import { formatDuration, listSome, plural, truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';

/** Of a run that left routes unmeasured without being told to. */
export interface PerfChoice {
  measured: string[];
  leftOut: number;
}

export function perfCheckResult(results: PerfResult[], findings: Finding[]): CheckResult {
  const counts = countSeverities(ofCheck('perf', findings));
  const pages = results.filter(({ status }) => status === 'measured').length;
  const status = checkStatus(counts, pages);
  return {
    name: 'perf',
    status,
    reason: status === 'skipped' ? 'It measured no route.' : undefined,
    pages,
    findings: counts,
  };
}

export function unchosenRoutes(choice: PerfChoice | undefined): Unchecked[] {
  if (!choice) return [];
  const { measured, leftOut } = choice;
  const reason = `Of so many, uiv measures the critical routes and one of each template: ${listSome(measured, 20)}. \`checks.perf.routes\` names others.`;
  return [{ what: `the performance of ${plural(leftOut, 'route')}`, reason, places: [] }];
}

/** Lighthouse's savings on the target, the greatest first. No finding stands behind them. */
export function savingsToMake(results: PerfResult[]): Recommendation[] {
  const savings = results.flatMap(
    ({ route, target }) => target?.lighthouse?.savings.map((saving) => ({ route, ...saving })) ?? [],
  );
  savings.sort((a, b) => (b.ms ?? 0) - (a.ms ?? 0) || (b.bytes ?? 0) - (a.bytes ?? 0));
  return [...groupBy(savings, ({ audit }) => audit).values()].map((same) => {
    const [{ title, ms, bytes }] = same;
    const gain = listSome(
      [ms && formatDuration(ms), bytes && formatBytes(bytes)].filter((part) => typeof part === 'string'),
    );
    return {
      priority: 'P3',
      severity: 'info',
      action: `${title} (Lighthouse estimates a saving of ${gain})`,
      where: listSome(same.map(({ route }) => truncate(route, 60))),
      findings: [],
    };
  });
}
