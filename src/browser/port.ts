// What uiv needs of a browser. Settling, reading and judging are written once, above this.
import type {
  ConsoleEntry,
  Cookie,
  Dialog,
  DialogAnswer,
  Emulation,
  Engine,
  NetworkMock,
  Point,
  ResourceType,
  BuiltDeclaration,
  StyleSource,
  Viewport,
} from '../model/index.js';

export interface RequestStart {
  method: string;
  url: string;
  type: ResourceType;
  body?: string;
}

export interface ResponseStart {
  status: number;
  contentType: string;
  /** By their names in lower case. A document that the server says is unchanged has those of its first reply too. */
  headers?: Record<string, string>;
  /** The size that a reply declares, unless it is a download. */
  bytes?: number;
  /** Reads the body once the request has finished, in an engine that can. Undefined where it is too large. */
  body?(): Promise<string | undefined>;
}

/** How a tab tells of one request's progress. */
export interface RequestListener {
  responded(response: ResponseStart): void;
  ended(outcome: 'finished' | 'failed' | 'aborted' | 'blocked', failure?: string): void;
}

export interface TabListener {
  requested(request: RequestStart): RequestListener;
  logged(entry: Omit<ConsoleEntry, 'thirdParty' | 'count'>): void;
  /** The tab answers by itself: it accepts every dialog, unless `answerNextDialog` says otherwise. */
  dialogOpened(dialog: Dialog): void;
  downloaded?(fileName: string): void;
  /** The top frame has a new document. The old one's requests will not be heard of again. */
  documentChanged(): void;
  crashed(reason: string): void;
}

/** Added headers hold for that request alone: where it is redirected, the tab asks again. */
export type Interception = 'continue' | 'block' | NetworkMock | { addHeaders: Record<string, string> };

export type { Cookie };

export interface LaunchOptions {
  headless: boolean;
  /** What its tabs will ask for. Firefox takes some of it only as it starts. */
  emulate?: Emulation;
  /** Whether pages are told of a mouse. Left out, it is as in baselines of format 1. WebKit cannot choose. */
  mouse?: boolean;
  /** Gives up on a browser that is still starting. */
  signal?: AbortSignal;
}

/** What holds for a tab's whole life. */
export interface TabOptions {
  emulate: Emulation;
  device?: { scale: number; userAgent: string };
  insecure: boolean;
  /** Runs in every frame before the page's own scripts. */
  preload: string;
  intercept?: (request: RequestStart) => Interception;
}

export interface TabVisitOptions {
  viewport: Viewport;
  /** Runs after the tab's own preload. */
  preload: string;
  /** Even so, an earlier visit's reply is used only where that is safe. */
  useCache: boolean;
  /** In Chromium, whose tabs serve all users, a cache is one user's. */
  user?: string;
  /** Takes pictures as for a baseline of format 1. */
  legacy?: boolean;
  listener: TabListener;
}

export interface Frame {
  /** Evaluates an expression in the page's own world, whatever its content security policy, and awaits it. */
  evaluate(expression: string): Promise<unknown>;
  /** Where an inner frame's viewport starts in the tab's. Undefined where the frame is not drawn. */
  offset(): Promise<Point | undefined>;
}

/** Events that the page cannot tell from a person's. */
export interface Input {
  move(point: Point): Promise<void>;
  click(point: Point, count: 1 | 2): Promise<void>;
  /** Presses or lets go the left button, where the pointer is. */
  button(state: 'down' | 'up'): Promise<void>;
  /** Types into whatever has the focus, key by key. */
  type(text: string): Promise<void>;
  /** Holds the keys down in order, then lets them go. They are named as in `KeyboardEvent.key`. */
  press(keys: string[]): Promise<void>;
}

export type FoundStyle = Omit<StyleSource, 'variables'> & {
  built?: BuiltDeclaration;
  variables?: FoundStyle[];
};

export interface StyleQuery {
  /** An expression that gives the element in the top frame. */
  element: string;
  pseudo?: string;
  /** An element inside it that is asked about too, and the number of ancestors of each. One answer serves for both. */
  via?: { element: string; depth: number; ownDepth: number };
  properties: { name: string; inherits: boolean }[];
}

