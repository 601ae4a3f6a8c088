// Gives a flow that has a template its page and its steps.
import { chooseForm } from '../../capture/flow/form-kind.js';
import { templatesFitting } from '../../capture/flow/template-fit.js';
import { templateSteps } from '../../capture/flow/templates.js';
import type { Route, Step, Template, TemplateName } from '../../model/index.js';
import { plural } from '../../text/text.js';
import { hasRemoteApp, type UserContext } from '../context.js';
import { REMOTE_REASON, scout, type Scouted, whyNotSubmit } from './find-forms.js';
import { type FlowJob, gotoStep } from './plan.js';
import type { Played } from './play.js';
import { notPlayed } from './records.js';
import { listedRoute } from './runner.js';

const MAX_PAGES = 25;

/** Routes that are looked at first. */
const LIKELY: Record<TemplateName, RegExp> = {
  login: /log.?in|sign.?in/i,
  navigation: /^\/$/,
  search: /search/i,
  form: /contact|form|feedback|sign.?up|regist/i,
  crud: /todo|task|item|note/i,
  pagination: /blog|news|products|list|posts|archive/i,
};

export const likeliestFirst = (name: TemplateName, routes: Route[]): Route[] =>
  routes.toSorted((a, b) => Number(LIKELY[name].test(b.path)) - Number(LIKELY[name].test(a.path)));

function candidatesFor(run: UserContext, { name, path }: Template, routes: Route[]): Route[] {
  if (path !== undefined) return [{ priority: 'medium', ...listedRoute(run.scenario, 'target', path), path }];
  if (routes.length === 0) return [{ path: '/', priority: 'medium' }];
  return likeliestFirst(name, routes).slice(0, MAX_PAGES);
}

/** Why the template has nothing to do on the page, if so. */
export function whyUnfit(
  run: UserContext,
  template: Template,
  page: Scouted,
  steps: Step[],
): string | undefined {
  const nothing = `It shows nothing that the ${template.name} template can use.`;
  const submit = steps.find((step) => step.action === 'submit');
  // Where the user names the page, or a form is plain to see, that counts for more than the look of the page.
  const isEvident = template.path !== undefined || /^(login|search)$/.test(template.name);
  if (steps.length === 0 || !(isEvident || templatesFitting(page).includes(template.name))) return nothing;
  if (!submit) return undefined;
  const form = page.forms[chooseForm(page.forms, submit.form)];
  if (!form) return nothing;
  const onlyReads =
    (template.name === 'search' && form.method === 'GET') ||
    (template.name === 'login' && 'password' in template.values);
  if (hasRemoteApp(run) && !onlyReads) return REMOTE_REASON;
  return template.path === undefined && template.name !== 'login' ? whyNotSubmit(run, form) : undefined;
}

/** The job with its steps, or the records of why there is none. */
export async function fromTemplate(
  run: UserContext,
  job: FlowJob,
  template: Template,
  routes: Route[],
): Promise<FlowJob | Played> {
  const candidates = candidatesFor(run, template, routes);
  let reason = 'The page does not load.';
  for (const route of candidates) {
    const page = await scout(run, route, job.place, job.viewport);
    if (!page) continue;
    const steps = templateSteps(template, gotoStep(route), page);
    const why = whyUnfit(run, template, page, steps);
    if (why === undefined) return { ...job, flow: { ...job.flow, steps } };
    if (why === REMOTE_REASON) return notPlayed(job, why);
    reason = why;
  }
  if (template.path === undefined)
    reason = `The ${template.name} template fits none of the ${plural(candidates.length, 'page')} looked at.`;
  return notPlayed(
    job,
    template.path === undefined ? reason : `${template.path}: ${reason}`,
    !template.ifItFits,
  );
}
