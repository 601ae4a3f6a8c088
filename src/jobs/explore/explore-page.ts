// Explores one page, breadth first: each control, how what it opens is left, and then the controls that it has opened.
import { pairOutlines, sourceOf, targetOf } from '../../compare/pairing/pairing.js';
import type {
  ExploredAction,
  Capture,
  Control,
  ControlOutcome,
  ExploreSettings,
  Locator,
  Pair,
} from '../../model/index.js';
import { actionStep, areComparable, closest, describeEffect, valueOf } from '../../model/index.js';
import { debugLog, logAndReturn } from '../../util/debug.js';
import type { PageContext } from '../context.js';
import { actionOn, dismissalsOf, INERT, inTurns, labelOf, REASONS, reasonToLeave, toRow } from './actions.js';
import { createExaminer, type Examined, type Examining, placeOf } from './examine.js';
import type { ExploredPage, Operator } from './operator.js';
import { createPosition } from './position.js';

const debug = debugLog('explore');

/** A control, and what becomes of it. */
export interface Candidate {
  control: Control;
  outcome: ControlOutcome;
}

export const controlsOf = (capture: Capture | undefined): Control[] =>
  valueOf(capture?.parts.controls)?.list ?? [];

/** The controls to operate, in their order, and the outcomes of the rest. `others` are the other app's. */
export function sortOut(
  controls: Control[],
  others: Control[],
  keyOf: (control: Control, twin?: Control) => string,
  after?: string[],
): { candidates: Candidate[]; leftOut: ControlOutcome[] } {
  const twins = new Map(others.map((one) => [one.name, one]));
  const all = controls.flatMap((control): Candidate[] => {
    const [{ name }, twin] = [control, twins.get(control.name)];
    const reason = reasonToLeave(control, twin);
    return reason === INERT
      ? []
      : [{ control, outcome: { key: keyOf(control, twin), name, count: 1, after, reason } }];
  });
  const unlisted = all.flatMap(({ control: { more }, outcome: { key, name, reason = REASONS.alike } }) =>
    more ? { key: `${key} more`, name: `${more} more like ${name}`, count: more, after, reason } : [],
  );
  return {
    candidates: inTurns(all.filter(({ outcome }) => !outcome.reason)),
    leftOut: [...all.flatMap(({ outcome }) => (outcome.reason ? outcome : [])), ...unlisted],
  };
}

/** The apps as they stand, the reference's first, with the controls that each shows. */
interface Shown {
  operators: Operator[];
  controls: Control[][];
}

const shownBy = async (operators: Operator[]): Promise<Shown> => ({
  operators,
  controls: await Promise.all(operators.map((one) => one.controls())),
});

/** Each of the reference's controls, as a node of the target's outline. */
function counterparts(
  controls: Control[],
  { operators, controls: [own = [], others = []] }: Shown,
): (number | undefined)[] {
  const [before, after] = operators.map((one) => valueOf(one.capture().parts.outline));
  const pairing = before && after && pairOutlines(before, after);
  return controls.map(({ node, name }) => {
    const paired = pairing && targetOf(pairing, node);
    const isControl = others.some((one) => one.node === paired);
    // A namesake that is another control's counterpart is not this one.
    const isFree = (other: Control): boolean =>
      !pairing || !own.some((one) => one.node === sourceOf(pairing, other.node));
    return isControl ? paired : (others.find((one) => one.name === name && isFree(one))?.node ?? paired);
  });
}

/** With one app, its locators serve for both. */
async function locatorsOf(controls: Control[], shown: Shown): Promise<(Locator | null | undefined)[][]> {
  const [leader, follower] = shown.operators as [Operator, Operator?];
  const locate = ({ visit }: Operator, nodes: (number | undefined)[]): Promise<(Locator | null)[]> =>
    visit
      .ask(
        'locate',
        nodes.map((node) => node ?? -1),
      )
      .catch(logAndReturn('locating controls', []));
  const [own, others = own] = await Promise.all([
    locate(
      leader,
      controls.map(({ node }) => node),
    ),
    follower && locate(follower, counterparts(controls, shown)),
  ]);
  return controls.map((_, index) => [own[index], others[index]]);
}

