// What the measuring process is asked, and what it answers. Both are plain data.
import type { Emulation, LighthouseResult, NetworkSettings, Sample, Viewport } from '../../model/index.js';
import type { Session } from '../visit.js';

export interface LoadOrder {
  url: string;
  appUrl: string;
  insecure: boolean;
  viewport: Viewport;
  /** The reference is a baseline of format 1. */
  legacy?: boolean;
  emulate: Emulation;
  network: NetworkSettings;
  session?: Session;
  waitFor?: string;
  expectedStatus?: number;
  navigationMs: number;
  byLighthouse: boolean;
  /** The longest wait after the load event in the page's plain loads so far. */
  settlingMs?: number;
}

export interface Audited {
  result: LighthouseResult;
  /** Lighthouse's own result and the trace, as JSON. */
  json: string;
  trace: string;
}

/** A plain load has a sample or a failure. Lighthouse's has an audit or a failure, and maybe a sample. */
export interface LoadOutcome {
  sample?: Sample;
  audited?: Audited;
  failure?: string;
}
