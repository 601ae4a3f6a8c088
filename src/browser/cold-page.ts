// What measuring needs of a browser. Only Chromium has the metrics, and Lighthouse.
import type { Flags, RunnerResult } from 'lighthouse';
import type { Point, Viewport } from '../model/index.js';
import type { Cookie, TabOptions } from './port.js';

export interface Transfer {
  method: string;
  url: string;
  /** As the DevTools protocol names it, such as `Script`. */
  type: string;
  isTopDocument: boolean;
  status?: number;
  /** Over the network, so far. */
  bytes: number;
  /** Milliseconds since 1970. */
  startedAtMs: number;
  /** Absent while it is open. */
  durationMs?: number;
  blocked?: true;
}

export interface ColdPageOptions extends TabOptions {
  viewport: Viewport;
  cookies: Cookie[];
}

/** A page with no cache, connection or storage, for one load. */
export interface ColdPage {
  /** Resolves once the document is parsed. The caller sets the deadline. */
  goto(url: string): Promise<void>;
  /** Lets Lighthouse make the load. The page stays as it left it. */
  audit(url: string, flags: Flags): Promise<RunnerResult | undefined>;
  /** It grows as the page asks for more. Each hop of a redirect is one. */
  transfers: Transfer[];
  /** Rejects when the tab crashes. */
  crashed: Promise<never>;
  evaluate(expression: string): Promise<unknown>;
  /** From now on no request leaves the page, and dialogs are turned down. */
  cutOff(): Promise<void>;
  click(point: Point): Promise<void>;
  close(): Promise<void>;
}

export interface ColdBrowser {
  openPage(options: ColdPageOptions): Promise<ColdPage>;
  close(): Promise<void>;
}
