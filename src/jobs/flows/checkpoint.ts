// The captures of a flow: at each snapshot, and where it ends.
import { ask } from '../../capture/agent.js';
import { withElement } from '../../capture/flow/element.js';
import { isRefusedForm, onlyLooks, parkPointer, settleForSnapshot } from '../../capture/flow/perform.js';
import { isNondeterministic } from '../../capture/nondeterminism.js';
import { readPage, recordOf } from '../../capture/read-page.js';
import { readSession } from '../../capture/session.js';
import type { Session, Visit } from '../../capture/visit.js';
import type { CheckContext } from '../../checks/check.js';
import { enabledChecks, partsNeeded } from '../../checks/index.js';
import { landingOf } from '../../checks/load/load-failure.js';
import { checkpointContext } from '../../judge/flows/flow.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import type { Capture, Checkpoint, FlowRecord, Locator, Route, Step } from '../../model/index.js';
import { annotate, valueOf } from '../../model/index.js';
import { renewCommands } from '../../store/commands.js';
import { screenshotFile } from '../../store/file-name.js';
import { appRelative, routeUrl, withoutSearch } from '../../url/url.js';
import type { PageContext } from '../context.js';
import { checkPage } from '../pipeline/check-page.js';
import { explainAlone } from '../pipeline/explain.js';
import { closedPage, type OpenPage, type OpenPair } from '../pipeline/open.js';
import type { Recheck } from '../pipeline/recheck.js';
import type { FlowJob } from './plan.js';
import { type FlowRunner, listedRoute } from './runner.js';

/** Steps after which the page is still the one that a `goto` asked for. */
const keepsAddress = (step: Step): boolean => onlyLooks(step) && !(step.action === 'expect' && step.url);

/** One app's page at a checkpoint. The flow keeps its tab, so closing it does nothing. */
export interface Snapshot extends OpenPage {
  /** With which a plain visit would see the same page. Absent where the page is the answer to a write. */
  session?: Session;
  /** Of a replay, which stores nothing. */
  png?: Uint8Array;
}

/** Lets the pipeline go on from `recheck`, once the flow has ended. */
type Finish = (recheck: Recheck) => Promise<JudgedPage>;

export interface Captured {
  checkpoint: Checkpoint;
  context: CheckContext;
  pages: { target: Snapshot; reference?: Snapshot };
  /** Absent where the pipeline has not begun: in a replay, and where the apps play one after the other. */
  finish?: Finish;
}

/** Resolves once the pipeline has no more use for the open pages. It then waits, since a recheck must not disturb the flow. */
export function beginCheck(run: PageContext, context: CheckContext, pages: OpenPair): Promise<Finish> {
  return new Promise((onClosed, onError) => {
    let resume: (recheck: Recheck) => void;
    const resumed = new Promise<Recheck>((resolve) => (resume = resolve));
    const finish: Finish = async (recheck) => {
      resume(recheck);
      return (await judging) as JudgedPage;
    };
    const judging = checkPage(run, {
      context,
      open: () => Promise.resolve(pages),
      close: () => Promise.resolve(onClosed(finish)),
      recheck: async (...args) => (await resumed)(...args),
    });
    judging.catch(onError);
  });
}

function routeAt({ scenario }: PageContext, { flow }: FlowJob, { visit }: FlowRunner): Route {
  const path = withoutSearch(appRelative(visit.settings.appUrl, visit.tab.url()));
  const listed = listedRoute(scenario, 'target', path);
  const document = visit.requests.lastDocument();
  const status = document && isRefusedForm(document) ? document.status : listed?.expect?.status;
  const own = Object.fromEntries(Object.entries(flow.visual).filter(([, value]) => value !== undefined));
  return {
    path,
    priority: listed?.priority ?? 'medium',
    expect: status === undefined ? undefined : { status, text: [], visible: [] },
    visual: {
      ...listed?.visual,
      ...own,
      mask: [...(listed?.visual?.mask ?? []), ...(flow.visual.mask ?? [])],
    },
  };
}

async function narrowTo(visit: Visit, locator: Locator): Promise<void> {
  await withElement(visit, locator, 'seen', async ({ frame, match }) => {
    if (await frame.evaluate('window !== top'))
      return { obstacle: 'is inside a frame: name the frame', lasting: true };
    return ask(frame, 'narrowReading', match);
  });
}

/** A flow's end is a snapshot, unless nothing has happened since its last one. */
function shownAt(
  run: PageContext,
  job: FlowJob,
  kind: Checkpoint['kind'],
  played: Step[],
): Pick<Checkpoint, 'shows' | 'unchecked'> {
  const last = played.findLast((step) => step.action === 'snapshot' || !onlyLooks(step));
  const isOfElement = last?.action === 'snapshot' && last.of !== undefined;
  if (kind === 'snapshot') return isOfElement ? { shows: 'element' } : {};
  if (kind !== 'end' || job.kind !== 'flow' || last?.action === 'snapshot') return {};
  if (!run.reference.isLegacy(job.place)) return { shows: 'page' };
  return {
    unchecked: `The baseline does not have the page on which a flow ends. To add it: ${renewCommands(run.scenario.file)}.`,
  };
}

