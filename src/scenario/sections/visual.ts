import type { VisualSettings } from '../../model/index.js';
import type { Field } from '../field.js';
import type { VisualInput } from '../input.js';

const NAMED_THRESHOLDS: Record<string, number> = { strict: 1, normal: 5, relaxed: 10, loose: 20 };

/** Only the keys that are set, so that the result can be laid over other settings. */
export function readVisual(input: VisualInput, field: Field): Partial<VisualSettings> {
  const { enabled: _enabled, threshold, ...rest } = input;
  if (threshold === undefined) return rest;
  const thresholdPercent = NAMED_THRESHOLDS[threshold.toLowerCase()] ?? Number.parseFloat(threshold);
  if (thresholdPercent > 100)
    field.at('threshold').refuse('is more than 100%', 'A bare number is a percentage.');
  return { ...rest, thresholdPercent };
}
