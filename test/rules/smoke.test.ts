import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf((given) =>
  judge({ scenario: { checks: { smoke: true, a11y: false, visual: false, content: false } }, ...given }),
);

const menu = ['nav', { role: 'navigation' }, 'Home'];

rule(
  'smoke/no-content',
  {
    given: { target: { body: [menu, ['main', { role: 'main' }]] } },
    severity: 'block',
    existing: 'info',
    says: 'main area is empty',
    nearMiss: { target: { body: [menu, ['main', { role: 'main' }, ['img']]] } },
  },
  {
    'with no main area': { given: { target: { body: [menu] } }, says: 'nothing but navigation' },
  },
);

rule('smoke/no-title', {
  given: { target: { page: { title: '' } } },
  severity: 'warn',
  existing: 'info',
  says: 'has no title',
  nearMiss: { both: { page: { title: '' } }, scenario: { checks: { smoke: true } } },
});
