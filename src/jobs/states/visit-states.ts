// Takes a pair's open pages through their states. Each is read and compared; one that differs is pictured and explained.
import { takeScreenshot } from '../../capture/read-page.js';
import { codeHashOf } from '../../capture/states.js';
import type { CheckContext } from '../../checks/check.js';
import { enabledChecks } from '../../checks/index.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import type { Diff, StateDiff } from '../../compare/compare.js';
import { learnNoise, mergeNoise } from '../../compare/noise/noise.js';
import { patchOf } from '../../compare/states/patch.js';
import { captureIn, compareState } from '../../compare/states/states.js';
import type {
  Capture,
  Difference,
  Fact,
  Pair,
  Part,
  Side,
  State,
  StateReading,
  StateRecord,
} from '../../model/index.js';
import { annotate, areEqualOutlines, ok, readingsOf, stateRecordOf, valueOf } from '../../model/index.js';
import { screenshotFile } from '../../store/file-name.js';
import { debugLog, logDropped } from '../../util/debug.js';
import { firstLineOf } from '../../util/error.js';
import { WriteError } from '../../store/run-folder.js';
import type { PageContext } from '../context.js';
import { explainStyles } from '../pipeline/explain.js';
import type { LivePage, OpenPage, OpenPair } from '../pipeline/open.js';
import type { StateDriver } from './driver.js';
import { keyboardDriver, pointerDriver } from './input.js';
import { mediaDriver } from './media.js';

const debug = debugLog('states');

/** `media` comes last: a page may draw itself anew at another width, and then has other elements. */
const DRIVERS: readonly StateDriver[] = [pointerDriver, keyboardDriver, mediaDriver];

const ONE_TAB = 'this browser holds one page open at a time, and states are compared on open pages';

function driversFor({ place }: Capture, { settings }: CheckContext): StateDriver[] {
  const checks = enabledChecks(settings.enabled).filter((check) => check.appliesTo?.(place) !== false);
  return DRIVERS.filter((driver) => checks.some(({ name }) => name === driver.check));
}

/** One check's work on one pair. */
interface Tour {
  run: PageContext;
  driver: StateDriver;
  context: CheckContext;
  /** Absent where there is no reference page yet. */
  rest?: Diff;
}

interface Toured {
  target: Part<StateRecord>;
  /** Of a live reference. */
  source?: Part<StateRecord>;
  diffs: StateDiff[];
}

interface Taken {
  reading: StateReading;
  heightPx: number;
}

async function readState({ run, driver, context }: Tour, page: LivePage, state: State): Promise<Taken> {
  await driver.enter(page, state);
  const { enabled, visual } = context.settings;
  const layout = enabled.includes('layout') && driver.viewportIn?.(state, context.viewport) !== undefined;
  const read = run.secrets.inData(await page.visit.ask('readState', { mask: visual.mask, layout }));
  const outline = patchOf(valueOf(page.capture.parts.outline) ?? { nodes: [], styles: [] }, read.outline);
  return { reading: { state, outline, layout: read.layout }, heightPx: read.height };
}

async function withPicture(tour: Tour, page: LivePage, { reading, heightPx }: Taken): Promise<StateReading> {
  const { run, driver, context } = tour;
  const path = screenshotFile(page.capture.side, page.capture.place, `${driver.check} ${reading.state.key}`);
  const screenshot = await takeScreenshot(page.visit, heightPx, {
    visual: context.settings.visual,
    viewport: driver.viewportIn?.(reading.state, context.viewport),
    saveScreenshot: (png) => run.folder.write(path, png).then(() => path),
  });
  return { ...reading, screenshot };
}

async function withSources(
  { run }: Tour,
  page: LivePage,
  reading: StateReading,
  diff: StateDiff,
): Promise<StateReading> {
  const capture = captureIn(page.capture, reading);
  return { ...reading, ...(await explainStyles(run, { ...page, capture }, diff.differences)) };
}

const faultCount = ({ layout }: StateReading): number =>
  layout
    ? layout.covered.length +
      layout.cutOff.length +
      layout.overlapping.length +
      Number(!!layout.sidewaysScroll)
    : 0;

function diffOf(
  { run, driver, context }: Tour,
  captures: Required<Pick<Pair, 'target' | 'reference'>>,
  readings: Record<Side, StateReading>,
  rest: Diff,
): Promise<StateDiff> {
  const options = { tolerance: context.settings.visual.tolerance, dir: run.folder.dir };
  const { key } = readings.target.state;
  return compareState(captures, readings, rest, options).then((diff) => ({
    ...diff,
    check: driver.check,
    key,
  }));
}

