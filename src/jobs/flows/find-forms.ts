// Finds the forms that `checks.forms.submit` submits: each distinct one once.
import { harmOf, kindOf, traitsOf } from '../../capture/flow/form-kind.js';
import type { SeenPage } from '../../capture/flow/template-fit.js';
import { isThirdParty } from '../../capture/third-party.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import type { FillableForm, Place, Route, Step, Viewport } from '../../model/index.js';
import { pathOn, valueOf, viewportLabel } from '../../model/index.js';
import { quote } from '../../text/text.js';
import { isLocalHost } from '../../url/url.js';
import { logAndReturn } from '../../util/debug.js';
import { mapInPool } from '../../util/pool.js';
import { firstEngine, hasRemoteApp, type UserContext } from '../context.js';
import { lookAt } from '../look-at.js';
import { type FlowJob, gotoStep, jobFor, plainFlow } from './plan.js';

export const REMOTE_REASON = 'uiv submits no form by itself on an app that is not on this machine.';

export function whyNotSubmit(run: UserContext, form: FillableForm): string | undefined {
  const { action } = form;
  const isWeb = /^https?:/.test(action);
  if (!isWeb && !action.startsWith('javascript:')) return 'The form is sent to no web address.';
  if (isWeb && isThirdParty(run.apps.target.info.url, action) && !isLocalHost(new URL(action).hostname))
    return 'The form is sent to another site.';
  const harm = harmOf(form);
  return harm && `${harm} Write a flow for it.`;
}

export async function findFormJobs(run: UserContext, routes: Route[]): Promise<FlowJob[]> {
  const { browsers, viewports, workers, formValues: values = {} } = run.scenario;
  const [viewport, engine] = [viewports[0] as Viewport, firstEngine(run)];
  if (hasRemoteApp(run))
    return [{ ...jobFor('form', plainFlow('form', []), engine, viewport), skip: REMOTE_REASON }];

  const formsByRoute = await mapInPool(routes, workers, async (route) => {
    const place = { route: route.path, viewport: viewportLabel(viewport), browser: engine, as: route.as };
    if (!(await run.sessions.of(route.as, engine))) return [];
    return (await scout(run, route, place, viewport))?.forms ?? [];
  });

  const seen = new Set<string>();
  return routes.flatMap((route, index) => {
    const names = new Map<string, number>();
    return (formsByRoute[index] ?? []).flatMap((form): FlowJob[] => {
      const [kind, traits] = [kindOf(form), traitsOf(form)];
      const identity = JSON.stringify([kind, form.method, traits]);
      // Fields with no form around them are mostly filters and settings.
      if (seen.has(identity) || (form.loose && kind === 'generic')) return [];
      seen.add(identity);
      const name = kind === 'generic' ? `form ${quote(form.button || traits[0] || '', 30)}` : `${kind} form`;
      const count = (names.get(name) ?? 0) + 1;
      names.set(name, count);
      const steps: Step[] = [gotoStep(route), { action: 'submit', form: { kinds: [kind], traits }, values }];
      const flow = plainFlow(count > 1 ? `${name} ${count}` : name, steps, route.as);
      return browsers.map((browser) => ({
        ...run.secrets.named(jobFor('form', flow, browser.name, viewport)),
        skip: whyNotSubmit(run, form),
      }));
    });
  });
}

// Looks at the reference's pages, to find what a template or a form submission can work on.

export interface Scouted extends SeenPage {
  forms: FillableForm[];
}

/** Undefined where the page does not load. The page's own job says why. */
export async function scout(
  run: UserContext,
  route: Route,
  place: Place,
  viewport: Viewport,
): Promise<Scouted | undefined> {
  const [side = 'target'] = run.reference.sides;
  const path = pathOn(side, route);
  const page = await lookAt(run, { side, place, path, viewport, waitFor: route.waitFor });
  try {
    const [outline, facts] = [valueOf(page.capture.parts.outline), valueOf(page.capture.parts.page)];
    if (!outline || !facts || loadFailure(page.capture, route)) return undefined;
    return {
      route: path,
      outline,
      hasPasswordField: facts.hasPasswordField,
      forms: await page.visit.ask('listForms').catch(logAndReturn('listing forms', [])),
    };
  } finally {
    await page.close();
  }
}
