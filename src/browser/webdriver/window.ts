// A session's one window. The session has one current frame, so its commands must take turns.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Viewport } from '../../model/index.js';
import { debugLog } from '../../util/debug.js';
import { messageOf } from '../../util/error.js';
import { type DriverSession, WebDriverError } from './session.js';

const debug = debugLog('webdriver');

const RESIZE_TRIES = 40;
const POLL_MS = 10;
const REPAINT_MS = 150;
/** Has the page drawn anew, and changes no pixel. */
const REPAINT = `document.documentElement.animate({ outline: ['1px solid transparent', '1px solid transparent'] }, 30)`;
/** Marks the document that is being left. */
const LEAVING = 'document[Symbol.for("uiv.leaving")]';
/** As the drivers word it, when a page leaves while a script of uiv's runs in it. */
const LEFT = /unload|no such frame|stale element|frame.*not found|document was/i;
const NO_WINDOW = 'no such window';
const CRASHED = /invalid session|no such window|crash/i;

export interface Window {
  send: DriverSession['send'];
  /** `frame` is a path through `window.frames`. A promise is awaited. */
  evaluate<Value = unknown>(expression: string, frame?: number[]): Promise<Value>;
  /** Resolves once the new document is parsed. */
  open(url: string): Promise<void>;
  /** A PNG of the viewport. */
  screenshot(): Promise<Buffer>;
  /** Sets the size of the viewport, which is the window's less whatever the browser puts around it. */
  resize(viewport: Viewport): Promise<void>;
}

export function windowOf(session: DriverSession, crashed: (reason: string) => void): Window {
  const oneAtATime = pLimit(1);
  let isInTop = true;
  let around = { width: 0, height: 0 };

  function inTurn<Value>(frame: number[], work: () => Promise<Value>): Promise<Value> {
    return oneAtATime(async () => {
      if (!isInTop) await session.send('POST', '/frame', { id: null });
      isInTop = frame.length === 0;
      for (const id of frame) await session.send('POST', '/frame', { id });
      return work();
    }).catch((error: unknown) => {
      debug(messageOf(error));
      if (!(error instanceof WebDriverError)) crashed('the browser ended');
      // WebDriver calls an inner frame that is gone a window too.
      else if (CRASHED.test(error.message) && !(frame.length > 0 && error.code === NO_WINDOW))
        crashed('the tab crashed');
      else if (LEFT.test(error.message) || error.code === NO_WINDOW)
        throw new Error(`The frame has navigated (${error.message})`);
      throw error;
    });
  }

  const send: DriverSession['send'] = (...command) => inTurn([], () => session.send(...command));
  const evaluate: Window['evaluate'] = (expression, frame = []) =>
    inTurn(frame, () => session.send('POST', '/execute/sync', { script: `return ${expression}`, args: [] }));

  return {
    send,
    evaluate,
    async open(url) {
      const ifLeft = (error: unknown): undefined => {
        if (!LEFT.test(String(error))) throw error;
        return undefined;
      };
      const from = await evaluate<string>(`(${LEAVING} = true, location.href)`).catch(ifLeft);
      await send('POST', '/url', { url });
      const isAnchor = url.includes('#') && from?.split('#')[0] === new URL(url).href.split('#')[0];
      const hasArrived = isAnchor ? 'true' : `!${LEAVING} && document.readyState !== 'loading'`;
      while (!(await evaluate(hasArrived).catch(ifLeft))) await sleep(POLL_MS);
    },
    // WebKitGTK takes the picture when the page is next drawn, which for a page at rest is never.
    screenshot: () =>
      inTurn([], async () => {
        const picture = session.send<string>('GET', '/screenshot');
        for (;;) {
          await Promise.race([picture, session.send('POST', '/execute/sync', { script: REPAINT, args: [] })]);
          const png = await Promise.race([picture, sleep(REPAINT_MS)]);
          if (png !== undefined) return Buffer.from(png, 'base64');
        }
      }),
    async resize({ width, height }) {
      let inner = { width: 0, height: 0 };
      for (let attempt = 0; attempt < RESIZE_TRIES; attempt++) {
        const outer = await send<Viewport>('POST', '/window/rect', {
          width: width + around.width,
          height: height + around.height,
        });
        // The page learns its new size a moment after the window has it.
        inner = await evaluate<Viewport>(
          'new Promise((done) => requestAnimationFrame(() => done({ width: innerWidth, height: innerHeight })))',
        );
        if (inner.width === width && inner.height === height) return;
        around = {
          width: Math.max(0, outer.width - inner.width),
          height: Math.max(0, outer.height - inner.height),
        };
      }
      throw new Error(
        `the window cannot show a viewport of ${width}x${height}, and stays at ${inner.width}x${inner.height}`,
      );
    },
  };
}
