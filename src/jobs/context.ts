// What jobs are given. It is built once the apps and browsers are up, and each function asks for the part that it uses.
import type { RunningApp } from '../apps/running.js';
import type { TabPool } from '../browser/tab-pool.js';
import type { HarRecorder } from '../capture/har/record.js';
import type { CallMemory } from '../capture/request-log.js';
import type { FileHashes } from '../capture/states.js';
import type { TracedStyles } from '../capture/trace-styles.js';
import type { Session } from '../capture/visit.js';
import type { Engine, Icon, Route, Scenario, Side } from '../model/index.js';
import type { Reference } from '../reference/reference.js';
import type { HeadAnswer } from '../routes/answers.js';
import type { Stories } from '../routes/sources/storybook.js';
import type { Sources } from '../sources/sources.js';
import type { RunFolder } from '../store/run-folder.js';
import type { Secrets } from '../store/secrets.js';
import { isLocalHost } from '../url/url.js';
import type { Audit } from './pipeline/audits.js';

export type Apps = { target: RunningApp; source?: RunningApp };

/** For plain HTTP requests. */
export interface AppsContext {
  scenario: Scenario;
  signal: AbortSignal;
  apps: Apps;
}

/** Asks for the head of each address once in a run, following redirects within the app. */
export type Ask = (side: Side, path: string, session?: Session) => Promise<HeadAnswer>;

/** The names that a `#fragment` can lead to on a page. They are not whole where a script may add more. */
export interface Anchors {
  names: Set<string>;
  isWhole: boolean;
}

/** For each change that a page is or was visited again for: whether it turned out to be real. */
export type Confirmed = Map<string, Promise<boolean>>;

/** For opening pages and passing them through the pipeline. */
export interface PageContext extends AppsContext {
  reference: Reference;
  /** Those that started, in the scenario's order. */
  browsers: ReadonlyMap<Engine, TabPool>;
  /** An engine that is running. A run with no pages has none yet, so one is started if it is installed. */
  anyEngine(): Promise<Engine | undefined>;
  folder: RunFolder;
  secrets: Secrets;
  /** Present where the source is a revision. */
  pageCacheDir?: string;
  calls: Record<Side, CallMemory>;
  fileHashes: FileHashes;
  tracedStyles: TracedStyles;
  confirmed: Confirmed;
  audit: Audit;
  ask: Ask;
  /** Finds the written files behind an app's built ones. */
  sources(side: Side): Sources;
  /** Present where an app is a Storybook. */
  stories?: Stories;
  /** Absent without `--save-har`. */
  har?: HarRecorder;
  /** What is known so far of the pages and icons that pages point to. */
  linked: {
    anchors: Map<string, Promise<Anchors | undefined>>;
    icons: Map<string, Promise<Pick<Icon, 'hash' | 'failure'>>>;
  };
}

export type UserSessions = Partial<Record<Side, Session>>;

export interface Sessions {
  /** Empty with no user. Undefined where the login failed on either app, which the report then says. */
  of(user: string | undefined, engine?: Engine): Promise<UserSessions | undefined>;
  /** Logs the user in, and gives the pages that this showed: the form, as a stranger's, and where it led. */
  loginPages(user: string): Promise<Pick<Route, 'path' | 'as'>[]>;
  /** For a session that a flow has ended. The next job logs in again. */
  forget(user: string, engine: Engine): void;
}

/** For visits as a logged-in user. */
export interface UserContext extends PageContext {
  sessions: Sessions;
}

/** Asks as a user. Where the login has failed, which the report says, it asks as a stranger. */
export const askAs = async (run: UserContext, side: Side, path: string, user?: string): Promise<HeadAnswer> =>
  run.ask(side, path, (await run.sessions.of(user))?.[side]);

export interface Progress {
  say(status: string): void;
  /** Returns a function to call for each finished item. */
  counter(noun: string, total: () => number): () => void;
}

export function appOf({ apps }: AppsContext, side: Side): RunningApp {
  const app = apps[side];
  if (!app) throw new Error(`The run has no ${side}`);
  return app;
}

/** The engine for what is done once for all of them. */
export const firstEngine = ({ browsers, scenario }: PageContext): Engine =>
  [...browsers.keys()][0] ?? scenario.browsers[0]?.name ?? 'chromium';

// Tells the apps on which uiv, by itself, only reads.

/** `remote` on a local address means a tunnel, unless the other app is why it is there. */
export function isRemote({ apps, scenario }: AppsContext, side: Side): boolean {
  const isFar = (each: Side): boolean => {
    const app = apps[each];
    return app !== undefined && !isLocalHost(new URL(app.info.url).hostname);
  };
  if (isFar(side)) return true;
  return (
    apps[side]?.info.kind === 'external' &&
    scenario[side]?.remote === true &&
    !isFar('source') &&
    !isFar('target')
  );
}

export const hasRemoteApp = (run: AppsContext): boolean => isRemote(run, 'target') || isRemote(run, 'source');
