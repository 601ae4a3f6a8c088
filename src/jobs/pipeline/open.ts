// Visits one page on one app, again if need be, and leaves it open for what may follow.
import type { RunningApp } from '../../apps/running.js';
import type { TabOptions } from '../../browser/port.js';
import type { Lease } from '../../browser/tab-pool.js';
import { agentScript } from '../../capture/agent.js';
import { windowsOf } from '../../capture/flow/popups.js';
import { interceptorFor } from '../../capture/interception.js';
import { isNondeterministic, refusedSeededWrites } from '../../capture/nondeterminism.js';
import { withSessionHeaders } from '../../capture/session.js';
import { type PageSettings, visitPage } from '../../capture/visit-page.js';
import { beginVisit, type Visit, type VisitSettings } from '../../capture/visit.js';
import type {
  Capture,
  DeviceName,
  Link,
  NetworkMock,
  Pair,
  Place,
  Scenario,
  Side,
} from '../../model/index.js';
import { DEVICES, emulationAt, isMobile, valueOf, variantLabel } from '../../model/index.js';
import { appOf, type PageContext } from '../context.js';

/** A development server may start over once for each dependency that it finds late. */
const WARM_UP_VISITS = 2;

/** A page that was read and is still frozen. */
export interface LivePage {
  capture: Capture;
  visit: Visit;
  /** With the secrets that the capture's links have lost, for asking the app. */
  links?: Link[];
}

/** It has no `visit` where it comes from a baseline or the cache, or had to be closed already. */
export interface SeenPage extends Omit<LivePage, 'visit'> {
  visit?: Visit;
}

export interface OpenPage extends SeenPage {
  isNondeterministic(): Promise<boolean>;
  /** Its browser has ended, so what was read of it late may be missing. */
  isLost(): boolean;
  /** Gives the tab back. */
  close(): Promise<void>;
}

export interface OpenPair {
  target: OpenPage;
  reference?: OpenPage;
}

export const closedPage = (capture: Capture, isNondeterministic = false): OpenPage => ({
  capture,
  isNondeterministic: () => Promise.resolve(isNondeterministic),
  isLost: () => false,
  close: () => Promise.resolve(),
});

/** The page with a later copy of its capture, if it is still open. */
export const livePage = (page?: OpenPage, capture?: Capture): LivePage | undefined =>
  page?.visit && capture && { capture, visit: page.visit, links: page.links };

/** A `saveScreenshot` that writes to the run folder. */
export const saveAs =
  ({ folder }: PageContext, path: string) =>
  (png: Uint8Array): Promise<string> =>
    folder.write(path, png).then(() => path);

export const capturesOf = ({ target, reference }: OpenPair): Pair => ({
  target: target.capture,
  reference: reference?.capture,
});

/** On a whole second, so that two pages which show it rarely fall on either side of one. */
export const clockStart = ({ emulate }: Scenario, approved?: Capture): number =>
  emulate.clockMs ?? approved?.clockMs ?? Math.ceil(Date.now() / 1000) * 1000;

export type VisitOptions = Pick<
  VisitSettings,
  'viewport' | 'clockMs' | 'secondVisit' | 'legacy' | 'unseeded' | 'session' | 'spanMs' | 'settledHash'
> & {
  /** They come before the scenario's own. */
  mock?: NetworkMock[];
  followsPopups?: boolean;
};

