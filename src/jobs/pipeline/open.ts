// Visits one page on one app, again if need be, and leaves it open for what may follow.
import type { RunningApp } from '../../apps/start.js';
import type { TabOptions } from '../../browser/port.js';
import { agentScript } from '../../capture/agent.js';
import { isNondeterministic, refusedSeededWrites } from '../../capture/nondeterminism.js';
import { interceptorFor } from '../../capture/interception.js';
import { withSessionHeaders } from '../../capture/session.js';
import { type PageSettings, visitPage } from '../../capture/visit-page.js';
import { beginVisit, type Visit, type VisitSettings } from '../../capture/visit.js';
import { type Capture, valueOf } from '../../model/page/capture.js';
import { DEVICES, type DeviceName } from '../../model/scenario/devices.js';
import type { Place } from '../../model/place.js';
import { isMobile, type Side } from '../../model/scenario/scenario.js';
import { isLegacy } from '../../reference/baseline.js';
import type { LivePage } from './explain.js';
import type { RunContext } from '../context.js';
import type { Lease } from '../../browser/tab-pool.js';

/** A development server may start over once for each dependency that it finds late. */
const WARM_UP_VISITS = 2;

export interface OpenPage extends LivePage {
  isNondeterministic(): Promise<boolean>;
  /** Its browser has ended, so what was read of it late may be missing. */
  isLost(): boolean;
  /** Gives the tab back. */
  close(): Promise<void>;
}

export type VisitOptions = Pick<
  VisitSettings,
  'viewport' | 'clockMs' | 'secondVisit' | 'legacy' | 'unseeded' | 'session' | 'spanMs'
>;

export function appOf({ apps }: RunContext, side: Side): RunningApp {
  const app = apps[side];
  if (!app) throw new Error(`The run has no ${side}`);
  return app;
}

/** A clean tab on an app, with a visit begun in it. */
export async function startVisit(
  run: RunContext,
  side: Side,
  place: Place,
  visitOptions: VisitOptions,
): Promise<{ visit: Visit; lease: Lease }> {
  const { scenario, lifetime } = run;
  const { browser: engine, device: deviceName } = place;
  const { info, insecure } = appOf(run, side);
  const tabs = run.browsers.get(engine);
  if (!tabs) throw new Error(`The run has no ${engine}`);
  const played = deviceName === undefined ? undefined : DEVICES[deviceName as DeviceName];
  const device = played && {
    scale: played.scale,
    userAgent: played.userAgent.replace('{major}', String(Number.parseInt(tabs.version))),
  };
  const options: TabOptions = {
    device,
    emulate: scenario.emulate,
    insecure,
    preload: agentScript(),
    intercept: withSessionHeaders(interceptorFor(scenario.network, info.url), info.url, visitOptions.session),
  };
  const legacy = isLegacy(run, place);
  const settings: VisitSettings = {
    legacy,
    // Format 1 holds what such a page made of its unconverted cookies.
    rawTimes: legacy && scenario.emulate.clockMs !== undefined,
    unseeded: scenario.emulate.seed === false,
    mouse: !device && !isMobile(visitOptions.viewport),
    ...visitOptions,
    appUrl: info.url,
    timeouts: scenario.timeouts,
    calls: run.calls[side],
    signal: lifetime.signal,
  };
  for (let attempt = 0; ; attempt++) {
    // A tab's headers and cache are one user's.
    const lease = await tabs.lease(
      `${side} ${visitOptions.session?.user ?? ''} ${JSON.stringify(device)}`,
      options,
      settings.legacy ? 'legacy' : settings.mouse ? 'mouse' : 'none',
    );
    try {
      return { lease, visit: await beginVisit(lease.tab, settings) };
    } catch (error) {
      // A tab may have died on the shelf.
      await lease.discard();
      if (attempt >= scenario.workers || lifetime.signal.aborted) throw error;
    }
  }
}

/** A cold development server answers 504 for a module that it is still building, and reloads the page. */
function looksCold({ parts, navigation }: Capture, devServer: boolean): boolean {
  const requests = valueOf(parts.requests) ?? [];
  const reloaded =
    requests.filter(
      ({ type, url, status = 0 }) => type === 'document' && url === navigation.finalUrl && status < 300,
    ).length > 1;
  return (
    (devServer && reloaded) ||
    requests.some(({ type, status, thirdParty }) => type === 'script' && status === 504 && !thirdParty)
  );
}

/** Throws the one finding for an app that has died, in place of one for each page. */
export async function requireAlive(app: RunningApp, { navigation, parts }: Capture): Promise<void> {
  const lostRequest = valueOf(parts.requests)?.some(
    ({ outcome, thirdParty }) => outcome === 'failed' && !thirdParty,
  );
  const death = navigation.failure || lostRequest ? await app.diagnose() : undefined;
  if (death) throw death;
}

/** A place with `as` is visited with that user's session. */
export async function openPage(
  run: RunContext,
  page: PageSettings,
  visitOptions: VisitOptions,
): Promise<OpenPage> {
  const app = appOf(run, page.side);
  const { as, browser } = page.place;
  const session =
    visitOptions.session ??
    (as === undefined ? undefined : (await run.sessions.of(as, browser))?.[page.side]);
  let [retries, warmUps] = [run.scenario.retries, WARM_UP_VISITS];
  for (;;) {
    const { visit, lease } = await startVisit(run, page.side, page.place, { ...visitOptions, session });
    const seen = await visitPage(visit, page);
    const capture = { ...run.secrets.inData(seen), place: page.place };
    const { failure } = capture.navigation;
    // At once, since a looping page takes a core from the others.
    if (failure) await lease.discard();
    await requireAlive(app, capture);
    // The end of a browser is no fault of the page, and costs it no retry.
    const again = failure
      ? lease.isLost() || retries-- > 0
      : looksCold(capture, app.info.devServer) && warmUps-- > 0;
    const close = async (): Promise<void> => {
      if (!failure) await (capture.parts.axe?.status === 'failed' ? lease.discard() : lease.release());
    };
    if (!again && !failure && (await refusedSeededWrites(visit)).length > 0) {
      await close();
      return openPage(run, page, { ...visitOptions, unseeded: true });
    }
    if (!again)
      return {
        capture,
        visit,
        links: valueOf(seen.parts.page)?.links,
        close,
        isLost: () => lease.isLost(),
        isNondeterministic: () => isNondeterministic(visit, capture),
      };
    await close();
  }
}

export const hasOneTab = ({ browsers }: RunContext, { browser }: Place): boolean =>
  browsers.get(browser)?.oneTabAtATime === true;

/**
 * For a page that is opened beside another. In a browser with one tab the other would wait for ever, so there the page
 * has its `lastUse` at once, and comes closed.
 */
export async function openBeside(
  run: RunContext,
  settings: PageSettings,
  visitOptions: VisitOptions,
  lastUse?: (page: LivePage) => Promise<void>,
): Promise<OpenPage> {
  const page = await openPage(run, settings, visitOptions);
  if (!hasOneTab(run, settings.place)) return page;
  await lastUse?.(page);
  const byChance = visitOptions.secondVisit && (await page.isNondeterministic());
  await page.close();
  return { ...page, isNondeterministic: () => Promise.resolve(byChance), close: () => Promise.resolve() };
}
