import type { Capture, PartName } from '../model/page/capture.js';
import type { Pair } from '../model/page/comparison.js';
import type { Place, Viewport } from '../model/place.js';
import type { Fact, Rule } from '../model/report/fact.js';
import type { Measures } from '../model/report/report.js';
import type { CheckName, CheckSettings, Route } from '../model/scenario/scenario.js';

export interface CheckContext {
  route: Route;
  viewport: Viewport;
  /** With the route's own settings applied. */
  settings: CheckSettings;
  /** The target's name for a path of the source, which differs where the scenario renames it. */
  renamed: (sourcePath: string) => string;
}

/** A pure function of captures. */
export interface Check {
  name: CheckName;
  /** By rule id. */
  rules: Record<string, Rule>;
  /** Only these are captured for it, and it runs only where they all are there. */
  needs: PartName[];
  /** These are captured too, but it can do without them. */
  wants?: PartName[];
  needsReference?: true;
  /** Absent for a check of every page. */
  appliesTo?(place: Place): boolean;
  /** It still runs on a page that failed to load, where it may name the cause. */
  explainsFailure?: true;
  /** Finds faults in one capture. It runs on the reference too, which tells new from existing. */
  inspect?(capture: Capture, context: CheckContext): Fact[];
  /** Finds what only the pair, or the scenario's own demands, can show. All of it is new. */
  judge?(pair: Pair, context: CheckContext): Fact[];
  measure?(pair: Pair, context: CheckContext): Measures;
}
