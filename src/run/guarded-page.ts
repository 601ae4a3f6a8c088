// A protected page that answers 200 may still turn a visitor away by script. Only a browser can tell.
import { LONGEST_SIGHT } from '../api/reply.js';
import { findBrowser } from '../browser/find.js';
import { landingOf, loadFailure } from '../checks/load-failure.js';
import { valueOf } from '../model/capture.js';
import { textOf } from '../model/element-name.js';
import type { Reply } from '../model/exchange.js';
import { type Engine, viewportLabel } from '../model/scenario.js';
import { pageIdentity } from '../model/url.js';
import type { RunContext } from './context.js';
import { lookAt } from './look-at.js';
import { startTabs } from './tabs.js';

const VIEWPORT = { width: 1280, height: 720 };

export const mayGuardItself = (html: string): boolean => /<script\b|http-equiv=["']?refresh/i.test(html);

/** A run with no pages has started none. */
export async function anyEngine({ browsers, scenario, lifetime }: RunContext): Promise<Engine | undefined> {
  const [running] = browsers.keys();
  const [settings] = scenario.browsers;
  if (running || !settings) return running;
  const { name: engine, connect } = settings;
  const found = connect ? { engine, connect } : await findBrowser(settings, { headless: scenario.headless });
  if (found) browsers.set(settings.name, await startTabs(found, scenario, lifetime));
  return found && settings.name;
}

export async function lookWithoutLogin(
  run: RunContext,
  path: string,
): Promise<Pick<Reply, 'sight' | 'unread'>> {
  const browser = await anyEngine(run);
  if (!browser)
    return {
      unread:
        'A script may guard the page, and there is no browser to run it. `uiv doctor --install` installs one.',
    };
  const page = await lookAt(run, {
    side: 'target',
    place: { route: path, viewport: viewportLabel(VIEWPORT), browser },
    path,
    viewport: VIEWPORT,
  });
  await page.close();
  const { capture } = page;
  const [asked, landing] = [pageIdentity(path), pageIdentity(landingOf(capture))];
  const outline = valueOf(capture.parts.outline);
  const sight = {
    hasPasswordField: valueOf(capture.parts.page)?.hasPasswordField === true,
    text: outline ? textOf(outline, 0, LONGEST_SIGHT) : '',
  };
  if (/^(\/|http)/.test(landing) && !`${landing}/`.startsWith(`${asked}/`))
    return { sight: { ...sight, landing } };
  const failure = loadFailure(capture, { path, priority: 'medium' });
  return failure && failure.rule !== 'load/login' ? { unread: `${failure.message}.` } : { sight };
}
