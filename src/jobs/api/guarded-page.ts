// A protected page that answers 200 may still turn a visitor away by script. Only a browser can tell.
import { MAX_SIGHT_LENGTH } from '../../api/reply.js';
import { landingOf, loadFailure } from '../../checks/load/load-failure.js';
import { type Reply, textOf, valueOf, viewportLabel } from '../../model/index.js';
import { pageIdentity } from '../../url/url.js';
import type { UserContext } from '../context.js';
import { lookAt } from '../look-at.js';

const VIEWPORT = { width: 1280, height: 720 };

export const mayGuardItself = (html: string): boolean => /<script\b|http-equiv=["']?refresh/i.test(html);

export async function lookWithoutLogin(
  run: UserContext,
  path: string,
): Promise<Pick<Reply, 'sight' | 'unread'>> {
  const browser = await run.anyEngine();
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
    text: outline ? textOf(outline, 0, MAX_SIGHT_LENGTH) : '',
  };
  if (/^(\/|http)/.test(landing) && !`${landing}/`.startsWith(`${asked}/`))
    return { sight: { ...sight, landing } };
  const failure = loadFailure(capture, { path, priority: 'medium' });
  return failure && failure.rule !== 'load/login' ? { unread: `${failure.message}.` } : { sight };
}
