// The one model behind every report format. It is report.json, field for field.
import type { ExploreResult, Reproduction } from '../explore/explore.js';
import type { FlowResult } from '../flow/flow-record.js';
import type { RuleId } from '../names.js';
import type { SeenInState } from '../page/states.js';
import type { PerfResult } from '../perf/perf-report.js';
import type { Box, Engine, Picture, Place, Where } from '../place.js';
import type { AppInfo } from '../scenario/scenario.js';
import type { RoutesSummary } from '../scenario/discovery.js';
import type { ProjectInfo } from '../scenario/project.js';
import type { Consistency } from './engines.js';
import type { CheckStatus, Severity } from './severity.js';

export type Verdict = 'pass' | 'warn' | 'fail' | 'inconclusive' | 'skipped';
export type Priority = 'P0' | 'P1' | 'P2' | 'P3';
export type Change = 'new' | 'existing' | 'fixed';

/** Worst first: it stops a visitor, shows a wrong number or other wrong content, cannot be read or reached, or only looks different. */
export const HARMS = ['broken', 'numbers', 'content', 'access', 'looks'] as const;
export type Harm = (typeof HARMS)[number];

export const MAX_MESSAGE_LENGTH = 300;

/** An element that a finding is about, with where it stands in each screenshot. */
export interface ElementRef {
  /** As a person would say it: `button "Subscribe"`. */
  name: string;
  /** ` >>> ` steps into a shadow root or a frame. */
  selector?: string;
  html?: string;
  source?: Box;
  target?: Box;
}

export interface Occurrence extends Where {
  /** How often it happened on this page. */
  count: number;
  /** The first few. */
  elements?: ElementRef[];
  /** Absent where it was seen at rest. */
  state?: SeenInState;
  /** Where exploring found it: the shortest steps that lead there. */
  after?: string[];
  reproduction?: Reproduction;
}

export interface Finding {
  /** Stable across runs. */
  id: string;
  /** `check/name`. */
  rule: RuleId;
  severity: Severity;
  priority: Priority;
  /** What it does to a visitor, which orders findings of one severity. Absent for a fault of the run. */
  harm?: Harm;
  /** It was seen on a route that the scenario calls critical. */
  critical?: true;
  /** `new` too where there is no reference. */
  change: Change;
  message: string;
  /** What to do about it. */
  fix?: string;
  helpUrl?: string;
  /** Of a difference: roughly the pixels that it concerns on all pages, by which differences are ranked. */
  weight?: number;
  /** Evidence by name, such as `stack`, `location`, `url`, `status` or `output`. Strings may span lines. */
  details?: Record<string, string | number>;
  /** The reason that a `rules` entry or `uiv approve --finding` gave, which made it `info`. */
  ignored?: string;
  /** The shell command that accepts it. Absent where it is `info`, or tells of missing evidence. */
  approve?: string;
  /** What another check found of the same cause. Its occurrences are among this finding's. */
  includes?: Pick<Finding, 'id' | 'rule' | 'message'>[];
  /** Empty for a finding about the run itself. */
  occurrences: Occurrence[];
}

/** A finding, and those that it includes. Accepting it accepts them all. */
export const partsOf = (finding: Finding): Pick<Finding, 'id' | 'rule' | 'message'>[] => [
  finding,
  ...(finding.includes ?? []),
];

export interface VisualMeasures {
  /** The share that is gated: it leaves out content that only moved up or down. */
  changedPercent: number;
  rawPercent: number;
  changedPixels: number;
  thresholdPercent: number;
  regions: Box[];
}

export interface Measures {
  httpStatus?: number;
  loadMs?: number;
  a11yScore?: number;
  sourceA11yScore?: number;
  visual?: VisualMeasures;
  /** Links to other sites, and mailto, tel and javascript links. uiv follows none of them. */
  externalLinks?: string[];
}

export interface PageResult extends Place {
  /** `checked`: loaded and judged, whatever was found. `failed`: it would not load. `skipped`: never reached. */
  status: 'checked' | 'failed' | 'skipped';
  /** The severity of its worst finding. */
  worst?: Severity;
  title?: string;
  measures: Measures;
  /** There is no diff where the other two are equal. */
  screenshots: { source?: Picture; target?: Picture; diff?: Picture };
}

