// What a person does to an element.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lookup } from 'mrmime';
import type { Frame } from '../../browser/port.js';
import type { Locator, Obstacle, Point, UploadedFile } from '../../model/index.js';
import { ask } from '../agent.js';
import { acrossNavigation } from '../settle.js';
import type { Visit } from '../visit.js';
import { findNow, type Found, isInfraError, withElement } from './element.js';
import {
  act,
  AFTER_ACTION_MS,
  keepTrying,
  NotYet,
  notYet,
  passTime,
  type Player,
  StepFailure,
} from './player.js';

/** An element may move, or be covered, because the pointer came. */
const MAX_APPROACHES = 3;
const HISTORY_MS = 1000;
/** Shares of the way. The last is repeated, since a list makes room only at the move after the one that reached it. */
const DRAG_STOPS = [0.1, 0.25, 0.5, 0.75, 0.9, 1, 1];
/** Longer than the animation during which a sortable list ignores the pointer. */
const DRAG_STOP_MS = 200;
/** How far `scroll` looks for a row that is not drawn yet. */
const MAX_SCREENS = 200;

/** A frame's point, in the tab's viewport. */
async function inTab(frame: Frame, point: Point | Obstacle): Promise<Point | Obstacle> {
  if (isInfraError(point)) return point;
  const offset = (await frame.offset()) ?? { x: 0, y: 0 };
  return { x: point.x + offset.x, y: point.y + offset.y };
}

const pointOf = async (
  { frame, match }: Found,
  action: 'click' | 'hover' | 'outside',
): Promise<Point | Obstacle> =>
  inTab(
    frame,
    await (action === 'outside' ? ask(frame, 'aimOutside', match) : ask(frame, 'aim', match, action)),
  );

/** Moves the pointer onto the element. */
async function approach(visit: Visit, locator: Locator, action: 'click' | 'hover'): Promise<Point> {
  const { prepared } = await withElement<Point>(visit, locator, 'usable', async (found) => {
    let point = await pointOf(found, action);
    for (let attempt = 0; attempt < MAX_APPROACHES && !isInfraError(point); attempt++) {
      await visit.tab.input.move(point);
      // What a hover opens may well cover, or replace, the element.
      if (action === 'hover') return point;
      const again = await pointOf(found, action);
      if (!isInfraError(again) && again.x === point.x && again.y === point.y) break;
      point = again;
    }
    return point;
  });
  return prepared;
}

/** For what the agent does by itself, as soon as the element lets it. */
const afterwards = (visit: Visit): Promise<void> =>
  passTime(visit, AFTER_ACTION_MS, visit.settings.timeouts.navigationMs);

export async function click(visit: Visit, locator: Locator, count: 1 | 2 = 1): Promise<void> {
  const point = await approach(visit, locator, 'click');
  await act(visit, () => visit.tab.input.click(point, count));
}

export async function clickOutside(visit: Visit, locator?: Locator): Promise<void> {
  const point = locator
    ? (await withElement(visit, locator, 'usable', (found) => pointOf(found, 'outside'))).prepared
    : await visit.ask('aimOutside', null);
  if (isInfraError(point)) throw new StepFailure(`the page ${point.obstacle}`);
  await act(visit, () => visit.tab.input.click(point, 1));
}

/** `at` is from the element's top left corner or, with no element, from the viewport's. */
export async function clickAt(visit: Visit, at: Point, locator?: Locator): Promise<void> {
  const { width, height } = visit.settings.viewport;
  if (!locator && (at.x >= width || at.y >= height))
    throw new StepFailure(`the position is outside the viewport of ${width}x${height}`);
  const aimed =
    locator &&
    (await withElement(visit, locator, 'usable', async ({ frame, match }) =>
      inTab(frame, await ask(frame, 'aimAt', match, at)),
    ));
  await act(visit, () => visit.tab.input.click(aimed?.prepared ?? at, 1));
}

export async function go(visit: Visit, way: 'back' | 'forward' | 'reload'): Promise<void> {
  const [documents, url] = [visit.documents(), visit.tab.url()];
  const { navigationMs } = visit.settings.timeouts;
  await act(visit, async () => {
    if ((await acrossNavigation(visit, () => visit.ask('go', way))) === false)
      throw new StepFailure(`there is no page to go ${way} to`);
    // The browser moves through its history in its own time, and an entry may have the same address.
    const untilMs = performance.now() + (way === 'reload' ? navigationMs / 2 : HISTORY_MS);
    while (visit.documents() === documents && visit.tab.url() === url && performance.now() < untilMs)
      await sleep(10);
  });
}

export async function focus(visit: Visit, locator: Locator): Promise<void> {
  await withElement(visit, locator, 'usable', ({ frame, match }) => ask(frame, 'focus', match));
  await afterwards(visit);
}

