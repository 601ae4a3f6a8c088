// What uiv can ask of its agent in a page. Arguments and results cross as JSON.
import type { ExploreAgent } from '../explore/explore.js';
import type { FlowAgent } from '../flow/flow-agent.js';
import type { WebStorage } from '../flow/user.js';
import type { AxeViolation, Link, PageFacts, StoryState } from './capture.js';
import type { Box } from '../place.js';
import type { MediaQuery, Pinned } from './media.js';
import type { InputAgent } from './input-states.js';
import type { Outline, Style } from './outline.js';
import type { LayoutFaults, FormRecord, Metadata, StoredState } from './page-parts.js';

export const AGENT = '__uiv';

export const STARTING_SERVICE_WORKER = 'a service worker that is starting';

export interface LoadingSign {
  /** Such as `a progress bar "Orders"`. */
  what: string;
  /** It counts only while a call is unanswered. */
  isHint?: true;
  /** A bar or a spinner on a page that has much to show beside it. */
  mayBeDecoration?: boolean;
}

/** What a page may still be waiting for. */
export interface Outstanding {
  sign?: LoadingSign;
  /** Its open calls, sockets, streams and workers. */
  channels: string[];
  /** Whether a timer would run if the page got `withinMs` more of its time. */
  hasTimers: boolean;
}

/** `unchecked`: a timer could not be run, or could not be followed to its end. */
export type LookAhead = 'nothing' | 'ran' | 'blank' | 'unchecked';

export interface AdvanceOptions {
  awaitLoad: boolean;
  /** What an open channel does: `silence` is awaited and holds the clock, `clock` only holds it. */
  channels: 'silence' | 'clock' | 'ignore';
}

export interface AgentSettings {
  /** Settles as for a baseline of format 1. */
  legacy?: boolean;
  appUrl: string;
  clockMs: number;
  /** Leaves the times in cookies and tokens unconverted. */
  rawTimes?: boolean;
  /** Leaves `Math.random` as the browser has it. */
  unseeded?: boolean;
  /** A second visit draws other random numbers and lets loops run on, so that what they touch shows as noise. */
  secondVisit: boolean;
  /** How much of its own time a new document gets, where that is not a page's usual span. */
  spanMs?: number;
  /** Notes which elements scripts listen to. */
  explores?: boolean;
  /** Holds a pop-up's first page back until uiv listens to it. */
  followsPopups?: boolean;
  /** What a login left. */
  storage?: WebStorage;
}

export interface AuditSettings {
  tags: string[];
  skipRules: string[];
  /** Narrows the rules that the tags choose. */
  onlyRules?: string[];
  exclude: string[];
}

export interface Reading {
  page: PageFacts;
  outline: Outline;
  layout?: LayoutFaults;
  forms: FormRecord[];
  metadata: Metadata;
  /** The headers that the page gives in meta tags. */
  metaHeaders: Record<string, string>;
  storage: Omit<StoredState, 'cookies'>;
  height: number;
  /** Where `narrowReading` named an element: its box in the page. The outline's boxes start at its corner. */
  clip?: Box;
  openSockets: string[];
}

/** What a page tried to send past the network's interceptor. */
export interface HeldMessage {
  channel: 'socket' | 'beacon' | 'pop-up';
  url: string;
  body?: string;
}

export interface StateAgent {
  hashOfMarkupAndRules(): string;
  /** The addresses of the style sheets that another origin keeps the page from reading. */
  unreadableSheets(): string[];
  /** Takes their texts, by address. */
  copySheets(texts: Record<string, string>): void;
  /** Lets a frozen page's scripts hear of changes and set timers. Loops that had run their time stay stopped. */
  wake(): void;
  pause(): void;
  /** Those with a rule that applies to an element, and those that scripts asked. */
  mediaQueries(): MediaQuery[];
  /** For each container query that `mediaQueries` met, a text that changes where its answer does. */
  containerAnswers(): Record<string, string>;
  scrollWindow(topPx: number): void;
}

export interface Agent extends ExploreAgent, FlowAgent, StateAgent, InputAgent {
  start(settings: AgentSettings): void;
  /** Lets the page do what it has left to do. True when there was nothing; a string names the channel that it listens to. */
  advance(options: AdvanceOptions): Promise<boolean | string>;
  outstanding(options: { withHints: boolean; withinMs: number }): Outstanding;
  /** Scrolls through the page and back. False when nothing on it could notice. */
  reveal(): Promise<boolean>;
  /** Lets timers of any length run, for a page that is being waited for or used. */
  extendTime(byMs?: number): void;
  /** Whether `lookAhead` has anything to run. */
  hasLaterTimers(): boolean;
  /** Runs the timers of the page's next seconds, without the network. It changes the page. */
  lookAhead(): Promise<LookAhead>;
  isBlank(): boolean;
  /** Equal where two loads have as many elements and the same words. Numbers may differ. */
  contentHash(): string;
  isVisible(selector: string): boolean;
  /** Those that the engine cannot parse. */
  badSelectors(selectors: string[]): string[];
  freeze(): Promise<void>;
  thaw(): void;
  read(options: { mask: string[]; visible: string[]; layout: boolean }): Reading;
  /** Until `forgetState`, a node is one of this outline. A page that is scrolled gives its viewport's height. */
  readState(options: { mask: string[]; layout: boolean }): Pick<Reading, 'outline' | 'layout' | 'height'>;
  forgetState(): void;
  pinned(): Pinned[];
  /** For nodes of the outline that `read` gave, the styles that an outline leaves out. */
  rareStyles(nodes: number[]): Style[];
  /** For each generated class on a node of the outline or around it, what else its element is called. */
  nameClasses(node: number, classes: string[]): (string | null)[];
  /** Each `.class` and `[attribute` of the page, in lower case. */
  selectorNames(): string[];
  /** Resolves once the page is laid out in its fonts. */
  drawn(): Promise<void>;
  /** Hides what `read` found masked, or shows it again. */
  applyMasks(hidden: boolean): void;
  /** False where the document has not been offered axe-core. */
  startAxe(): boolean;
  audit(settings: AuditSettings): Promise<AxeViolation[]>;
  /** Whether chance has a part in the page: it drew on `crypto`, or its server words these differently each time. */
  isNondeterministic(urls: string[]): Promise<boolean>;
  /** Whether the page drew on the seeded `Math.random`. */
  usedSeed(): boolean;
  /** Whether the same replies give the same page again: it drew nothing on `crypto`, and had no socket or worker. */
  isRepeatable(): boolean;
  /** Presses the next button that opens a menu. False when none is left. */
  openMenu(): boolean;
  links(): Link[];
  /** The names that a `#fragment` can lead to. */
  anchors(): string[];
  /** From now on, keeps pop-ups from opening and, unless `writes`, messages from being sent. */
  holdWrites(writes: boolean): void;
  /** Those since the last call. */
  takeHeld(): HeldMessage[];
  /** Ends the page's life without its parting handlers, which could store something. */
  retire(): { isHovered: boolean };
  /** Null while a Storybook story is still loading or playing. */
  storyState(): StoryState | null;
}
