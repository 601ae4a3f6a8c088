// One app's side of exploring: a guarded page that is operated, and read after each action.
import { ask } from '../../capture/agent.js';
import { findNow, withElement } from '../../capture/flow/element.js';
import { createLogCursor } from '../../capture/flow/log-cursor.js';
import { performStep } from '../../capture/flow/perform.js';
import { AFTER_ACTION_MS, NotYet, passTime, StepFailure } from '../../capture/flow/player.js';
import { isNondeterministic } from '../../capture/nondeterminism.js';
import { describeCall } from '../../capture/payload.js';
import {
  readControls,
  readPage,
  type ReadSettings,
  recordOf,
  takeScreenshot,
} from '../../capture/read-page.js';
import { isThirdParty } from '../../capture/third-party.js';
import type { Visit } from '../../capture/visit.js';
import { type Held, type HeldWrites, holdWrites } from '../../capture/write-guard.js';
import type { CheckContext } from '../../checks/check.js';
import { changeBetween } from '../../compare/effect.js';
import type {
  ExploredAction,
  Aftermath,
  Capture,
  Control,
  Effect,
  Locator,
  Place,
  RequestRecord,
  Side,
  Step,
} from '../../model/index.js';
import { annotate, apiCallsOf, ok, valueOf } from '../../model/index.js';
import { quote, truncate } from '../../text/text.js';
import { appRelative, pageIdentity, withoutApp, withoutQuery, withoutSearch } from '../../url/url.js';
import { firstLineOf } from '../../util/error.js';
import { appOf, type PageContext, type UserSessions } from '../context.js';
import { urlOn } from '../discovery/stories.js';
import { openPage } from '../pipeline/open.js';
import type { PageJob } from '../plan.js';

/** Beyond what a flow's step gives it: enough for a slow debounce, or a ripple to fade. */
const MORE_TIME_MS = 600;
const MAX_SCREENS = 20;
const MAX_ROWS = 1000;
/** What a script says of a call that the guard aborted. */
const OF_A_HELD_CALL = /fetch|network|abort|status code 0/i;

export interface ExploredPage extends PageJob {
  context: CheckContext;
  sessions: UserSessions;
  clockMs: number;
  writes: boolean;
}

export interface Operator {
  side: Side;
  visit: Visit;
  /** The page at rest. */
  loaded: Capture;
  loadedHash?: string;
  /** The page as it was read last. It stays frozen until the next action. */
  capture(): Capture;
  /** Those of the last capture. Most actions need none, so they are read on demand. */
  controls(): Promise<Control[]>;
  /** All that a pane draws as it is scrolled to its end. */
  readRows(pane: Locator): Promise<string[] | undefined>;
  /** Does the steps of one of the action's labels. The capture has their `effect`. */
  act(action: ExploredAction, index: number, place: Place, rows?: string[]): Promise<Capture>;
  /** The last capture, with a picture. */
  withScreenshot(save: ReadSettings['saveScreenshot']): Promise<Capture>;
  /** Asks again for what one of its captures had asked for. */
  isNondeterministic(capture: Capture): Promise<boolean>;
  /** It hung, or has used half of the time that a visit may take. */
  isSpent(): boolean;
  close(): Promise<void>;
}

/** A held write stands among the calls, so that it is compared by method, path and payload. */
function asCall({ method, body, ...held }: Held, appUrl: string): RequestRecord {
  const url = truncate(held.url.replace(/^ws/, 'http'), 2000);
  const sent = describeCall({ method, url, body, type: 'api' });
  return { method, url, type: 'api', thirdParty: isThirdParty(appUrl, url), outcome: 'finished', ...sent };
}

