// Decides how often a route is loaded. The apps always take turns, so that a slow minute of the machine hits both.
import type { Audited, LoadOutcome } from '../../capture/perf/order.js';
import { agreesWith } from '../../checks/perf/statistics.js';
import type { PerfRecord, PerfSettings } from '../../model/index.js';

/** A doubtful finding is measured up to each of these counts in turn. Asking after every run would favour chance. */
const SURER_RUNS = [3, 7];
const SURE_SCORES = 3;

/** One app's part in measuring a route. */
export interface AppSampler {
  record: PerfRecord;
  load(byLighthouse: boolean): Promise<LoadOutcome>;
  audits: Audited[];
}

export interface Rounds extends Pick<PerfSettings, 'runs' | 'lighthouse'> {
  /** The source first. */
  samplers: AppSampler[];
  retries: number;
  isInDoubt(): boolean;
}

export const medianAudit = (audits: Audited[]): Audited | undefined =>
  audits.toSorted((a, b) => a.result.score - b.result.score)[Math.floor((audits.length - 1) / 2)];

async function plainRun(sampler: AppSampler): Promise<void> {
  const { sample, failure = 'it gave no numbers' } = await sampler.load(false);
  if (sample) sampler.record.samples.push(sample);
  else sampler.record.failures.push(failure);
}

async function lighthouseRun(sampler: AppSampler, runs: number): Promise<void> {
  const { record, audits } = sampler;
  const { audited, sample, failure = 'it gave no result' } = await sampler.load(true);
  if (audited) audits.push(audited);
  else record.lighthouseFailures.push(failure);
  if (sample && record.samples.length < runs && agreesWith(record, sample)) record.samples.push(sample);
}

export async function playRounds({ samplers, runs, lighthouse, retries, ...rounds }: Rounds): Promise<void> {
  /** Until no app wants another turn. */
  async function takeTurns(
    wants: (sampler: AppSampler) => boolean,
    run: (sampler: AppSampler) => Promise<void>,
  ): Promise<void> {
    for (let due = samplers.filter(wants); due.length > 0; due = samplers.filter(wants))
      for (const sampler of due) await run(sampler);
  }
  // An app may fail as often as it has succeeded, and `retries` times more.
  const lacks = (count: number, { record: { samples, failures } }: AppSampler): boolean =>
    samples.length < count && failures.length <= samples.length + retries;
  const lacksScores = (count: number, { audits, record }: AppSampler): boolean =>
    record.samples.length > 0 && audits.length < count && record.lighthouseFailures.length <= retries;

  // At least one plain load, by which to tell whether Lighthouse's may stand for the others.
  await takeTurns((one) => lacks(Math.max(1, runs - (lighthouse?.runs ?? 0)), one), plainRun);
  if (lighthouse) {
    const isShort = ({ record, audits }: AppSampler): boolean =>
      record.side === 'target' && (medianAudit(audits)?.result.score ?? 100) < (lighthouse.minScore ?? 0);
    await takeTurns(
      (one) => lacksScores(Math.max(lighthouse.runs, isShort(one) ? SURE_SCORES : 0), one),
      (one) => lighthouseRun(one, runs),
    );
  }
  await takeTurns((one) => lacks(runs, one), plainRun);
  for (const count of SURER_RUNS)
    if (rounds.isInDoubt()) await takeTurns((one) => lacks(count, one), plainRun);
}
