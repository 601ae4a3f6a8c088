// Takes a pair's open pages through their states. Each is read and compared; one that differs is pictured and explained.
import { takeScreenshot } from '../../capture/read-page.js';
import { codeHashOf } from '../../capture/states.js';
import type { CheckContext } from '../../checks/check.js';
import { enabledChecks } from '../../checks/index.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { compareOptions, type Diff, type StateDiff, withoutNoise } from '../../compare/compare.js';
import { learnNoise, mergeNoise } from '../../compare/noise/noise.js';
import { patchOf } from '../../compare/states/patch.js';
import {
  captureIn,
  compareState,
  isWeak,
  reachIn,
  signatureOf,
  toStateDiff,
} from '../../compare/states/states.js';
import type {
  Capture,
  Comparison,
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
import { type LivePage, livePage, type OpenPage, type OpenPair } from '../pipeline/open.js';
import type { StateDriver } from './driver.js';
import { differencesToExplain, heightShowing, restsOnPicture } from './evidence.js';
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

export const hasStates = (capture: Capture, context: CheckContext): boolean =>
  driversFor(capture, context).length > 0;

/** One check's work on one pair. */
interface CheckRun {
  run: PageContext;
  driver: StateDriver;
  context: CheckContext;
  /** Absent where there is no reference page yet. */
  rest?: Diff;
}

interface CheckResult {
  target: Part<StateRecord>;
  /** Of a live reference. */
  source?: Part<StateRecord>;
  diffs: StateDiff[];
}

interface Taken {
  reading: StateReading;
  heightPx: number;
}

async function readState({ run, driver, context }: CheckRun, page: LivePage, state: State): Promise<Taken> {
  await driver.enter(page, state);
  const { enabled, visual } = context.settings;
  const layout = enabled.includes('layout') && driver.viewportIn?.(state, context.viewport) !== undefined;
  const read = run.secrets.inData(await page.visit.ask('readState', { mask: visual.mask, layout }));
  const outline = patchOf(valueOf(page.capture.parts.outline) ?? { nodes: [], styles: [] }, read.outline);
  return { reading: { state, outline, layout: read.layout }, heightPx: read.height };
}

async function withPicture(
  work: CheckRun,
  page: LivePage,
  { reading, heightPx }: Taken,
): Promise<StateReading> {
  const { run, driver, context } = work;
  const path = screenshotFile(page.capture.side, page.capture.place, `${driver.check} ${reading.state.key}`);
  const screenshot = await takeScreenshot(page.visit, heightPx, {
    visual: context.settings.visual,
    viewport: driver.viewportIn?.(reading.state, context.viewport),
    saveScreenshot: (png) => run.folder.write(path, png).then(() => path),
  });
  return { ...reading, screenshot };
}

async function withSources(
  { run }: CheckRun,
  page: LivePage,
  reading: StateReading,
  differences: Difference[],
): Promise<StateReading> {
  const capture = captureIn(page.capture, reading);
  return {
    ...reading,
    ...(await explainStyles(run, { ...page, capture }, differences, { state: reading.state.key })),
  };
}

const faultCount = ({ layout }: StateReading): number =>
  layout
    ? layout.covered.length +
      layout.cutOff.length +
      layout.overlapping.length +
      Number(!!layout.sidewaysScroll)
    : 0;

const diffOf = (
  { run, context }: CheckRun,
  captures: Required<Pick<Pair, 'target' | 'reference'>>,
  readings: Record<Side, StateReading>,
  rest: Diff,
): Promise<Diff> => compareState(captures, readings, rest, compareOptions(run.folder, context.settings));

async function bothSides<Value>(each: (side: Side) => Promise<Value>): Promise<Record<Side, Value>> {
  const [source, target] = await Promise.all([each('source'), each('target')]);
  return { source, target };
}

/** Two open pages, as one check has surveyed them. */
interface LivePair {
  pages: Record<Side, LivePage>;
  surveys: Record<Side, unknown>;
  rest: Diff;
  atRest: Comparison | undefined;
}

interface Compared {
  readings: Record<Side, StateReading>;
  diff: Diff;
  /** Those of its differences that a finding may name. */
  told: Difference[];
  signatures: Set<string>;
}

/** What the later states of a check need of one. */
type Earlier = Omit<Compared, 'diff'>;

async function compareReadings(
  work: CheckRun,
  { pages, surveys, rest, atRest }: LivePair,
  readings: Record<Side, StateReading>,
): Promise<Compared> {
  const captures = { target: pages.target.capture, reference: pages.source.capture };
  const diff = await diffOf(work, captures, readings, rest);
  const { pairing, differences } = diff;
  if (!pairing || !atRest || differences.length === 0)
    return { readings, diff, told: [], signatures: new Set() };
  const { source, target, toSource } = pairing;
  const comparison = { source, target, toSource, differences, noisy: [] };
  const own = work.driver.ownDifferences?.(comparison, atRest, surveys) ?? differences;
  const told = differencesToExplain(own, reachIn(captures, readings));
  return { readings, diff, told, signatures: new Set(told.map((one) => signatureOf(diff, one))) };
}

/** `pictured` are the check's earlier states that have pictures. */
async function compareInState(
  work: CheckRun,
  live: LivePair,
  state: State,
  pictured: Earlier[],
): Promise<Compared> {
  const { driver, context } = work;
  const { pages, surveys, rest } = live;
  const taken = await bothSides((side) => readState(work, pages[side], state));
  const plain = await compareReadings(work, live, {
    source: taken.source.reading,
    target: taken.target.reading,
  });
  const hasNewFault = faultCount(plain.readings.target) > faultCount(plain.readings.source);
  const needsPixels = hasNewFault || driver.needsPictures?.(state, surveys, rest, plain.diff);

  const earlier = pictured.findLast(({ readings }) =>
    driver.continues?.(state, readings.target.state, context),
  );
  const isRepeat =
    earlier && plain.told.length > 0 && [...plain.signatures].every((one) => earlier.signatures.has(one));
  if (isRepeat && !needsPixels && !earlier.told.some(isWeak)) {
    const withRules = (side: Side): StateReading => ({
      ...plain.readings[side],
      styleSources: earlier.readings[side].styleSources,
    });
    return { ...plain, readings: { source: withRules('source'), target: withRules('target') } };
  }

  // Only pictures tell whether some styles have an effect, such as `transform` and `overflow`.
  const needsWholePage = needsPixels || (rest.differences.length === 0 && plain.diff.pairing !== undefined);
  if (!needsWholePage && plain.told.length === 0) return plain;
  const pictureDownTo = async (maxPx: number): Promise<Compared> =>
    compareReadings(
      work,
      live,
      await bothSides((side) =>
        withPicture(work, pages[side], { ...taken[side], heightPx: Math.min(taken[side].heightPx, maxPx) }),
      ),
    );
  const neededPx = ({ told, diff }: Compared): number => heightShowing(told, diff, context.viewport.height);
  const maxPx = needsWholePage ? Infinity : neededPx(plain);
  let compared = await pictureDownTo(maxPx);
  // A change that has no effect on the first of like elements must be seen on the others.
  if (neededPx(compared) > maxPx) compared = await pictureDownTo(Infinity);
  // Now and then Chromium's first picture lacks a layer that has just moved, and a second visit pictures no state.
  else if (compared.told.some(restsOnPicture)) compared = await pictureDownTo(maxPx);
  const readings = await bothSides((side) =>
    withSources(work, pages[side], compared.readings[side], compared.told),
  );
  return { ...compared, readings };
}

async function visitLive(work: CheckRun, pages: Record<Side, LivePage>, rest: Diff): Promise<CheckResult> {
  const { run, driver, context } = work;
  const surveys = await bothSides(async (side) =>
    run.secrets.inData(await driver.survey(pages[side], context)),
  );
  const live = {
    pages,
    surveys,
    rest,
    atRest: withoutNoise(rest, pages.target.capture, pages.source.capture),
  };
  const all: Earlier[] = [];
  const diffs: StateDiff[] = [];
  for (const state of driver.plan(surveys, context, rest)) {
    const pictured = all.filter(({ readings }) => readings.target.screenshot);
    const { diff, ...compared } = await compareInState(work, live, state, pictured);
    const evidence = compared.readings.target.screenshot ? ', and pictures' : '';
    debug(
      `${pages.target.capture.place.route}: ${state.key} has ${compared.told.length} differences${evidence}`,
    );
    all.push(compared);
    diffs.push(toStateDiff(diff, driver.check, state.key));
  }
  if (all.length > 0) await bothSides((side) => leave(driver, pages[side], all.at(-1)?.readings[side].state));
  const recordOf = (side: Side): Part<StateRecord> =>
    ok({ survey: surveys[side], readings: all.map(({ readings }) => readings[side]) });
  return { source: recordOf('source'), target: recordOf('target'), diffs };
}

/** The target is read in the baseline's states, and in its own for the next baseline. */
async function visitAgainstBaseline(
  work: CheckRun,
  page: LivePage,
  reference?: Capture,
): Promise<CheckResult> {
  const { run, driver, context, rest } = work;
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
    const taken = await readState(work, page, state);
    let { reading } = taken;
    const source = stored.get(state.key);
    if (source && reference && rest) {
      const diff = await diffOf(work, { target: page.capture, reference }, { source, target: reading }, rest);
      if (diff.differences.length > 0 || faultCount(reading) > faultCount(source))
        reading = await withSources(work, page, await withPicture(work, page, taken), diff.differences);
      diffs.push(toStateDiff(diff, driver.check, state.key));
    }
    readings.push(own.has(state.key) ? reading : { ...reading, outdated: true });
  }
  if (readings.length > 0) await leave(driver, page, states.at(-1));
  return { target: ok({ survey, readings }), diffs };
}

