// Plans and sends the requests of `api` and `security`. One at a time: a time or a crash then has one cause.
import { valueChanges } from '../../api/compare-values.js';
import type { RequestJob } from '../../api/job.js';
import { planRequests, remoteBar } from '../../api/plan.js';
import { MAX_SIGHT_LENGTH } from '../../api/reply.js';
import { send, type Sender } from '../../api/send.js';
import { sessionHeaders } from '../../capture/session.js';
import type { Session } from '../../capture/visit.js';
import { landingOf, loadFailure } from '../../checks/load/load-failure.js';
import { createValidator, type Validate } from '../../http/json-schema.js';
import type { Answer, ApiSettings, Exchange, Reply, Route, Side, ValueChange } from '../../model/index.js';
import { checkFor, isRead, isVisited, textOf, valueOf, viewportLabel } from '../../model/index.js';
import { quote } from '../../text/text.js';
import { pageIdentity } from '../../url/url.js';
import type { InfraError } from '../../util/error.js';
import { parseJson } from '../../util/json.js';
import { appOf, isRemote, type UserContext, type UserSessions } from '../context.js';
import { lookAt } from '../look-at.js';
import { withOperations } from './find-operations.js';

export interface RequestPlan {
  jobs: RequestJob[];
  validate: Validate;
}

const NOTHING_GIVEN: ApiSettings = { requests: [], definitions: {}, writes: false, exclude: [] };

export async function planRun(run: UserContext, routes: Route[]): Promise<RequestPlan> {
  const { scenario } = run;
  const given =
    scenario.api ??
    (scenario.checks.enabled.includes('api') ? { ...NOTHING_GIVEN, as: scenario.as } : undefined);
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

interface Outcome {
  answer?: Answer;
  /** The reply's body, which is not stored. */
  text?: string;
  death?: InfraError;
}

async function answerOf(
  run: UserContext,
  side: Side,
  job: RequestJob,
  plan: RequestPlan,
  sessions: UserSessions = {},
): Promise<Outcome> {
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
  return { answer, text };
}

const MAX_VALUE_CHANGES = 50;

/** A read whose values differ is sent to each app again, to learn what varies by itself. */
async function compareValues(
  run: UserContext,
  { request }: RequestJob,
  first: Record<Side, Outcome>,
  sendAgain: (side: Side) => Promise<Outcome>,
): Promise<void> {
  const { values: settings } = run.scenario.api ?? {};
  const bodyOf = ({ answer, text = '' }: Outcome): unknown[] =>
    answer?.reply?.shape && answer.reply.status < 300 ? [parseJson(text)] : [];
  const [source, target, reply] = [bodyOf(first.source), bodyOf(first.target), first.target.answer?.reply];
  if (!settings || !reply || request.purpose === 'invalid' || source.length + target.length < 2) return;
  const isWrite = !isRead(request.method);
  const compare = (): ValueChange[] =>
    valueChanges({ ...settings, source, target, isWrite, redact: run.secrets.inText });
  let changes = compare();
  if (changes.length > 0 && !isWrite) {
    source.push(...bodyOf(await sendAgain('source')));
    target.push(...bodyOf(await sendAgain('target')));
    changes = compare();
  }
  reply.values = { changes: changes.slice(0, MAX_VALUE_CHANGES), count: changes.length };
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
      if (source)
        await compareValues(run, job, { source, target }, (side) => answerOf(run, side, job, plan, sessions));
      else if (run.scenario.api?.values && checkFor(job.request) === 'api' && purpose !== 'invalid')
        record.uncompared = run.apps.source
          ? 'The request is not sent to a remote source.'
          : '`api.compare: values` needs a `source`. A baseline holds no replies.';
      if (target.answer && !target.answer.reply && target.answer.timedOut) hanging.add(operation);
    }
    onSent();
  }
}

// A protected page that answers 200 may still turn a visitor away by script. Only a browser can tell.

const VIEWPORT = { width: 1280, height: 720 };

const mayGuardItself = (html: string): boolean => /<script\b|http-equiv=["']?refresh/i.test(html);

async function lookWithoutLogin(run: UserContext, path: string): Promise<Pick<Reply, 'sight' | 'unread'>> {
  const browser = await run.anyEngine();
  if (!browser)
    return {
      unread:
        'A script may guard the page, and there is no browser to run it. `uiv doctor --install` installs one.',
    };
  const page = await lookAt(run, {
    side: 'target',
    place: { route: path, viewport: viewportLabel(VIEWPORT), browser },
    path,
    viewport: VIEWPORT,
  });
  await page.close();
  const { capture } = page;
  const [asked, landing] = [pageIdentity(path), pageIdentity(landingOf(capture))];
  const outline = valueOf(capture.parts.outline);
  const sight = {
    hasPasswordField: valueOf(capture.parts.page)?.hasPasswordField === true,
    text: outline ? textOf(outline, 0, MAX_SIGHT_LENGTH) : '',
  };
  if (/^(\/|http)/.test(landing) && !`${landing}/`.startsWith(`${asked}/`))
    return { sight: { ...sight, landing } };
  const failure = loadFailure(capture, { path, priority: 'medium' });
  return failure && failure.rule !== 'load/login' ? { unread: `${failure.message}.` } : { sight };
}