/** How a page's large style sheets are made smaller for as long as it is asked about its styles. */
export interface SheetShortener {
  /** For the adapter to note the sheets that it has shortened and restored during this visit. */
  rewritten: Set<string>;
  /** A text that styles the page alike, with each rule at its old position. */
  shorten(css: string): Promise<string>;
  /** Resolves once the fonts and imports of a replaced sheet are there again. */
  loaded(): Promise<void>;
  /** Whether the page needs its sheets whole again, which takes as long as all the rest. */
  restores(): Promise<boolean>;
}

export interface WriteGuard {
  /** A request that is not allowed is aborted before it leaves the browser. */
  allows(request: RequestStart): boolean;
  downloaded(fileName: string): void;
  /** Runs in each new frame, after the tab's own preload. */
  preload: string;
}

export interface Popup {
  /** It shares its opener's cookies, and ends with it. */
  tab: Tab;
  closed: Promise<void>;
}

export interface Tab {
  /** What it cannot do of its options, each as a sentence. */
  limits?: string[];
  /** Why it hears neither the console nor requests from the start, if it does not. It still tells of the document. */
  unsupportedReason?: string;
  begin(options: TabVisitOptions): Promise<void>;
  /** Resolves once the document is parsed, and rejects with the engine's reason. The caller sets the deadline. */
  goto(url: string): Promise<void>;
  url(): string;
  /** The top frame comes first. */
  frames(): [Frame, ...Frame[]];
  input: Input;
  /** Has a script run once in each document, the open ones too, for the tab's life. Absent in an engine that cannot. */
  keepScript?(source: string): Promise<void>;
  /** All that the tab has, of every site. */
  cookies(): Promise<Cookie[]>;
  /** Called on a cleared tab, before its first `goto`. */
  setCookies(cookies: Cookie[]): Promise<void>;
  /** Holds until the next visit begins. Absent in an engine that cannot. */
  resize?(viewport: Viewport): Promise<void>;
  /** Shows the open page as in print, which starts no dialog, or in dark mode. The caller sets both back. */
  emulateMedia?(media: { print: boolean; dark: boolean }): Promise<void>;
  /**
   * Makes each element of the array that an expression gives match its pseudo-classes, such as `hover`, in place of
   * those of the last call. Absent in an engine that cannot.
   */
  forceStates?(elements: string, pseudoClasses: string[][]): Promise<void>;
  /** A PNG of the page from its top, or of the viewport where that is as high. It has one pixel for each CSS pixel. */
  screenshot(height: number): Promise<Uint8Array>;
  /** For each query and property, the declaration that wins. Absent in an engine that cannot tell. */
  findStyleSources?(queries: StyleQuery[], shortener: SheetShortener): Promise<(FoundStyle | undefined)[][]>;
  /** Lasts until the tab is cleared, and dismisses `confirm` dialogs too. Absent in an engine that cannot. */
  holdWrites?(guard: WriteGuard): Promise<void>;
  /** Leaves the page for a blank one, and only then ends `holdWrites`. */
  leavePage?(): Promise<void>;
  answerNextDialog(answer: DialogAnswer): Promise<void>;
  /** Whether its listener hears of downloads. */
  tellsDownloads?: true;
  /** Hands over each pop-up from now on, instead of closing it. Absent in an engine that cannot. */
  onPopup?(adopt: (popup: Popup) => void): void;
  /** Whether the page has a pop-up open. Only in an engine that cannot hand it over. */
  hasPopup?(): Promise<boolean>;
  /** For the user's own script. Absent in an engine that Puppeteer does not drive. */
  puppeteerPage?(): Promise<object>;
  /** Forgets all that the visit stored. False when the tab cannot vouch for that, and must be closed. */
  clear(): Promise<boolean>;
  /** Also ends every call that a hung page holds up. */
  close(): Promise<void>;
}

export interface Browser {
  engine: Engine;
  version: string;
  /** Such as `WebKitGTK` or `Safari`. */
  product: string;
  /** How much of a device it emulates beside the size, as a phrase. */
  playsDevices: string;
  /** A second tab can be opened only once the first is closed. */
  oneTabAtATime?: true;
  isConnected(): boolean;
  /** Each tab has its own cookies, storage and cache. */
  openTab(options: TabOptions): Promise<Tab>;
  close(): Promise<void>;
}