/** A jump to a part of the page is scrolling, and no other address. */
export const withoutJump = (url: string): string => url.replace(/#(?![!/].).*/s, '');

function moveOf(before: Capture, after: Capture, held: Held[]): Pick<Effect, 'address' | 'leaves'> {
  const navigation = held.find(({ kind }) => kind === 'navigation');
  const addressOf = (url: string): string => withoutJump(appRelative(after.appUrl, url));
  const pageOf = (address: string): string => pageIdentity(withoutSearch(address));
  const [from, to] = [
    addressOf(before.navigation.finalUrl),
    addressOf(navigation?.url ?? after.navigation.finalUrl),
  ];
  if (navigation ?? pageOf(from) !== pageOf(to)) return { address: to, leaves: true };
  return from === to ? {} : { address: to };
}

const promptsOf = ({ dialogs, appUrl }: Capture, held: Held[]): string[] => [
  ...dialogs.map(({ type, message }) => `${type === 'alert' ? 'alerts' : 'asks'} ${quote(message)}`),
  ...held.filter(({ kind }) => kind === 'download').map(({ url }) => `downloads ${url}`),
  ...held
    .filter(({ kind }) => kind === 'pop-up')
    .map(({ url }) => `opens a window at ${withoutQuery(appRelative(appUrl, url))}`),
];

type Observed = Aftermath & Pick<Effect, 'action' | 'control' | 'rows'>;

function withEffect(before: Capture, after: Capture, held: Held[], observed: Observed): Capture {
  const { appUrl, parts } = after;
  const [was, is] = [valueOf(before.parts.outline), valueOf(parts.outline)];
  const focused = {
    before: valueOf(before.parts.page)?.focus,
    after: valueOf(parts.page)?.focus,
    control: observed.control,
  };
  const calls = held
    .filter(({ kind, url, isBeacon }) => kind === 'write' && !isBeacon && URL.canParse(url))
    .map((one) => asCall(one, appUrl));
  // One to an analytics service is none of them, and the action goes on.
  const [write] = apiCallsOf({ ...after, parts: { requests: ok(calls) } }).keys();
  const effect: Effect = {
    ...observed,
    ...(was && is ? changeBetween(was, is, focused) : { changed: {}, left: [] }),
    ...moveOf(before, after, held),
    focus: focused.after,
    write,
    prompts: promptsOf(after, held),
  };
  // What a page makes of a call that uiv held back is no fault of its own.
  const logged = (valueOf(parts.console) ?? []).filter(
    ({ text }) => !write && !(held.length > 0 && OF_A_HELD_CALL.test(text)),
  );
  // What another page asks for is checked on that page, and one app may not even have loaded it.
  const requests = [...((!effect.leaves && valueOf(parts.requests)) || []), ...calls];
  // An action's controls are found anew in every run, and so are not stored.
  const controls = ok({ scripts: '', styles: '', list: [] });
  return {
    ...annotate(after, { parts: { console: ok(logged), requests: ok(requests), controls } }),
    dialogs: [],
    effect,
  };
}

/** `laterMs` makes it a second visit, whose clock starts that much later. */
export async function openOperator(
  run: PageContext,
  page: ExploredPage,
  side: Side,
  { laterMs = 0, settledHash }: { laterMs?: number; settledHash?: string } = {},
): Promise<Operator> {
  const { route, viewport, context } = page;
  const { timeouts } = run.scenario;
  const settings: ReadSettings = {
    side,
    place: page.place,
    visible: [],
    visual: context.settings.visual,
    parts: new Set(['state']),
    saveScreenshot: () => Promise.resolve(''),
  };
  const spentAtMs = performance.now() + timeouts.jobMs / 2;
  const url = urlOn(run, side, route);
  const opened = await openPage(
    run,
    { ...settings, url, waitFor: route.waitFor, goesOn: true },
    {
      viewport,
      clockMs: page.clockMs + laterMs,
      secondVisit: laterMs > 0,
      session: page.sessions[side],
      settledHash,
    },
  );
  // The page has settled, so an element that is not there now is not waited for.
  const visit: Visit = {
    ...opened.visit,
    settings: { ...opened.visit.settings, settledHash: undefined, timeouts: { ...timeouts, stepMs: 0 } },
  };
  const log = createLogCursor();
  let capture = log.narrow(opened.capture);
  let broken = capture.navigation.failure;

  /** Why it failed, if it did. Anything but a step's own failure leaves the page unusable. */
  async function attempt(work: () => Promise<void>): Promise<string | undefined> {
    if (broken !== undefined) return broken;
    try {
      await work();
      return undefined;
    } catch (error) {
      run.signal.throwIfAborted();
      const reason = withoutApp(capture.appUrl, firstLineOf(error));
      if (error instanceof StepFailure)
        return reason.replace(/^after \S+ ?\w*, /, '').replace(/; the page says .*/, '');
      const death = await appOf(run, side).diagnose();
      if (death) throw death;
      opened.visit.isReusable = false;
      return (broken = reason);
    }
  }

  let guard: HeldWrites | undefined;
  let loadedHash: string | undefined;
  await attempt(async () => {
    loadedHash = await visit.ask('contentHash');
    guard = await holdWrites(visit, { writes: page.writes });
    if (!guard) throw new Error('its writes could not be held back');
  });

  async function begin(): Promise<void> {
    await visit.inEveryFrame((frame) => ask(frame, 'beginAction'));
    await visit.inEveryFrame((frame) => ask(frame, 'thaw'));
  }

  /** What scrolling to a control does, such as shrinking a header, is no effect of that control. */
  async function scrollTo([step]: Step[]): Promise<void> {
    if (!step || !('locator' in step) || step.action === 'scroll') return;
    const found = await findNow(visit, step.locator[side], 'usable');
    if (found instanceof NotYet || !(await visit.guard(ask(found.frame, 'bringIntoView', found.match))))
      return;
    await passTime(visit, AFTER_ACTION_MS, timeouts.navigationMs);
    capture = run.secrets.inData(log.narrow(await readPage(visit, { url: visit.tab.url() }, settings)));
    await begin();
  }

  async function read(action: ExploredAction, place: Place, rows?: string[]): Promise<Capture> {
    // Off the page, where it lights up nothing.
    if (!action.hovers) await visit.guard(visit.tab.input.move({ x: -1, y: -1 }));
    await passTime(visit, MORE_TIME_MS, timeouts.navigationMs);
    const aftermath = await visit.ask('aftermath');
    const whole = await readPage(visit, { url: visit.tab.url() }, { ...settings, place });
    const [held = [], operated] = await Promise.all([guard?.take(), visit.ask('operatedNode')]);
    const control = action.dismisses ? undefined : (operated ?? undefined);
    return {
      ...run.secrets.inData(
        withEffect(capture, log.narrow(whole), held, { ...aftermath, action, rows, control }),
      ),
      place,
    };
  }

  return {
    side,
    visit,
    loaded: capture,
    loadedHash,
    capture: () => capture,
    async controls() {
      let list: Control[] = [];
      await attempt(async () => void (list = valueOf(await readControls(visit))?.list ?? []));
      return run.secrets.inData(list);
    },
    async readRows(pane) {
      const rows = new Set<string>();
      const failure = await attempt(async () => {
        await begin();
        for (let screen = 0; screen < MAX_SCREENS; screen++) {
          const known = rows.size;
          const { prepared } = await withElement(visit, pane, 'usable', ({ frame, match }) =>
            ask(frame, 'readRows', match),
          );
          for (const row of prepared.rows) rows.add(truncate(row, 200));
          // A pane that draws nothing new had drawn it all.
          if (!prepared.hasMore || rows.size === known || rows.size >= MAX_ROWS) break;
          await passTime(visit, AFTER_ACTION_MS, timeouts.navigationMs);
        }
      });
      return failure === undefined ? [...rows] : undefined;
    },
    async act(action, index, place, rows) {
      const failed = await attempt(async () => {
        const steps = action.steps[index] ?? [];
        await begin();
        await scrollTo(steps);
        for (const step of steps)
          await performStep({ visit, side, secrets: run.secrets, expectedStatus: () => undefined }, step);
      });
      const unread = await attempt(async () => void (capture = await read(action, place, rows)));
      const failure = failed ?? unread;
      if (failure !== undefined)
        capture = {
          ...capture,
          place,
          effect: { action, failure, changed: {}, left: [], prompts: [], stores: [] },
        };
      return capture;
    },
    async withScreenshot(saveScreenshot) {
      let pictured = capture;
      await attempt(async () => {
        const screenshot = await takeScreenshot(visit, await visit.ask('pageHeight'), {
          ...settings,
          saveScreenshot,
        });
        pictured = annotate(capture, { parts: { screenshot: ok(screenshot) } });
      });
      return pictured;
    },
    async isNondeterministic(sampled) {
      const varies = await isNondeterministic(visit, sampled);
      // These requests are uiv's own, and no effect of the next action.
      await visit.requests.idle(performance.now() + timeouts.stepMs);
      log.narrow(recordOf(visit, settings, capture.navigation));
      return varies;
    },
    isSpent: () => broken !== undefined || performance.now() > spentAtMs,
    close: () => opened.close(),
  };
}
