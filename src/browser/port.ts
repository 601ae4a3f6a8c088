// What uiv needs of a browser. Settling, reading and judging are written once, above this.
import type { ConsoleEntry, Dialog, ResourceType } from '../model/capture.js';
import type { Emulation, Engine, NetworkMock, Viewport } from '../model/scenario.js';

export interface RequestStart {
  method: string;
  url: string;
  type: ResourceType;
  body?: string;
}

/** How a tab tells of one request's progress. */
export interface RequestListener {
  responded(response: { status: number; contentType: string }): void;
  ended(outcome: 'finished' | 'failed' | 'aborted' | 'blocked', failure?: string): void;
}

export interface TabListener {
  requested(request: RequestStart): RequestListener;
  logged(entry: Omit<ConsoleEntry, 'thirdParty' | 'count'>): void;
  /** The tab answers by itself: it accepts every dialog. */
  dialogOpened(dialog: Dialog): void;
  /** The top frame has a new document. The old one's requests will not be heard of again. */
  documentChanged(): void;
  crashed(reason: string): void;
}

export type Interception = 'continue' | 'block' | NetworkMock;

/** What holds for a tab's whole life. */
export interface TabOptions {
  emulate: Emulation;
  insecure: boolean;
  /** Runs in every frame before the page's own scripts. */
  preload: string;
  intercept?: (request: RequestStart) => Interception;
}

export interface VisitOptions {
  viewport: Viewport;
  /** Runs after the tab's own preload. */
  preload: string;
  useCache: boolean;
  listener: TabListener;
}

export interface Frame {
  /** Evaluates an expression in the page's own world, whatever its content security policy, and awaits it. */
  evaluate(expression: string): Promise<unknown>;
}

export interface Tab {
  begin(options: VisitOptions): Promise<void>;
  /** Resolves once the document is parsed, and rejects with the engine's reason. The caller sets the deadline. */
  goto(url: string): Promise<void>;
  url(): string;
  /** The top frame comes first. */
  frames(): [Frame, ...Frame[]];
  /** A PNG of the page from its top, one pixel for each CSS pixel. */
  screenshot(height: number): Promise<Uint8Array>;
  /** Forgets all that the visit stored. False when the tab cannot vouch for that, and must be closed. */
  clear(): Promise<boolean>;
  /** Also ends every call that a hung page holds up. */
  close(): Promise<void>;
}

export interface Browser {
  engine: Engine;
  version: string;
  isConnected(): boolean;
  /** Each tab has its own cookies, storage and cache. */
  openTab(options: TabOptions): Promise<Tab>;
  close(): Promise<void>;
}
