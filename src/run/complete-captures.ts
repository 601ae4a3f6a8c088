// Adds to a pair's captures all that needs its pages still open.
import { auditPage } from '../capture/read-page.js';
import type { Visit } from '../capture/visit.js';
import type { CheckContext } from '../checks/check.js';
import { loadFailure } from '../checks/load-failure.js';
import { type Capture, valueOf } from '../model/capture.js';

/** A page that was read and is still frozen. */
export interface LivePage {
  capture: Capture;
  visit: Visit;
}

/** Equal markup, styles and pixels leave axe nothing to tell apart. */
function areEqual(a: Capture, b: Capture): boolean {
  const markupHash = valueOf(a.parts.page)?.markupHash;
  return (
    markupHash !== undefined &&
    markupHash === valueOf(b.parts.page)?.markupHash &&
    valueOf(a.parts.screenshot)?.hash === valueOf(b.parts.screenshot)?.hash &&
    JSON.stringify(a.parts.outline) === JSON.stringify(b.parts.outline)
  );
}

export async function completeCaptures(
  target: LivePage,
  source: LivePage | undefined,
  { route, settings }: CheckContext,
): Promise<void> {
  if (!settings.enabled.includes('a11y') || loadFailure(target.capture, route)) return;
  target.capture.parts.axe = await auditPage(target.visit, settings.a11y);
  if (!source || loadFailure(source.capture, route)) return;
  source.capture.parts.axe = areEqual(source.capture, target.capture)
    ? target.capture.parts.axe
    : await auditPage(source.visit, settings.a11y);
}
