import type { Gate } from '../../model/index.js';
import type { Field } from '../field.js';
import type { GateInput } from '../input.js';

export function readGate(input: GateInput = {}, field: Field, allowInconclusive = false): Gate {
  const { failOn = 'block', only = 'new', minPassRate } = input;
  const minPassRatePercent = minPassRate === undefined ? undefined : Number.parseFloat(minPassRate);
  if ((minPassRatePercent ?? 0) > 100)
    field.at('minPassRate').refuse('is more than 100%', 'A bare number is a percentage.');
  return { failOn, only, minPassRatePercent, allowInconclusive };
}
