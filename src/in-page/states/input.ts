// The part of the agent that hovers and tabs.
import type { InputAgent } from '../../model/page/input-states.js';
import type { LiveOutline } from '../read/outline.js';
import { replay } from './effects.js';
import { beginTabWalk, type TabWalk } from './keyboard.js';
import { readCursors, stagedStates, surveyPointer } from './pointer.js';

let walk: TabWalk | undefined;
let undoEffects: (() => void) | undefined;
let forced: Element[] = [];

/** Those of the state that was last entered. Only the browser can force a pseudo-class on them. */
export const forcedElements = (): Element[] => forced;

function begun(): TabWalk {
  if (!walk) throw new Error('the page was left during the Tab walk');
  return walk;
}

function leaveInputState(): void {
  undoEffects?.();
  undoEffects = undefined;
  forced = [];
}

export const inputAgent = (outlineAtRest: () => LiveOutline): InputAgent => ({
  surveyPointer: () => surveyPointer(outlineAtRest()),
  readCursors: () => readCursors(outlineAtRest()),
  beginTabWalk: async () => void (walk = await beginTabWalk(outlineAtRest())),
  noteTabStop: () => begun().noteStop(),
  endTabWalk: () => begun().end(),
  hasInputState: (kind) => stagedStates.has(kind),
  enterInputState(kind) {
    leaveInputState();
    const staged = stagedStates.get(kind);
    if (!staged) throw new Error('the page was left before its states were read');
    undoEffects = replay(staged.effects);
    forced = [...staged.forced.keys()].filter((element) => element.isConnected);
    return forced.map((element) => staged.forced.get(element) ?? []);
  },
  leaveInputState,
});
