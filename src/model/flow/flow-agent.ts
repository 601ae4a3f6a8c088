// What uiv asks of its agent in a page that is being used.
import type { ScrollPosition } from '../page/page-parts.js';
import type { FillableForm, FormSignals } from '../page/form.js';
import type { Interaction } from '../perf/perf-record.js';
import type { Point } from '../place.js';
import type { Locator } from './flow.js';
import type { Database, WebStorage } from './user.js';

/** What a match must be: able to take a click or a key, seen by the eye, or merely there. */
export type Presence = 'usable' | 'seen' | 'attached';

export interface Matches {
  /** One for each match, in the page's order. A lower rank is a closer match. */
  ranks: number[];
  /** How many more would match, were they not hidden. */
  hidden: number;
}

/** Why an element cannot be used yet, as the end of a sentence that starts with its name. */
export interface Obstacle {
  obstacle: string;
  /** Waiting will not help. */
  lasting?: true;
  candidates?: string[];
}

/** An ARIA combobox or listbox. */
export interface Widget {
  isOpen: boolean;
  takesText: boolean;
}

export interface UploadedFile {
  name: string;
  type: string;
  base64: string;
}

/** A `match` is an index into what `find` found last. */
export interface FlowAgent {
  /** Gives the page's timers this much time from now, and no more. */
  grantTime(spanMs: number): void;
  find(locator: Locator, presence: Presence): Matches;
  /** What the page has of the locator's kind. */
  alternatives(locator: Locator): Locator[];
  /** Scrolls to it, and gives a point in its frame at which the pointer reaches it. */
  aim(match: number, action: 'click' | 'hover'): Point | Obstacle;
  /** A point beside the match, or else beside whatever is open, at which a click operates nothing. */
  aimOutside(match: number | null): Point | Obstacle;
  /** Scrolls to it, and gives the point that lies this far from its top left corner. */
  aimAt(match: number, offset: Point): Point | Obstacle;
  /** False where this visit has no page in that direction. */
  go(way: 'back' | 'forward' | 'reload'): boolean;
  focus(match: number): true | Obstacle;
  hasFocus(match: number): boolean | Obstacle;
  /** What a field holds. A select element has both its labels and its values. */
  valuesOf(match: number): { values: string[]; isPassword: boolean } | Obstacle;
  /** Where a drag from this point ends on the match. */
  dropPoint(match: number, from: Point): Point | Obstacle;
  /** Begins HTML's own drag and drop, if what is at the point takes part in it. */
  startDrag(at: Point): boolean;
  dragOver(at: Point): void;
  drop(at: Point): void;
  /** Whether a script has opened a pop-up that `loadPopups` has yet to send to its page. */
  hasNewPopup(): boolean;
  /** False where none was given an address. */
  loadPopups(): boolean;
  /** Waits for a smooth scroll to end. */
  scrollPosition(): Promise<ScrollPosition>;
  restoreScroll(y: number): void;
  /** Makes the match all that the next `read` reads. */
  narrowReading(match: number): true | Obstacle;
  /** Moves the page and each of its panes. False where none could move. */
  scrollPanes(to: 'top' | 'further'): boolean;
  scrollToMatch(match: number): void;
  scrollPage(to: 'top' | 'bottom'): void;
  /** Null once the element has left the page. */
  isChecked(match: number): boolean | null | Obstacle;
  /** Focuses a field and selects its text, for keys to replace. Text that keys cannot enter it enters itself. */
  beginFill(match: number, text: string, secret: boolean): { entered: boolean; password: boolean } | Obstacle;
  /** Chooses in a select element. Of an ARIA widget, which takes clicks, it only tells the state. */
  select(match: number, options: string[]): true | Widget | Obstacle;
  upload(match: number, files: UploadedFile[]): true | Obstacle;
  title(): string;
  pageHeight(): number;
  listForms(): FillableForm[];
  formSignals(): FormSignals;
  takeInteraction(): Interaction | null;
  readWebStorage(): WebStorage;
  /** Each problem is a sentence about a database that was left out. */
  readDatabases(): Promise<{ databases: Database[]; problems: string[] }>;
}
