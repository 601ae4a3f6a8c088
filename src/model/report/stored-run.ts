// What a run leaves in its folder, beside captures, so that it can be judged again anywhere.
import type { Acceptance } from '../scenario/rules.js';
import type { Scenario, Shard } from '../scenario/scenario.js';

/** All of a scenario that judging may read. It is stored with the run, so it holds no secret and no path. */
export type JudgingSettings = Pick<Scenario, 'name' | 'routes' | 'viewports' | 'checks' | 'gate' | 'rules'>;

/** What a report depends on beside the scenario and the evidence. */
export interface ReportTerms {
  reference?: 'source' | 'baseline';
  accepted: Acceptance[];
  /** `uiv approve`, with what it needs to find this run. */
  approveCommand: string;
  shard?: Shard;
  /** The flag, such as `--route`, by which the run holds less than its scenario. */
  narrowedBy?: string;
  /** `--only` or `--skip` was given, so its pages may make no baseline. */
  skipsChecks?: true;
}
