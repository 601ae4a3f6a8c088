// Keeps the two apps in step and in a known state. A page is loaded anew only where no action has led back to one.
import { changeBetween } from '../../compare/effect.js';
import type { ExploredAction, Capture, Effect, Place } from '../../model/index.js';
import { textOf, valueOf } from '../../model/index.js';
import { debugLog } from '../../util/debug.js';
import { mapInPool } from '../../util/pool.js';
import type { PageContext } from '../context.js';
import { type ExploredPage, openOperator, type Operator, withoutJump } from './operator.js';

const debug = debugLog('explore');

type Rows = (string[] | undefined)[];

interface Stop {
  /** One for each app that is visited, the reference's first. */
  captures: Capture[];
  /** What led here, and which of its labels. Absent for the page at rest. */
  by?: { action: ExploredAction; index: number };
}

export interface Position {
  /** Brings the apps to where the action's own steps start, or with none to the page at rest. */
  reach(action?: ExploredAction): Promise<Operator[]>;
  /** Does an action's own steps, from where `reach` has left the apps. */
  act(action: ExploredAction, place: Place, rows?: Rows): Promise<Capture[]>;
  close(): Promise<void>;
}

function looksAlike(before: Capture, after: Capture): boolean {
  const [was, is] = [valueOf(before.parts.outline), valueOf(after.parts.outline)];
  const [from, to] = [before, after].map(({ navigation }) => withoutJump(navigation.finalUrl));
  if (!was || !is || from !== to || textOf(was, 0) !== textOf(is, 0)) return false;
  const focused = { before: valueOf(before.parts.page)?.focus, after: valueOf(after.parts.page)?.focus };
  const { shows, restyles } = changeBetween(was, is, focused);
  return !shows && !restyles;
}

const effectsAt = ({ captures }: Stop): Effect[] => captures.flatMap(({ effect }) => effect ?? []);

/** It changed something that a look at the page cannot show to be undone. */
const leavesTraces = (stop: Stop): boolean =>
  effectsAt(stop).some(({ redraws, rows, stores }) => Boolean(rows ?? stores[0] ?? redraws));

/** Its own effects say so, even where the page has changed by being scrolled. */
const isIdle = (stop: Stop): boolean =>
  !leavesTraces(stop) &&
  effectsAt(stop).every(
    ({ shows, restyles, toggles, address, failure }) => !(shows ?? restyles ?? toggles ?? address ?? failure),
  );

/** A box that was ticked, or a section that was unfolded, mostly goes back at a second click, and a filter once it is cleared. */
function undoOf(stop: Stop): Stop['by'] {
  const { action, index = 0 } = stop.by ?? {};
  const [step] = action?.steps[index] ?? [];
  const effects = effectsAt(stop);
  if (
    !action ||
    leavesTraces(stop) ||
    effects.some(({ address, write, failure }) => address ?? write ?? failure)
  )
    return undefined;
  if (step?.action === 'fill')
    return { index, action: { ...action, steps: action.steps.with(index, [{ ...step, text: '' }]) } };
  const isToggle =
    step?.action === 'click' &&
    !/^click (tab|radio|option) /.test(action.labels[index] ?? '') &&
    effects.every(
      ({ opensLayer, toggles, shows = 'shows' }) =>
        !opensLayer && (toggles ?? /^(shows|opens|hides)/.test(shows)),
    );
  return isToggle ? stop.by : undefined;
}

export function createPosition(run: PageContext, page: ExploredPage): Position {
  let operators: Operator[] = [];
  /** From the page at rest to where the apps are. */
  let stops: Stop[] = [];

  async function close(): Promise<void> {
    await Promise.all(operators.splice(0).map((one) => one.close()));
  }

  async function step(
    action: ExploredAction,
    index: number,
    place: Place,
    rows: Rows = [],
  ): Promise<Capture[]> {
    // Two apps may share a backend, so they take turns where writes get through.
    const captures = await mapInPool([...operators.entries()], page.writes ? 1 : 2, ([at, operator]) =>
      operator.act(action, index, place, rows[at]),
    );
    stops.push({ captures, by: { action, index } });
    return captures;
  }

  /** Cuts the way short where it has come back to one of its first stops. */
  function isBackWithin(length: number): boolean {
    const now = stops.at(-1)?.captures ?? [];
    const earlier = stops.findLastIndex(
      ({ captures }, at) =>
        at <= length &&
        !stops.slice(at + 1).some(leavesTraces) &&
        captures.every((capture, side) => looksAlike(capture, now[side] as Capture)),
    );
    if (earlier >= 0) stops = stops.slice(0, earlier + 1);
    return earlier >= 0;
  }

  async function goBackWithin(length: number): Promise<boolean> {
    const last = stops.at(-1);
    if (!last || operators.some((one) => one.isSpent())) return false;
    if (stops.length - 1 <= length) return true;
    if (stops.length - 2 <= length && isIdle(last)) {
      stops.pop();
      return true;
    }
    if (isBackWithin(length)) return true;
    const undo = stops.length - 2 <= length && !page.writes && undoOf(last);
    if (!undo) return false;
    await step(undo.action, undo.index, page.place);
    return isBackWithin(length);
  }

  return {
    async reach(action) {
      const labels = action?.labels.slice(0, -1) ?? [];
      const parting = labels.findIndex((label, at) => stops[at + 1]?.by?.action.labels[at] !== label);
      if (!(await goBackWithin(parting < 0 ? labels.length : parting))) {
        debug(`${page.place.route}: loading`);
        await close();
        operators = await Promise.all(run.reference.sides.map((side) => openOperator(run, page, side)));
        stops = [{ captures: operators.map((one) => one.capture()) }];
      }
      for (let index = stops.length - 1; action && index < labels.length; index++)
        await step(action, index, page.place);
      return operators;
    },
    act: (action, place, rows) => step(action, action.labels.length - 1, place, rows),
    close,
  };
}
