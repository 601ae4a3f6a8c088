// What a page's later timers do to it. They run after all else that needs the page as it was read.
import { annotate, type Capture, ok, valueOf } from '../model/index.js';
import { logAndReturn } from '../util/debug.js';
import { acrossNavigation } from './settle.js';
import type { Visit } from './visit.js';

/** The capture, with what the timers throw, and whether they leave the page blank. */
export async function lookAhead(visit: Visit, capture: Capture): Promise<Capture> {
  const page = valueOf(capture.parts.page);
  if (!page || visit.settings.legacy) return capture;
  const before = visit.console.snapshot().entries.length;
  const outcome = await acrossNavigation(visit, () => visit.ask('lookAhead')).catch(
    logAndReturn('running later timers', 'unchecked'),
  );
  visit.settings.signal.throwIfAborted();
  if (outcome === 'nothing' || outcome === undefined) return capture;
  const logged = valueOf(capture.parts.console);
  const thrown = visit.console
    .snapshot()
    .entries.slice(before)
    .filter(({ origin }) => origin === 'exception' || origin === 'rejection');
  const unchecked = 'Timers that are due after the capture were not all run, so what they do is unchecked.';
  return annotate(capture, {
    parts: {
      ...(outcome === 'blank' && { page: ok({ ...page, turnsBlank: true }) }),
      ...(logged && { console: ok([...logged, ...thrown]) }),
    },
    limits: outcome === 'unchecked' ? [unchecked] : [],
  });
}