async function leave(driver: StateDriver, page: LivePage, last?: State): Promise<void> {
  await Promise.all([driver.leave(page, last), page.visit.ask('forgetState')]);
}

const withPart = (capture: Capture, { check }: StateDriver, part?: Part<StateRecord>): Capture =>
  part ? annotate(capture, { parts: Object.fromEntries([[check, part]]) }) : capture;

async function withCodeHash(run: PageContext, page: LivePage): Promise<LivePage> {
  const codeHash = await codeHashOf(page.visit, run.fileHashes).catch(logDropped('hashing the page’s code'));
  return { ...page, capture: annotate(page.capture, { codeHash }) };
}

/** Where both apps load the same styles, scripts and markup, no state can differ. */
function unvisited({ driver }: CheckRun, target: Capture, reference?: Capture): CheckResult | undefined {
  if (!reference || target.codeHash === undefined || target.codeHash !== reference.codeHash) return undefined;
  if (!reference.approved) return { target: ok({ readings: [] }), source: ok({ readings: [] }), diffs: [] };
  // The next baseline keeps these states, which holds only if they are patches to the same outline.
  const record = stateRecordOf(reference, driver.check);
  const fits = areEqualOutlines(valueOf(target.parts.outline), valueOf(reference.parts.outline));
  return record && fits ? { target: ok(record), diffs: [] } : undefined;
}

