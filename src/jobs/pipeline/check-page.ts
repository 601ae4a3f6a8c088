// The way of every page, be it a route or a flow's snapshot: open, identify, compare, explain, states, recheck, judge.
// No step changes a capture. Each returns the pair with what it has learned.
import type { CheckContext } from '../../checks/check.js';
import { enabledChecks, isNotRun } from '../../checks/index.js';
import { compare, compareOptions, countPixels, type Diff, withoutNoise } from '../../compare/compare.js';
import { ofAction } from '../../compare/effect.js';
import { compareStates, statePairs } from '../../compare/states/states.js';
import { isComparable } from '../../judge/evidence/page.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import { judgePage } from '../../judge/page.js';
import type { JudgedFact } from '../../judge/policy.js';
import { areComparable, type Pair } from '../../model/index.js';
import { type Archive, savePair } from '../../store/captures.js';
import { screenshotFile } from '../../store/file-name.js';
import { InputError, messageOf } from '../../util/error.js';
import type { PageContext } from '../context.js';
import { hasStates, visitStates } from '../states/visit-states.js';
import { explain, withLaterTimers } from './explain.js';
import { capturesOf, hasOneTab, type OpenPair } from './open.js';
import { isRechecked, mayBeNoise, type Recheck } from './recheck.js';

/** What differs between the kinds of page: how the apps are brought to it, at first and again. */
export interface Subject {
  context: CheckContext;
  open(): Promise<OpenPair>;
  /** Adds what only further requests can tell. Returns nothing for a page that is neither to be stored nor judged. */
  identify?(pages: OpenPair): Promise<Pair | undefined>;
  /** Whether `close` leaves the pages as they are, and nothing goes on with them. */
  endsAtClose?(): boolean;
  /** The pipeline has no more use for the open pages. */
  close(pages: OpenPair): Promise<void>;
  /** Learns what is noise, for as long as `unconfirmed` has findings that noise may explain. */
  recheck: Recheck;
}

type JudgeContext = Pick<Archive, 'scenario' | 'folder'>;

export async function checkPage(run: PageContext, subject: Subject): Promise<JudgedPage | undefined> {
  const { context } = subject;

  const pages = await subject.open();

  const identified = subject.identify ? await subject.identify(pages) : capturesOf(pages);
  if (!identified) return subject.close(pages).then(() => undefined);

  // The browser audits the pages while Node compares them.
  const comparing = comparePair(run, identified, context);
  const isLastUse = subject.endsAtClose?.() && !hasStates(identified.target, context);
  const [atRest, explained] = await Promise.all([
    comparing,
    explain(run, pages, identified, context, { comparing, isLastUse }),
  ]);

  const { pair: toured, diff } = await visitStates(run, pages, explained, atRest, context);

  const finished = await withLaterTimers(pages, toured);
  await subject.close(pages);
  // What was being read as the browser ended is missing.
  if (pages.target.isLost() || pages.reference?.isLost()) return checkPage(run, subject);

  const rechecked = await subject.recheck(finished, (pair) => unconfirmedFindings(run, pair, diff, context));

  await savePair(run.folder, rechecked);
  return judgePair(run, rechecked, diff, context);
}

/** For `uiv report`: the same comparison and judgement, from captures that have been through the other steps. */
export async function judgeCaptures(
  run: JudgeContext,
  pair: Pair,
  context: CheckContext,
): Promise<JudgedPage> {
  return judgePair(run, pair, await comparePair(run, pair, context), context);
}

/** Nothing where either app does not show the page. After an explored action, only what that action changed counts. */
export async function comparePair(
  run: JudgeContext,
  pair: Pair,
  context: CheckContext,
): Promise<Diff | undefined> {
  try {
    const { target, reference } = pair;
    const effects = target.effect && reference?.effect && { source: reference.effect, target: target.effect };
    if (!reference || !isComparable(pair, context) || (effects && !areComparable(effects))) return undefined;
    const options = compareOptions(run.folder, context.settings);
    const diff = await compare(target, reference, options);
    if (!effects) return { ...diff, states: await compareStates(pair, diff, options) };
    return { ...diff, differences: diff.pairing ? ofAction(diff.differences, diff.pairing, effects) : [] };
  } catch (error) {
    // A damaged screenshot is the user's to fix, and no fault of one page.
    if (error instanceof InputError) throw error;
    return { pictures: undefined, differences: [], error: messageOf(error) };
  }
}

const compared = new WeakMap<Pair, { diff: Diff | undefined; result: Pair }>();

/** Gives the same comparison again for a pair that has learned nothing since, so that checks can keep their work. */
function withComparison(pair: Pair, diff: Diff | undefined, context: CheckContext): Pair {
  const known = compared.get(pair);
  if (known && known.diff === diff) return known.result;
  const result = withNewComparison(pair, diff, context);
  compared.set(pair, { diff, result });
  return result;
}

/** A page may have turned blank since it was compared. */
function withNewComparison(pair: Pair, diff: Diff | undefined, context: CheckContext): Pair {
  const { target, reference } = pair;
  if (diff?.error !== undefined) return { ...pair, compareError: diff.error };
  try {
    return diff && reference && isComparable(pair, context)
      ? { ...pair, comparison: withoutNoise(diff, target, reference), states: statePairs(pair, diff.states) }
      : pair;
  } catch (error) {
    return { ...pair, compareError: messageOf(error) };
  }
}

/** The new findings that another visit may yet show to be noise. */
export function unconfirmedFindings(
  run: PageContext,
  pair: Pair,
  diff: Diff | undefined,
  context: CheckContext,
): JudgedFact[] {
  const { place } = pair.target;
  // axe needs the second visit's page open, which a flow's replay and a browser with one tab do not leave it.
  const canAuditAgain = pair.reference !== undefined && place.flow === undefined && !hasOneTab(run, place);
  const enabled = enabledChecks(context.settings.enabled)
    .filter((check) => isRechecked(check, canAuditAgain))
    .map(({ name }) => name);
  const { facts } = judgePage(
    withComparison(pair, diff, context),
    { ...context, settings: { ...context.settings, enabled } },
    run.scenario.gate,
  );
  // Whatever exploring finds is repeated first, from a page that no other action has touched.
  const doubted = pair.target.effect ? facts.map((fact) => ({ ...fact, certain: undefined })) : facts;
  return doubted.filter((fact) => mayBeNoise(fact) && !(diff?.error && isNotRun(fact)));
}

async function judgePair(
  run: JudgeContext,
  captures: Pair,
  diff: Diff | undefined,
  context: CheckContext,
): Promise<JudgedPage> {
  const pair = withComparison(captures, diff, context);
  const path = screenshotFile('diff', pair.target.place);
  // The share of changed pixels would count the whole page again after each action.
  const pixels =
    diff && !pair.target.effect
      ? await countPixels(diff, pair, compareOptions(run.folder, context.settings), () => ({
          path,
          file: run.folder.claim(path),
        }))
      : undefined;
  const comparison = pair.comparison && { ...pair.comparison, pixels };
  return judgePage({ ...pair, comparison }, context, run.scenario.gate);
}
