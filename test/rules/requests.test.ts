import { judge, request } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const cart = (more) => request('/api/cart', more);
const calls = (source, target) => ({ source: { requests: source }, target: { requests: target } });

rule(
  'requests/status',
  {
    given: calls([cart()], [cart({ status: 403 })]),
    severity: 'block',
    says: 'GET /api/cart answers 403, but 200 on the source',
    nearMiss: calls([cart()], [cart({ status: 201 })]),
  },
  {
    strict: {
      given: {
        ...calls([cart()], [cart({ status: 201 })]),
        scenario: { checks: { requests: { match: 'strict' } } },
      },
      says: 'answers 201',
    },
    'from an error to a success': {
      given: calls([cart({ status: 403 })], [cart()]),
      severity: 'info',
      says: 'answers 200',
      also: ['network/4xx info fixed'],
    },
  },
);

rule('requests/missing', {
  given: calls([cart()], []),
  severity: 'warn',
  says: 'GET /api/cart is no longer called',
  nearMiss: calls([request('/api/orders/17')], [request('/api/orders/18')]),
});

rule('requests/extra', {
  given: calls([], [cart()]),
  severity: 'warn',
  says: 'GET /api/cart is a new call',
  nearMiss: calls([], [request('/_next/data/index.json')]),
});

rule('requests/repeated', {
  given: calls([cart()], [cart(), cart()]),
  severity: 'warn',
  says: 'is called 2 times, but once on the source',
  nearMiss: calls([cart(), cart()], [cart()]),
});

rule('requests/method', {
  given: calls([cart({ method: 'POST' })], [cart({ method: 'PUT' })]),
  severity: 'warn',
  says: 'is called with PUT, but with POST on the source',
  nearMiss: calls([cart(), cart({ method: 'POST' })], [cart({ method: 'POST' }), cart()]),
});

rule('requests/payload', {
  given: calls([cart({ payload: { count: '1' } })], [cart({ payload: { count: '2' } })]),
  severity: 'warn',
  says: 'count 1 → 2',
  nearMiss: calls([cart({ payload: { note: 'a string' } })], [cart({ payload: { note: '"gift"' } })]),
});

const total = (type) => [cart({ responseShape: { $: 'object', '$.total': type } })];
rule('requests/response', {
  given: calls(total('number'), total('string')),
  severity: 'warn',
  says: 'total is string, was number',
  nearMiss: calls(total('number'), total('null')),
});
