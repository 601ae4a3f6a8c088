// Decides how often a route is loaded. The apps always take turns, so that a slow minute of the machine hits both.
import type { Audited, LoadOutcome } from '../../capture/perf/order.js';
import { agreesWith } from '../../checks/perf/statistics.js';
import type { PerfSettings } from '../../model/budgets.js';
import type { PerfRecord } from '../../model/perf-record.js';

/** A doubtful finding is measured up to each of these counts in turn. Asking after every run would favour chance. */
const SURER_RUNS = [3, 7];
const SURE_SCORES = 3;

/** One app's part in measuring a route. */
export interface Contender {
  record: PerfRecord;
  load(byLighthouse: boolean): Promise<LoadOutcome>;
  audits: Audited[];
}

export interface Contest extends Pick<PerfSettings, 'runs' | 'lighthouse'> {
  /** The source first. */
  contenders: Contender[];
  retries: number;
  isInDoubt(): boolean;
}

export const medianAudit = (audits: Audited[]): Audited | undefined =>
  audits.toSorted((a, b) => a.result.score - b.result.score)[Math.floor((audits.length - 1) / 2)];

async function plainRun(contender: Contender): Promise<void> {
  const { sample, failure = 'it gave no numbers' } = await contender.load(false);
  if (sample) contender.record.samples.push(sample);
  else contender.record.failures.push(failure);
}

async function lighthouseRun(contender: Contender, runs: number): Promise<void> {
  const { record, audits } = contender;
  const { audited, sample, failure = 'it gave no result' } = await contender.load(true);
  if (audited) audits.push(audited);
  else record.lighthouseFailures.push(failure);
  if (sample && record.samples.length < runs && agreesWith(record, sample)) record.samples.push(sample);
}

export async function playRounds({
  contenders,
  runs,
  lighthouse,
  retries,
  ...contest
}: Contest): Promise<void> {
  /** Until no app wants another turn. */
  async function takeTurns(
    wants: (contender: Contender) => boolean,
    run: (contender: Contender) => Promise<void>,
  ): Promise<void> {
    for (let due = contenders.filter(wants); due.length > 0; due = contenders.filter(wants))
      for (const contender of due) await run(contender);
  }
  // An app may fail as often as it has succeeded, and `retries` times more.
  const lacks = (count: number, { record: { samples, failures } }: Contender): boolean =>
    samples.length < count && failures.length <= samples.length + retries;
  const lacksScores = (count: number, { audits, record }: Contender): boolean =>
    record.samples.length > 0 && audits.length < count && record.lighthouseFailures.length <= retries;

  // At least one plain load, by which to tell whether Lighthouse's may stand for the others.
  await takeTurns((one) => lacks(Math.max(1, runs - (lighthouse?.runs ?? 0)), one), plainRun);
  if (lighthouse) {
    const isShort = ({ record, audits }: Contender): boolean =>
      record.side === 'target' && (medianAudit(audits)?.result.score ?? 100) < (lighthouse.minScore ?? 0);
    await takeTurns(
      (one) => lacksScores(Math.max(lighthouse.runs, isShort(one) ? SURE_SCORES : 0), one),
      (one) => lighthouseRun(one, runs),
    );
  }
  await takeTurns((one) => lacks(runs, one), plainRun);
  for (const count of SURER_RUNS)
    if (contest.isInDoubt()) await takeTurns((one) => lacks(count, one), plainRun);
}
