import type { InfraRule } from '../model/error.js';
import type { Rule } from '../model/fact.js';

/** Reports on the run itself. One that blocks makes the verdict inconclusive. */
export const infraRules: Record<InfraRule, Rule> = {
  'infra/start': {
    severity: 'block',
    priority: 'P1',
    summary: 'An app would not start or answer, or died during the run.',
  },
  'infra/browser': { severity: 'block', priority: 'P1', summary: 'A browser is missing or would not start.' },
  'infra/no-routes': { severity: 'block', priority: 'P1', summary: 'There was no route to check.' },
  'infra/time-limit': { severity: 'block', priority: 'P2', summary: 'The run reached its time limit.' },
  'infra/interrupted': { severity: 'block', priority: 'P2', summary: 'The run was stopped before its end.' },
  'infra/internal': {
    severity: 'block',
    priority: 'P1',
    summary: 'uiv itself could not go on, as on a full disk.',
  },
};
