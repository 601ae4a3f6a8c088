// Lists the requests of a run, in the order of sending: the scenario's own, then reads, then writes.
import type { ApiSettings, ListedRequest, Operation, Route } from '../model/index.js';
import { checkFor, isRead } from '../model/index.js';
import { endsSession } from '../text/destructive.js';
import { globMatcher } from '../url/url-glob.js';
import { withoutQuery } from '../url/url.js';
import { generateRequests } from './generate.js';
import type { RequestJob } from './job.js';
import { namesAnAddress, protectedPageJob, redirectJob } from './probes.js';
import type { Schemas } from './values.js';

export interface RequestPlanInput {
  api?: ApiSettings;
  schemas: Schemas;
  routes: Pick<Route, 'path' | 'protected'>[];
  /** The path of the target's URL. */
  appPath: string;
  isRemote: boolean;
  checks: readonly string[];
  routeFilter: string[];
}

const WRITE_ORDER = ['POST', 'PUT', 'PATCH', 'OPTIONS', 'DELETE'];
const rankOf = (method: string): number => (isRead(method) ? -1 : Math.max(0, WRITE_ORDER.indexOf(method)));
const MAX_PAGE_PROBES = 50;
const MAY_REDIRECT =
  /log[_-]?(in|out)|sign[_-]?in|redirect|auth|callback|return|continue|\/(go|out|away|link)\b/i;

function listedJob({ method, path, headers, body, as, expect, covers }: ListedRequest): RequestJob {
  const { status, schema, withinMs } = expect;
  return {
    request: {
      purpose: 'listed',
      method,
      path,
      operation: `${method} ${path}`,
      as,
      covers,
      withinMs,
      statuses: status.length > 0 ? status : undefined,
    },
    headers,
    body,
    responses: schema && { default: { schema, jsonOnly: true } },
  };
}

/** The server's path comes first, less what the app's URL has of it already. */
function withWholePath(operation: Operation, appPath: string): Operation {
  const [base, app] = [operation.basePath, appPath.replace(/\/$/, '')];
  const rest = app.endsWith(base) ? '' : `${base}/`.startsWith(`${app}/`) ? base.slice(app.length) : base;
  return { ...operation, path: `${rest}${operation.path}` };
}

function generatedJobs({ api, schemas, appPath }: RequestPlanInput): RequestJob[] {
  if (!api?.operations) return [];
  const matches = globMatcher(api.exclude);
  const operations = api.operations
    .filter((each) => api.exclude.length === 0 || !(matches(each.path) || matches(each.basePath + each.path)))
    .map((each) => withWholePath(each, appPath));
  return operations.flatMap((operation) => {
    const as = endsSession(operation.path) ? undefined : api.as;
    const jobs = generateRequests(operation, operations, schemas, as);
    const valid = jobs.find(({ request, withheld }) => request.purpose === 'valid' && !withheld);
    const declared = operation.parameters.filter((each) => each.in === 'query').map(({ name }) => name);
    return valid && operation.method === 'GET' ? [...jobs, redirectJob(valid, declared)] : jobs;
  });
}

function pageProbes({ routes }: RequestPlanInput, listed: RequestJob[]): RequestJob[] {
  const mayRedirect = (path: string): boolean =>
    MAY_REDIRECT.test(withoutQuery(path)) ||
    [...new URLSearchParams(/\?.*/s.exec(path)?.[0]).keys()].some(namesAnAddress);
  const pages = routes
    .toSorted((a, b) => Number(mayRedirect(b.path)) - Number(mayRedirect(a.path)))
    .slice(0, MAX_PAGE_PROBES)
    .map(({ path }) => protectedPageJob(path));
  return [
    ...routes.filter((route) => route.protected).map(({ path }) => protectedPageJob(path)),
    ...[
      ...listed.filter(
        ({ request }) => request.method === 'GET' && mayRedirect(request.path) && !endsSession(request.path),
      ),
      ...pages,
    ].map((job) => redirectJob(job)),
  ];
}

/** Why uiv may not send a request of its own making to an app, if it may not. */
export function remoteBar({ request: { purpose, method } }: RequestJob): string | undefined {
  if (purpose === 'listed' || (purpose === 'valid' && isRead(method))) return undefined;
  return 'The app is remote, and there uiv itself sends no write, invalid input or security probe.';
}

function withPermission(job: RequestJob, { api, isRemote }: RequestPlanInput): RequestJob[] {
  const { purpose, method, tentative } = job.request;
  const mayWrite = purpose === 'listed' || isRead(method) || api?.writes;
  const bar =
    (isRemote ? remoteBar(job) : undefined) ??
    (mayWrite ? undefined : 'It may write. `api.writes: true` allows that.');
  if (!bar) return [job];
  // One line for each operation says enough.
  return purpose === 'invalid' || tentative ? [] : [{ ...job, withheld: bar }];
}

export function planRequests(planning: RequestPlanInput): RequestJob[] {
  const { api, checks, routeFilter } = planning;
  const listed = (api?.requests ?? []).map(listedJob);
  const rank = ({ request }: RequestJob): number => rankOf(request.method);
  const own = [...generatedJobs(planning), ...pageProbes(planning, listed)].sort((a, b) => rank(a) - rank(b));
  const distinct = new Map(
    own.map((job) => [
      JSON.stringify([job.request.purpose, job.request.method, job.request.path, job.request.variant]),
      job,
    ]),
  );
  const isWanted = globMatcher(routeFilter);
  return [...listed, ...distinct.values()]
    .filter(
      ({ request }) =>
        checks.includes(checkFor(request)) && (routeFilter.length === 0 || isWanted(request.path)),
    )
    .flatMap((job) => withPermission(job, planning));
}
