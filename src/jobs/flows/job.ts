// The scenario's flows. They may write, so they come after the pages, and one waits for the other.
import { hasEnded, readSession } from '../../capture/session.js';
import type { PageSettings } from '../../capture/visit-page.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { inheritNoise } from '../../compare/noise/noise.js';
import { routesOf } from '../../judge/discovery.js';
import { unreachedFlow } from '../../judge/flows/flow.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import type { Capture, NetworkMock, Pair, PartName, Route, Side } from '../../model/index.js';
import { annotate, loginFailed, placeKey } from '../../model/index.js';
import type { Archive } from '../../store/captures.js';
import { screenshotFile } from '../../store/file-name.js';
import { plural } from '../../text/text.js';
import { untilAborted } from '../../util/deadline.js';
import type { PageContext, Progress, UserContext } from '../context.js';
import { capturesOf, closedPage, openBeside, type OpenPage, saveAs } from '../pipeline/open.js';
import { isDifference, type Recheck, recheckBy, type Reopen } from '../pipeline/recheck.js';
import type { JobOfKind, Planning, Results } from '../plan.js';
import type { Captured, Snapshot } from './checkpoint.js';
import { fromTemplate } from './from-template.js';
import { type FlowJob, flowJobsOf } from './plan.js';
import { clockFor, play, type Played, type PlayOptions } from './play.js';
import { judgePlayed, judgeStoredFlow, notPlayed, recordFile } from './records.js';

export function plan({ scenario, plan, results, secrets }: Planning): FlowJob[] {
  return flowJobsOf(scenario)
    .map((job) => secrets.named(job))
    .filter(({ place, flow: { covers } }) => {
      // The plan is stored, so it must not hold the steps.
      const [planned] = plan.take('flow', [{ place, covers }]);
      if (planned) skip(planned, results);
      return planned;
    });
}

export const skip = ({ place, covers }: JobOfKind['flow'], results: Results): void =>
  results.flow('flow', place, [unreachedFlow(place, covers, 'flow')]);

export async function run(
  context: UserContext & Pick<Planning, 'results'>,
  kind: 'flow' | 'form',
  jobs: FlowJob[],
  progress: Progress,
): Promise<string> {
  const { results, browsers, signal } = context;
  const { discovery } = results.outcome();
  const routes = discovery ? routesOf(discovery) : [];
  const playable = jobs.filter(({ place }) => browsers.has(place.browser));
  const count = progress.counter(`${kind}s`, () => jobs.length);
  for (const job of playable) {
    results.flow(kind, job.place, await untilAborted(checkFlow(context, job, routes), signal));
    count();
  }
  return `${plural(playable.length, kind)} done`;
}

export async function judge({ place }: JobOfKind['flow'], archive: Archive, results: Results): Promise<void> {
  results.flow('flow', place, await judgeStoredFlow([recordFile('flow', 'target', place)], archive));
}

/** `routes` are those among which a template looks for its page. */
async function checkFlow(run: UserContext, planned: FlowJob, routes: Route[]): Promise<JudgedPage[]> {
  const { as, template } = planned.flow;
  const { browser } = planned.place;
  if (planned.skip) return judgePlayed(run, notPlayed(planned, planned.skip));
  const sessions = await run.sessions.of(as, browser);
  if (!sessions) return judgePlayed(run, notPlayed(planned, loginFailed(as ?? '')));
  const job = template ? await fromTemplate(run, planned, template, routes) : planned;
  if ('records' in job) return judgePlayed(run, job);

  const options: PlayOptions = {
    sessions,
    clockMs: await clockFor(run, job),
    secondVisit: false,
    async atEnd({ visit, side }) {
      const before = sessions[side];
      if (as !== undefined && before && hasEnded(before, await readSession(visit)))
        run.sessions.forget(as, browser);
    },
  };
  const played = await play(run, job, options);
  return judgePlayed(run, played, recheckerOf(run, job, options, played));
}

// Tells noise from change in a flow's captures. A flow may write, so only one that says so is played again.

const sideOf = ({ pages }: Captured, side: Side): Snapshot | undefined =>
  side === 'target' ? pages.target : pages.reference;

/** One replay serves all the flow's captures. */
function replayer(run: PageContext, job: FlowJob, options: PlayOptions): (first: Captured) => Reopen {
  const replays = new Map<number, Promise<Played>>();
  return (first) => async (side, settings, laterMs) => {
    const replay =
      replays.get(laterMs) ??
      play(run, job, { ...options, clockMs: options.clockMs + laterMs, secondVisit: true });
    replays.set(laterMs, replay);
    const key = placeKey(first.checkpoint.place);
    const twin = (await replay).captured.find(
      ({ checkpoint }) => checkpoint.kind !== 'failure' && placeKey(checkpoint.place) === key,
    );
    const again = twin && sideOf(twin, side);
    if (again?.png && settings.parts.has('screenshot')) await settings.saveScreenshot(again.png);
    const { capture } = sideOf(first, side) ?? first.pages.target;
    const failure = 'the replay stopped before it';
    return again ?? closedPage({ ...capture, navigation: { ...capture.navigation, failure } });
  };
}

/** Visits the page that a capture shows, as the flow's visitor could, and takes what varies there for noise. */
function inheritFromPage(run: PageContext, captured: Captured, mock?: NetworkMock[]): Recheck {
  const { checkpoint, context, pages } = captured;
  const { place, viewport } = checkpoint;

  function open(side: Side, changes?: Partial<PageSettings>, laterMs = 0): Promise<OpenPage> {
    const { capture, session } = sideOf(captured, side) ?? pages.target;
    const path = screenshotFile(side, place).replace(/png$/, 'page.png');
    const settings: PageSettings = {
      side,
      place,
      url: capture.navigation.finalUrl,
      visible: [],
      visual: context.settings.visual,
      parts: new Set(Object.keys(capture.parts).filter((name) => name !== 'layout') as PartName[]),
      saveScreenshot: saveAs(run, path),
      ...changes,
    };
    const clockMs = capture.clockMs + laterMs;
    return openBeside(run, settings, { viewport, session, mock, clockMs, secondVisit: laterMs > 0 });
  }

  const inherit = (own: Capture, page?: Capture): Capture =>
    page?.noise && !loadFailure(page, context.route)
      ? annotate(own, { noise: inheritNoise(own, page) })
      : own;

  return async (pair, unconfirmed) => {
    if (!pages.target.session || !unconfirmed(pair).some(isDifference)) return pair;
    const [target, reference] = await Promise.all([
      open('target'),
      pages.reference?.session && open('source'),
    ]);
    await Promise.all([target.close(), reference?.close()]);
    const withNoiseOf = (plain: Pair): Pair => ({
      target: inherit(pair.target, plain.target),
      reference: pair.reference && inherit(pair.reference, plain.reference),
    });
    const recheck = recheckBy(run, context, open);
    return withNoiseOf(
      await recheck(capturesOf({ target, reference }), (plain) =>
        unconfirmed(withNoiseOf(plain)).filter(isDifference),
      ),
    );
  };
}

function recheckerOf(
  run: PageContext,
  job: FlowJob,
  options: PlayOptions,
  { captured }: Played,
): (captured: Captured) => Recheck {
  // What a failed flow has left behind is unknown, so it is not played again.
  const repeats = job.flow.repeatable && captured.every(({ checkpoint }) => checkpoint.kind !== 'failure');
  const replayOf = replayer(run, job, options);
  return (one) =>
    repeats ? recheckBy(run, one.context, replayOf(one)) : inheritFromPage(run, one, job.flow.mock);
}
