import { judge, request } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const script = (more, url = '/app.js') => ({
  target: { requests: [request(url, { type: 'script', ...more })] },
});

rule(
  'network/5xx',
  {
    given: script({ status: 500 }),
    severity: 'block',
    existing: 'info',
    says: 'Script /app.js answered 500',
    nearMiss: script({ status: 304 }),
  },
  {
    "another site's": {
      given: script({ status: 503, thirdParty: true }, 'https://cdn.example/chat.js'),
      severity: 'warn',
      says: 'chat.js answered 503',
    },
  },
);

rule('network/4xx', {
  given: script({ status: 400 }),
  severity: 'warn',
  existing: 'info',
  says: '/app.js answered 400',
  nearMiss: script({ status: 399 }),
});

rule(
  'network/404',
  {
    given: script({ status: 404 }),
    severity: 'warn',
    existing: 'info',
    says: '/app.js answered 404',
    nearMiss: script({ status: 404, type: 'image' }, '/favicon.ico'),
  },
  {
    'with no reference': {
      given: { ...script({ status: 404 }), source: null },
      severity: 'info',
      says: 'answered 404',
    },
  },
);

rule('network/failed', {
  given: script({ outcome: 'failed', status: undefined, failure: 'net::ERR_EMPTY_RESPONSE' }),
  severity: 'warn',
  existing: 'info',
  says: '/app.js failed (net::ERR_EMPTY_RESPONSE)',
  nearMiss: script({ outcome: 'aborted', status: undefined }),
});

const call = (more) => {
  const { target } = script({ type: 'api', ...more }, '/api/cart?page=2');
  return { source: target, target };
};

rule('network/not-replayed', {
  given: call({ notReplayed: true }),
  severity: 'info',
  says: 'GET /api/cart?page=2 is not in the recording',
  nearMiss: call({}),
});