/** A clean tab on an app, with a visit begun in it. */
export async function startVisit(
  run: PageContext,
  side: Side,
  place: Place,
  visitOptions: VisitOptions,
): Promise<{ visit: Visit; lease: Lease }> {
  const { scenario, signal } = run;
  const { browser: engine, device: deviceName } = place;
  const { info, insecure } = appOf(run, side);
  const tabs = run.browsers.get(engine);
  if (!tabs) throw new Error(`The run has no ${engine}`);
  const played = deviceName === undefined ? undefined : DEVICES[deviceName as DeviceName];
  const device = played && {
    scale: played.scale,
    userAgent: played.userAgent.replace('{major}', String(Number.parseInt(tabs.version))),
  };
  const notReplayed = new Set<string>();
  const isRecorded = side === run.reference.sides[0] && !visitOptions.secondVisit;
  const options: TabOptions = {
    device,
    emulate: emulationAt(scenario.emulate, place),
    insecure,
    preload: agentScript(),
    intercept: withSessionHeaders(
      interceptorFor(
        { ...scenario.network, mock: [...(visitOptions.mock ?? []), ...scenario.network.mock] },
        info.url,
        { place, notReplayed },
      ),
      info.url,
      visitOptions.session,
    ),
  };
  const legacy = run.reference.isLegacy(place);
  const settings: VisitSettings = {
    legacy,
    // Format 1 holds what such a page made of its unconverted cookies.
    rawTimes: legacy && scenario.emulate.clockMs !== undefined,
    unseeded: scenario.emulate.seed === false,
    mouse: !device && !isMobile(visitOptions.viewport),
    ...visitOptions,
    appUrl: info.url,
    notReplayed,
    storyPathOf: (route) => run.stories?.pathOn(side, route),
    tap: isRecorded ? run.har?.tapFor(place) : undefined,
    explore: place.flow === undefined ? scenario.checks.explore : undefined,
    timeouts: scenario.timeouts,
    calls: run.calls[side],
    signal,
  };
  // A tab's cache is one user's, and only Chromium can empty it for the next.
  const user = engine === 'chromium' ? '' : (visitOptions.session?.user ?? '');
  for (let attempt = 0; ; attempt++) {
    const lease = await tabs.lease(
      `${side} ${user} ${JSON.stringify(device)} ${variantLabel(place)} ${Boolean(options.intercept)}`,
      options,
      settings.legacy ? 'legacy' : settings.mouse ? 'mouse' : 'none',
    );
    try {
      const windows = visitOptions.followsPopups && !legacy ? windowsOf(lease.tab) : undefined;
      return { lease, visit: await beginVisit(windows?.tab ?? lease.tab, { ...settings, windows }) };
    } catch (error) {
      // A tab may have died on the shelf.
      await lease.discard();
      if (attempt >= scenario.workers || signal.aborted) throw error;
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
async function requireAlive(app: RunningApp, { navigation, parts }: Capture): Promise<void> {
  const lostRequest = valueOf(parts.requests)?.some(
    ({ outcome, thirdParty }) => outcome === 'failed' && !thirdParty,
  );
  const death = navigation.failure || lostRequest ? await app.diagnose() : undefined;
  if (death) throw death;
}

export async function openPage(
  run: PageContext,
  page: PageSettings,
  visitOptions: VisitOptions,
): Promise<OpenPage & LivePage> {
  const app = appOf(run, page.side);
  let [retries, warmUps] = [run.scenario.retries, WARM_UP_VISITS];
  for (;;) {
    const { visit, lease } = await startVisit(run, page.side, page.place, visitOptions);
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
      if (!failure) await (visit.isReusable ? lease.release() : lease.discard());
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

export const hasOneTab = ({ browsers }: PageContext, { browser }: Place): boolean =>
  browsers.get(browser)?.oneTabAtATime === true;

/**
 * For a page that is opened beside another. In a browser with one tab the other would wait for ever, so there the page
 * has its `lastUse` at once, which gives its capture, and comes closed.
 */
export async function openBeside(
  run: PageContext,
  settings: PageSettings,
  visitOptions: VisitOptions,
  lastUse?: (page: OpenPage) => Promise<Capture>,
): Promise<OpenPage> {
  const page = await openPage(run, settings, visitOptions);
  if (!hasOneTab(run, settings.place)) return page;
  const capture = lastUse ? await lastUse(page) : page.capture;
  const closed = closedPage(capture, visitOptions.secondVisit && (await page.isNondeterministic()));
  await page.close();
  return { ...closed, links: page.links, isLost: () => page.isLost() };
}
