import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const answering = (status) => ({
  scenario: { checks: { links: true } },
  both: { page: { links: [{ url: '/terms', text: 'ReportTerms' }] } },
  target: { links: [{ url: '/terms', ...status }] },
});

rule(
  'links/broken',
  {
    given: answering({ status: 404 }),
    severity: 'warn',
    existing: 'info',
    says: 'Link "ReportTerms" to /terms is broken: it answers 404',
    nearMiss: answering({ status: 403 }),
  },
  {
    'no answer': { given: answering({ failure: 'it timed out' }), says: 'is broken: it timed out' },
  },
);

rule('links/redirect', {
  given: answering({ status: 200, redirectsTo: '/legal' }),
  severity: 'info',
  existing: 'info',
  says: 'is redirected to /legal',
  nearMiss: answering({ status: 200, redirectsTo: '/terms/' }),
});

const pointing = (url, fragments) => ({
  both: { page: { links: [{ url, text: 'Prices' }] } },
  target: { fragments },
});

rule(
  'links/fragment',
  {
    given: pointing('/#prices', ['/#prices']),
    severity: 'warn',
    says: 'Link "Prices" to /#prices has no target: no element of the page has the id "prices"',
    nearMiss: pointing('/#prices', []),
    existing: 'info',
  },
  {
    'on another page': { given: pointing('/shop#prices', ['/shop#prices']), says: 'no element of that page' },
  },
);
