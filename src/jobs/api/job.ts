// The requests of `api` and `security`. They are one job, since one may read what another wrote.
import { join } from 'node:path';
import { judgeExchanges } from '../../judge/api/exchange.js';
import { lackOfEvidence } from '../../judge/api/requests.js';
import { type Exchange, HTTP_CHECKS, type Where } from '../../model/index.js';
import { type Archive, CAPTURE } from '../../store/captures.js';
import { readVersioned } from '../../store/json-file.js';
import { plural } from '../../text/text.js';
import type { Progress, UserContext } from '../context.js';
import type { JobOfKind, Planning, Results } from '../plan.js';

interface RequestsRecord {
  format: 1;
  exchanges: Exchange[];
}

export const REQUESTS_FILE = 'captures/requests.json';
export const REQUESTS_PLACE: Where = { method: '*', route: '*' };

export function plan({ scenario, plan, results }: Planning): JobOfKind['http'][] {
  const isOn =
    scenario.pages === 'none' || scenario.checks.enabled.some((name) => HTTP_CHECKS.includes(name));
  const jobs = plan.take('http', isOn ? [{ place: REQUESTS_PLACE }] : []);
  for (const job of jobs) skip(job, results);
  return jobs;
}

export const skip = (_job: JobOfKind['http'], results: Results): void => results.requests([]);

/** What was answered is kept, however it ends. */
export async function run(
  context: UserContext & Pick<Planning, 'results'>,
  progress: Progress,
): Promise<string> {
  const { scenario, folder, secrets, results } = context;
  const { discovery } = results.outcome();
  const { planRun, sendAll } = await import('./send-all.js');
  const requests = await planRun(context, [...new Set([...scenario.routes, ...(discovery?.routes ?? [])])]);
  const exchanges = requests.jobs.map(({ request, withheld }): Exchange => ({ request, withheld }));
  try {
    await sendAll(
      context,
      requests,
      exchanges,
      progress.counter('requests', () => exchanges.length),
    );
  } finally {
    await folder.write(REQUESTS_FILE, JSON.stringify({ format: 1, exchanges } satisfies RequestsRecord));
    results.requests(judgeExchanges(secrets.inData(exchanges), scenario.gate));
  }
  // Only a run with pages has a discovery.
  const lack = discovery
    ? undefined
    : lackOfEvidence(results.outcome().requests ?? [], scenario.checks.enabled);
  if (lack) throw lack;
  return `${plural(exchanges.filter(({ target }) => target).length, 'request')} sent`;
}

export async function judge(
  _job: JobOfKind['http'],
  { folder, scenario }: Archive,
  results: Results,
): Promise<void> {
  const { exchanges } = await readVersioned<RequestsRecord>(join(folder.dir, REQUESTS_FILE), CAPTURE);
  results.requests(judgeExchanges(exchanges, scenario.gate));
}
