import type {
  Engine,
  Flow,
  FlowKind,
  FlowRecord,
  Place,
  Route,
  Scenario,
  Side,
  Step,
  Viewport,
} from '../../model/index.js';
import { inEveryVariant, onBothSides, viewportLabel } from '../../model/index.js';
import { globMatcher } from '../../url/url-glob.js';
import { pageIdentity } from '../../url/url.js';

/** A flow, a login or a form submission, in one engine at one viewport, on every app. */
export interface FlowJob {
  kind: FlowKind;
  place: Place;
  viewport: Viewport;
  flow: Flow;
  /** Why it is not played. */
  skip?: string;
}

export const plainFlow = (name: string, steps: Step[], as?: string): Flow => ({
  name,
  as,
  steps,
  covers: [],
  viewports: [],
  repeatable: false,
  visual: {},
});

const pathsOf = ({ steps, template }: Flow): string[] => [
  ...(template ? [template.path ?? '/'] : []),
  ...steps.flatMap((step) => (step.action === 'goto' ? [step.path.target] : [])),
];

function unsupportedReason({ steps }: Flow, browser: Engine): string | undefined {
  if (browser !== 'webkit') return undefined;
  if (steps.some(({ action }) => action === 'script'))
    return 'WebKit cannot run a `script` step: Puppeteer does not drive it.';
  const expectsDownload = steps.some((step) => step.action === 'expect' && step.download !== undefined);
  return expectsDownload
    ? 'WebKit does not report downloads, so it cannot check `expect.download`.'
    : undefined;
}

export function jobFor(kind: FlowKind, flow: Flow, browser: Engine, viewport: Viewport): FlowJob {
  const place = {
    route: pathsOf(flow)[0] ?? '/',
    viewport: viewportLabel(viewport),
    browser,
    as: flow.as,
    flow: flow.name,
  };
  return { kind, flow, viewport, place, skip: unsupportedReason(flow, browser) };
}

export const gotoStep = ({ path, sourcePath = path }: Route): Step => ({
  action: 'goto',
  path: { ...onBothSides(path), source: sourcePath },
});

/** With `--route`, those that open a matching route. */
export function flowJobsOf({
  flows,
  browsers,
  viewports,
  checks,
  routeFilter,
  emulate,
}: Scenario): FlowJob[] {
  if (!checks.enabled.includes('flow')) return [];
  const isWanted = globMatcher(routeFilter);
  const jobs = flows
    .filter((flow) => routeFilter.length === 0 || pathsOf(flow).some(isWanted))
    .flatMap((flow) =>
      browsers.flatMap(({ name }) =>
        (flow.viewports.length > 0 ? flow.viewports : viewports.slice(0, 1)).map((viewport) =>
          jobFor('flow', flow, name, viewport),
        ),
      ),
    );
  return inEveryVariant(emulate, jobs);
}

export function emptyRecord({ kind, place, flow }: FlowJob, side: Side): FlowRecord {
  const paths = flow.steps.flatMap((step) =>
    step.action === 'goto' ? step.path : step.action === 'expect' ? (step.url ?? []) : [],
  );
  return {
    format: 1,
    kind,
    side,
    place,
    covers: flow.covers,
    generated: kind === 'form' || flow.template?.ifItFits ? true : undefined,
    renames: Object.fromEntries(
      paths
        .filter(({ source, target }) => source !== target)
        .map(({ source, target }) => [pageIdentity(source), target]),
    ),
    steps: [],
    checkpoints: [],
  };
}
