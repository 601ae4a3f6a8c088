// The `pointer` and `keyboard` checks on an open page. Nothing is clicked, and the page's writes are held back.
import { revealSheets } from '../../capture/states.js';
import type { Visit } from '../../capture/visit.js';
import { CANNOT_HOLD_WRITES, holdWrites } from '../../capture/write-guard.js';
import { AGENT, type InputState, type KeyboardSurvey, type PointerSurvey } from '../../model/index.js';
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

const shared = {
  unsupportedReason({ visit: { tab } }: LivePage): string | undefined {
    if (!tab.holdWrites) return `${CANNOT_HOLD_WRITES}, so uiv neither hovers nor tabs in it`;
    return tab.forceStates ? undefined : 'this browser cannot force an element into a state';
  },
  async enter({ visit }: LivePage, { kind }: InputState): Promise<void> {
    await force(visit, await visit.ask('enterInputState', kind));
  },
  async leave({ visit }: LivePage): Promise<void> {
    await force(visit, []);
    await visit.ask('leaveInputState');
  },
  needsPictures: (
    { kind }: InputState,
    { source, target }: Record<'source' | 'target', PointerSurvey | KeyboardSurvey>,
  ) => source.pictureOnlyStyles[kind] !== target.pictureOnlyStyles[kind],
};

const POINTER_STATES = ['hover', 'hover-around', 'pressed'] as const;

export const pointerDriver: StateDriver<PointerSurvey, InputState> = {
  ...shared,
  check: 'pointer',
  tellsChangesOnce: true,
  async survey(page) {
    const { visit, capture } = page;
    await prepare(visit);
    const { hoverSetsCursor, ...survey } = await visit.ask('surveyPointer');
    // A cursor shows only on a hovered element.
    if (hoverSetsCursor) await shared.enter(page, stateOf('hover'));
    const cursors = await visit.ask('readCursors');
    if (hoverSetsCursor) await shared.leave(page);
    return {
      ...survey,
      cursors: cursors.map(({ file, ...cursor }) => ({
        ...cursor,
        file: file && withoutApp(capture.appUrl, file),
      })),
    };
  },
  plan: ({ source, target }) =>
    POINTER_STATES.filter((kind) => [...source.states, ...target.states].includes(kind)).map(stateOf),
  // A later version of the page may have a state that this one lacks.
  planAlone: ({ states }) =>
    POINTER_STATES.filter((kind) => kind !== 'hover-around' || states.includes(kind)).map(stateOf),
};

export const keyboardDriver: StateDriver<KeyboardSurvey, InputState> = {
  ...shared,
  check: 'keyboard',
  async survey({ visit }) {
    await prepare(visit);
    await visit.ask('beginTabWalk');
    do await visit.guard(visit.tab.input.press(['Tab']));
    while (await visit.ask('noteTabStop'));
    return visit.ask('endTabWalk');
  },
  plan: ({ source, target }) =>
    source.stops.length > 0 && target.stops.length > 0 ? [stateOf('focus')] : [],
  planAlone: ({ stops }) => (stops.length > 0 ? [stateOf('focus')] : []),
};
