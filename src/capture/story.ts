// Waits for a Storybook story, whose play function goes on after the page has loaded.
import { setTimeout as sleep } from 'node:timers/promises';
import type { StoryState } from '../model/index.js';
import { formatDuration } from '../text/text.js';
import { NO_STORY, storyIdIn } from '../url/story.js';
import { acrossNavigation, untilQuiet } from './settle.js';
import type { Visit } from './visit.js';

const POLL_MS = 25;

/** Undefined for a page that is no story. A baseline of format 1 has any such address as a plain page. */
export async function playStory(visit: Visit, url: string): Promise<StoryState | undefined> {
  const id = storyIdIn(url);
  if (id === undefined || visit.settings.legacy) return undefined;
  if (id === NO_STORY) return { isMissing: true };
  const { navigationMs } = visit.settings.timeouts;
  const untilMs = performance.now() + navigationMs;
  while (performance.now() < untilMs) {
    await untilQuiet(visit, untilMs);
    const state = await acrossNavigation(visit, () => visit.ask('storyState'));
    if (state) return state;
    await acrossNavigation(visit, () => visit.ask('extendTime'));
    await sleep(POLL_MS);
  }
  return { failure: `it had not finished loading or playing after ${formatDuration(navigationMs)}` };
}
