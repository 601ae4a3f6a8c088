// What a page at rest does not show: the page when hovered, at another width, in dark mode.
import type { Picture } from '../place.js';
import type { Noise, StyleSource } from './difference.js';
import type { OutlineNode, Style } from './outline.js';
import type { LayoutFaults } from './page-parts.js';

/** The checks that compare states. Each has the part of a capture that bears its name. */
export const STATE_CHECKS = ['pointer', 'keyboard', 'media'] as const;
export type StateCheck = (typeof STATE_CHECKS)[number];

/** Plain data, from which its check can bring a page into the state again. */
export interface State {
  /** Unique within its check, and the same for both apps. */
  key: string;
  /** Such as `width` or `dark`. */
  kind: string;
}

/** An outline as its differences from the page at rest. Indexes named `base` are the rest outline's. */
export interface OutlinePatch {
  nodes: (
    | [base: number, count: number]
    | [
        base: number,
        parent: number,
        line: number,
        style: number,
        x: number,
        y: number,
        width: number,
        height: number,
      ]
    | OutlineNode
  )[];
  /** They follow the rest outline's styles. Null removes a property. */
  styles: [base: number, changes: Record<string, string | null>][];
  truncated?: true;
}

export interface StateReading<Own extends State = State> {
  state: Own;
  outline: OutlinePatch;
  layout?: LayoutFaults;
  /** Only where the two apps differ in this state. */
  screenshot?: Picture & { hash: string };
  styleSources?: Record<string, StyleSource>;
  rareStyles?: Record<number, Style>;
  noise?: Noise;
  /** It was read only because the baseline has it, and is left out of the next one. */
  outdated?: true;
}

export interface StateRecord<Survey = unknown, Own extends State = State> {
  /** What the check read of the page at rest. Absent where both apps load the same styles, scripts and markup. */
  survey?: Survey;
  readings: StateReading<Own>[];
}

export interface WidthRange {
  from: number;
  to: number;
}

/** The state in which a finding was seen on a page. Its elements' boxes are those of these pictures. */
export interface SeenInState {
  kind: string;
  /** As in a sentence: `in dark mode`, `from 600 to 959px`. */
  name: string;
  screenshots?: { source?: Picture; target?: Picture };
  /** Of a range of widths: all that were compared, and those that differ. */
  widths?: { all: WidthRange; differing: WidthRange[] };
}