export interface RequestResult {
  method: string;
  /** The path as it was sent, with its query. */
  route: string;
  as?: string;
  /** `listed` in the scenario; generated with `valid` or `invalid` input; or a `security` probe. */
  kind: 'listed' | 'valid' | 'invalid' | 'security';
  /** What sets it apart, such as `with broken JSON` or `without login`. */
  variant?: string;
  /** `failed`: no answer came. `unchecked`: it was not sent, or its answer shows nothing. `skipped`: never reached. */
  status: 'checked' | 'failed' | 'unchecked' | 'skipped';
  /** The severity of its worst finding. */
  worst?: Severity;
  httpStatus?: number;
  sourceHttpStatus?: number;
  durationMs?: number;
  /** Repeats it in a POSIX shell. Secrets are left out. */
  curl?: string;
}

export interface RequirementResult {
  id: string;
  /** That of the worst flow or request that covers it. `skipped`: one of them gave no evidence. */
  status: CheckStatus;
  /** Such as `flow checkout` or `GET /api/users`. */
  coveredBy: string[];
}

export interface CheckResult {
  name: string;
  /** `skipped`: it judged no page, and `reason` says why. */
  status: CheckStatus;
  reason?: string;
  /** What the status leaves out, such as `pixels skipped on 3 pages`. */
  gaps?: string;
  /** How many pages it judged. */
  pages: number;
  /** How many flows, logins and form submissions it played. */
  flows?: number;
  /** How many HTTP requests it judged. */
  requests?: number;
  findings: Record<Severity, number>;
  /** Of `console`: the five errors that were seen most often. */
  top?: { message: string; count: number }[];
}

/** Something that this run gives no evidence about. */
export interface Unchecked {
  what: string;
  reason: string;
  places: Where[];
}

/** One kind of work that the findings call for. */
export interface Recommendation extends Pick<Finding, 'priority' | 'severity'> {
  action: string;
  /** The first few routes. */
  where?: string;
  /** Their ids, worst first. A saving that Lighthouse suggests has none. */
  findings: string[];
}

export interface EmulatedDevice {
  name: string;
  browser: Engine;
  viewport: string;
  /** What really stood in for it, such as `WebKitGTK at iPhone SE size, …`. */
  emulated: string;
}

export interface Environment {
  uiv: string;
  node: string;
  platform: string;
  browsers: { name: Engine; version: string }[];
  devices?: EmulatedDevice[];
}

export interface Summary {
  pages: Record<PageResult['status'], number>;
  /** Of the checked pages, those that gave no evidence, such as a spinner or a wall. */
  unseenPages?: number;
  /** Of the checked pages, those that were not visited again, since all that they load is unchanged. */
  cachedPages?: number;
  requests?: Record<RequestResult['status'], number>;
  /** Absent where nothing was explored. */
  controls?: { tried: number; total: number };
  findings: Record<Severity, number>;
  /** The share of pages, flows and requests that were seen and have no blocking finding. Absent when none gave evidence. */
  passRatePercent?: number;
}

export interface Report {
  format: 1;
  verdict: Verdict;
  name: string;
  startedAt: string;
  durationMs: number;
  environment: Environment;
  /** Of a run with no scenario. */
  project?: ProjectInfo;
  apps: AppInfo[];
  /** What the target was compared with. A baseline's pictures and measures stand under `source`. */
  reference?: 'source' | 'baseline';
  summary: Summary;
  /** Absent where the run ended before its routes were all known. */
  routes?: RoutesSummary;
  checks: CheckResult[];
  /** In plan order. */
  pages: PageResult[];
  /** The target across engines, for each route and viewport. Absent where only one engine ran. */
  consistency?: Consistency[];
  /** How far exploring got. Absent where nothing was explored. */
  explore?: ExploreResult;
  /** Logins, flows and form submissions. Their snapshots are among `pages`. Absent where there are none. */
  flows?: FlowResult[];
  /** In the order of sending. Absent where there are none. */
  requests?: RequestResult[];
  /** The routes chosen for measuring. Absent where there are none. */
  perf?: PerfResult[];
  /** The ids that `covers` names. Absent where there are none. */
  requirements?: RequirementResult[];
  /** Worst first. */
  findings: Finding[];
  /** Most urgent first. */
  recommendations: Recommendation[];
  unchecked: Unchecked[];
}

/** Without the suffix that a finding gets where `rules` or an acceptance split it. */
export const baseId = (findingId: string): string => findingId.replace(/-\d+$/, '');
