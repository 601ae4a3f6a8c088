// Waits until the page meets an `expect` step.
import { describeLocator, type Expectation, type Locator } from '../../model/index.js';
import { oneLine, quote } from '../../text/text.js';
import { globMatcher } from '../../url/url-glob.js';
import { appRelative, pageIdentity, readableUrl } from '../../url/url.js';
import { findNow, findSeen } from './element.js';
import { keepTrying, NotYet, notYet, type Player } from './player.js';

const queryOf = (route: string): URLSearchParams => new URLSearchParams(/\?([^#]*)/.exec(route)?.[1]);

/** A path must be the page's, with any query that it names. Other text need only be a part of the address. */
function isAtUrl(route: string, wanted: string): boolean {
  if (wanted.includes('*')) return [route, pageIdentity(route)].some(globMatcher([wanted]));
  if (!wanted.startsWith('/')) return route.includes(wanted) || readableUrl(route).includes(wanted);
  const anchor = /#(?!!?\/).+/.exec(wanted)?.[0] ?? '';
  return (
    pageIdentity(route) === pageIdentity(wanted) &&
    readableUrl(route).endsWith(readableUrl(anchor)) &&
    [...queryOf(wanted)].every(([key, value]) => queryOf(route).getAll(key).includes(value))
  );
}

async function unmet(
  { visit, side }: Player,
  { url, title, text, visible, hidden }: Expectation,
): Promise<NotYet | undefined> {
  const route = appRelative(visit.settings.appUrl, visit.tab.url());
  if (url && !isAtUrl(route, url[side])) return notYet(`the page is at ${readableUrl(route)}`);
  if (title !== undefined) {
    const shown = await visit.ask('title');
    if (!shown.includes(oneLine(title))) return notYet(`the title is ${quote(shown)}`);
  }
  const wanted = [
    ...text.map((value): Locator => ({ by: 'text', value })),
    ...visible.map((sided) => sided[side]),
  ];
  for (const locator of wanted) {
    const found = await findSeen(visit, locator);
    if (found instanceof NotYet) return found;
  }
  for (const { [side]: locator } of hidden) {
    if (!((await findNow(visit, locator, 'seen')) instanceof NotYet))
      return notYet(`${describeLocator(locator)} is still visible`);
  }
  return undefined;
}

export async function expectOfPage(player: Player, expectation: Expectation): Promise<void> {
  await keepTrying(player.visit, async () => (await unmet(player, expectation)) ?? true);
}
