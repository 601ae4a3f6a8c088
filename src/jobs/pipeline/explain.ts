// Adds to a pair's captures all that needs its pages still open.
import { lookAhead } from '../../capture/look-ahead.js';
import type { Visit } from '../../capture/visit.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { isComparable } from '../../judge/evidence.js';
import { type Capture, type Link, valueOf } from '../../model/page/capture.js';
import type { RunContext } from '../context.js';
import { examinePair } from '../../run/examine-pair.js';
import { recordLinkStatuses } from './link-statuses.js';
import { traceCauses } from '../../run/trace-causes.js';

/** A page that was read and is still frozen. */
export interface LivePage {
  capture: Capture;
  visit: Visit;
  /** With the secrets that the capture's links have lost, for asking the app. */
  links?: Link[];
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

async function audit(
  run: RunContext,
  target: LivePage,
  source: LivePage | undefined,
  { route, settings }: CheckContext,
): Promise<void> {
  if (!settings.enabled.includes('a11y') || loadFailure(target.capture, route)) return;
  target.capture.parts.axe = await run.audit(target, settings.a11y);
  if (!source || loadFailure(source.capture, route)) return;
  source.capture.parts.axe = areEqual(source.capture, target.capture)
    ? target.capture.parts.axe
    : await run.audit(source, settings.a11y);
}

/** `approved` is the baseline's capture, which stands in for a source. */
export async function completeCaptures(
  run: RunContext,
  { target, source, approved }: { target: LivePage; source?: LivePage; approved?: Capture },
  context: CheckContext,
): Promise<void> {
  const { enabled, visual } = context.settings;
  const reference = source?.capture ?? approved;
  const explain = async (): Promise<void> => {
    if (!reference || !isComparable({ target: target.capture, reference }, context)) return;
    const { differences } = await examinePair(target.capture, reference, visual.tolerance, run.folder.dir);
    await traceCauses(target, source, differences);
  };
  const linked = enabled.includes('links') ? [target, source].filter((page) => page !== undefined) : [];
  await Promise.all([
    audit(run, target, source, context).then(explain),
    ...linked
      .filter(({ capture }) => !loadFailure(capture, context.route))
      .map((page) => recordLinkStatuses(run, page)),
  ]);
  // A flow goes on with its page, so only a plain visit may change it.
  const visited = [target, source]
    .filter((page) => page !== undefined)
    .filter(({ capture }) => capture.place.step === undefined);
  await Promise.all(visited.map(({ visit, capture }) => lookAhead(visit, capture)));
}
