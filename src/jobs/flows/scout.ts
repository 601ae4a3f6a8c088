// Looks at the reference's pages, to find what a template or a form submission can work on.
import type { SeenPage } from '../../capture/flow/template-fit.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import type { FillableForm, Place, Route, Viewport } from '../../model/index.js';
import { pathOn, valueOf } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import type { UserContext } from '../context.js';
import { lookAt } from '../look-at.js';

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
