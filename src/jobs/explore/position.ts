// Keeps the two apps in step and in a known state. A page is loaded anew only where no action has led back to one.
import { changeBetween } from '../../compare/effect.js';
import type { ExploredAction, Capture, Effect, Place, Side, Step } from '../../model/index.js';
import { textOf, valueOf } from '../../model/index.js';
import { debugLog } from '../../util/debug.js';
import { mapInPool } from '../../util/pool.js';
import type { PageContext } from '../context.js';
import { ESCAPE } from './actions.js';
import { type ExploredPage, openOperator, type Operator, withoutJump } from './operator.js';

const debug = debugLog('explore');

/** Loading both apps anew costs about as much as three actions. */
const MAX_UNDOS = 2;
const ONE_OF_A_GROUP = /^click (tab|radio|option) /;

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

/** The steps on the way to an action are neither hovers nor dismissals, whatever it is itself. */
const partOf = (action: ExploredAction, index: number): ExploredAction =>
  index < action.labels.length - 1 ? { ...action, hovers: undefined, dismisses: undefined } : action;

const effectsAt = ({ captures }: Stop): Effect[] => captures.flatMap(({ effect }) => effect ?? []);

/** It changed something that a look at the page cannot show to be undone. */
const leavesTraces = (stop: Stop): boolean =>
  effectsAt(stop).some(({ redraws, rows, stores }) => Boolean(rows ?? stores[0] ?? redraws));

/** Its own effects say so, even where the page has changed by being scrolled. */
const isIdle = (stop: Stop): boolean =>
  !stop.by?.action.hovers &&
  !leavesTraces(stop) &&
  effectsAt(stop).every(
    ({ shows, restyles, toggles, address, failure }) => !(shows ?? restyles ?? toggles ?? address ?? failure),
  );

/** Equal for the tabs, or the radios, that the same steps lead to. */
const groupOf = ({ action: { labels }, index }: NonNullable<Stop['by']>): string =>
  [...labels.slice(0, index), ONE_OF_A_GROUP.exec(labels[index] ?? '')?.[1]].join();

/**
 * What most likely leads back: a second click for a ticked box or an unfolded section, clearing for a filter, Escape
 * for a menu or a dialog, and for a tab the one that was `selected` before.
 */
function undoOf(stop: Stop, selected: Map<string, Stop['by']>): Stop['by'] {
  const effects = effectsAt(stop);
  if (
    !stop.by ||
    leavesTraces(stop) ||
    effects.some(({ address, write, failure }) => address ?? write ?? failure)
  )
    return undefined;
  const { action, index } = stop.by;
  const instead = (...steps: Step[]): Stop['by'] => ({
    index,
    action: { ...action, hovers: undefined, steps: action.steps.with(index, steps) },
  });
  const [first] = action.steps[index] ?? [];
  if (action.hovers) return instead();
  if (first?.action === 'fill') return instead({ ...first, text: '' });
  if (!action.labels[index]?.startsWith('click ') || action.dismisses) return undefined;
  if (effects.every(({ opensLayer }) => opensLayer)) return instead(ESCAPE);
  if (ONE_OF_A_GROUP.test(action.labels[index])) return selected.get(groupOf(stop.by));
  const isToggle = effects.every(
    ({ opensLayer, toggles, shows = 'shows' }) =>
      !opensLayer && (toggles ?? /^(shows|opens|hides)/.test(shows)),
  );
  return isToggle ? stop.by : undefined;
}

export function createPosition(run: PageContext, page: ExploredPage): Position {
  let operators: Operator[] = [];
  /** From the page at rest to where the apps are. */
  let stops: Stop[] = [];
  /** In each group, the first click that changed nothing. */
  const selected = new Map<string, Stop['by']>();

  async function close(): Promise<void> {
    await Promise.all(operators.splice(0).map((one) => one.close()));
  }

  /** A socket or a worker makes a load wait seconds for silence. Later loads wait only for what the first one showed. */
  const settledHashes = new Map<Side, string | undefined>();

  async function load(side: Side): Promise<Operator> {
    const settledHash = settledHashes.get(side);
    const operator = await openOperator(run, page, side, { settledHash });
    if (!settledHashes.has(side)) settledHashes.set(side, operator.loadedHash);
    if (!operator.visit.wasHurried || operator.loadedHash === settledHash) return operator;
    // The page went on from there, so it may have more news to come.
    settledHashes.set(side, undefined);
    await operator.close();
    return load(side);
  }

  async function step(
    action: ExploredAction,
    index: number,
    place: Place,
    rows: Rows = [],
  ): Promise<Capture[]> {
    // Two apps may share a backend, so they take turns where writes get through.
    const captures = await mapInPool([...operators.entries()], page.writes ? 1 : 2, ([at, operator]) =>
      operator.act(partOf(action, index), index, place, rows[at]),
    );
    const stop = { captures, by: { action: partOf(action, index), index } };
    stops.push(stop);
    if (isIdle(stop) && !selected.has(groupOf(stop.by))) selected.set(groupOf(stop.by), stop.by);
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
    if (stops.length === 0) return false;
    for (;;) {
      if (operators.some((one) => one.isSpent())) return false;
      while (stops.length - 1 > length && isIdle(stops.at(-1) as Stop)) stops.pop();
      if (stops.length - 1 <= length || isBackWithin(length)) return true;
      const undos = stops.slice(length + 1).map((stop) => undoOf(stop, selected));
      const undo = undos.at(-1);
      if (!undo || page.writes || undos.length > MAX_UNDOS || undos.includes(undefined)) return false;
      await step(undo.action, undo.index, page.place);
      if (!isBackWithin(stops.length - 3)) return false;
    }
  }

  return {
    async reach(action) {
      const labels = action?.labels.slice(0, -1) ?? [];
      const parting = labels.findIndex((label, at) => stops[at + 1]?.by?.action.labels[at] !== label);
      if (!(await goBackWithin(parting < 0 ? labels.length : parting))) {
        debug(`${page.place.route}: loading`);
        await close();
        operators = await Promise.all(run.reference.sides.map(load));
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