/** Why an action shows nothing of the target. A control that the target has lost is a finding of its page. */
function reasonToDiscard({ target, reference }: Pair): string | undefined {
  const [before, failure] = [reference?.effect, target.effect?.failure];
  if (before?.failure !== undefined) return REASONS.unusable(before.failure);
  if (failure === undefined) return undefined;
  if (before && /^(nothing matches|there is no number)|is there, but hidden$/.test(failure))
    return REASONS.unpaired;
  // Where the reference does something, that is a finding.
  return before && describeEffect(before) ? undefined : REASONS.unusable(failure);
}

/** The controls that an action has brought out, as opposed to those that were there, or that scrolling to it showed. */
function openedIn({ effect, parts }: Capture, controls: Control[], before: Control[]): Control[] {
  const outline = valueOf(parts.outline);
  const known = new Set(before.flatMap(({ name, like }) => [name, like]));
  return controls.filter(
    ({ name, like, node }) =>
      !known.has(name) &&
      !known.has(like) &&
      // The control itself is often renamed by its effect.
      node !== effect?.control &&
      outline &&
      closest(outline, node, (_, at) => effect?.changed[at] !== undefined) !== undefined,
  );
}

interface Queued {
  action: ExploredAction;
  /** That of its control. A dismissal has none. */
  outcome?: ControlOutcome;
  /** What the first of its kind has opened stands for what this one opens. */
  isSecond?: true;
}

export interface Explored {
  outcomes: ControlOutcome[];
  actionCount: number;
  examined: Examined[];
}

export interface Work extends Omit<Examining, 'isUnjudged'> {
  /** As the page's visit found them, less those that another page has. */
  candidates: Candidate[];
  /** The labels of the controls that must not be operated. */
  forbidden: string[];
  /** The actions of a baseline. */
  approved: ExploredAction[];
}

