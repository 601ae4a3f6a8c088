// A baseline or run folder of an older uiv lacks what was added since. That is unchecked, and no fault of the app.
import type { Check } from '../checks/check.js';
import type { Capture, Pair, PartName } from '../model/index.js';

/** The parts that format 1 lacks. */
const LATER_PARTS: PartName[] = [
  'headers',
  'metadata',
  'fragments',
  'pointer',
  'keyboard',
  'media',
  'controls',
];

/** What goes unchecked where a check runs without one of them. */
const LABELS: Partial<Record<PartName, string>> = { metadata: 'sharing tags', fragments: 'link fragments' };

const NOT_IN_RUN = 'An older uiv made this run, and recorded less than this one checks. Run it again.';
const NOT_IN_BASELINE = 'The baseline lacks some of what uiv now checks. `uiv approve` adds that.';
const NOT_IN_FORMAT_1 = 'The baseline lacks newer checks. Run `uiv run --renew`, then `uiv approve`.';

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
export function unrecordedFor({ name, needs, wants = [] }: Check, pair: Pair): Unrecorded | undefined {
  const { target, reference } = pair;
  const lacking = (capture?: Capture): PartName[] =>
    capture?.parts.page
      ? [...needs, ...wants].filter((part) => LATER_PARTS.includes(part) && !capture.parts[part])
      : [];
  const inRun = lacking(target);
  const parts = inRun.length > 0 ? inRun : reference?.approved ? lacking(reference) : [];
  if (parts.length === 0) return undefined;
  // Under the conditions of format 1 no state is read, so `approve` alone would not add them.
  const needsRenewal = reference?.approved && !target.conditions;
  return {
    what: parts.map((part) => LABELS[part] ?? name),
    reason: needsRenewal ? NOT_IN_FORMAT_1 : inRun.length > 0 ? NOT_IN_RUN : NOT_IN_BASELINE,
    isWhole: parts.some((part) => !LABELS[part]),
    pair: { ...pair, target: without(target, parts) },
  };
}
