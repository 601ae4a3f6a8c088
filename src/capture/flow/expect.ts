// Waits until the page meets an `expect` step.
import { describeLocator, type ElementState, type Expectation, type Locator } from '../../model/index.js';
import { listSome, oneLine, plural, quote } from '../../text/text.js';
import { globMatcher } from '../../url/url-glob.js';
import { appRelative, pageIdentity, queryOf, readableUrl } from '../../url/url.js';
import { ask } from '../agent.js';
import { findNow, findSeen, isInfraError } from './element.js';
import { keepTrying, NotYet, notYet, type Player } from './player.js';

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

async function unmetState({ visit, side }: Player, state: ElementState): Promise<NotYet | undefined> {
  const locator = state.locator[side];
  const name = describeLocator(locator);
  if (state.has === 'count') {
    const frames = await visit.inEveryFrame((frame) => ask(frame, 'find', locator, 'usable'));
    const count = frames.reduce((sum, { ranks }) => sum + ranks.length, 0);
    return count === state.wanted ? undefined : notYet(`${name} has ${plural(count, 'match', 'matches')}`);
  }
  const found = await findNow(visit, locator, 'usable');
  if (found instanceof NotYet) return found;
  const method = ({ value: 'valuesOf', checked: 'isChecked', focused: 'hasFocus' } as const)[state.has];
  const is = await visit.guard(ask(found.frame, method, found.match));
  if (is === null) return notYet(`${name} keeps being replaced`);
  if (isInfraError(is)) return notYet(`${name} ${is.obstacle}`);
  if (typeof is === 'boolean')
    return is === state.wanted ? undefined : notYet(`${name} is ${is ? '' : 'not '}${state.has}`);
  if (is.values.includes(String(state.wanted))) return undefined;
  return notYet(
    `${name} has ${is.isPassword ? 'a different value' : `the value ${quote(is.values[0] ?? '')}`}`,
  );
}

/** Each download meets one `expect`. */
function unmetDownload(player: Player, wanted: string): NotYet | undefined {
  const met = (player.expectedDownloads ??= new Set());
  const { downloads } = player.visit;
  const isIt = wanted.includes('*') ? globMatcher([wanted]) : (name: string) => name.includes(wanted);
  const index = downloads.findIndex((name, at) => !met.has(at) && isIt(name));
  if (index >= 0) return void met.add(index);
  const others = downloads.filter((_, at) => !met.has(at)).map((name) => quote(name));
  return notYet(others.length > 0 ? `only ${listSome(others)} was downloaded` : 'nothing was downloaded');
}

async function unmet(
  player: Player,
  { url, title, text, visible, hidden, states = [], download }: Expectation,
): Promise<NotYet | undefined> {
  const { visit, side } = player;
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
  for (const state of states) {
    const why = await unmetState(player, state);
    if (why) return why;
  }
  return download === undefined ? undefined : unmetDownload(player, download);
}

export async function expectOfPage(player: Player, expectation: Expectation): Promise<void> {
  await keepTrying(player.visit, async () => (await unmet(player, expectation)) ?? true);
}
