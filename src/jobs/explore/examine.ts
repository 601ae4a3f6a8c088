// Takes one action through the page pipeline, if its two effects differ or a baseline is to keep it.
import { factsOfAction, idsOf, isNews } from '../../judge/explore/results.js';
import type { JudgedPage } from '../../judge/judged-page.js';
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
import { actionStep, annotate, ok, pictureOf, valueOf } from '../../model/index.js';
import { screenshotFile } from '../../store/file-name.js';
import { debugLog } from '../../util/debug.js';
import type { PageContext } from '../context.js';
import { checkPage, judgeCaptures } from '../pipeline/check-page.js';
import { closedPage, type OpenPage } from '../pipeline/open.js';
import { recheckBy, type Reopen } from '../pipeline/recheck.js';
import { flowText } from './flow-text.js';
import { type ExploredPage, openOperator, type Operator } from './operator.js';

const debug = debugLog('explore');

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

/** Nothing for an action that showed nothing new. `operators` still show its effect. */
export type Examine = (
  action: ExploredAction,
  pair: Pair,
  operators: Operator[],
) => Promise<Examined | undefined>;

export function createExaminer(
  run: PageContext,
  page: ExploredPage,
  { atRest, pictures, isUnjudged }: Examining,
): Examine {
  const { context } = page;
  const keepsAll = run.reference.kind !== 'source';
  const reported = new Set(atRest);
  /** Those too that a picture or a second visit has disproved. */
  const lookedAt = new Set(atRest);
  const newsIn = (facts: JudgedFact[], known: Set<string>): JudgedFact[] =>
    isUnjudged ? [] : factsOfAction(facts).filter((fact) => isNews(fact, known));
  const saveAs =
    (path: string) =>
    (png: Uint8Array): Promise<string> =>
      run.folder.write(path, png).then(() => path);

  /** Does the action again on a page that is loaded anew, and pictures what comes before its last steps. */
  function repeater(action: ExploredAction, place: Place, before: SidedPictures): Reopen {
    const last = action.labels.length - 1;
    return async (side, { parts, saveScreenshot }, laterMs) => {
      const operator = await openOperator(run, page, side, laterMs);
      for (let index = 0; index < last; index++) await operator.act(action, index, place);
      before[side] ??= pictureOf(
        await operator.withScreenshot(saveAs(screenshotFile(side, place).replace(/png$/, 'before.png'))),
      );
      const rows = action.pane && (await operator.readRows(action.pane[side]));
      const capture = await operator.act(action, last, place, rows);
      return {
        ...closedPage(parts.has('screenshot') ? await operator.withScreenshot(saveScreenshot) : capture),
        isNondeterministic: () => operator.isNondeterministic(),
        close: () => operator.close(),
      };
    };
  }

  async function picturesBefore({ labels }: ExploredAction): Promise<SidedPictures> {
    if (labels.length === 1) return { ...pictures };
    return { source: pictureOf(await run.reference.storedPage(placeOf(page, labels.slice(0, -1)))) };
  }

  return async (action, pair, operators) => {
    const { place } = pair.target;
    const suspects = newsIn((await judgeCaptures(run, pair, context)).facts, lookedAt);
    // Only pictures can tell whether two canvases show the same.
    const needsPictures =
      suspects.length > 0 || [pair.target, pair.reference].some((one) => one?.effect?.redraws);
    if (!needsPictures && !keepsAll) return undefined;
    if (suspects.length > 0)
      debug(`${place.route}: ${place.step}: ${suspects.map(({ message }) => message).join('; ')}`);

    async function open(operator: Operator): Promise<OpenPage> {
      const { shows, restyles, toggles, leaves, write } = operator.capture().effect ?? {};
      const isPictured = needsPictures || ((shows ?? restyles ?? toggles) && !leaves && !write);
      const capture = isPictured
        ? await operator.withScreenshot(saveAs(screenshotFile(operator.side, place)))
        : operator.capture();
      // Its controls are found anew in every run.
      const stored = annotate(capture, { parts: { controls: ok({ scripts: '', styles: '', list: [] }) } });
      return { ...closedPage(stored), visit: operator.isSpent() ? undefined : operator.visit };
    }
    const [target, source] = (await Promise.all(operators.map(open))).reverse() as [OpenPage, OpenPage?];
    const before = await picturesBefore(action);
    const judged = await checkPage(run, {
      context,
      open: () =>
        Promise.resolve({ target, reference: source ?? (pair.reference && closedPage(pair.reference)) }),
      close: () => Promise.resolve(),
      recheck: (first, unconfirmed) =>
        recheckBy(
          run,
          context,
          repeater(action, place, before),
        )(first, (each) => newsIn(unconfirmed(each), reported)),
    });
    if (!judged) return undefined;
    const found = factsOfAction(judged.facts);
    for (const id of found.flatMap(idsOf)) reported.add(id);
    for (const id of [...suspects, ...found].flatMap(idsOf)) lookedAt.add(id);
    return {
      page: judged,
      stored: {
        place,
        labels: action.labels,
        flow: flowText(action, place),
        before,
        control: { source: controlIn(pair.reference), target: controlIn(pair.target) },
        unjudged: isUnjudged || undefined,
      },
    };
  };
}
