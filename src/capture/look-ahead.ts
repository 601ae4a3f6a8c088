// What a page's later timers do to it. They run after all else that needs the page as it was read.
import { type Capture, valueOf } from '../model/page/capture.js';
import { acrossNavigation } from './settle.js';
import type { Visit } from './visit.js';

/** Adds to the capture what the timers throw, and whether they leave the page blank. */
export async function lookAhead(visit: Visit, capture: Capture): Promise<void> {
  const page = valueOf(capture.parts.page);
  if (!page || visit.settings.legacy) return;
  const before = visit.console.snapshot().entries.length;
  const outcome = await acrossNavigation(visit, () => visit.ask('lookAhead')).catch(() => {
    visit.settings.signal.throwIfAborted();
    return 'unchecked';
  });
  if (outcome === 'blank') page.turnsBlank = true;
  if (outcome === 'unchecked')
    capture.limits.push(
      'Timers that are due after the capture were not all run, so what they do is unchecked.',
    );
  const logged = visit.console.snapshot().entries.slice(before);
  if (outcome !== 'nothing' && outcome !== undefined)
    valueOf(capture.parts.console)?.push(
      ...logged.filter(({ origin }) => /^(exception|rejection)$/.test(origin)),
    );
}
