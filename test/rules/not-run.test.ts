import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const axe = (status) => ({ parts: { axe: { status, reason: 'axe hung' } } });

rule(
  'a11y/not-run',
  {
    given: { target: axe('failed') },
    severity: 'warn',
    says: 'The a11y check could not run: axe hung',
    nearMiss: { target: axe('failed'), scenario: { checks: { a11y: false } } },
  },
  {
    'a declared limit of the engine': {
      given: { target: axe('unsupported') },
      severity: 'info',
      says: 'could not run',
    },
  },
);
