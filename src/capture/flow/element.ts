// Finds a locator's element in whichever frame, and says what is there in its place.
import { distance } from 'fastest-levenshtein';
import type { Frame } from '../../browser/port.js';
import { describeLocator, type Locator, type Obstacle, type Presence } from '../../model/index.js';
import { plural, quote } from '../../text/text.js';
import { ask } from '../agent.js';
import { acrossNavigation } from '../settle.js';
import type { Visit } from '../visit.js';
import { inOtherWindows } from './follow-popups.js';
import { keepTrying, NotYet, notYet, StepFailure } from './player.js';

const MAX_CANDIDATES = 3;
/** Any button may be the renamed one, but a page's unrelated lines of text help nobody. */
const MAX_UNLIKE_TEXT = 0.7;

export interface Found {
  frame: Frame;
  match: number;
}

/** From 0, the same words, to 1, nothing in common. */
function unlikeness(wanted: Locator, other: Locator): number {
  const parts = wanted.by === 'css' ? (wanted.value.match(/[#.][\w-]+|\[[^\]]+\]/g) ?? []) : [];
  const offered = other.value.toLowerCase();
  return Math.min(
    ...[wanted.value, ...parts].map(
      (words) => distance(words.toLowerCase(), offered) / Math.max(words.length, offered.length),
    ),
  );
}

export function nearestOf(wanted: Locator, alternatives: Locator[]): string[] {
  const ranked = alternatives
    .map((other) => ({ name: describeLocator(other), unlikeness: unlikeness(wanted, other) }))
    .filter((other) => wanted.by !== 'text' || other.unlikeness <= MAX_UNLIKE_TEXT)
    .sort((a, b) => a.unlikeness - b.unlikeness);
  return [...new Set(ranked.map(({ name }) => name))].slice(0, MAX_CANDIDATES);
}

async function candidatesFor(visit: Visit, locator: Locator): Promise<string[]> {
  const all = await acrossNavigation(visit, () =>
    visit.inEveryFrame((frame) => ask(frame, 'alternatives', locator)),
  );
  return nearestOf(locator, all?.flat() ?? []);
}

/** The closest matches win over the others, and the first of them is taken unless `nth` names another. */
async function findInWindow(visit: Visit, locator: Locator, presence: Presence): Promise<Found | NotYet> {
  const answers = await visit.inEveryFrame(async (frame) => ({
    frame,
    ...(await ask(frame, 'find', locator, presence)),
  }));
  const all = answers.flatMap(({ frame, ranks }) => ranks.map((rank, match) => ({ frame, match, rank })));
  const bestRank = all.reduce((best, { rank }) => Math.min(best, rank), Infinity);
  const best = all.filter(({ rank }) => rank === bestRank);
  const { nth = 1 } = locator;
  const found = (best.length >= nth ? best : all)[nth - 1];
  if (found) return found;

  const name = locator.by === 'formPart' ? 'the field' : describeLocator({ ...locator, nth: undefined });
  if (all.length > 0)
    return notYet(
      `there is no number ${nth} of ${name}, which has ${plural(all.length, 'match', 'matches')}`,
    );
  if (answers.some(({ hidden }) => hidden > 0)) return notYet(`${name} is there, but hidden`);
  return new NotYet(async () => {
    if (locator.near !== undefined) {
      const text: Locator = { by: 'text', value: locator.near };
      if ((await acrossNavigation(visit, () => findNow(visit, text, 'usable'))) instanceof NotYet)
        return new StepFailure(
          `the page does not show ${quote(text.value)}`,
          await candidatesFor(visit, text),
        );
    }
    return new StepFailure(`nothing matches ${name}`, await candidatesFor(visit, locator));
  });
}

/** In the window that is in use, and else in its opener or a pop-up, which the flow then goes on in. */
export async function findNow(visit: Visit, locator: Locator, presence: Presence): Promise<Found | NotYet> {
  const found = await findInWindow(visit, locator, presence);
  if (!(found instanceof NotYet)) return found;
  const elsewhere = await inOtherWindows(visit, async () => {
    const other = await findInWindow(visit, locator, presence);
    return other instanceof NotYet ? undefined : other;
  });
  return elsewhere ?? found;
}

/** As `findNow`, for what the eye must see. Much fades in only once it is scrolled to. */
export async function findSeen(visit: Visit, locator: Locator): Promise<Found | NotYet> {
  const seen = await findNow(visit, locator, 'seen');
  if (!(seen instanceof NotYet)) return seen;
  const faded = await findNow(visit, locator, 'usable');
  if (!(faded instanceof NotYet)) await visit.guard(ask(faded.frame, 'scrollToMatch', faded.match));
  return seen;
}

export const isInfraError = (answer: unknown): answer is Obstacle =>
  typeof answer === 'object' && answer !== null && 'obstacle' in answer;

/** Waits for the element, and for `prepare` to meet no obstacle in it. */
export function withElement<T>(
  visit: Visit,
  locator: Locator,
  presence: Presence,
  prepare: (found: Found) => Promise<T | Obstacle>,
): Promise<Found & { prepared: T }> {
  return keepTrying(visit, async () => {
    const found = await findNow(visit, locator, presence);
    if (found instanceof NotYet) return found;
    const prepared = await visit.guard(prepare(found));
    if (!isInfraError(prepared)) return { ...found, prepared };
    const reason = `${locator.by === 'formPart' ? 'a part of the form' : 'it'} ${prepared.obstacle}`;
    if (prepared.lasting) throw new StepFailure(reason);
    return notYet(reason, prepared.candidates);
  });
}
