// One flow or form submission, from its login to its judgement.
import { hasEnded, readSession } from '../../capture/session.js';
import type { JudgedPage } from '../../judge/page.js';
import { loginFailed } from '../../model/flow/flow-record.js';
import type { Route } from '../../model/scenario/scenario.js';
import type { RunContext } from '../context.js';
import { fromTemplate } from './from-template.js';
import type { FlowJob } from './plan.js';
import { judgePlayed, notPlayed } from './records.js';
import { learnFlowNoise } from './noise.js';
import { clockFor, play, type Playing } from './play.js';

/** `routes` are those among which a template looks for its page. */
export async function checkFlow(run: RunContext, planned: FlowJob, routes: Route[]): Promise<JudgedPage[]> {
  const { as, template } = planned.flow;
  const { browser } = planned.place;
  const sessions = as === undefined ? {} : await run.sessions.of(as, browser);
  if (!sessions) return judgePlayed(run, notPlayed(planned, loginFailed(as ?? '')));
  const job = template ? await fromTemplate(run, planned, template, routes) : planned;
  if ('records' in job) return judgePlayed(run, job);

  const playing: Playing = {
    sessions,
    clockMs: await clockFor(run, job),
    secondVisit: false,
    async atEnd({ visit, side }) {
      const before = sessions[side];
      if (as !== undefined && before && hasEnded(before, await readSession(visit)))
        run.sessions.forget(as, browser);
    },
  };
  const played = await play(run, job, playing);
  await learnFlowNoise(run, job, playing, played);
  return judgePlayed(run, played);
}
