// What a mouse and a keyboard find on a page. Nodes are indexes into the outline of the page at rest.
import type { State } from './states.js';

/**
 * In each, every element that can be is in that state at once, so a page costs one reading. `hover-around` leaves the
 * controls out, whose own styles would hide what a hovered ancestor gives them.
 */
export interface InputState extends State {
  kind: 'hover' | 'hover-around' | 'pressed' | 'focus';
}

interface InputSurvey {
  /** Elements whose looks in a state are not known, since like elements were sampled. */
  leftOut: number[];
  /** How many elements the mouse or the Tab key did not try. */
  untried: number;
  /** For each state, a hash of its declarations whose effect only a picture shows. */
  pictureOnlyStyles: Partial<Record<InputState['kind'], string>>;
}

export interface Cursor {
  node: number;
  /** Empty where the page has drawn the element anew since it was read. */
  value: string;
  /** The selector that sets it, and that rule's file. */
  rule?: string;
  file?: string;
}

export interface PointerSurvey extends InputSurvey {
  /** Those in which the page may look otherwise than at rest. */
  states: InputState['kind'][];
  /** Only of the elements whose cursor is not their parent's. */
  cursors: Cursor[];
  /** Those of a `title`, and those that a script opens. */
  tooltips: { node: number; text: string }[];
}

export interface KeyboardSurvey extends InputSurvey {
  /** In the order in which Tab reaches them. */
  stops: number[];
  /** False where the walk ended at a trap or at its limit. */
  isComplete: boolean;
  /** The stops that Tab cannot leave. */
  trap?: number[];
  /** Stops that cannot be seen even while they have the focus. They may be in no outline, so their words name them. */
  unseen: { node: number; words: string }[];
  /** By node, what takes a control out of the Tab order, such as `tabindex="-1"`. `replaced`: the page drew it anew. */
  excluded: Record<number, string>;
  /** By node, its ARIA states, such as `expanded`. */
  aria: Record<number, Record<string, string>>;
}

export interface InputAgent {
  /** Sends each element that may react the events of a mouse that passes over it. */
  surveyPointer(): Promise<Omit<PointerSurvey, 'cursors'> & { hoverSetsCursor: boolean }>;
  readCursors(): Cursor[];
  beginTabWalk(): Promise<void>;
  /** After each press of Tab. False when the walk is over. */
  noteTabStop(): Promise<boolean>;
  endTabWalk(): Promise<KeyboardSurvey>;
  hasInputState(kind: InputState['kind']): boolean;
  /** Repeats what scripts did in that state. Returns the pseudo-classes to force on each of the agent's `forcedElements`. */
  enterInputState(kind: InputState['kind']): string[][];
  leaveInputState(): void;
}
