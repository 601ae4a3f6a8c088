import type { RunningApp } from '../apps/start.js';
import type { CallMemory } from '../capture/request-log.js';
import type { Capture } from '../model/page/capture.js';
import type { Lifetime } from '../util/lifetime.js';
import type { Engine, Route, Scenario, Side } from '../model/scenario/scenario.js';
import type { Baseline } from '../store/baseline.js';
import type { RunFolder } from '../store/run-folder.js';
import type { Secrets } from '../store/secrets.js';
import type { Audit } from './pipeline/audits.js';
import type { Sessions } from './flows/sessions.js';
import type { Tabs } from '../browser/tab-pool.js';

export type Apps = { target: RunningApp; source?: RunningApp };

/** What a job may use, once the apps and browsers are up. */
export interface RunContext {
  scenario: Scenario;
  lifetime: Lifetime;
  folder: RunFolder;
  baseline?: Baseline;
  apps: Apps;
  /** Those that started, in the scenario's order. */
  browsers: Map<Engine, Tabs>;
  calls: Record<Side, CallMemory>;
  audit: Audit;
  sessions: Sessions;
  secrets: Secrets;
  /** Hears of each page as the reference shows it, or the target where there is none. */
  notePage?: (route: Route, capture: Capture) => void;
}

/** The engine for what is done once for all of them. */
export const firstEngine = ({ browsers, scenario }: RunContext): Engine =>
  [...browsers.keys()][0] ?? scenario.browsers[0]?.name ?? 'chromium';
