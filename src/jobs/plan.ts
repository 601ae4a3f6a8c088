// The plan of a run, and the part of it that `--shard` or `--last-failed` leaves to this process.
import type { JudgedRequest } from '../judge/api/exchange.js';
import type { JudgedPage } from '../judge/judged-page.js';
import type { JudgedPerf, PerfJob } from '../judge/perf/perf.js';
import type { RunOutcome } from '../judge/report.js';
import type { Engine, FlowKind, Place, Route, Scenario, Shard, Viewport, Where } from '../model/index.js';
import { DEVICES, inEveryVariant, isVisited, placeKey, viewportLabel } from '../model/index.js';
import { fileNameOf } from '../store/file-name.js';
import type { Secrets } from '../store/secrets.js';
import { InfraError } from '../util/error.js';

export interface PageJob {
  place: Place;
  route: Route;
  viewport: Viewport;
}

/** Plain data with a `place`. It is stored, so it holds no secret. */
export interface JobOfKind {
  page: PageJob;
  explore: PageJob;
  flow: { place: Place; covers: string[] };
  forms: { place: Place };
  http: { place: Where };
  perf: PerfJob;
}

export type PlannedJob<Kind extends keyof JobOfKind = keyof JobOfKind> = {
  [Name in Kind]: { kind: Name; job: JobOfKind[Name] };
}[Kind];

export interface Plan {
  /** Every job that was offered, the other shards' too. */
  jobs: PlannedJob[];
  /** Enters jobs, and returns those to run, with no secret in their places. Every shard must offer the same, in the same order. */
  take<Kind extends keyof JobOfKind>(kind: Kind, jobs: JobOfKind[Kind][]): JobOfKind[Kind][];
  /** There are jobs, but all are other shards'. */
  isIdle(): boolean;
}

/** What a kind of job plans with. Most plan before anything is started. */
export interface Planning {
  scenario: Scenario;
  secrets: Secrets;
  plan: Plan;
  results: Results;
}

/** What stays together: a route at every viewport and in every engine, a flow, or all HTTP requests, of which one may read what another wrote. */
export const unitOf = ({ flow, method, route }: Where): string =>
  flow === undefined ? (method === undefined ? `route ${route}` : 'requests') : `flow ${flow}`;

/** Units are dealt out in turn, which spreads a site's slow section over all shards. */
export function createPlan(secrets: Secrets, shard?: Shard, onlyUnits?: ReadonlySet<string>): Plan {
  const planned: PlannedJob[] = [];
  const turns = new Map<string, number>();
  return {
    jobs: planned,
    isIdle: () => turns.size > 0 && turns.size < (shard?.index ?? 0),
    take: (kind, jobs) =>
      jobs
        .map((job) => secrets.named(job))
        .filter((job) => {
          const unit = unitOf(job.place);
          if (onlyUnits && !onlyUnits.has(unit)) return false;
          planned.push({ kind, job } as PlannedJob);
          const turn = turns.get(unit) ?? turns.size;
          turns.set(unit, turn);
          return !shard || turn % shard.count === shard.index - 1;
        }),
  };
}

/** A route's pages: one for each engine and viewport, and for each device, in each listed scheme and locale. */
export function pageJobsOf({ browsers, viewports, devices, emulate }: Scenario, route: Route): PageJob[] {
  if (!isVisited(route)) return [];
  const jobAt = (viewport: Viewport, browser: Engine, device?: string): PageJob => ({
    route,
    viewport,
    place: {
      route: route.path,
      viewport: viewportLabel(viewport),
      ...(route.as !== undefined && { as: route.as }),
      browser,
      ...(device && { device }),
    },
  });
  return inEveryVariant(emulate, [
    ...browsers.flatMap(({ name }) => viewports.map((viewport) => jobAt(viewport, name))),
    ...devices.map((name) => jobAt(DEVICES[name].viewport, DEVICES[name].engine, name)),
  ]);
}

// The one collector of a run's results. Jobs report to it in any order, live or from a stored run, and it keeps plan order.

type About = Omit<RunOutcome, 'pages' | 'requests' | 'perf' | 'infraErrors'>;

/** A later result for the same place replaces the earlier one, such as the "not reached" that planning leaves. */
export interface Results {
  page(page: JudgedPage): void;
  explored(place: Place, entries: JudgedPage[]): void;
  flow(kind: FlowKind, place: Place, entries: JudgedPage[]): void;
  requests(requests: JudgedRequest[]): void;
  perf(perf: JudgedPerf): void;
  infraError(error: InfraError): void;
  about(facts: Partial<About>): void;
  /** All so far, so that a run which ends early reports what it has. */
  outcome(): RunOutcome;
}

export function createResults(initial: About): Results {
  let about = initial;
  let requests: JudgedRequest[] | undefined;
  const pages = new Map<string, JudgedPage>();
  const perf = new Map<string, JudgedPerf>();
  const explored = new Map<string, JudgedPage[]>();
  const flows = new Map<string, JudgedPage[]>();
  // Logins and form submissions are not planned one by one, so they are ordered by name.
  const unplanned = new Map<string, JudgedPage[]>();
  const infraErrors: InfraError[] = [];
  return {
    page: (page) => void pages.set(placeKey(page.place), page),
    explored: (place, entries) => void explored.set(placeKey(place), entries),
    flow: (kind, place, entries) =>
      void (kind === 'flow' ? flows : unplanned).set(`${kind}_${fileNameOf(place)}`, entries),
    requests: (judged) => void (requests = judged),
    perf: (judged) => void perf.set(placeKey(judged.place), judged),
    infraError: (error) => void infraErrors.push(error),
    about: (facts) => void (about = { ...about, ...facts }),
    outcome: () => ({
      ...about,
      pages: [
        ...pages.values(),
        ...[...explored.values()].flat(),
        ...[...flows.values()].flat(),
        ...[...unplanned.keys()].sort().flatMap((key) => unplanned.get(key) ?? []),
      ],
      requests,
      perf: [...perf.values()],
      infraErrors: [...infraErrors],
    }),
  };
}
