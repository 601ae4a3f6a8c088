// Tells noise from change in a flow's captures. A flow may write, so only one that says so is played again.
import type { PageSettings } from '../../capture/visit-page.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { inheritNoise } from '../../compare/noise/noise.js';
import { annotate, type Capture, type Pair, type PartName, placeKey, type Side } from '../../model/index.js';
import { screenshotFile } from '../../store/file-name.js';
import type { PageContext } from '../context.js';
import { capturesOf, closedPage, openBeside, type OpenPage } from '../pipeline/open.js';
import { isDifference, type Recheck, recheckBy, type Reopen } from '../pipeline/recheck.js';
import type { Captured, Snapshot } from './checkpoint.js';
import type { FlowJob } from './plan.js';
import { play, type Played, type PlayOptions } from './play.js';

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
function inheritFromPage(run: PageContext, captured: Captured): Recheck {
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
      saveScreenshot: (png) => run.folder.write(path, png).then(() => path),
      ...changes,
    };
    const clockMs = capture.clockMs + laterMs;
    return openBeside(run, settings, { viewport, session, clockMs, secondVisit: laterMs > 0 });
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

export function recheckerOf(
  run: PageContext,
  job: FlowJob,
  options: PlayOptions,
  { captured }: Played,
): (captured: Captured) => Recheck {
  // What a failed flow has left behind is unknown, so it is not played again.
  const repeats = job.flow.repeatable && captured.every(({ checkpoint }) => checkpoint.kind !== 'failure');
  const replayOf = replayer(run, job, options);
  return (one) => (repeats ? recheckBy(run, one.context, replayOf(one)) : inheritFromPage(run, one));
}
