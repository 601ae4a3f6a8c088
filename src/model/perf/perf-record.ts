// What the cold loads of one route on one app showed. It is stored, and judged from the store.
import type { WebStorage } from '../flow/user.js';
import type { Place, Side } from '../place.js';
import type { Metric } from './budgets.js';

export const PHASES = [
  'dns',
  'tcp',
  'tls',
  'ttfb',
  'download',
  'domParsing',
  'domContentLoaded',
  'domComplete',
  'load',
  'total',
] as const;
export type Phase = (typeof PHASES)[number];

export interface Resource {
  /** As a route, where it is the app's own. */
  url: string;
  type: 'script' | 'css' | 'image' | 'font' | 'other';
  /** As sent over the network, headers included. */
  bytes: number;
  thirdParty?: true;
  /** From the start of the navigation. */
  startMs: number;
  endMs: number;
}

export interface NamedElement {
  name: string;
  selector?: string;
}

export interface LargestPaint extends NamedElement {
  /** Of its picture. */
  url?: string;
  /** The three stretches between the first byte and the paint. */
  requestDelayMs: number;
  downloadMs: number;
  renderDelayMs: number;
}

export interface Shift extends NamedElement {
  /** Right and down, in CSS pixels. Both are 0 where the browser does not tell. */
  moved: { x: number; y: number };
  atMs: number;
  /** What appeared or grew before it at that moment. */
  cause?: NamedElement;
}

export interface Interaction extends NamedElement {
  durationMs: number;
  /** The part that the page's event handlers took. */
  handlerMs: number;
  /** The longest script in it. */
  script?: string;
}

/** One cold load. */
export interface Sample {
  /** A metric that the load did not show is absent. */
  values: Partial<Record<Metric, number>>;
  phases: Record<Phase, number>;
  resources: Resource[];
  largestPaint?: LargestPaint;
  shift?: Shift;
  interaction?: Interaction;
  /** How long the page was waited for after its load event. */
  settlingMs?: number;
  /** Lighthouse made the load. */
  byLighthouse?: true;
}

export interface Saving {
  /** The id of Lighthouse's audit. */
  audit: string;
  title: string;
  ms?: number;
  bytes?: number;
  /** The files that it is mostly about. */
  urls: string[];
}

export interface LighthouseResult {
  version: string;
  formFactor: 'mobile' | 'desktop';
  /** From 0 to 100: the median run's, which the rest is about too. */
  score: number;
  scores: number[];
  /** As Lighthouse estimates them for its slower network and device. */
  simulated: Partial<Record<'fcp' | 'lcp' | 'tbt' | 'cls' | 'speedIndex', number>>;
  /** As they were, unthrottled. */
  observed: Partial<Record<'fcp' | 'lcp' | 'cls' | 'load', number>>;
  savings: Saving[];
  /** In the run folder. A baseline keeps neither. */
  report?: string;
  trace?: string;
}

export interface PerfRecord {
  format: 1;
  side: Side;
  place: Place;
  /** System, processor and browser. Times from two machines are not compared. */
  machine: string;
  devServer: boolean;
  /** It comes from a baseline. */
  approved?: true;
  /** Why nothing was tried. */
  skipped?: string;
  samples: Sample[];
  /** Why loads failed, one for each. */
  failures: string[];
  lighthouse?: LighthouseResult;
  lighthouseFailures: string[];
}

export interface PerfPair {
  target: PerfRecord;
  /** With no samples and no failures, the source does not show the page or the baseline lacks it. */
  reference?: PerfRecord;
}

/** The global under which a measured page holds its probe. */
export const PROBE = '__uivProbe';

/** The script in a measured page. Unlike the agent, it leaves the page's time alone. */
export interface Probe {
  seedWebStorage(origin: string, storage: WebStorage): void;
  /** Resolves to whether the page is loaded, shows `waitFor`, and has nothing more in store for its first seconds. */
  isQuiet(waitFor?: string): Promise<boolean>;
  read(): Promise<Pick<Sample, 'values' | 'phases' | 'largestPaint' | 'shift'> & { startedAtMs: number }>;
  /** Closes the page's ways out that the browser's offline mode leaves open. Gives the number of controls to click. */
  disarm(): number;
  /** Where to click a control, if it can still be clicked. */
  aim(index: number): Promise<{ x: number; y: number } | undefined>;
  /** Resolves, once the last click is painted, to the slowest so far. */
  slowestClick(): Promise<Interaction | undefined>;
}
