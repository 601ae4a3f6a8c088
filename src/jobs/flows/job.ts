// The scenario's flows. They may write, so they come after the pages, and one waits for the other.
import { hasEnded, readSession } from '../../capture/session.js';
import { routesOf } from '../../judge/discovery.js';
import { unreachedFlow } from '../../judge/flows/flow.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import { loginFailed, type Route } from '../../model/index.js';
import type { Archive } from '../../store/captures.js';
import { plural } from '../../text/text.js';
import { untilAborted } from '../../util/deadline.js';
import type { Progress, UserContext } from '../context.js';
import type { JobOfKind, Planning } from '../plan.js';
import type { Results } from '../results.js';
import { fromTemplate } from './from-template.js';
import { recheckerOf } from './noise.js';
import { type FlowJob, flowJobsOf } from './plan.js';
import { clockFor, play, type PlayOptions } from './play.js';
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
