// A tab whose browser cannot reach uiv's proxy: Safari, or one on another machine. uiv's scripts come after the page's.
import { logDropped } from '../../util/debug.js';
import { InfraError } from '../../util/error.js';
import type { Cookie, Tab, TabOptions } from '../port.js';
import type { RecorderLink } from '../recorder.js';
import type { Window } from './window.js';

const WHY = "this browser does not go through uiv's proxy";

/** Where the engine keeps the status from the page, the page is asked for again. */
const STATUS = `performance.getEntriesByType('navigation')[0]?.responseStatus || fetch(location.href).then(({ status }) => status)`;

export async function unobserved<Whole extends Tab>(
  tab: Whole,
  options: TabOptions,
  window: Window,
  link: RecorderLink,
): Promise<Whole> {
  if (options.intercept) {
    await tab.close();
    throw new InfraError(
      'infra/browser',
      `WebKit cannot block or mock requests, or add headers to them: ${WHY}.`,
      'Run WebKitGTK on this machine, or leave out `network` and the `headers` and `basic` of `auth`.',
    );
  }
  let waiting: Cookie[] = [];
  return {
    ...tab,
    unsupportedReason: WHY,
    limits: [...(tab.limits ?? []), `Time and chance were held still only once the page had loaded: ${WHY}.`],
    setCookies: (cookies) => Promise.resolve(void (waiting = cookies)),
    async goto(url) {
      // A cookie can be set only on a page of its site.
      if (waiting.length > 0) await window.open(new URL('/robots.txt', url).href);
      for (const { expires, ...cookie } of waiting.splice(0))
        await window
          .send('POST', '/cookie', { cookie: { ...cookie, expiry: expires && Math.floor(expires) } })
          .catch(logDropped('reading an unobserved request'));
      await tab.goto(url);
      const status = tab.url().startsWith('http')
        ? await tab.frames()[0].evaluate(STATUS).catch(logDropped('reading an unobserved request'))
        : undefined;
      if (typeof status !== 'number') throw new Error('the browser got no page, or cannot tell its status');
      const document = link.requested({ method: 'GET', url: tab.url(), type: 'document' });
      document.responded({ status, contentType: '' });
      document.ended('finished');
    },
    // Nothing has seen which sites stored something.
    clear: () => Promise.resolve(false),
  };
}
