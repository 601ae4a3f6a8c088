// Plans and sends the requests of `api` and `security`. One at a time: a time or a crash then has one cause.
import type { RequestJob } from '../../api/job.js';
import { planRequests, remoteBar } from '../../api/plan.js';
import { send, type Sender } from '../../api/send.js';
import { sessionHeaders } from '../../capture/session.js';
import type { Session } from '../../capture/visit.js';
import { createValidator, type Validate } from '../../http/json-schema.js';
import type { Answer, ApiSettings, Exchange, Route, Side } from '../../model/index.js';
import { checkFor, isVisited } from '../../model/index.js';
import { quote } from '../../text/text.js';
import type { InfraError } from '../../util/error.js';
import { appOf, type UserContext, type UserSessions } from '../context.js';
import { isRemote } from '../remote.js';
import { withOperations } from './find-operations.js';
import { lookWithoutLogin, mayGuardItself } from './guarded-page.js';

export interface RequestPlan {
  jobs: RequestJob[];
  validate: Validate;
}

const NOTHING_GIVEN: ApiSettings = { requests: [], definitions: {}, writes: false, exclude: [] };

export async function planRun(run: UserContext, routes: Route[]): Promise<RequestPlan> {
  const { scenario } = run;
  const given = scenario.api ?? (scenario.checks.enabled.includes('api') ? NOTHING_GIVEN : undefined);
  const api =
    given && (await withOperations(given, run, scenario.pages === 'none' ? [] : routes.filter(isVisited)));
  const definitions = api?.definitions ?? {};
  const validate = createValidator(definitions);
  const jobs = planRequests({
    api,
    schemas: { definitions, validate },
    routes,
    appPath: new URL(run.apps.target.info.url).pathname,
    isRemote: isRemote(run, 'target'),
    checks: scenario.checks.enabled,
    routeFilter: scenario.routeFilter,
  });
  return { jobs, validate };
}

function senderFor(run: UserContext, side: Side, { validate }: RequestPlan, session?: Session): Sender {
  const { info, insecure } = appOf(run, side);
  const { navigationMs, jobMs } = run.scenario.timeouts;
  return {
    appUrl: info.url,
    insecure,
    timeoutMs: Math.min(navigationMs, jobMs),
    signal: run.signal,
    validate,
    redact: (text) => run.secrets.inText(text),
    login: (url) => (session ? sessionHeaders(session, info.url, url) : {}),
  };
}

async function answerOf(
  run: UserContext,
  side: Side,
  job: RequestJob,
  plan: RequestPlan,
  sessions: UserSessions = {},
): Promise<{ answer?: Answer; death?: InfraError }> {
  const { answer, text = '', failure } = await send(job, senderFor(run, side, plan, sessions[side]));
  if (!answer.reply) {
    const death = await appOf(run, side).diagnose();
    // An app that refuses the connection was gone before this request came.
    if (death && failure === 'refused') return { death };
    return { answer: { ...answer, crashed: death !== undefined }, death };
  }
  const { reply } = answer;
  if (reply.sight && job.isPage && reply.mediaType.includes('html') && mayGuardItself(text))
    Object.assign(reply, await lookWithoutLogin(run, job.request.path));
  return { answer };
}

/** Fills in each job's record as its answers come. */
export async function sendAll(
  run: UserContext,
  plan: RequestPlan,
  records: Exchange[],
  onSent: () => void,
): Promise<void> {
  const hanging = new Set<string>();
  for (const [index, job] of plan.jobs.entries()) {
    const record = records[index] as Exchange;
    const { operation, purpose, as } = job.request;
    if (hanging.has(operation) && purpose !== 'listed')
      record.withheld ??= 'An earlier request to it got no answer.';
    const sessions = record.withheld ? {} : await run.sessions.of(as);
    if (!sessions) record.withheld = `The login of ${quote(as ?? '')} failed.`;
    if (!record.withheld) {
      const compares =
        run.apps.source && checkFor(job.request) === 'api' && !(isRemote(run, 'source') && remoteBar(job));
      const [target, source] = await Promise.all([
        answerOf(run, 'target', job, plan, sessions),
        compares ? answerOf(run, 'source', job, plan, sessions) : undefined,
      ]);
      run.signal.throwIfAborted();
      Object.assign(record, { target: target.answer, source: source?.answer });
      const death = target.death ?? source?.death;
      if (death) throw death;
      if (target.answer && !target.answer.reply && target.answer.timedOut) hanging.add(operation);
    }
    onSent();
  }
}
