// The `pointer` and `keyboard` checks on an open page. Nothing is clicked, and the page's writes are held back.
import { revealSheets } from '../../capture/states.js';
import type { Visit } from '../../capture/visit.js';
import { CANNOT_HOLD_WRITES, holdWrites } from '../../capture/write-guard.js';
import { ownDifferences, sidesIn } from '../../checks/states/input-changes.js';
import type { Diff } from '../../compare/compare.js';
import { hasUnconfirmedStyle } from '../../compare/states/states.js';
import {
  AGENT,
  type Comparison,
  type InputState,
  type KeyboardSurvey,
  type PointerSurvey,
  type Side,
} from '../../model/index.js';
import { withoutApp } from '../../url/url.js';
import type { LivePage } from '../pipeline/open.js';
import type { StateDriver } from './driver.js';

const stateOf = (kind: InputState['kind']): InputState => ({ key: kind, kind });

const force = (visit: Visit, states: string[][]): Promise<void> =>
  visit.guard(Promise.resolve(visit.tab.forceStates?.(`${AGENT}.forcedElements()`, states)));

async function prepare(visit: Visit): Promise<void> {
  await holdWrites(visit);
  await revealSheets(visit);
}

async function leave({ visit }: LivePage): Promise<void> {
  await Promise.all([force(visit, []), visit.ask('leaveInputState')]);
}

async function surveyPointer(page: LivePage): Promise<PointerSurvey> {
  const { visit, capture } = page;
  await prepare(visit);
  const { hoverSetsCursor, ...survey } = await visit.ask('surveyPointer');
  // A cursor shows only on a hovered element.
  if (hoverSetsCursor) await enter(page, stateOf('hover'));
  const cursors = await visit.ask('readCursors');
  if (hoverSetsCursor) await leave(page);
  const relative = (file?: string): string | undefined => file && withoutApp(capture.appUrl, file);
  return { ...survey, cursors: cursors.map((cursor) => ({ ...cursor, file: relative(cursor.file) })) };
}

async function surveyKeyboard({ visit }: LivePage): Promise<KeyboardSurvey> {
  await prepare(visit);
  await visit.ask('beginTabWalk');
  do await visit.guard(visit.tab.input.press(['Tab']));
  while (await visit.ask('noteTabStop'));
  return visit.ask('endTabWalk');
}

/** A survey leaves in the page what its states are made of. A second visit has had none. */
async function enter(page: LivePage, { kind }: InputState): Promise<void> {
  const { visit } = page;
  if (!(await visit.ask('hasInputState', kind)))
    await (kind === 'focus' ? surveyKeyboard : surveyPointer)(page);
  await force(visit, await visit.ask('enterInputState', kind));
}

const shared = {
  enter,
  leave,
  unsupportedReason({ visit: { tab } }: LivePage): string | undefined {
    if (!tab.holdWrites) return `${CANNOT_HOLD_WRITES}, so uiv neither hovers nor tabs in it`;
    return tab.forceStates ? undefined : 'this browser cannot force an element into a state';
  },
  ownDifferences: (
    comparison: Comparison,
    atRest: Comparison,
    { source, target }: Record<Side, PointerSurvey | KeyboardSurvey>,
  ) =>
    ownDifferences({ comparison }, atRest, sidesIn({ comparison }, atRest), {
      source: source.leftOut,
      target: target.leftOut,
    }),
  /** Where the pages differ at rest, so do their pixels, and a picture can only confirm a style that was read. */
  needsPictures: (
    { kind }: InputState,
    { source, target }: Record<Side, PointerSurvey | KeyboardSurvey>,
    rest: Diff,
    inState: Diff,
  ) =>
    source.pictureOnlyStyles[kind] !== target.pictureOnlyStyles[kind] &&
    (rest.differences.length === 0 || hasUnconfirmedStyle(inState, rest)),
};

const POINTER_STATES = ['hover', 'hover-around', 'pressed'] as const;

export const pointerDriver: StateDriver<PointerSurvey, InputState> = {
  ...shared,
  check: 'pointer',
  continues: () => true,
  survey: surveyPointer,
  plan: ({ source, target }) =>
    POINTER_STATES.filter((kind) => [...source.states, ...target.states].includes(kind)).map(stateOf),
  // A later version of the page may have a state that this one lacks.
  planAlone: ({ states }) =>
    POINTER_STATES.filter((kind) => kind !== 'hover-around' || states.includes(kind)).map(stateOf),
};

export const keyboardDriver: StateDriver<KeyboardSurvey, InputState> = {
  ...shared,
  check: 'keyboard',
  survey: surveyKeyboard,
  plan: ({ source, target }) =>
    source.stops.length > 0 && target.stops.length > 0 ? [stateOf('focus')] : [],
  planAlone: ({ stops }) => (stops.length > 0 ? [stateOf('focus')] : []),
};
