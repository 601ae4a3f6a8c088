// Tells noise from change in a flow's captures. A flow may write, so only one that says so is played again.
import type { PageSettings } from '../../capture/visit-page.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { inheritNoise } from '../../compare/noise/noise.js';
import type { JudgedFact } from '../../judge/policy.js';
import type { Capture, PartName } from '../../model/page/capture.js';
import { placeKey } from '../../model/place.js';
import type { Side } from '../../model/scenario/scenario.js';
import { fileNameOf } from '../../store/file-name.js';
import { confirm, unconfirmedFindings, isDifference, type Reopen } from '../pipeline/recheck.js';
import type { RunContext } from '../context.js';
import { openBeside, type OpenPage } from '../pipeline/open.js';
import type { Captured } from './checkpoint.js';
import type { FlowJob } from './plan.js';
import { play, type Played, type Playing } from './play.js';

/** One replay serves all the flow's captures. */
function replayer(run: RunContext, job: FlowJob, playing: Playing): (first: Captured) => Reopen {
  const replays = new Map<number, Promise<Played>>();
  return (first) => async (side, settings, laterMs) => {
    const replay =
      replays.get(laterMs) ??
      play(run, job, { ...playing, clockMs: playing.clockMs + laterMs, secondVisit: true });
    replays.set(laterMs, replay);
    const key = placeKey(first.checkpoint.place);
    const again = (await replay).captured.find(
      ({ checkpoint }) => checkpoint.kind !== 'failure' && placeKey(checkpoint.place) === key,
    )?.sides[side];
    if (again?.png && settings.parts.has('screenshot')) await settings.saveScreenshot(again.png);
    const original = first.sides[side]?.capture as Capture;
    return {
      capture: again?.capture ?? {
        ...original,
        navigation: { ...original.navigation, failure: 'the replay stopped before it' },
      },
      isNondeterministic: () => Promise.resolve(again?.isNondeterministic === true),
      close: () => Promise.resolve(),
    };
  };
}

/** Visits the page that a capture shows, as the flow's visitor could, and takes what varies there for noise. */
async function inheritFromPage(
  run: RunContext,
  { checkpoint, context, pair, sides }: Captured,
): Promise<void> {
  const doubts = async (): Promise<JudgedFact[]> =>
    (await unconfirmedFindings(run, pair, context)).filter(isDifference);
  if (!sides.target.session || (await doubts()).length === 0) return;
  const { place, viewport } = checkpoint;

  function open(side: Side, changes?: Partial<PageSettings>, laterMs = 0): Promise<OpenPage> {
    const { capture, session } = sides[side] ?? sides.target;
    const path = `screenshots/${side}/${fileNameOf(place)}.page.png`;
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
    return openBeside(run, settings, {
      viewport,
      session,
      clockMs: capture.clockMs + laterMs,
      secondVisit: laterMs > 0,
    });
  }

  const [target, source] = await Promise.all([open('target'), sides.source?.session && open('source')]);
  await Promise.all([target.close(), source?.close()]);
  await confirm(run, { target: target.capture, reference: source?.capture }, context, open, () => {
    for (const page of [target.capture, source?.capture]) {
      const own = page && !loadFailure(page, context.route) && sides[page.side]?.capture;
      if (own && page.noise) own.noise = inheritNoise(own, page);
    }
    return doubts();
  });
}

export async function learnFlowNoise(
  run: RunContext,
  job: FlowJob,
  playing: Playing,
  { captured }: Played,
): Promise<void> {
  // What a failed flow has left behind is unknown, so it is not played again.
  const repeats = job.flow.repeatable && captured.every(({ checkpoint }) => checkpoint.kind !== 'failure');
  const replayOf = replayer(run, job, playing);
  for (const one of captured) {
    if (repeats) await confirm(run, one.pair, one.context, replayOf(one));
    else if (one.checkpoint.kind !== 'failure') await inheritFromPage(run, one);
  }
}
