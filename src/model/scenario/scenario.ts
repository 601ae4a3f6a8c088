// A scenario after validation: shorthands expanded, flags and defaults applied, paths absolute.
import type { ExploreSettings } from '../explore/explore.js';
import type { NetworkMock } from './mock.js';
import type { ApiSettings } from '../api/api.js';
import type { Flow, User } from '../flow/flow.js';
import type { CheckName } from '../names.js';
import type { MediaSettings } from '../page/media.js';
import type { BudgetSettings, PerfSettings } from '../perf/budgets.js';
import type { Engine, Side, Variant, Viewport } from '../place.js';
import { type DeviceName, DEVICES } from './devices.js';
import type { DiscoverSettings, RouteOrigin } from './discovery.js';
import type { ProjectInfo } from './project.js';
import type { RuleEntry } from './rules.js';
import type { VisualSettings } from './visual.js';

/** The commit that a source was checked out from. */
export interface RevisionInfo {
  /** As it was given, such as `main`. */
  name: string;
  /** The merge base of HEAD and that revision. */
  commit: string;
  /** The variable that names one database for both apps. */
  sharedDatabase?: string;
}

export const describeRevision = ({ name, commit }: RevisionInfo): string =>
  commit.startsWith(name) ? commit.slice(0, 7) : `${name} at ${commit.slice(0, 7)}`;

/** An app that answers, as the report describes it. */
export interface AppInfo {
  side: Side;
  /** The base of every route. It ends in a slash. */
  url: string;
  /** Who runs it: a command that uiv started, uiv's static server, or somebody else. */
  kind: 'started' | 'static' | 'external';
  command?: string;
  /** Of the target: the folder that it runs in or is served from, relative to the scenario's. */
  dir?: string;
  framework?: FrameworkName;
  /** A development server compiles on the first request, and may reload the page while it does. */
  devServer: boolean;
  /** Its output, relative to the run folder. */
  log?: string;
  revision?: RevisionInfo;
}

export type RoutePriority = 'critical' | 'high' | 'medium' | 'low';

export const FRAMEWORK_NAMES = [
  'next',
  'vite',
  'cra',
  'nuxt',
  'angular',
  'remix',
  'gatsby',
  'astro',
  'sveltekit',
  'express',
  'django',
  'flask',
  'spring',
  'rails',
  'laravel',
  'go',
] as const;
export type FrameworkName = (typeof FRAMEWORK_NAMES)[number];

/** These judge HTTP requests, and need no page. */
export const HTTP_CHECKS: readonly CheckName[] = ['api', 'security'];

