// The engines, and how the target differs between them.
import type { Difference } from '../page/difference.js';
import type { Engine, Place } from '../place.js';

export const ENGINE_LABELS: Record<Engine, string> = {
  chromium: 'Chromium',
  firefox: 'Firefox',
  webkit: 'WebKit',
};

export const ENGINES = Object.keys(ENGINE_LABELS) as Engine[];

export const isEngine = (name: string): name is Engine => Object.hasOwn(ENGINE_LABELS, name);

/** An element that two engines lay out in ways that their fonts and controls do not explain. */
export interface LayoutBreak {
  kind: 'width' | 'height' | 'across' | 'down' | 'presence';
  /** Its node in each of the two outlines. One is absent where that engine does not show it. */
  nodes: [number | undefined, number | undefined];
  /** What `kind` measures in each engine, in pixels. */
  pixels?: [number, number];
  /** The style that differs, on the element or on its parent. */
  style?: { property: string; values: [string, string]; isOfParent: boolean };
  weight: Difference['weight'];
}

export interface EngineDifference {
  /** The share of the page that looks different. Absent where there are no two pictures. */
  percent?: number;
  /** The biggest first. */
  breaks: LayoutBreak[];
}

export interface Deduction {
  kind: 'status' | 'errors' | 'pixels' | 'render-time';
  points: number;
  reason: string;
}

/** How alike one page of the target is in the engines that visited it. */
export interface Consistency extends Pick<Place, 'route' | 'viewport' | 'as' | 'colorScheme' | 'locale'> {
  browsers: Engine[];
  /** 100, less the deductions. */
  score: number;
  deductions: Deduction[];
  pairs: { browsers: [Engine, Engine]; differentPercent: number }[];
  /** Absent where nothing differs. */
  likelyCause?: string;
}
