// Exploring: the controls of a page, what operating one did, and how far a run got.
import { plural } from '../../text/text.js';
import type { Locator, Sided, Step } from '../flow/flow.js';
import type { Box, Picture, Place, Where } from '../place.js';

export interface ExploreSettings {
  depth: number;
  /** Of the controls that are operated on one page. */
  limit: number;
  /** CSS selectors, and route globs, which start with a slash. */
  include: string[];
  exclude: string[];
  writes: boolean;
  /** It was turned on by name, and so runs on a remote app too. */
  isAsked: boolean;
}

export const isRouteGlob = (entry: string): boolean => entry.startsWith('/');

export interface Control {
  /** In the outline. */
  node: number;
  /** Such as `button "More"`, with a number where the page has several. */
  name: string;
  /** Its role, or `field`, `select`, `pane` or `plain`; or `hover`, for an element that shows controls only under the pointer. */
  kind: string;
  /** Equal for controls that do the same to different rows. */
  like: string;
  /** It is the second sample of those. */
  isSecond?: true;
  /** How many more like it are not listed. */
  more?: number;
  /** A hash of its markup, and of the hidden markup that it may show. */
  markup: string;
  /** What tells whether it signs out, deletes or pays. */
  words: string;
  href?: string;
  /** Of a select: the choices other than the present one. */
  options?: string[];
  /** The file that listens to it, or the code of a handler in the markup. Absent where no script listens. */
  script?: string;
  /** It does something with no script, as a checkbox does. */
  isNative?: true;
  excluded?: true;
}

export interface Controls {
  /** Hashes of the page's scripts and styles. */
  scripts: string;
  styles: string;
  list: Control[];
  /** How many more there are than a list holds. */
  more?: number;
}

/** One thing to do on both apps. */
export interface ExploredAction {
  /** What leads there from the page at rest, such as `click button "More"`. The last is the action's own. */
  labels: string[];
  /** One list for each label. */
  steps: Step[][];
  /** As the subject of a sentence: `button "More"`, or `Escape`. */
  subject: string;
  /** It closes what the action before it opened, and is no control. */
  dismisses?: true;
  /** It only brings out the controls that show under the pointer. How that looks is the `pointer` check's to compare. */
  hovers?: true;
  /** The control's `script`. */
  script?: string;
  /** A list that is read to its end first. */
  pane?: Sided<Locator>;
}

/** In `Effect.changed`: the node was not there before. */
export const APPEARED = '*';

/** What an action changed in the outline. */
export interface PageChange {
  /** Of its content, such as `opens a list of 5 links`. */
  shows?: string;
  /** The node of what appeared. */
  shown?: number;
  /** What appeared lies over the page. */
  opensLayer?: true;
  /** Something beside the control looks different. */
  restyles?: true;
  /** The control itself holds another value. */
  toggles?: true;
  /** By node: the properties and traits that changed, `text`, `order`, `picture`, or `APPEARED`. */
  changed: Record<number, string[]>;
  /** The texts that left. */
  left: string[];
}

/** What the last step of an action did on one app. */
export interface Effect extends PageChange, Aftermath {
  action: ExploredAction;
  /** Why a step could not be done. */
  failure?: string;
  /** The nodes of the control, and of what has the focus. */
  control?: number;
  focus?: number;
  /** Where it led, if the address changed. */
  address?: string;
  /** That is another page, which is checked as a page. */
  leaves?: true;
  /** The first write that was held back, such as `POST /api/cart`. The action ends there. */
  write?: string;
  /** Dialogs, pop-ups and downloads, each as a phrase. */
  prompts: string[];
  /** Of a pane: all that it drew on the way down. */
  rows?: string[];
}

/** What an action did, beside what the outline shows. */
export interface Aftermath {
  /** The cookies and storage keys that it changed. */
  stores: string[];
  scrolls?: true;
  /** A canvas shows something else. */
  redraws?: true;
  grewHistory?: true;
}

/** A `node` is one of the outline that was read last. */
export interface ExploreAgent {
  readControls(options: Pick<ExploreSettings, 'include' | 'exclude'>): Controls;
  /** A locator that finds just this element, for each. */
  locate(nodes: number[]): (Locator | null)[];
  /** Notes how things stand, and stops the page's slow timers, so that a clock or a carousel is no effect. */
  beginAction(): void;
  aftermath(): Promise<Aftermath>;
  /** The element that the action was aimed at. */
  operatedNode(): number | null;
  /** False where a match is in view already. */
  bringIntoView(match: number): boolean;
  /** The lines that a match has drawn. It is then scrolled on by one screen. */
  readRows(match: number): { rows: string[]; hasMore: boolean };
}

/** The `step` of the place at which a page's exploring is planned. Each action has a place of its own. */
export const EXPLORING = '(explore)';

export const isExplored = ({ flow, step }: Where): boolean => flow === undefined && step !== undefined;

export const actionStep = (labels: string[]): string => labels.join(' › ');

export interface ControlOutcome {
  /** Equal where a control recurs. */
  key: string;
  name: string;
  /** How many controls it stands for. */
  count: number;
  after?: string[];
  /** Why it was left out. Absent where it was tried. */
  reason?: string;
}

export type SidedPictures = Partial<Sided<Picture>>;

export interface StoredAction extends Omit<Reproduction, 'after'> {
  place: Place;
  labels: string[];
  /** There is nothing to tell its errors from old ones. */
  unjudged?: true;
}

export interface ExploreRecord {
  format: 1;
  place: Place;
  /** Why the page was not explored. */
  notRun?: string;
  controls: ControlOutcome[];
  /** How many actions were done, dismissals included. */
  actionCount: number;
  /** Every action is stored, as a baseline needs, and not only those that differ. */
  isWhole?: true;
  /** Those whose captures are stored, in order. */
  actions: StoredAction[];
}

/** How an explored finding can be seen again. */
export interface Reproduction {
  /** A `flows` entry, in YAML. */
  flow: string;
  before: SidedPictures;
  /** Where the last step's control stands. */
  control?: Partial<Sided<Box>>;
  /** The occurrence's boxes are those of these. */
  after: SidedPictures;
}

export interface LeftOutControl extends Place, Omit<ControlOutcome, 'key'> {
  reason: string;
}

export interface ExploreResult {
  /** A control that recurs counts once. */
  controls: number;
  tried: number;
  actions: number;
  leftOut: LeftOutControl[];
}

export const describeTried = ({ tried, controls }: Pick<ExploreResult, 'tried' | 'controls'>): string =>
  `${tried} of ${plural(controls, 'control')} tried`;