async function bothSides<Value>(work: (side: Side) => Promise<Value>): Promise<Record<Side, Value>> {
  const [source, target] = await Promise.all([work('source'), work('target')]);
  return { source, target };
}

const changeOf = (difference: Difference): string =>
  difference.kind === 'style'
    ? `${difference.property} ${difference.from} ${difference.to}`
    : difference.kind;

async function tourLive(tour: Tour, pages: Record<Side, LivePage>, rest: Diff): Promise<Toured> {
  const { run, driver, context } = tour;
  const captures = { target: pages.target.capture, reference: pages.source.capture };
  const surveys = await bothSides(async (side) =>
    run.secrets.inData(await driver.survey(pages[side], context)),
  );
  const all: Record<Side, StateReading>[] = [];
  const diffs: StateDiff[] = [];
  const known = new Set<string>();
  for (const state of driver.plan(surveys, context, rest)) {
    const taken = await bothSides((side) => readState(tour, pages[side], state));
    let readings = { source: taken.source.reading, target: taken.target.reading };
    let diff = await diffOf(tour, captures, readings, rest);
    // Only pictures tell whether some styles have an effect, such as `transform` and `overflow`.
    const changes = diff.differences.map(changeOf);
    const isRepeat = driver.tellsChangesOnce && changes.length > 0 && changes.every((one) => known.has(one));
    for (const change of changes) known.add(change);
    const mayDiffer = changes.length > 0 || (rest.differences.length === 0 && diff.pairing);
    if (
      (mayDiffer && !isRepeat) ||
      driver.needsPictures?.(state, surveys, rest) ||
      faultCount(readings.target) > faultCount(readings.source)
    ) {
      const pictured = await bothSides((side) => withPicture(tour, pages[side], taken[side]));
      diff = await diffOf(tour, captures, pictured, rest);
      readings = await bothSides((side) => withSources(tour, pages[side], pictured[side], diff));
    }
    debug(`${captures.target.place.route}: ${state.key} has ${diff.differences.length} differences`);
    all.push(readings);
    diffs.push(diff);
  }
  if (all.length > 0) await bothSides((side) => leave(driver, pages[side]));
  const recordOf = (side: Side): Part<StateRecord> =>
    ok({ survey: surveys[side], readings: all.map((readings) => readings[side]) });
  return { source: recordOf('source'), target: recordOf('target'), diffs };
}

/** The target is read in the baseline's states, and in its own for the next baseline. */
async function tourAgainstBaseline(tour: Tour, page: LivePage, reference?: Capture): Promise<Toured> {
  const { run, driver, context, rest } = tour;
  const survey = run.secrets.inData(await driver.survey(page, context));
  const own = new Map(driver.planAlone(survey, context).map((state) => [state.key, state]));
  const stored = new Map(readingsOf(reference, driver.check).map((reading) => [reading.state.key, reading]));
  const states = [
    ...own.values(),
    ...[...stored.values()].flatMap(({ state }) => (own.has(state.key) ? [] : state)),
  ];
  const readings: StateReading[] = [];
  const diffs: StateDiff[] = [];
  for (const state of states) {
    const taken = await readState(tour, page, state);
    let { reading } = taken;
    const source = stored.get(state.key);
    if (source && reference && rest) {
      const diff = await diffOf(tour, { target: page.capture, reference }, { source, target: reading }, rest);
      if (diff.differences.length > 0 || faultCount(reading) > faultCount(source))
        reading = await withSources(tour, page, await withPicture(tour, page, taken), diff);
      diffs.push(diff);
    }
    readings.push(own.has(state.key) ? reading : { ...reading, outdated: true });
  }
  if (readings.length > 0) await leave(driver, page);
  return { target: ok({ survey, readings }), diffs };
}

async function leave(driver: StateDriver, page: LivePage): Promise<void> {
  await driver.leave(page);
  await page.visit.ask('forgetState');
}

const withPart = (capture: Capture, { check }: StateDriver, part?: Part<StateRecord>): Capture =>
  part ? annotate(capture, { parts: Object.fromEntries([[check, part]]) }) : capture;

const livePage = (page?: OpenPage, capture?: Capture): LivePage | undefined =>
  page?.visit && capture && { visit: page.visit, capture };

