// Looks at the reference's pages, to find what a template or a form submission can work on.
import { loadFailure } from '../../checks/load-failure.js';
import { valueOf } from '../../model/capture.js';
import type { FillableForm } from '../../model/form.js';
import type { Place } from '../../model/place.js';
import type { Route, Viewport } from '../../model/scenario.js';
import type { SeenPage } from '../../model/template-fit.js';
import { routeUrl } from '../../model/url.js';
import type { RunContext } from '../context.js';
import { appOf, openPage } from '../open-page.js';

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
  const path = side === 'source' ? (route.sourcePath ?? route.path) : route.path;
  const page = await openPage(
    run,
    {
      side,
      place,
      url: routeUrl(appOf(run, side).info.url, path),
      waitFor: route.waitFor,
      visible: [],
      visual: run.scenario.checks.visual,
      parts: new Set(),
      saveScreenshot: () => Promise.reject(new Error('No screenshot was asked for')),
    },
    { viewport, clockMs: run.scenario.emulate.clockMs ?? Date.now(), secondVisit: false },
  );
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
