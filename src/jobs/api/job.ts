// The stage that sends the requests of `api` and `security`. They are one job, since one may read what another wrote.
import { judgeExchanges } from '../../judge/api/exchange.js';
import { lackOfEvidence } from '../../judge/api/requests.js';
import type { Exchange } from '../../model/api/exchange.js';
import type { Where } from '../../model/place.js';
import { HTTP_CHECKS } from '../../model/scenario/scenario.js';
import { plural } from '../../text/text.js';
import type { RunContext } from '../context.js';
import type { Gathering } from '../../run/stages.js';
import { counter, type Stage } from '../../run/progress.js';

export interface RequestsJob {
  place: Where;
}

export interface RequestsRecord {
  format: 1;
  exchanges: Exchange[];
}

export const REQUESTS_FILE = 'captures/requests.json';
export const REQUESTS_PLACE: Where = { method: '*', route: '*' };

/** Comes after the pages, which a write could change. What was answered is kept, however the stage ends. */
export function requestStages({ scenario, ledger, outcome }: Gathering, context: () => RunContext): Stage[] {
  const { enabled } = scenario.checks;
  const isOn = scenario.pages === 'none' || enabled.some((name) => HTTP_CHECKS.includes(name));
  if (!isOn || ledger.take('http', [{ place: REQUESTS_PLACE }]).length === 0) return [];
  outcome.requests = [];
  const send: Stage['run'] = async (say) => {
    const run = context();
    const { planRun, sendAll } = await import('./send-all.js');
    const plan = await planRun(run, [...new Set([...scenario.routes, ...(outcome.discovery?.routes ?? [])])]);
    const exchanges = plan.jobs.map(({ request, withheld }): Exchange => ({ request, withheld }));
    try {
      await sendAll(
        run,
        plan,
        exchanges,
        counter('requests', () => exchanges.length, say),
      );
    } finally {
      await run.folder.write(
        REQUESTS_FILE,
        JSON.stringify({ format: 1, exchanges } satisfies RequestsRecord),
      );
      outcome.requests = judgeExchanges(run.secrets.inData(exchanges), scenario.gate);
    }
    // Only the stage of pages begins a discovery.
    const lack = outcome.discovery ? undefined : lackOfEvidence(outcome.requests, enabled);
    if (lack) throw lack;
    return `${plural(exchanges.filter(({ target }) => target).length, 'request')} sent`;
  };
  return [{ title: 'Requests', run: send }];
}
