import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { findingId } from '../../src/judge/findings.js';
import { applyPolicy } from '../../src/judge/policy.js';
import { applyWaivers, extentOf, scopeOf } from '../../src/judge/waivers.js';
import { judgedPage, PLACE, request } from '../support/captures.js';

const gate = { only: 'new' };
const waived = (page, { rules = [], accepted = [] }) =>
  applyWaivers([page], { rules, gate, accepted }).items[0].facts;
const open = (facts) => facts.filter(({ severity }) => severity !== 'info').map(({ message }) => message);
const acceptAll = ({ facts, place }) =>
  facts.map((fact) => ({
    id: findingId(fact),
    rule: fact.rule,
    message: 'Any words',
    reason: 'Meant',
    covers: extentOf(fact),
    scope: scopeOf(fact, place),
  }));

const calls = (source, target, more = {}) => ({
  source: { requests: [request('/api/cart', source)], ...more },
  target: { requests: [request('/api/cart', target)] },
});
const form = (...fields) => ({
  forms: [
    {
      method: 'post',
      fields: fields.map((field) => ({ type: 'hidden', constraints: {}, state: {}, hints: {}, ...field })),
    },
  ],
});
const cutOff = (classes) => ({
  target: { body: [['div', { classes }, 'Tea']], layout: { cutOff: [{ node: 2, by: 2, pixels: 9 }] } },
  source: { body: [['div', { classes }, 'Tea']] },
});

describe('an acceptance', () => {
  test('holds against a baseline as against a source, and not for another value', async () => {
    const accepted = acceptAll(await judgedPage(calls({}, { status: 403 })));
    const against = async (status) => judgedPage(calls({}, { status }, { approved: 'a1' }));
    expect(open(waived(await against(403), { accepted }))).toEqual([]);
    expect(open(waived(await against(401), { accepted }))).toContain(
      'GET /api/cart answers 401, but 200 in the baseline',
    );
  });

  test('outlasts a generated class', async () => {
    const page = await judgedPage(cutOff('css-1i23nwm'));
    expect(open(page.facts)).toEqual([expect.stringMatching(/^div "Tea" is cut off/)]);
    expect(open(waived(await judgedPage(cutOff('css-9xk2pq')), { accepted: acceptAll(page) }))).toEqual([]);
  });

  test('outlasts its finding joining a family', () => {
    const fault = (name) => ({
      rule: 'layout/cut-off',
      change: 'new',
      cause: name,
      message: name,
      elements: [{ name }],
      family: { cause: '', lead: 'Cut off:' },
    });
    const pageOf = (...names) => ({ place: PLACE, facts: applyPolicy(names.map(fault), gate, true) });
    const accepted = acceptAll(pageOf('a', 'b', 'c'));
    expect(open(waived(pageOf('a', 'b', 'c', 'd'), { accepted }))).toEqual(['d']);
  });
});

const FILE_OUTSIDE_ROOT = '/@fs/home/shop/packages/ui/data.json';

// The causes and sentences are those of the first release.
describe('an entry of format 1 still covers', () => {
  const status = "GET /api/cart answers 403, where the source's answers 200";
  const outsideRoot = status.replace('/api/cart', FILE_OUTSIDE_ROOT);
  const payload = 'GET /api/cart sends something else: page 1 → 2';
  const method = '/api/cart is called with PUT, and with GET by the source';
  test.each([
    ['requests/status', status, status, calls({}, { status: 403 })],
    ['requests/status', status, status, calls({}, { status: 403 }, { approved: 'a1' })],
    ['requests/payload', payload, payload, calls({ payload: { page: '1' } }, { payload: { page: '2' } })],
    [
      'requests/status',
      outsideRoot,
      outsideRoot,
      {
        source: { requests: [request(FILE_OUTSIDE_ROOT)] },
        target: { requests: [request(FILE_OUTSIDE_ROOT, { status: 403 })] },
      },
    ],
    ['requests/method', method, method, calls({}, { method: 'PUT' })],
    [
      'forms/field-lost',
      'Hidden field plan',
      'Hidden field plan is lost',
      { source: form({ name: 'plan' }), target: form() },
    ],
    ['layout/cut-off', 'div.css-1i23nwm "Tea"', 'div.css-1i23nwm "Tea"', cutOff('css-1i23nwm')],
  ])('%s', async (rule, cause, covered, given) => {
    const id = createHash('sha256').update(`${rule} new ${cause}`).digest('hex').slice(0, 10);
    const page = await judgedPage(given);
    const ignoredWith = (seen) =>
      waived(page, { accepted: [{ id, rule, message: seen, reason: 'Known', covers: [seen] }] }).find(
        (fact) => fact.rule === rule,
      ).ignored;
    expect([ignoredWith(covered), ignoredWith(`${covered} too`)]).toEqual(['Known', undefined]);
  });
});

describe('`match` silences only', () => {
  const ignoring = (match) => ({ rules: [{ rule: '*', routes: [], match, ignore: 'Known' }] });

  test('one change of those that a message lists', async () => {
    const page = await judgedPage(calls({ payload: { price: '5' } }, { payload: { trace: '1' } }));
    expect(open(waived(page, ignoring('trace')))).toEqual([
      'GET /api/cart sends different data: price is lost',
    ]);
    expect(open(waived(page, ignoring('/api/cart')))).toEqual([]);
    expect(open(waived(page, ignoring('price is lost and trace is new')))).toEqual([]);
  });

  test('one text of those in which the same word changed', async () => {
    const body = (number) => [
      ['p', `Version ${number} is out`],
      ['p', `It costs ${number} euros`],
    ];
    const page = await judgedPage({ source: { body: body(4) }, target: { body: body(5) } });
    const left = open(waived(page, ignoring('Version')).filter(({ rule }) => rule === 'content/text'));
    expect(left).toEqual([expect.stringContaining('It costs 4 euros')]);
  });
});
