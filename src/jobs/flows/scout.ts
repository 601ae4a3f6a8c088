// Looks at the reference's pages, to find what a template or a form submission can work on.
import { loadFailure } from '../../checks/load/load-failure.js';
import { valueOf } from '../../model/page/capture.js';
import type { FillableForm } from '../../model/page/form.js';
import type { Place } from '../../model/place.js';
import { pathOn, type Route, type Viewport } from '../../model/scenario/scenario.js';
import type { SeenPage } from '../../capture/flow/template-fit.js';
import type { RunContext } from '../context.js';
import { lookAt } from '../look-at.js';

export interface Scouted extends SeenPage {
  forms: FillableForm[];
}

/** Undefined where the page does not load. The page's own job says why. */
export async function scout(
  run: RunContext,
  route: Route,
  place: Place,
  viewport: Viewport,
): Promise<Scouted | undefined> {
  const side = run.apps.source ? 'source' : 'target';
  const path = pathOn(side, route);
  const page = await lookAt(run, { side, place, path, viewport, waitFor: route.waitFor });
  try {
    const [outline, facts] = [valueOf(page.capture.parts.outline), valueOf(page.capture.parts.page)];
    if (!outline || !facts || loadFailure(page.capture, route)) return undefined;
    return {
      route: path,
      outline,
      hasPasswordField: facts.hasPasswordField,
      forms: await page.visit.ask('listForms').catch(() => []),
    };
  } finally {
    await page.close();
  }
}