async function visitFor(
  work: CheckRun,
  target?: LivePage,
  source?: LivePage,
  reference?: Capture,
): Promise<CheckResult> {
  const { run, driver, rest } = work;
  const reason = target ? driver.unsupportedReason?.(target) : ONE_TAB;
  if (reason || !target) return { target: { status: 'unsupported', reason: reason ?? ONE_TAB }, diffs: [] };
  try {
    return (
      unvisited(work, target.capture, reference) ??
      (await (source && rest
        ? visitLive(work, { source, target }, rest)
        : visitAgainstBaseline(work, target, reference)))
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
  if (drivers.length === 0 || !hasUse || pair.target.cached || run.reference.isLegacy(pair.target.place))
    return { pair, diff: rest };

  const [target, source] = await Promise.all(
    [livePage(pages.target, pair.target), livePage(pages.reference, pair.reference)].map(
      async (page) => page && withCodeHash(run, page),
    ),
  );
  let visited: Pair = {
    target: target?.capture ?? pair.target,
    reference: source?.capture ?? pair.reference,
  };
  const states: StateDiff[] = [];
  for (const driver of drivers) {
    const result = await visitFor({ run, driver, context, rest }, target, source, visited.reference);
    visited = {
      target: withPart(visited.target, driver, result.target),
      reference: visited.reference && withPart(visited.reference, driver, result.source),
    };
    states.push(...result.diffs);
  }
  return { pair: visited, diff: rest && { ...rest, states } };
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
