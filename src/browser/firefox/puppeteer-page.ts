// A Puppeteer page for a tab that uiv drives without one. Only a flow's `script` needs it.
import type { Page } from 'puppeteer-core';
import type { BidiConnection } from './bidi.js';

export async function puppeteerPageOf(
  connection: BidiConnection,
  userContext: string,
  context: string,
): Promise<Page> {
  const { BidiBrowser } = await import('puppeteer-core/internal/bidi/Browser.js');
  // Firefox allows one session, so Puppeteer joins uiv's, and is shown this one tab alone.
  const answers: Record<string, object> = {
    'session.new': { sessionId: '', capabilities: { browserName: 'firefox', browserVersion: '' } },
    'network.addDataCollector': {},
    'browser.getUserContexts': { userContexts: [{ userContext }] },
  };
  const send = (method: string, params: object): Promise<unknown> =>
    method in answers
      ? Promise.resolve({ result: answers[method] })
      : connection.send(
          method as never,
          (method === 'browsingContext.getTree' ? { root: context } : params) as never,
        );
  const own: Record<PropertyKey, unknown> = { send, dispose: () => undefined };
  const shared = new Proxy(connection, {
    get(_, name): unknown {
      const value: unknown = own[name] ?? Reflect.get(connection, name);
      return typeof value === 'function' ? value.bind(connection) : value;
    },
  });
  const browser = await BidiBrowser.create({
    connection: shared,
    defaultViewport: null,
    networkEnabled: true,
    issuesEnabled: false,
  });
  const [page] = await browser.pages();
  if (!page) throw new Error('Puppeteer did not find the tab');
  return page as unknown as Page;
}