export async function explorePage(
  run: PageContext,
  page: ExploredPage,
  work: Work,
  { depth, limit }: ExploreSettings,
): Promise<Explored> {
  const position = createPosition(run, page);
  const isBaseline = run.reference.kind === 'baseline';
  const examiner = createExaminer(run, page, {
    ...work,
    isUnjudged: isBaseline && work.approved.length === 0,
  });
  const approved = new Map(work.approved.map((action) => [actionStep(action.labels), action]));
  const explored: Explored = { outcomes: [], actionCount: 0, examined: [] };
  const queue: Queued[] = [];
  /** The actions that were done, and whether the apps could be explored further from there. */
  const done = new Map<string, boolean>();
  /** The reference's controls at rest, and after each action whose own are explored. */
  const controlsAfter = new Map<string, Control[]>();

  async function enqueue(candidates: Candidate[], shown: Shown, parent?: ExploredAction): Promise<void> {
    explored.outcomes.push(...candidates.map(({ outcome }) => outcome));
    const chosen = candidates.slice(0, Math.max(0, limit - queue.length));
    for (const { outcome } of candidates.slice(chosen.length)) outcome.reason = REASONS.limit(limit);
    const outline = valueOf(shown.operators[0]?.capture().parts.outline);
    if (chosen.length === 0 || !outline) return;
    const locators = await locatorsOf(
      chosen.map(({ control }) => control),
      shown,
    );
    for (const [index, { control, outcome }] of chosen.entries()) {
      const [source, target] = locators[index] ?? [];
      if (source && target)
        queue.push({
          action: actionOn(control, { source, target }, outline, parent),
          outcome,
          isSecond: control.isSecond,
        });
      else outcome.reason = source ? REASONS.unpaired : REASONS.unusable('no locator finds it');
    }
  }

  async function enqueueOpened(
    action: ExploredAction,
    operators: Operator[],
    parentKey: string,
  ): Promise<void> {
    const capture = (operators[0] as Operator).capture();
    if (Object.keys(capture.effect?.changed ?? {}).length === 0) return;
    const { labels, hovers, subject } = action;
    const all = await shownBy(operators);
    // Each row brings out a button of the same name.
    const named = (controls: Control[] = []): Control[] =>
      hovers ? controls.map((one) => ({ ...one, name: `${one.name} in ${subject}` })) : controls;
    const [own = [], others] = all.controls;
    controlsAfter.set(actionStep(labels), own);
    const opened = openedIn(capture, own, controlsAfter.get(actionStep(labels.slice(0, -1))) ?? []);
    const { candidates, leftOut } = sortOut(
      named(opened.filter(({ kind }) => !hovers || kind !== 'hover')),
      named(others),
      ({ name }) => `${parentKey} ${name}`,
      labels,
    );
    explored.outcomes.push(...leftOut);
    await enqueue(candidates, { operators, controls: all.controls.map(named) }, action);
  }

  async function perform({ action: planned, outcome, isSecond }: Queued): Promise<void> {
    const id = actionStep(planned.labels);
    // A baseline's effect is that of its own steps.
    let action = approved.get(id) ?? planned;
    const place = placeOf(page, action.labels);
    const operators = await position.reach(action);
    const { pane } = action;
    const rows = pane && (await Promise.all(operators.map((one) => one.readRows(pane[one.side]))));
    if (rows && !approved.has(id)) action = toRow(action, rows);
    const [target, source] = (await position.act(action, place, rows)).toReversed() as [Capture, Capture?];
    const reference = source ?? (await run.reference.storedPage(place));
    const reason = reasonToDiscard({ target, reference });
    debug(`${place.route}: ${id}: ${reason ?? (source ?? target).effect?.shows ?? 'the same content'}`);
    done.set(id, false);
    const isUnapproved = isBaseline && !reference && !action.hovers;
    if (outcome) outcome.reason = reason ?? (isUnapproved ? REASONS.unapproved : undefined);
    if (reason !== undefined || !target.effect) return;
    if (action.hovers) return enqueueOpened(action, operators, outcome?.key ?? '');

    explored.actionCount++;
    await examiner.examine(action, { target, reference }, operators);

    const effects = { source: reference?.effect ?? target.effect, target: target.effect };
    const goesOn = areComparable(effects) && !pane;
    done.set(id, goesOn);
    if (!outcome || !(goesOn || (effects.source.leaves && effects.target.leaves))) return;
    if (goesOn && !isSecond && action.labels.length < depth)
      await enqueueOpened(action, operators, outcome.key);
    // Where a click outside already closes a dialog on one app alone, it would do so again over each menu in that dialog.
    const hasDiffered = ({ labels }: ExploredAction): boolean =>
      action.labels.some(
        (_, length) => done.get(actionStep([...labels.slice(0, length), ...labels.slice(-1)])) === false,
      );
    for (const dismissal of dismissalsOf(action, effects.source))
      if (!hasDiffered(dismissal)) await perform({ action: dismissal });
  }

  async function performQueued(from: number): Promise<void> {
    for (let next = queue[from]; next; next = queue[++from]) await perform(next);
  }

  /** A control that has lost its script is not found on the target, and only the baseline knows of it. */
  async function performApproved(): Promise<void> {
    for (const action of work.approved.toSorted((a, b) => a.labels.length - b.labels.length)) {
      const { labels, subject: name, dismisses } = action;
      const after = labels.length > 1 ? labels.slice(0, -1) : undefined;
      const isBarred =
        labels.length > depth || queue.length >= limit || work.forbidden.includes(labels[0] ?? '');
      if (dismisses || isBarred || done.has(actionStep(labels)) || (after && !done.get(actionStep(after))))
        continue;
      const outcome = { key: `${page.place.route} ${actionStep(labels)}`, name, count: 1, after };
      explored.outcomes.push(outcome);
      await performQueued(queue.push({ action, outcome }) - 1);
    }
  }

  try {
    const shown = await shownBy(await position.reach());
    const [atRest = []] = shown.controls;
    controlsAfter.set(actionStep([]), atRest);
    const onPage = new Map(atRest.map((control) => [labelOf(control), control]));
    const found = work.candidates.flatMap(({ control, outcome }) => {
      const again = onPage.get(labelOf(control));
      if (!again)
        explored.outcomes.push({ ...outcome, reason: REASONS.unusable('it is not there on every visit') });
      return again ? { control: again, outcome } : [];
    });
    await enqueue(found, shown);
    await performQueued(0);
    await performApproved();
  } finally {
    await position.close().finally(() => examiner.close());
  }
  return { ...explored, examined: await examiner.finish() };
}