async function take(
  run: PageContext,
  runner: FlowRunner,
  played: Step[],
  { kind, place, shows }: Checkpoint,
  { settings }: CheckContext,
): Promise<Snapshot> {
  const { visit, side, log } = runner;
  const isSnapshot = kind === 'snapshot' || shows === 'page';
  const step = played.at(-1);
  const last = played.findLast((step) => !keepsAddress(step));
  // Where a click led, or an `expect` says that the page should be, is no redirect.
  const url =
    last?.action === 'goto' && kind !== 'failure'
      ? routeUrl(visit.settings.appUrl, visit.settings.storyPathOf?.(last.path[side]) ?? last.path[side])
      : visit.tab.url();
  const path = screenshotFile(side, place);
  const isReplay = visit.settings.secondVisit;
  let png: Uint8Array | undefined;
  if (isSnapshot && last?.action !== 'hover') await parkPointer(visit);
  if (kind === 'snapshot' && step?.action === 'snapshot' && step.of) await narrowTo(visit, step.of[side]);
  const whole =
    kind === 'failure'
      ? recordOf(visit, { side, place }, { url, finalUrl: url })
      : await readPage(
          visit,
          { url },
          {
            side,
            place,
            visible: [],
            visual: settings.visual,
            parts: partsNeeded(enabledChecks(settings.enabled)),
            async saveScreenshot(picture) {
              if (isReplay) png = picture;
              else await run.folder.write(path, picture);
              return path;
            },
          },
        );
  const { stillLoading, scroll } = runner;
  const downloads = visit.tab.tellsDownloads && !visit.settings.legacy ? [...visit.downloads] : undefined;
  const capture = {
    ...log.narrow({ ...whole, downloads }),
    ...(isSnapshot && shows !== 'element' && { stillLoading, scroll }),
  };
  const canBeOpened =
    kind !== 'failure' && shows !== 'element' && visit.requests.lastDocument()?.method === 'GET';
  const session = canBeOpened ? await readSession(visit) : undefined;
  return {
    ...closedPage(
      { ...run.secrets.inData(capture), place },
      isReplay && (await isNondeterministic(visit, capture)),
    ),
    // A failed step leaves nothing to explain.
    visit: kind === 'failure' || isReplay ? undefined : visit,
    links: valueOf(capture.parts.page)?.links,
    session,
    png,
  };
}

/** A baseline stands in for the source's record too: it tells where the flow was, and how its form was taken. */
function noteApproved(record: FlowRecord, approved: Capture, index: number, submitted: number): void {
  const steps = (record.approved ??= {});
  steps[index] = { ...steps[index], url: landingOf(approved) };
  if (submitted >= 0) steps[submitted] = { ...steps[submitted], submission: approved.submission };
}

/** `index` is the last step that was played. Undefined where a page could not be read, which fails that step. */
export async function captureAt(
  run: PageContext,
  job: FlowJob,
  runners: FlowRunner[],
  kind: Checkpoint['kind'],
  index: number,
): Promise<Captured | undefined> {
  const played = job.flow.steps.slice(0, index + 1);
  const [step, start] = [played.at(-1), played.findLast((one) => one.action === 'goto')];
  const target = runners.at(-1) as FlowRunner;
  const name =
    kind === 'snapshot' && step?.action === 'snapshot'
      ? step.name
      : kind === 'end'
        ? '(end)'
        : target.record.steps[index]?.text;
  const place = {
    ...job.place,
    route: run.secrets.routeName(start?.path.target ?? job.place.route),
    step: name,
  };
  const shown = shownAt(run, job, kind, played);
  if (shown.shows === 'page')
    await Promise.all(runners.map((runner) => runner.attempt(index, () => settleForSnapshot(runner))));
  const checkpoint: Checkpoint = {
    kind,
    ...shown,
    place,
    route: routeAt(run, job, target),
    viewport: job.viewport,
  };
  const context = checkpointContext(run.scenario, checkpoint, job.kind);

  const taken = await Promise.all(
    runners.map((runner) => {
      const read = (): Promise<Snapshot> => take(run, runner, played, checkpoint, context);
      return kind === 'failure' ? read() : runner.attempt(index, read);
    }),
  );
  const [own, source] = taken.toReversed();
  let captured: Captured | undefined;
  if (own && !taken.includes(undefined)) {
    const submitted = target.record.steps.findLastIndex(({ submission }) => submission);
    const submission = run.secrets.inData(target.record.steps[submitted]?.submission);
    const page = { ...own, capture: annotate(own.capture, { submission }) };
    const approved = page.visit && (await run.reference.storedPage(place));
    if (approved) noteApproved(target.record, approved, index, submitted);
    for (const { record } of runners) record.checkpoints.push(checkpoint);
    const pages = { target: page, reference: source ?? (approved && closedPage(approved)) };
    const playsAlone = runners.length < run.reference.sides.length;
    if (playsAlone)
      pages.target = { ...page, capture: await explainAlone(run, page, context), visit: undefined };
    const finish = pages.target.visit && (await beginCheck(run, context, pages));
    captured = { checkpoint, context, pages, finish };
  }
  if (kind === 'snapshot')
    await Promise.all(runners.map((runner) => runner.attempt(index, () => thaw(runner))));
  return captured;
}

const thaw = ({ visit }: FlowRunner): Promise<unknown> => visit.inEveryFrame((frame) => ask(frame, 'thaw'));
