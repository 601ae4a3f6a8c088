import { judge, logged, request, thrown } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const showing = (entry) => ({ target: { console: [entry] } });

/** The scenario blocked a request, and the entry only tells of that. */
const afterBlocking = (entry) => ({
  target: {
    console: [entry],
    requests: [
      request('https://ads.example/bid', { thirdParty: true, outcome: 'blocked', status: undefined }),
    ],
  },
});

rule('console/uncaught', {
  given: showing(thrown('TypeError: cart is undefined', { url: '/cart.js', line: 42 })),
  severity: 'block',
  existing: 'info',
  says: 'Uncaught TypeError: cart is undefined (cart.js:42)',
  nearMiss: afterBlocking(thrown('TypeError: Failed to fetch')),
});

rule('console/unhandled-rejection', {
  given: showing(logged('Error: no stock', { origin: 'rejection' })),
  severity: 'block',
  existing: 'info',
  says: 'Unhandled rejection: Error: no stock',
  nearMiss: afterBlocking(logged('TypeError: Failed to fetch', { origin: 'rejection' })),
});

rule(
  'console/error',
  {
    given: showing(logged('No price for tea')),
    severity: 'block',
    existing: 'info',
    says: 'console.error: No price for tea',
    nearMiss: afterBlocking(logged('Could not reach https://ads.example/bid')),
  },
  {
    "the browser's own": {
      given: showing(logged('Refused by Content Security Policy', { origin: 'browser' })),
      says: 'The browser reports: Refused',
    },
    "Gatsby's advice to add a 404 page": {
      given: showing(logged('404 page could not be found. Checkout https://www.gatsbyjs.com/docs/how-to/')),
      severity: 'info',
      says: '404 page could not be found',
    },
  },
);

rule('console/third-party', {
  given: showing(thrown('Error: no widget', { thirdParty: true, url: 'https://chat.example/chat.js' })),
  severity: 'warn',
  existing: 'info',
  says: 'Third-party error: Error: no widget',
  nearMiss: afterBlocking(thrown('TypeError: Failed to fetch', { thirdParty: true })),
});

rule('console/deprecation', {
  given: showing(logged('findDOMNode is deprecated')),
  severity: 'info',
  existing: 'info',
  says: 'Deprecation: findDOMNode',
  nearMiss: { ...showing(logged('findDOMNode is deprecated')), scenario: { checks: { console: false } } },
});
