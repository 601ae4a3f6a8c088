import { judgeRequest } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judgeRequest);

const declaring = (...statuses) => ({ statuses });
const shaped = (fields, status = 200) => ({ status, shape: { $: 'object', ...fields } });

rule(
  'api/5xx',
  {
    given: { target: { status: 500 } },
    severity: 'block',
    existing: 'info',
    says: 'GET /users answers 500',
    nearMiss: { request: { purpose: 'listed', statuses: ['503'] }, source: null, target: { status: 503 } },
  },
  {
    'on invalid input': {
      given: {
        request: { purpose: 'invalid', variant: 'with broken JSON' },
        source: { status: 400 },
        target: { status: 500 },
      },
      says: 'with broken JSON answers 500, but a 4xx status is expected',
    },
  },
);

const broken = { failure: 'the connection was reset', timedOut: false };
rule(
  'api/no-answer',
  {
    given: { target: broken },
    severity: 'block',
    existing: 'block',
    says: 'got no answer: the connection was reset',
    nearMiss: { source: null, target: { status: 204, mediaType: '' } },
  },
  {
    'a crash': { given: { target: { ...broken, timedOut: true, crashed: true } }, says: 'the app stopped' },
  },
);

rule('api/timeout', {
  given: { target: { failure: 'none came within 30 s', timedOut: true } },
  severity: 'block',
  existing: 'block',
  says: 'none came within 30 s',
  nearMiss: { request: { purpose: 'listed', withinMs: 30_000 }, target: { durationMs: 29_000 } },
});

rule('api/status', {
  given: { request: declaring('200'), target: { status: 202 } },
  severity: 'block',
  existing: 'info',
  says: 'answers 202, but the OpenAPI file declares 200',
  nearMiss: { request: declaring('200', '202'), source: null, target: { status: 202 } },
});

rule('api/shape', {
  given: { request: declaring('200'), target: { violations: ['id must be a number'] } },
  severity: 'block',
  existing: 'info',
  says: 'wrong shape: id must be a number',
  nearMiss: { request: declaring('200'), target: { violations: [] } },
});

const invalid = { purpose: 'invalid', variant: 'without name' };
rule('api/accepts-invalid', {
  given: { request: invalid, source: { status: 400 } },
  severity: 'block',
  existing: 'info',
  says: 'without name answers 200, but a 4xx status is expected',
  nearMiss: { request: { ...invalid, tentative: true } },
});

rule(
  'api/expect',
  {
    given: { request: { purpose: 'listed', statuses: ['201'] } },
    severity: 'block',
    says: 'answers 200, but 201 is expected',
    nearMiss: { request: { purpose: 'listed' }, source: null, target: { status: 302 } },
  },
  {
    'with no status': {
      given: { request: { purpose: 'listed' }, target: { status: 400 } },
      says: 'but success is expected',
    },
    'a time': {
      given: { request: { purpose: 'listed', withinMs: 100 }, target: { durationMs: 101 } },
      says: 'more than 100 ms',
    },
  },
);

rule(
  'api/status-changed',
  {
    given: { target: { status: 302 } },
    severity: 'block',
    says: 'answers 302, but 200 on the source',
    nearMiss: { source: { status: 429 } },
  },
  {
    'within one class': { given: { target: { status: 201 } }, severity: 'warn', says: 'answers 201' },
    'where the source lacks it': {
      given: { source: { status: 404 } },
      severity: 'info',
      says: 'but 404 on the source',
    },
  },
);

rule(
  'api/shape-changed',
  {
    given: { source: shaped({ '$.name': 'string' }), target: shaped({}) },
    severity: 'block',
    says: 'name is lost',
    nearMiss: { source: shaped({ '$.name': 'string' }), target: shaped({ '$.name': 'null' }) },
  },
  {
    "in an error's body": {
      given: {
        request: { purpose: 'listed', statuses: ['404'] },
        source: shaped({ '$.code': 'number' }, 404),
        target: shaped({ '$.code': 'string' }, 404),
      },
      severity: 'warn',
      says: 'code is string, was number',
    },
  },
);

const withValues = (...changes) => ({ ...shaped({}), values: { changes, count: changes.length } });
rule(
  'api/value-changed',
  {
    given: {
      source: shaped({}),
      target: withValues({ kind: 'changed', field: 'total', path: 'total', from: '42', to: '41' }),
    },
    severity: 'block',
    says: 'total is 41, was 42',
    nearMiss: { source: shaped({}), target: withValues() },
  },
  {
    'in another order': {
      given: { source: shaped({}), target: withValues({ kind: 'reordered', field: 'items', path: 'items' }) },
      severity: 'warn',
      says: 'items is in another order',
    },
  },
);

rule('api/field-added', {
  given: { source: shaped({}), target: shaped({ '$.avatar': 'string' }) },
  severity: 'info',
  says: 'avatar is new',
  nearMiss: {
    source: shaped({ '$.tags': 'array' }),
    target: shaped({ '$.tags': 'array', '$.tags[]': 'string' }),
  },
});

rule('api/slow', {
  given: { target: { durationMs: 2500 } },
  severity: 'warn',
  existing: 'info',
  says: 'took 2.5 s',
  nearMiss: { target: { durationMs: 2000 } },
});
