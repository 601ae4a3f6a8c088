// The stages that use the apps. They may write, so they come after the pages, and one job waits for the other.
import { routesOf } from '../../judge/discovery.js';
import { entryAt, unreachedFlow } from '../../judge/flows/flow.js';
import type { JudgedPage } from '../../judge/page.js';
import { valueOf } from '../../model/page/capture.js';
import { untilAborted } from '../../util/deadline.js';
import type { Route } from '../../model/scenario/scenario.js';
import { plural } from '../../text/text.js';
import type { RunContext } from '../context.js';
import type { Gathering } from '../../run/stages.js';
import { counter, type Stage } from '../../run/progress.js';
import { checkFlow } from './check-flow.js';
import { findFormJobs, type FormJob } from './form-jobs.js';
import { type FlowJob, planFlows, planForms } from './plan.js';
import { judgePlayed, notPlayed, recordFile } from './records.js';
import { createSessions, type Sessions } from './sessions.js';

type Entries = Map<string, JudgedPage[]>;

const keyOf = ({ kind, place }: FlowJob): string => recordFile(kind, 'target', place);

/** As `uiv report` finds them. */
const byFileName = (entries: Entries): JudgedPage[] =>
  [...entries.keys()].sort().flatMap((key) => entries.get(key) ?? []);

/** Enters the flows in the plan. `run` is asked for once the apps are up. What is judged joins the outcome as the run ends. */
export function planFlowStages(
  { scenario, ledger, lifetime, outcome, secrets }: Gathering,
  run: () => RunContext,
): { stages: Stage[]; sessions: Sessions; notePage: RunContext['notePage'] } {
  // The plan is stored, so it must not hold the steps.
  const jobs = planFlows(scenario)
    .map((job) => secrets.named(job))
    .filter(({ place, flow: { covers } }) => ledger.take('flow', [{ place, covers }]).length > 0);
  const [formsJob] = ledger.take('forms', planForms(scenario));
  const flows: Entries = new Map(
    jobs.map((job) => [keyOf(job), [unreachedFlow(job.place, job.flow.covers, 'flow')]]),
  );
  const [forms, logins]: [Entries, Entries] = [new Map(), new Map()];
  let formsEntry = formsJob && unreachedFlow(formsJob.place, [], 'form');
  lifetime.defer(() => {
    outcome.pages = outcome.pages.concat(
      ...flows.values(),
      formsEntry ?? [],
      byFileName(forms),
      byFileName(logins),
    );
  });
  const routes = (): Route[] => (outcome.discovery ? routesOf(outcome.discovery) : []);

  async function playAll(
    noun: string,
    queue: FormJob[],
    entries: Entries,
    say: (status: string) => void,
  ): Promise<string> {
    const count = counter(`${noun}s`, () => queue.length, say);
    for (const { job, skip } of queue) {
      if (!run().browsers.has(job.place.browser)) continue;
      const judging = skip ? judgePlayed(run(), notPlayed(job, skip)) : checkFlow(run(), job, routes());
      entries.set(keyOf(job), await untilAborted(judging, lifetime.signal));
      count();
    }
    return `${plural(queue.filter(({ job }) => run().browsers.has(job.place.browser)).length, noun)} done`;
  }

  // A page that was checked, and has no field, need not be opened again to look for forms.
  const hasFields = new Map<string, boolean>();
  const notePage: RunContext['notePage'] = ({ path }, { parts }) => {
    const found =
      valueOf(parts.outline)?.nodes.some(({ tag }) => /^(input|select|textarea)$/.test(tag)) ?? true;
    hasFields.set(path, found || hasFields.get(path) === true);
  };

  const stages: Stage[] = [];
  if (jobs.length > 0)
    stages.push({
      title: 'Flows',
      run: (say) =>
        playAll(
          'flow',
          jobs.map((job) => ({ job })),
          flows,
          say,
        ),
    });
  if (formsJob) {
    stages.push({
      title: 'Forms',
      async run(say) {
        const found = await untilAborted(
          findFormJobs(
            run(),
            routes().filter(({ path }) => hasFields.get(path) ?? true),
          ),
          lifetime.signal,
        );
        const lastWord = await playAll('form', found, forms, say);
        formsEntry = entryAt(formsJob.place);
        return lastWord;
      },
    });
  }
  return {
    stages,
    notePage: formsJob && notePage,
    sessions: createSessions(run, (job, entries) => logins.set(keyOf(job), entries)),
  };
}
