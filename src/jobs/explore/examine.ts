// Takes one action through the page pipeline, if its two effects differ or a baseline is to keep it.
import { factsOfAction, isUnreported } from '../../judge/explore/results.js';
import type { JudgedPage } from '../../judge/judged-page.js';
import { idsOf } from '../../judge/known-at-rest.js';
import type { JudgedFact } from '../../judge/policy.js';
import type {
  Box,
  Capture,
  ExploredAction,
  Pair,
  Place,
  SidedPictures,
  StoredAction,
} from '../../model/index.js';
import { actionStep, pictureOf, valueOf } from '../../model/index.js';
import { screenshotFile } from '../../store/file-name.js';
import { debugLog } from '../../util/debug.js';
import { mapInPool } from '../../util/pool.js';
import type { PageContext } from '../context.js';
import { checkPage, judgeCaptures, type Subject } from '../pipeline/check-page.js';
import { closedPage, type OpenPage, type OpenPair, saveAs } from '../pipeline/open.js';
import { recheckBy } from '../pipeline/recheck.js';
import { flowText } from './flow-text.js';
import type { ExploredPage, Operator } from './operator.js';
import { createRepeater } from './repeat.js';

const debug = debugLog('explore');

/** An action keeps its two pictures in memory until it has been repeated. */
const MAX_WAITING = 3;

export const placeOf = ({ place }: ExploredPage, labels: string[]): Place => ({
  ...place,
  step: actionStep(labels),
});

const controlIn = (capture?: Capture): Box | undefined =>
  valueOf(capture?.parts.outline)?.nodes[capture?.effect?.control ?? -1]?.box;

export interface Examined {
  stored: StoredAction;
  page: JudgedPage;
}

export interface Examining {
  /** The ids of what is known at rest. */
  atRest: ReadonlySet<string>;
  /** Of the page at rest. */
  pictures: SidedPictures;
  /** The baseline has no action of the page, so nothing tells its errors from old ones. */
  isUnjudged: boolean;
}

export interface Examiner {
  /** `operators` still show the action's effect. It resolves once they may go on, which is before the action is repeated. */
  examine(action: ExploredAction, pair: Pair, operators: Operator[]): Promise<void>;
  /** The actions that showed something new, or that a baseline is to keep, in their order. */
  finish(): Promise<Examined[]>;
  close(): Promise<void>;
}

export function createExaminer(
  run: PageContext,
  page: ExploredPage,
  { atRest, pictures, isUnjudged }: Examining,
): Examiner {
  const { context } = page;
  const keepsAll = run.reference.kind !== 'source';
  const repeater = createRepeater(run, page);
  /** Each waits for the one before it, so that no timing decides which action reports a difference. */
  const judging: Promise<Examined | undefined>[] = [];
  const reported = new Set(atRest);
  /** Those too that a picture or a second visit has disproved. */
  const lookedAt = new Set(atRest);
  const pictured = new Map<string, SidedPictures>([[actionStep([]), pictures]]);
  const unreportedIn = (facts: JudgedFact[], known: Set<string>): JudgedFact[] =>
    isUnjudged ? [] : factsOfAction(facts).filter((fact) => isUnreported(fact, known));

  async function picturesBefore({ labels }: ExploredAction): Promise<SidedPictures> {
    const parent = labels.slice(0, -1);
    const own = pictured.get(actionStep(parent));
    return own ? { ...own } : { source: pictureOf(await run.reference.storedPage(placeOf(page, parent))) };
  }

  async function judge(
    action: ExploredAction,
    first: OpenPair,
    release: (() => void) | undefined,
    turn: Promise<unknown> | undefined,
  ): Promise<Examined | undefined> {
    const { place } = first.target.capture;
    const before: SidedPictures = {};
    const reopen = repeater.of(action, place, before);
    let [pages, variesOnOne] = [first, false];
    const subject: Subject = {
      context,
      open: () => Promise.resolve(pages),
      close: () => Promise.resolve(release?.()),
      async recheck(pair, unconfirmed) {
        await turn;
        if (pages === first) Object.assign(before, await picturesBefore(action));
        return recheckBy(
          run,
          context,
          reopen,
        )(pair, (each) => {
          const unreported = unreportedIn(unconfirmed(each), reported);
          variesOnOne = pages === first && unreported.some(({ oneSided }) => oneSided);
          return variesOnOne ? [] : unreported;
        });
      },
    };
    let judged = await checkPage(run, subject);
    // Where the repeat differs on one app, an earlier action has most likely left a trace there that no look showed.
    if (variesOnOne) {
      debug(`${place.route}: ${place.step}: beginning again, on pages that no other action has touched`);
      const [target, reference] = (await mapInPool(run.reference.sides.toReversed(), 1, (side) =>
        reopen(
          side,
          { parts: new Set(['screenshot']), saveScreenshot: saveAs(run, screenshotFile(side, place)) },
          0,
        ),
      )) as [OpenPage, OpenPage?];
      pages = { target, reference };
      judged = await checkPage(run, subject);
    }
    if (!judged) return undefined;
    for (const id of factsOfAction(judged.facts).flatMap(idsOf)) reported.add(id);
    const [source, target] = [pages.reference?.capture, pages.target.capture];
    pictured.set(actionStep(action.labels), { source: pictureOf(source), target: pictureOf(target) });
    return {
      page: judged,
      stored: {
        place,
        labels: action.labels,
        flow: flowText(action, place),
        before,
        control: { source: controlIn(source), target: controlIn(target) },
        unjudged: isUnjudged || undefined,
      },
    };
  }

  async function examine(action: ExploredAction, pair: Pair, operators: Operator[]): Promise<void> {
    const { place } = pair.target;
    const suspects = unreportedIn((await judgeCaptures(run, pair, context)).facts, lookedAt);
    // Only pictures can tell whether two canvases show the same.
    const needsPictures =
      suspects.length > 0 || [pair.target, pair.reference].some((one) => one?.effect?.redraws);
    if (!needsPictures && !keepsAll) return;
    if (suspects.length > 0)
      debug(`${place.route}: ${place.step}: ${suspects.map(({ message }) => message).join('; ')}`);
    for (const id of suspects.flatMap(idsOf)) lookedAt.add(id);

    async function open(operator: Operator): Promise<OpenPage> {
      const { shows, restyles, toggles, leaves, write } = operator.capture().effect ?? {};
      const isPictured = needsPictures || ((shows ?? restyles ?? toggles) && !leaves && !write);
      const capture = isPictured
        ? await operator.withScreenshot(saveAs(run, screenshotFile(operator.side, place)))
        : operator.capture();
      return { ...closedPage(capture), visit: operator.isSpent() ? undefined : operator.visit };
    }
    await judging.at(-MAX_WAITING);
    const [target, source] = (await Promise.all(operators.map(open))).reverse() as [OpenPage, OpenPage?];
    const pages = { target, reference: source ?? (pair.reference && closedPage(pair.reference)) };
    await new Promise<void>((release, reject) => {
      // A repeat that writes must not change the backend under the next action.
      const judged = judge(action, pages, page.writes ? undefined : release, judging.at(-1));
      judging.push(judged);
      judged.then(() => release(), reject);
    });
  }

  return {
    examine,
    finish: async () => (await Promise.all(judging)).flatMap((one) => one ?? []),
    async close() {
      await Promise.allSettled(judging);
      await repeater.close();
    },
  };
}
