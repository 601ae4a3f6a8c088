// The captures of a flow: at each snapshot, and where it ends.
import { ask } from '../../capture/agent.js';
import { isNondeterministic } from '../../capture/nondeterminism.js';
import { isRefusedForm, parkPointer } from '../../capture/flow/perform.js';
import { readPage, recordOf } from '../../capture/read-page.js';
import { readSession, type Session } from '../../capture/session.js';
import type { CheckContext } from '../../checks/check.js';
import { enabledChecks, partsNeeded } from '../../checks/index.js';
import { landingOf } from '../../checks/load/load-failure.js';
import { checkpointContext } from '../../judge/flows/flow.js';
import { type Capture, type Link, valueOf } from '../../model/page/capture.js';
import type { Pair } from '../../model/page/comparison.js';
import type { Checkpoint, FlowRecord } from '../../model/flow/flow-record.js';
import type { Step } from '../../model/flow/flow.js';
import type { Route } from '../../model/scenario/scenario.js';
import { appRelative, routeUrl } from '../../url/url.js';
import { fileNameOf } from '../../store/file-name.js';
import { approvedCapture } from '../../reference/baseline.js';
import { completeCaptures } from '../pipeline/explain.js';
import type { RunContext } from '../context.js';
import type { FlowJob } from './plan.js';
import { listedRoute, type FlowRunner } from './runner.js';

/** Steps after which the page is still the one that a `goto` asked for. */
const onlyLooks = (step: Step): boolean =>
  step.action === 'expect' ? !step.url : /^(waitFor|pause|snapshot)$/.test(step.action);

interface Taken {
  capture: Capture;
  links?: Link[];
  /** With which a plain visit would see the same page. Absent where the page is the answer to a write. */
  session?: Session;
  /** Of a replay, which stores nothing. */
  png?: Uint8Array;
  isNondeterministic?: boolean;
}

export interface Captured {
  checkpoint: Checkpoint;
  context: CheckContext;
  pair: Pair;
  sides: { source?: Taken; target: Taken };
}

function routeAt({ scenario }: RunContext, { flow }: FlowJob, { visit }: FlowRunner): Route {
  const path = appRelative(visit.settings.appUrl, visit.tab.url()).replace(/\?[^#]*/, '');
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

async function take(
  run: RunContext,
  { visit, side, news, stillLoading }: FlowRunner,
  played: Step[],
  { kind, place }: Checkpoint,
  { settings }: CheckContext,
): Promise<Taken> {
  const last = played.findLast((step) => !onlyLooks(step));
  // Where a click led, or an `expect` says that the page should be, is no redirect.
  const url =
    last?.action === 'goto' && kind !== 'failure'
      ? routeUrl(visit.settings.appUrl, last.path[side])
      : visit.tab.url();
  const path = `screenshots/${side}/${fileNameOf(place)}.png`;
  const isReplay = visit.settings.secondVisit;
  let png: Uint8Array | undefined;
  if (kind === 'snapshot' && last?.action !== 'hover') await parkPointer(visit);
  const capture =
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
  news.narrow(capture);
  if (kind === 'snapshot' && stillLoading) capture.stillLoading = stillLoading;
  const canBeOpened = kind !== 'failure' && visit.requests.lastDocument()?.method === 'GET';
  const session = canBeOpened ? await readSession(visit) : undefined;
  return {
    capture: { ...run.secrets.inData(capture), place },
    links: valueOf(capture.parts.page)?.links,
    session,
    png,
    isNondeterministic: isReplay && (await isNondeterministic(visit, capture)),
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
  run: RunContext,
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
  const checkpoint: Checkpoint = { kind, place, route: routeAt(run, job, target), viewport: job.viewport };
  const context = checkpointContext(run.scenario, checkpoint, job.kind);

  const pages = await Promise.all(
    runners.map(async (runner) => {
      const read = (): Promise<Taken> => take(run, runner, played, checkpoint, context);
      const taken = await (kind === 'failure' ? read() : runner.attempt(index, read));
      return taken && { ...taken, visit: runner.visit };
    }),
  );
  const [after, before] = pages.toReversed();
  const isWhole = after !== undefined && !pages.includes(undefined);
  const isJudged = isWhole && kind !== 'failure' && !target.visit.settings.secondVisit;
  const approved = isJudged ? await approvedCapture(run, place) : undefined;
  if (isJudged) await completeCaptures(run, { target: after, source: before, approved }, context);
  if (kind === 'snapshot')
    await Promise.all(runners.map((runner) => runner.attempt(index, () => thaw(runner))));
  if (!isWhole) return undefined;
  for (const { record } of runners) record.checkpoints.push(checkpoint);
  const submitted = target.record.steps.findLastIndex(({ submission }) => submission);
  after.capture.submission = run.secrets.inData(target.record.steps[submitted]?.submission);
  if (approved) noteApproved(target.record, approved, index, submitted);
  return {
    checkpoint,
    context,
    pair: { target: after.capture, reference: before?.capture ?? approved },
    sides: { target: after, source: before },
  };
}

const thaw = ({ visit }: FlowRunner): Promise<unknown> => visit.inEveryFrame((frame) => ask(frame, 'thaw'));