export const REPORT_FORMATS = ['html', 'markdown', 'json', 'junit', 'sarif', 'findings'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** With `static` uiv serves a folder; with `dir` it starts a command there; with neither the app is already up. */
export interface AppSettings {
  /** Where the app answers. Its path is the base of every route. */
  url?: string;
  dir?: string;
  static?: string;
  spa: boolean;
  framework?: FrameworkName;
  install: boolean;
  build?: string;
  start?: string;
  port?: number;
  env: Record<string, string>;
  /** The path or URL that is asked until the app answers. */
  ready?: string;
  reuse: boolean;
  remote: boolean;
  insecure: boolean;
  /** The app is that of a git revision. `setting` is the flag or key that names it. */
  git?: { name: string; setting: string; skipsInstall: boolean };
  /** The folder above `dir` whose package.json has the app's dependencies. */
  packageDir?: string;
  /** The base of every route, for a revision's app, which has no `url`. */
  basePath?: string;
}

export interface BrowserSettings {
  name: Engine;
  executablePath?: string;
  /** The address of a browser that is running already. It may hold a password. */
  connect?: string;
}

export interface A11ySettings {
  level: 'A' | 'AA' | 'AAA';
  bestPractices: boolean;
  minScore?: number;
  skipRules: string[];
  exclude: string[];
}

export interface RouteExpectation {
  status?: number;
  title?: string;
  text: string[];
  visible: string[];
}

export interface Route {
  /** As the scenario spells it, with a leading slash and its parameters filled in. */
  path: string;
  /** The same page's path on the source, where the migration renamed it. */
  sourcePath?: string;
  priority: RoutePriority;
  /** The user of `auth` who visits it. */
  as?: string;
  expect?: RouteExpectation;
  /** It must turn away a visitor who is not logged in. */
  protected?: boolean;
  waitFor?: string;
  /** What the route sets itself. Its masks add to the file's; the rest replaces. */
  visual?: Partial<VisualSettings>;
  /** They replace the file's, limit by limit. */
  budgets?: BudgetSettings;
  /** What discovered it. Absent where the scenario lists it. */
  origin?: Exclude<RouteOrigin, 'scenario'>;
  /** The path with parameters that it stands for. */
  pattern?: string;
  /** Its parameters were filled in from samples. */
  guessed?: true;
}

/** A route whose paths still hold parameters. */
export interface RouteTemplate {
  route: Route;
  /** Those that `params` gives. */
  values: Record<string, string>;
  /** It has no route yet, and takes a crawled URL or a guess. Otherwise it only tells of a rename. */
  isOpen: boolean;
}

/** Of a list of schemes or locales, it has the first. */
export interface Emulation extends Variant {
  /** The other combinations of the listed schemes and locales. */
  variants?: Variant[];
  timezone?: string;
  /** Milliseconds since 1970, at which the page's clock starts. */
  clockMs?: number;
  /** False leaves `Math.random` unseeded. */
  seed?: boolean;
}

/** A call from a HAR file, with its reply. Its `url` is no glob. */
export interface RecordedCall extends NetworkMock {
  method: string;
  /** The request's body. */
  sent?: string;
  /** The page or flow that made it, and as whom. */
  visit?: string;
  user?: string;
}

export interface NetworkSettings {
  thirdParty: 'allow' | 'block';
  block: string[];
  mock: NetworkMock[];
  replay?: RecordedCall[];
}

export interface CheckSettings {
  /** `load` is always among them: without it nothing shows that a page was there. */
  enabled: CheckName[];
  visual: VisualSettings;
  a11y: A11ySettings;
  content: { text: 'exact' | 'loose' };
  requests: { match: 'relaxed' | 'strict'; include: string[]; exclude: string[] };
  media: MediaSettings;
  /** Absent where the check is off. */
  explore?: ExploreSettings;
  /** Absent where the check is off. */
  perf?: PerfSettings;
}

export interface Gate {
  failOn: 'block' | 'warn';
  only: 'new' | 'all';
  minPassRatePercent?: number;
  allowInconclusive: boolean;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export interface Timeouts {
  startMs: number;
  /** So long an app may take that keeps printing before it listens. Absent where the user has set the limit. */
  busyStartMs?: number;
  navigationMs: number;
  stepMs: number;
  jobMs: number;
  runMs?: number;
}

export interface Scenario {
  name: string;
  /** Absent when flags alone describe the run. */
  file?: string;
  target: AppSettings;
  source?: AppSettings;
  /** The folder of approved captures, in place of a source. */
  baseline?: string;
  /** Empty when the scenario lists none. */
  routes: Route[];
  routeTemplates: RouteTemplate[];
  /** Absent where the listed routes are used alone. */
  discover?: DiscoverSettings;
  /** The globs of `--route`. With any, only matching routes are checked. */
  routeFilter: string[];
  shard?: Shard;
  /** Check only what failed, or was not reached, in the last run. */
  lastFailed?: boolean;
  /** Visits even the pages that a revision's cache holds unchanged. */
  revisit?: boolean;
  /** Captures under today's conditions even where the baseline's entry is of format 1. */
  renew?: boolean;
  /** `--only` or `--skip` was given. */
  skipsChecks?: true;
  /** The file that `--save-har` names. */
  saveHar?: string;
  /** The commit that `--changed-since` names. */
  changedSince?: string;
  /** Once the run has asked git: how many files changed, how many of them are served, and their routes as declared. */
  changes?: { files: number; served: number; paths: string[] };
  /** Once the run has asked git: the source's commit, its repository, and the files that differ from it. */
  revision?: Pick<RevisionInfo, 'name' | 'commit'> & { root: string; changed: string[] };
  /** What the folder was taken for, where there is no scenario. */
  project?: ProjectInfo;
  api?: ApiSettings;
  /** Absent where the run has pages. With `ifAny`, the apps' home pages tell. */
  pages?: 'none' | 'ifAny';
  viewports: Viewport[];
  browsers: BrowserSettings[];
  devices: DeviceName[];
  headless: boolean;
  emulate: Emulation;
  network: NetworkSettings;
  auth: User[];
  /** The user of all that names none. Routes, flows and requests have it already. */
  as?: string;
  flows: Flow[];
  /** `checks.forms.values`. Absent unless forms are submitted. */
  formValues?: Record<string, string>;
  /** The values that must never be shown. */
  secrets: string[];
  checks: CheckSettings;
  rules: RuleEntry[];
  gate: Gate;
  timeouts: Timeouts;
  workers: number;
  retries: number;
  report: { dir: string; formats: ReportFormat[]; templates?: string };
}

/** Those under `browsers`, then those that only a device needs. */
export function enginesOf({ browsers, devices }: Scenario): BrowserSettings[] {
  const needed = new Set<Engine>(devices.map((name) => DEVICES[name].engine));
  for (const { name } of browsers) needed.delete(name);
  return [...browsers, ...[...needed].map((name) => ({ name }))];
}

/** The jobs once for each combination of the listed colour schemes and locales. */
export const inEveryVariant = <Job extends { place: Variant }>(
  { variants = [] }: Emulation,
  jobs: Job[],
): Job[] => [
  ...jobs,
  ...variants.flatMap((variant) => jobs.map((job) => ({ ...job, place: { ...job.place, ...variant } }))),
];

export const emulationAt = (emulate: Emulation, { colorScheme, locale }: Variant): Emulation => ({
  ...emulate,
  colorScheme: colorScheme ?? emulate.colorScheme,
  locale: locale ?? emulate.locale,
});

export const viewportLabel = ({ width, height }: Viewport): string => `${width}x${height}`;

/** With no login to visit it with, all that can be asked of a protected route is that it turns a visitor away. */
export const isVisited = (route: Route): boolean => !route.protected || route.as !== undefined;

export const pathOn = (side: Side, { path, sourcePath = path }: Route): string =>
  side === 'source' ? sourcePath : path;

export const isMobile = ({ width }: Viewport): boolean => width < 768;