async function withCodeHash(run: PageContext, page: LivePage): Promise<LivePage> {
  const codeHash = await codeHashOf(page.visit, run.fileHashes).catch(logDropped('hashing the page’s code'));
  return { ...page, capture: annotate(page.capture, { codeHash }) };
}

/** Where both apps load the same styles, scripts and markup, no state can differ. */
function unvisited({ driver }: Tour, target: Capture, reference?: Capture): Toured | undefined {
  if (!reference || target.codeHash === undefined || target.codeHash !== reference.codeHash) return undefined;
  if (!reference.approved) return { target: ok({ readings: [] }), source: ok({ readings: [] }), diffs: [] };
  // The next baseline keeps these states, which holds only if they are patches to the same outline.
  const record = stateRecordOf(reference, driver.check);
  const fits = areEqualOutlines(valueOf(target.parts.outline), valueOf(reference.parts.outline));
  return record && fits ? { target: ok(record), diffs: [] } : undefined;
}

async function tourOf(
  tour: Tour,
  target?: LivePage,
  source?: LivePage,
  reference?: Capture,
): Promise<Toured> {
  const { run, driver, rest } = tour;
  const reason = target ? driver.unsupportedReason?.(target) : ONE_TAB;
  if (reason || !target) return { target: { status: 'unsupported', reason: reason ?? ONE_TAB }, diffs: [] };
  try {
    return (
      unvisited(tour, target.capture, reference) ??
      (await (source && rest
        ? tourLive(tour, { source, target }, rest)
        : tourAgainstBaseline(tour, target, reference)))
    );
  } catch (error) {
    run.signal.throwIfAborted();
    if (error instanceof WriteError) throw error;
    // The tab may have been left in the state.
    for (const page of [target, source]) if (page) page.visit.isReusable = false;
    return { target: { status: 'failed', reason: firstLineOf(error) }, diffs: [] };
  }
}

/** Returns the pair and its comparison, each with the states. `rest` is absent where the pages could not be compared. */
export async function visitStates(
  run: PageContext,
  pages: OpenPair,
  pair: Pair,
  rest: Diff | undefined,
  context: CheckContext,
): Promise<{ pair: Pair; diff: Diff | undefined }> {
  const drivers = driversFor(pair.target, context);
  const hasUse =
    run.reference.kind === 'baseline' ? !loadFailure(pair.target, context.route) : rest !== undefined;
  if (drivers.length === 0 || !hasUse || run.reference.isLegacy(pair.target.place))
    return { pair, diff: rest };

  const [target, source] = await Promise.all(
    [livePage(pages.target, pair.target), livePage(pages.reference, pair.reference)].map(
      async (page) => page && withCodeHash(run, page),
    ),
  );
  let toured: Pair = { target: target?.capture ?? pair.target, reference: source?.capture ?? pair.reference };
  const states: StateDiff[] = [];
  for (const driver of drivers) {
    const result = await tourOf({ run, driver, context, rest }, target, source, toured.reference);
    toured = {
      target: withPart(toured.target, driver, result.target),
      reference: toured.reference && withPart(toured.reference, driver, result.source),
    };
    states.push(...result.diffs);
  }
  return { pair: toured, diff: rest && { ...rest, states } };
}

/** On a second visit: enters the states of these findings again. Returns the first capture, with what varied in them. */
export async function withStateNoise(
  run: PageContext,
  first: Capture,
  second: OpenPage,
  findings: Fact[],
  context: CheckContext,
): Promise<Capture> {
  const page = livePage(second, second.capture);
  const wanted = new Set(findings.flatMap(({ state }) => state?.key ?? []));
  let capture = first;
  for (const driver of page && wanted.size > 0 ? driversFor(first, context) : []) {
    const record = stateRecordOf(first, driver.check);
    if (!page || !record?.readings.some(({ state }) => wanted.has(state.key))) continue;
    try {
      const readings: StateReading[] = [];
      for (const reading of record.readings) {
        const again =
          wanted.has(reading.state.key) && (await readState({ run, driver, context }, page, reading.state));
        const noise = again && learnNoise(captureIn(first, reading), captureIn(page.capture, again.reading));
        readings.push(noise ? { ...reading, noise: mergeNoise(reading.noise, noise) } : reading);
      }
      await leave(driver, page);
      capture = withPart(capture, driver, ok({ ...record, readings }));
    } catch (error) {
      run.signal.throwIfAborted();
      page.visit.isReusable = false;
      logDropped('entering a state again')(error);
    }
  }
  return capture;
}
