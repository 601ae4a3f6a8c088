import type { Place, Side, Viewport } from '../model/index.js';
import { routeUrl } from '../url/url.js';
import { appOf, type UserContext } from './context.js';
import { clockStart, type LivePage, type OpenPage, openPage } from './pipeline/open.js';

interface LookOptions {
  side: Side;
  place: Place;
  /** As that side spells it. */
  path: string;
  viewport: Viewport;
  waitFor?: string;
}

/** Opens a page that is not judged, for its facts and its outline alone. Nothing is stored. */
export async function lookAt(
  run: UserContext,
  { side, place, path, viewport, waitFor }: LookOptions,
): Promise<OpenPage & LivePage> {
  const sessions = await run.sessions.of(place.as, place.browser);
  return openPage(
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
    { viewport, clockMs: clockStart(run.scenario), secondVisit: false, session: sessions?.[side] },
  );
}
