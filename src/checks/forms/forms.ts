import type { Check } from '../check.js';
import { FORM_STRUCTURE_RULES, formStructureFacts } from './form-structure.js';
import { submissionRules } from './submission.js';

export const forms: Check = {
  name: 'forms',
  defaults: { harm: 'broken', recheck: 'difference', advice: 'Review the changed forms' },
  needs: ['forms', 'outline'],
  needsReference: true,
  rules: { ...FORM_STRUCTURE_RULES, ...submissionRules },
  judge: formStructureFacts,
};
