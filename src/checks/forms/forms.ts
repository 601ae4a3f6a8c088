import type { Check } from '../check.js';
import { FORM_STRUCTURE_RULES, formStructureFacts } from './form-structure.js';

export const forms: Check = {
  name: 'forms',
  needs: ['forms', 'outline'],
  needsReference: true,
  rules: FORM_STRUCTURE_RULES,
  judge: formStructureFacts,
};
