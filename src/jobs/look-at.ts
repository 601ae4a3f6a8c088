import type { Place } from '../model/place.js';
import type { Side, Viewport } from '../model/scenario/scenario.js';
import { routeUrl } from '../url/url.js';
import { clockStart } from './pipeline/clock.js';
import type { RunContext } from './context.js';
import { appOf, type OpenPage, openPage } from './pipeline/open.js';

interface Look {
  side: Side;
  place: Place;
  /** As that side spells it. */
  path: string;
  viewport: Viewport;
  waitFor?: string;
}

/** Opens a page that is not judged, for its facts and its outline alone. Nothing is stored. */
export const lookAt = (run: RunContext, { side, place, path, viewport, waitFor }: Look): Promise<OpenPage> =>
  openPage(
    run,
    {
      side,
      place,
      url: routeUrl(appOf(run, side).info.url, path),
      waitFor,
      visible: [],
      visual: run.scenario.checks.visual,
      parts: new Set(),
      saveScreenshot: () => Promise.reject(new Error('No screenshot was asked for')),
    },
    { viewport, clockMs: clockStart(run.scenario), secondVisit: false },
  );
