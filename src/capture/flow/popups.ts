// Lets a flow use the pop-up windows that its page opens. To the code above, the tab is whichever window is in use.
import { setTimeout as sleep } from 'node:timers/promises';
import type {
  Frame,
  Input,
  Popup,
  RequestListener,
  Tab,
  TabListener,
  TabVisitOptions,
} from '../../browser/port.js';
import { AGENT } from '../../model/index.js';
import { logDropped } from '../../util/debug.js';
import { agentScript } from '../agent.js';

/** A call to a closing window may fail before the browser says that it has closed. */
const CLOSING_MS = 300;

export interface Windows {
  tab: Tab;
  /** The newest pop-up comes first, and the flow's own tab last. */
  list(): Tab[];
  inUse(): Tab;
  use(window: Tab): void;
  /** Takes the pop-ups that have opened, and are ready for their first page. */
  takeNew(): Tab[];
  /** For a pop-up whose page came before uiv's scripts could. */
  loadAgent(): Promise<void>;
}

/** Its documents are not the flow's page, and its end is no crash. */
function popupListener(listener: TabListener, closed: Promise<void>): TabListener {
  const open = new Set<RequestListener>();
  const abortAll = (): void => {
    for (const request of open) if (open.delete(request)) request.ended('aborted');
  };
  void closed.then(abortAll);
  return {
    ...listener,
    requested(start) {
      const request = listener.requested(start.type === 'document' ? { ...start, type: 'frame' } : start);
      open.add(request);
      return {
        responded: (response) => request.responded(response),
        ended(...end) {
          if (open.delete(request)) request.ended(...end);
        },
      };
    },
    documentChanged: () => undefined,
    crashed: () => undefined,
  };
}

/** A window may close itself at any moment, as a page may leave. */
function untilClosed({ tab, closed }: Popup): Tab {
  const gone = closed.then(() => Promise.reject(new Error('the pop-up has navigated away and closed')));
  gone.catch(() => undefined);
  const watched = <T>(work: Promise<T>): Promise<T> =>
    Promise.race([
      gone,
      work.catch((error: unknown) =>
        Promise.race([gone, sleep(CLOSING_MS).then(() => Promise.reject(error))]),
      ),
    ]);
  const frameOf = (frame: Frame): Frame => ({
    ...frame,
    evaluate: (expression) => watched(frame.evaluate(expression)),
  });
  // The click that closes it has done its work.
  const done = (work: Promise<void>): Promise<void> => Promise.race([closed, watched(work)]);
  const input: Input = {
    ...tab.input,
    move: (point) => done(tab.input.move(point)),
    click: (point, count) => done(tab.input.click(point, count)),
    press: (keys) => done(tab.input.press(keys)),
  };
  return {
    ...tab,
    input,
    frames: () => tab.frames().map(frameOf) as [Frame, ...Frame[]],
    screenshot: (height) => watched(tab.screenshot(height)),
  };
}

/** Undefined in an engine that cannot follow pop-ups. */
export function windowsOf(own: Tab): Windows | undefined {
  if (!own.onPopup) return undefined;
  let [popups, fresh]: [Tab[], Tab[]] = [[], []];
  let inUse = own;
  let options: TabVisitOptions;

  async function adopt(popup: Popup): Promise<void> {
    const tab = untilClosed(popup);
    tab.onPopup?.(onPopup);
    await tab.begin({ ...options, listener: popupListener(options.listener, popup.closed) });
    popups.unshift(tab);
    fresh.push(tab);
    await popup.closed;
    [popups, fresh] = [popups.filter((one) => one !== tab), fresh.filter((one) => one !== tab)];
    if (inUse === tab) inUse = popups[0] ?? own;
  }
  const onPopup = (popup: Popup): void => void adopt(popup).catch(logDropped('following a pop-up'));

  function begin(given: TabVisitOptions): Promise<void> {
    options = given;
    own.onPopup?.(onPopup);
    return own.begin(given);
  }

  return {
    tab: new Proxy(own, { get: (_, name): unknown => (name === 'begin' ? begin : Reflect.get(inUse, name)) }),
    list: () => [...popups, own],
    inUse: () => inUse,
    use: (window) => void (inUse = popups.includes(window) ? window : own),
    takeNew: () => fresh.splice(0),
    async loadAgent() {
      await inUse
        .frames()[0]
        .evaluate(`window.${AGENT} ? 0 : (() => {${agentScript()}\n;${options.preload}})()`);
    },
  };
}
