// What a person does to an element.
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { lookup } from 'mrmime';
import type { Locator, Obstacle, Point, UploadedFile } from '../../model/index.js';
import { ask } from '../agent.js';
import { acrossNavigation } from '../settle.js';
import type { Visit } from '../visit.js';
import { findNow, type Found, isInfraError, withElement } from './element.js';
import { act, AFTER_ACTION_MS, keepTrying, NotYet, notYet, passTime, type Player } from './player.js';

/** An element may move, or be covered, because the pointer came. */
const MAX_APPROACHES = 3;

async function pointOf({ frame, match }: Found, action: 'click' | 'hover'): Promise<Point | Obstacle> {
  const point = await ask(frame, 'aim', match, action);
  if (isInfraError(point)) return point;
  const offset = (await frame.offset()) ?? { x: 0, y: 0 };
  return { x: point.x + offset.x, y: point.y + offset.y };
}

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

export async function select(visit: Visit, locator: Locator, options: string[]): Promise<void> {
  await withElement(visit, locator, 'usable', ({ frame, match }) => ask(frame, 'select', match, options));
  await afterwards(visit);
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

export async function scrollTo(visit: Visit, locator: Locator): Promise<void> {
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
