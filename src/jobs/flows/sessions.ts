// Logs each user in when a job first needs it: once for each app and engine.
import { grantTime, StepFailure } from '../../capture/flow/player.js';
import { givenSession, keepSecret, readLogin } from '../../capture/session.js';
import { settle } from '../../capture/settle.js';
import type { Engine, Route, Side, User, Viewport } from '../../model/index.js';
import { isAction } from '../../routes/address.js';
import { isPage, wantsLogin } from '../../routes/answers.js';
import { quote } from '../../text/text.js';
import { appRelative, pageIdentity } from '../../url/url.js';
import { InfraError } from '../../util/error.js';
import { createPool } from '../../util/pool.js';
import { firstEngine, type PageContext, type Sessions, type UserSessions } from '../context.js';
import type { Results } from '../plan.js';
import { jobFor, plainFlow } from './plan.js';
import { clockFor, play } from './play.js';
import { judgePlayed } from './records.js';
import type { FlowRunner } from './runner.js';

/** Many an app says "Welcome", and only then stores its token and moves on. */
const AFTER_LOGIN_MS = 3000;

/** Steps that end with a click pass with a wrong password too. */
async function requireLeftForm({ visit, record }: FlowRunner, { steps }: User): Promise<void> {
  const last = steps.findLastIndex(({ action }) => action === 'fill');
  if (last < 0 || /^(expect|waitFor)$/.test(steps.at(-1)?.action ?? '')) return;
  const isSamePage =
    pageIdentity(record.steps[last]?.url ?? '') ===
    pageIdentity(appRelative(visit.settings.appUrl, visit.tab.url()));
  if (!isSamePage || !(await visit.ask('isVisible', 'input[type=password]'))) return;
  const [alert] = (await visit.ask('formSignals')).alerts;
  throw new StepFailure(
    `the page still asks for a password${alert ? `, and says ${quote(alert.text, 100)}` : ''}`,
  );
}

type LoginPage = Pick<Route, 'path' | 'as'>;

/** Without their queries, which belong to that one login. */
function pagesOf({ visit, record }: FlowRunner, { name, steps }: User): LoginPage[] {
  const form = record.steps[steps.findIndex(({ action }) => action === 'fill')]?.url;
  const landing = appRelative(visit.settings.appUrl, visit.tab.url());
  return [{ path: landing, as: name }, ...(form ? [{ path: form }] : [])]
    .filter(({ path }) => path.startsWith('/'))
    .map((page) => ({ ...page, path: page.path.replace(/\?[^#]*/g, '') }));
}

/**
 * Where two apps share a database, the target's login may end the source's session: a user has one at a time, or the
 * login rehashed the password. The target's session then serves both, if they are on one host and the source takes it.
 */
async function withLiveSource(
  { apps, ask }: PageContext,
  sessions: UserSessions,
  landing?: string,
): Promise<UserSessions> {
  const { source, target } = sessions;
  const hosts = [apps.source, apps.target].map((app) => app && new URL(app.info.url).hostname);
  if (!source || !target || landing === undefined || hosts[0] !== hosts[1] || isAction(landing))
    return sessions;
  if (!wantsLogin(await ask('source', landing, source))) return sessions;
  const shared = { ...source, cookies: target.cookies };
  const answer = await ask('source', landing, shared);
  return isPage(answer) && !wantsLogin(answer) ? { source: shared, target } : sessions;
}

async function logIn(
  run: PageContext,
  user: User,
  engine: Engine,
  results: Results,
  pages: Partial<Record<Side, LoginPage[]>>,
): Promise<UserSessions | undefined> {
  const { scenario, apps, secrets } = run;
  const sessions: UserSessions = {
    target: givenSession(user, apps.target.info.url),
    source: apps.source && givenSession(user, apps.source.info.url),
  };
  if (sessions.target) keepSecret(sessions.target, secrets);
  if (user.steps.length === 0) return sessions;
  if (!(await run.anyEngine()))
    throw new InfraError(
      'infra/browser',
      `The login of ${quote(user.name)} has steps, and there is no browser to play them.`,
      'Run `uiv doctor --install`, or give the user `headers` or `cookies`.',
    );
  const job = secrets.named(
    jobFor(
      'login',
      plainFlow(`login as ${user.name}`, user.steps, user.name),
      engine,
      scenario.viewports[0] as Viewport,
    ),
  );
  const played = await play(run, job, {
    sessions: { ...sessions },
    clockMs: await clockFor(run, job),
    secondVisit: false,
    async atEnd(runner) {
      const { visit, side } = runner;
      await grantTime(visit, AFTER_LOGIN_MS);
      await settle(visit);
      keepSecret((sessions[side] = await readLogin(visit)), secrets);
      await requireLeftForm(runner, user);
      pages[side] = pagesOf(runner, user);
    },
  });
  const login = await judgePlayed(run, played);
  run.signal.throwIfAborted();
  results.flow('login', job.place, login);
  if (login[0]?.flow?.status !== 'passed') return undefined;
  return withLiveSource(run, sessions, pages.source?.find(({ as }) => as)?.path);
}

export function createSessions(run: PageContext, results: Results): Sessions {
  const known = new Map<string, Promise<UserSessions | undefined>>();
  const shown = new Map(
    run.scenario.auth.map(({ name }) => [name, {} as Partial<Record<Side, LoginPage[]>>]),
  );
  // A login writes, so one waits for the other.
  const logins = createPool(1);

  async function of(name: string | undefined, engine = firstEngine(run)): Promise<UserSessions | undefined> {
    if (name === undefined) return {};
    const user = run.scenario.auth.find((one) => one.name === name);
    if (!user) throw new Error(`The scenario has no user ${quote(name)}`);
    const key = `${engine} ${name}`;
    if (!known.has(key))
      known.set(
        key,
        logins.add(() => logIn(run, user, engine, results, shown.get(name) ?? {})),
      );
    return known.get(key);
  }

  return {
    of,
    async loginPages(name) {
      await of(name);
      const { source = [], target = [] } = shown.get(name) ?? {};
      return [...source, ...target];
    },
    forget: (name, engine) => void known.delete(`${engine} ${name}`),
  };
}
