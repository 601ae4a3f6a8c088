// Exploring: operates each page's controls on both apps, and compares what happens. It comes after the pages, whose visits list the controls.
import { join } from 'node:path';
import { CANNOT_HOLD_WRITES } from '../../capture/write-guard.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { checkContext } from '../../judge/context.js';
import { isComparable } from '../../judge/evidence/page.js';
import { actionContext, exploreResult, judgeExploring, pageOf } from '../../judge/explore/results.js';
import { skippedPage } from '../../judge/judged-page.js';
import { idsAtRest } from '../../judge/known-at-rest.js';
import type { ControlOutcome, ExploreRecord, ExploreSettings, Pair, Place } from '../../model/index.js';
import { describeTried, EXPLORING, isRouteGlob, loginFailed, pictureOf, valueOf } from '../../model/index.js';
import { type Archive, readPair } from '../../store/captures.js';
import { captureFile, fileNameOf } from '../../store/file-name.js';
import { inRunFolder, readVersioned } from '../../store/json-file.js';
import { capitalise } from '../../text/text.js';
import { globMatcher } from '../../url/url-glob.js';
import { untilAborted } from '../../util/deadline.js';
import { sha1 } from '../../util/hash.js';
import { mapInPool } from '../../util/pool.js';
import { hasRemoteApp, type Progress, type UserContext } from '../context.js';
import { judgeCaptures } from '../pipeline/check-page.js';
import type { PageJob, Planning, Results } from '../plan.js';
import { labelOf, REASONS } from './actions.js';
import { controlsOf, type Explored, explorePage, sortOut, type Work } from './explore-page.js';

const RECORD = inRunFolder('record of exploring', 1);
const REMOTE = 'An app is remote, so its controls were not operated. `--explore` turns that on.';

const recordFile = (place: Place): string => `explore/${fileNameOf(place)}.json`;

/** One job for each page. It can plan only once all pages are known. */
function plan({ plan, results }: Planning): PageJob[] {
  const pages = plan.jobs.flatMap(({ kind, job }) => (kind === 'page' ? [job] : []));
  const jobs = plan.take(
    'explore',
    pages.map((job) => ({ ...job, place: { ...job.place, step: EXPLORING } })),
  );
  for (const job of jobs) skip(job, results);
  return jobs;
}

export const skip = ({ place }: PageJob, results: Results): void =>
  results.explored(place, [{ ...skippedPage(place), unlisted: true }]);

export async function judge(
  { place, route, viewport }: PageJob,
  archive: Archive,
  results: Results,
): Promise<void> {
  const record = await readVersioned<ExploreRecord>(join(archive.folder.dir, recordFile(place)), RECORD);
  const context = actionContext(archive.scenario, route, viewport);
  const judged = await mapInPool(record.actions, 1, async (action) =>
    judgeCaptures(archive, await readPair(archive, action.place), context),
  );
  results.explored(place, judgeExploring(record, judged));
}

/** What is left of a page's captures once its controls are sorted out. */
interface Assignment {
  job: PageJob;
  notRun?: string;
  leftOut: ControlOutcome[];
  work?: Omit<Work, 'atRest'> & { clockMs: number };
}

function isWanted({ include, exclude }: ExploreSettings, route: string): boolean {
  const [included, excluded] = [include.filter(isRouteGlob), exclude.filter(isRouteGlob)];
  return (
    (included.length === 0 || globMatcher(included)(route)) &&
    !(excluded.length > 0 && globMatcher(excluded)(route))
  );
}

function reasonNotToRun(
  run: UserContext,
  { route, viewport }: PageJob,
  pair: Pair,
  settings: ExploreSettings,
): string | undefined {
  if (hasRemoteApp(run) && !settings.isAsked) return REMOTE;
  if (!isWanted(settings, route.path)) return '`checks.explore` leaves the route out.';
  if (pair.target.parts.controls?.status === 'unsupported')
    return `${capitalise(CANNOT_HOLD_WRITES)}, so no control was operated in it.`;
  const isShown = pair.reference
    ? isComparable(pair, checkContext(run.scenario, route, viewport))
    : !loadFailure(pair.target, route);
  return isShown ? undefined : 'The page is not shown on every app, so its controls were not operated.';
}