/** In several moves with time between them, since libraries wait for a distance, a timer or a frame before they follow. */
export async function drag(visit: Visit, locator: Locator, to: Locator): Promise<void> {
  await withElement(visit, to, 'usable', () => Promise.resolve(true));
  const start = await approach(visit, locator, 'hover');
  const { input } = visit.tab;
  const wait = (spanMs: number): Promise<void> =>
    passTime(visit, spanMs, visit.settings.timeouts.navigationMs);
  await visit.guard(input.button('down'));
  await wait(AFTER_ACTION_MS);
  const { prepared: end } = await withElement(visit, to, 'usable', async ({ frame, match }) =>
    inTab(frame, await ask(frame, 'dropPoint', match, start)),
  );
  const isNative = await visit.ask('startDrag', start);
  for (const share of DRAG_STOPS) {
    await wait(DRAG_STOP_MS);
    const point = {
      x: Math.round(start.x + share * (end.x - start.x)),
      y: Math.round(start.y + share * (end.y - start.y)),
    };
    await (isNative ? visit.ask('dragOver', point) : visit.guard(input.move(point)));
  }
  await wait(DRAG_STOP_MS);
  await act(visit, async () => {
    if (isNative) await visit.ask('drop', end);
    await input.button('up');
  });
}

export async function hover(visit: Visit, locator: Locator): Promise<void> {
  await approach(visit, locator, 'hover');
  await afterwards(visit);
}

export async function setChecked(visit: Visit, locator: Locator, wanted: boolean): Promise<void> {
  const stateOf = ({ frame, match }: Found): Promise<boolean | null | Obstacle> =>
    ask(frame, 'isChecked', match);
  const found = await withElement(
    visit,
    locator,
    'usable',
    async (box) => (await stateOf(box)) ?? { obstacle: 'keeps being replaced' },
  );
  if (found.prepared === wanted) return;
  await click(visit, locator);
  // A box that has left the page, as a finished task leaves a list, has done its work.
  await keepTrying(visit, async () => {
    const state = await acrossNavigation(visit, () => visit.guard(stateOf(found)));
    return (
      state !== !wanted || notYet(`it is still ${wanted ? 'unchecked' : 'checked'}, though it was clicked`)
    );
  });
}

export async function fill({ visit, secrets }: Player, locator: Locator, text: string): Promise<void> {
  const isSecret = secrets.inText(text) !== text;
  const { prepared } = await withElement(visit, locator, 'usable', ({ frame, match }) =>
    ask(frame, 'beginFill', match, text, isSecret),
  );
  if (prepared.password) secrets.add(text);
  const { input } = visit.tab;
  if (prepared.entered) await afterwards(visit);
  else await act(visit, () => (text === '' ? input.press(['Delete']) : input.type(text)));
}

/** An ARIA widget is opened, and its option clicked. One that offers the option only once it is typed gets the keys too. */
export async function select(player: Player, locator: Locator, options: string[]): Promise<void> {
  const { visit } = player;
  for (const value of options) {
    const option: Locator = { by: 'option', value };
    const { prepared } = await withElement(visit, locator, 'usable', ({ frame, match }) =>
      ask(frame, 'select', match, options),
    );
    if (prepared === true) return afterwards(visit);
    if (!prepared.isOpen) await click(visit, locator);
    if (prepared.takesText && !(await isThere(visit, option))) await fill(player, locator, value);
    await click(visit, option);
  }
}

export const readUpload = async (path: string): Promise<UploadedFile> => ({
  name: basename(path),
  type: lookup(path) ?? '',
  base64: await readFile(path, 'base64'),
});

/** A file input is mostly hidden behind a button of the page's own. */
export async function upload(visit: Visit, locator: Locator, files: UploadedFile[]): Promise<void> {
  await withElement(visit, locator, 'attached', ({ frame, match }) => ask(frame, 'upload', match, files));
  await afterwards(visit);
}

/** A virtual list draws a row only as it comes into view, so one that is not there is looked for from the top. */
export async function scrollTo(visit: Visit, locator: Locator): Promise<void> {
  for (let screens = 0; screens < MAX_SCREENS && !(await isThere(visit, locator)); screens++) {
    const moved = await acrossNavigation(visit, () =>
      visit.ask('scrollPanes', screens === 0 ? 'top' : 'further'),
    );
    if (moved) await afterwards(visit);
    else if (screens > 0) break;
  }
  await withElement(visit, locator, 'usable', ({ frame, match }) => ask(frame, 'scrollToMatch', match));
  await afterwards(visit);
}

export async function isThere(visit: Visit, locator: Locator): Promise<boolean> {
  const found = await acrossNavigation(visit, () => findNow(visit, locator, 'usable'));
  return found !== undefined && !(found instanceof NotYet);
}

/** For a click whose whole purpose is to lead somewhere. */
export async function clickAway(visit: Visit, locator: Locator): Promise<void> {
  const shown = async (): Promise<string> => (await visit.ask('formSignals')).lines.join('\n');
  const [documents, url, before] = [visit.documents(), visit.tab.url(), await shown()];
  await click(visit, locator);
  await keepTrying(visit, async () => {
    const changed = visit.documents() > documents || visit.tab.url() !== url || (await shown()) !== before;
    return changed || notYet('the page has not changed, though it was clicked');
  });
}
