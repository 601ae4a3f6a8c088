// A baseline or run folder of an older uiv lacks what was added since. That is unchecked, and no fault of the app.
import type { Check } from '../checks/check.js';
import { type Capture, type Pair, type PartName, STATE_CHECKS } from '../model/index.js';

/** The parts that format 1 lacks, each with what goes unchecked without it. */
const LATER_PARTS: Partial<Record<PartName, string>> = {
  headers: 'headers',
  metadata: 'sharing tags',
  fragments: 'link fragments',
  pointer: 'hover styles',
  keyboard: 'keyboard use',
  media: 'other widths, dark mode, print and scrolling',
  controls: 'explored actions',
};

const NOT_IN_RUN = 'An older uiv made this run, and recorded less than this one checks. Run it again.';
const NOT_IN_BASELINE =
  'The baseline was approved without some of what uiv now checks. `uiv approve` adds that.';

const NOT_IN_FORMAT_1 =
  'An older uiv approved this page, with none of its states. `uiv run --renew`, then `uiv approve`, adds them.';

export interface Unrecorded {
  what: string[];
  reason: string;
  /** The check has nothing else to go by. */
  isWhole: boolean;
  /** Its target is without those parts too, so that no fault in them passes for a new one. */
  pair: Pair;
}

const without = (capture: Capture, names: PartName[]): Capture => ({
  ...capture,
  parts: Object.fromEntries(
    Object.entries(capture.parts).filter(([name]) => !names.includes(name as PartName)),
  ),
});

/** What a check would use, and one of the two captures never recorded. */
export function unrecordedFor({ needs, wants = [] }: Check, pair: Pair): Unrecorded | undefined {
  const { target, reference } = pair;
  const lacking = (capture?: Capture): PartName[] =>
    capture?.parts.page
      ? [...needs, ...wants].filter((name) => LATER_PARTS[name] && !capture.parts[name])
      : [];
  const inRun = lacking(target);
  const names = inRun.length > 0 ? inRun : reference?.approved ? lacking(reference) : [];
  if (names.length === 0) return undefined;
  // States are read only under today's conditions.
  const needsRenewal =
    reference?.approved && !target.conditions && STATE_CHECKS.some((name) => names.includes(name));
  return {
    what: names.flatMap((name) => LATER_PARTS[name] ?? []),
    reason: needsRenewal ? NOT_IN_FORMAT_1 : inRun.length > 0 ? NOT_IN_RUN : NOT_IN_BASELINE,
    isWhole: names.some((name) => needs.includes(name)),
    pair: { ...pair, target: without(target, names) },
  };
}
