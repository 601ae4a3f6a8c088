// The form submissions of `checks.forms.submit`. They are one job, since a form that stands on many pages is submitted once.
import { routesOf } from '../../judge/discovery.js';
import { entryAt, unreachedFlow } from '../../judge/flows/flow.js';
import { type Capture, valueOf } from '../../model/index.js';
import type { Archive } from '../../store/captures.js';
import { untilAborted } from '../../util/deadline.js';
import type { Progress, UserContext } from '../context.js';
import type { JobOfKind, Planning, Results } from '../plan.js';
import { findFormJobs } from './find-forms.js';
import * as flows from './job.js';
import { jobFor, plainFlow } from './plan.js';
import { judgeAllStored } from './records.js';

type FormsJob = JobOfKind['forms'];

export function plan({ scenario, plan, results }: Planning): FormsJob | undefined {
  const [viewport, browser] = [scenario.viewports[0], scenario.browsers[0]];
  if (!scenario.formValues || !scenario.checks.enabled.includes('forms') || !viewport || !browser)
    return undefined;
  const { place } = jobFor('form', plainFlow('form submission', []), browser.name, viewport);
  const [job] = plan.take('forms', [{ place }]);
  if (job) skip(job, results);
  return job;
}

export const skip = ({ place }: FormsJob, results: Results): void =>
  results.flow('flow', place, [unreachedFlow(place, [], 'form')]);

export const hasFields = ({ parts }: Capture): boolean =>
  valueOf(parts.outline)?.nodes.some(({ tag }) => /^(input|select|textarea)$/.test(tag)) ?? true;

/** A route that was checked and has no field need not be opened again. */
export async function run(
  context: UserContext & Pick<Planning, 'results'>,
  { place }: FormsJob,
  fieldsByRoute: ReadonlyMap<string, boolean>,
  progress: Progress,
): Promise<string> {
  const { discovery } = context.results.outcome();
  const routes = (discovery ? routesOf(discovery) : []).filter(({ path }) => fieldsByRoute.get(path) ?? true);
  const jobs = await untilAborted(findFormJobs(context, routes), context.signal);
  const summary = await flows.run(context, 'form', jobs, progress);
  context.results.flow('flow', place, [entryAt(place)]);
  return summary;
}

export async function judge({ place }: FormsJob, archive: Archive, results: Results): Promise<void> {
  results.flow('flow', place, [entryAt(place)]);
  await judgeAllStored('form', archive, results);
}
