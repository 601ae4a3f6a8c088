// Does an action again, on a page that only its own steps have touched.
import type { Capture, ExploredAction, Place, Side, SidedPictures } from '../../model/index.js';
import { pictureOf } from '../../model/index.js';
import { screenshotFile } from '../../store/file-name.js';
import type { PageContext } from '../context.js';
import { closedPage, saveAs } from '../pipeline/open.js';
import type { Reopen } from '../pipeline/recheck.js';
import { type ExploredPage, openOperator, type Operator } from './operator.js';

export interface Repeater {
  /** Adds to `before` the pictures that it lacks, of what comes before the action's own steps. */
  of(action: ExploredAction, place: Place, before: SidedPictures): Reopen;
  close(): Promise<void>;
}

/** A page is kept after its repeat, since the next action may go on from there. */
interface Kept {
  operator: Operator;
  labels: string[];
  laterMs: number;
}

export function createRepeater(run: PageContext, page: ExploredPage): Repeater {
  const kept = new Map<Side, Kept>();
  /** Asking takes many requests, and every repeat would get the same answer. */
  const loadVaries: Partial<Record<Side, boolean>> = {};

  async function startOf({ labels }: ExploredAction, side: Side, laterMs: number): Promise<Kept> {
    const last = kept.get(side);
    kept.delete(side);
    const isOnTheWay =
      last?.laterMs === laterMs &&
      last.labels.length < labels.length &&
      last.labels.every((label, at) => label === labels[at]);
    if (isOnTheWay && !last.operator.isSpent()) return last;
    await last?.operator.close();
    return { operator: await openOperator(run, page, side, { laterMs }), labels: [], laterMs };
  }

  const isNondeterministic = async (operator: Operator, capture: Capture): Promise<boolean> =>
    (await operator.isNondeterministic(capture)) ||
    (loadVaries[operator.side] ??= await operator.isNondeterministic(operator.loaded));

  return {
    of:
      (action, place, before) =>
      async (side, { parts, saveScreenshot }, laterMs) => {
        const { operator, labels: done } = await startOf(action, side, laterMs);
        kept.set(side, { operator, labels: action.labels, laterMs });
        const last = action.labels.length - 1;
        for (let index = done.length; index < last; index++) await operator.act(action, index, place);
        before[side] ??= pictureOf(
          await operator.withScreenshot(
            saveAs(run, screenshotFile(side, place).replace(/png$/, 'before.png')),
          ),
        );
        const rows = action.pane && (await operator.readRows(action.pane[side]));
        const capture = await operator.act(action, last, place, rows);
        return {
          ...closedPage(parts.has('screenshot') ? await operator.withScreenshot(saveScreenshot) : capture),
          visit: operator.isSpent() ? undefined : operator.visit,
          isNondeterministic: () => isNondeterministic(operator, capture),
        };
      },
    async close() {
      await Promise.all([...kept.values()].map(({ operator }) => operator.close()));
    },
  };
}