/** Assigns each control to the first page that has it, in plan order, so that no timing decides where it is tried. */
function createAssigner(run: UserContext, settings: ExploreSettings): (job: PageJob) => Promise<Assignment> {
  const names = new Set(run.folder.names());
  const archive: Archive = { scenario: run.scenario, folder: run.folder, has: (name) => names.has(name) };
  const assigned = new Set<string>();
  const shown = new Set<string>();

  return async (job) => {
    const place = pageOf(job.place);
    // A link may have proved to lead to no page.
    if (!archive.has(captureFile('target', place)))
      return { job, leftOut: [], notRun: 'The page was not visited.' };
    const pair = await readPair(archive, place);
    const notRun = reasonNotToRun(run, job, pair, settings);
    if (notRun) return { job, leftOut: [], notRun };

    const { target, reference } = pair;
    const [leader, follower] = reference && !reference.approved ? [reference, target] : [target];
    const codes = [leader, follower].map((capture) => valueOf(capture?.parts.controls));
    const setting = JSON.stringify({ ...place, route: undefined, viewport: undefined, device: undefined });
    // At a later viewport, only the controls that no earlier one showed count.
    const onRoute = (name: string): string => `${setting} ${place.route} ${name}`;
    const controls = controlsOf(leader).filter(({ name }) => !shown.has(onRoute(name)));
    for (const { name } of controls) shown.add(onRoute(name));
    const sorted = sortOut(controls, controlsOf(follower), (control, twin) => {
      const isScripted = (control.script ?? twin?.script) !== undefined;
      const code = codes.map((one) => [one?.styles, isScripted && one?.scripts]);
      const identity = JSON.stringify([setting, code, control.name, control.markup, twin?.markup]);
      return sha1(identity).slice(0, 12);
    });
    const candidates = sorted.candidates.filter(({ outcome }) => !assigned.has(outcome.key));
    for (const { outcome } of candidates.slice(0, settings.limit)) assigned.add(outcome.key);

    const approved = await run.reference.storedActions(place);
    const barred = new Set(sorted.leftOut.map(({ name }) => name));
    const count = codes[0]?.more;
    const unlisted = count
      ? [{ key: onRoute(''), name: `${count} more`, count, reason: REASONS.limit(settings.limit) }]
      : [];
    const work: Assignment['work'] = {
      candidates,
      approved,
      forbidden: controls.filter(({ name }) => barred.has(name)).map(labelOf),
      pictures: { source: pictureOf(reference), target: pictureOf(target) },
      clockMs: target.clockMs,
    };
    return {
      job,
      leftOut: [...sorted.leftOut, ...unlisted],
      work: candidates.length + approved.length > 0 ? work : undefined,
    };
  };
}

export async function run(
  context: UserContext & Planning,
  settings: ExploreSettings,
  progress: Progress,
): Promise<string> {
  const { scenario, results, signal, secrets } = context;
  const isRemote = hasRemoteApp(context);
  const isAllowed = settings.isAsked || !isRemote;
  const writes = settings.writes && !isRemote;
  if (isAllowed)
    progress.say(
      `Operating controls, with writes ${writes ? 'let through' : 'held back'}. \`--skip explore\` turns this off.`,
    );
  const assignments = await mapInPool(plan(context), 1, createAssigner(context, settings));
  const atRest = idsAtRest(results.outcome().pages);
  const count = progress.counter('pages', () => assignments.filter(({ work }) => work).length);

  async function explore({ job, work, leftOut, notRun }: Assignment): Promise<void> {
    const { place, route, viewport } = job;
    const sessions = work && (await context.sessions.of(place.as, place.browser));
    let explored: Explored = { outcomes: [], actionCount: 0, examined: [] };
    if (work && sessions) {
      const checking = actionContext(scenario, secrets.inData(route), viewport);
      const page = { ...job, context: checking, sessions, clockMs: work.clockMs, writes };
      explored = await explorePage(context, page, { ...work, atRest: atRest(place.route) }, settings);
      count();
    }
    // What a page shows while everything is being stopped is no evidence.
    signal.throwIfAborted();
    const record: ExploreRecord = {
      format: 1,
      place,
      notRun: work && !sessions ? loginFailed(place.as ?? '') : notRun,
      controls: [...explored.outcomes, ...leftOut],
      actionCount: explored.actionCount,
      actions: explored.examined.map(({ stored }) => stored),
      isWhole: context.reference.kind !== 'source' || undefined,
    };
    await context.folder.write(recordFile(place), JSON.stringify(record));
    results.explored(
      place,
      judgeExploring(
        record,
        explored.examined.map(({ page }) => page),
      ),
    );
  }

  // A page's actions come one after another, so the longest begin first.
  const sizeOf = ({ work }: Assignment): number => work?.candidates.length ?? 0;
  const ordered = writes ? assignments : assignments.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  await untilAborted(mapInPool(ordered, writes ? 1 : scenario.workers, explore), signal);
  const result = exploreResult(results.outcome().pages);
  return result
    ? describeTried(result)
    : isAllowed
      ? 'none'
      : 'not on a remote app, unless `--explore` is given';
}
