import { randomInt } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { alarms, project, rulesOf, uiv } from '../support/cli.js';
import { json, page, reply, serveSite } from '../support/site.js';

const number = () => randomInt(100_000, 1_000_000);

/** `state.isPort` makes it the careless port of itself. */
const shop = (state) => ({
  '/cart': (request, response) =>
    reply(
      200,
      page(`<p>Request ${number()}</p><p id="total" style="background:url(/paper.svg)"></p>
<button onclick="total.textContent = 'Total ${state.isPort ? '$98' : '$89'}'">${state.label ?? 'Add'}</button>`),
    )(request, response),
  '/wish': (request, response) =>
    reply(
      200,
      page(`<button onclick="${state.isPort ? '' : "localStorage.visitOptions = 1; fetch('/api/wish', { method: 'POST' })"}">Wish</button>
${state.isPort ? '<button>Share</button>' : ''}`),
    )(request, response),
  '/order': page(`<p id="done"></p><button onclick="fetch('/api/order', { method: 'POST' })
.then((answer) => answer.json()).then(({ id }) => (done.textContent = 'Order ' + id))">Buy</button>`),
  '/paper.svg':
    '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"><rect width="2" height="2" fill="#eee"/></svg>',
  '/api/wish': json({}),
  '/api/order': (request, response) => json({ id: number() })(request, response),
});

const press = (path, button, ...rest) => [{ goto: path }, { click: { button } }, ...rest];
const SETTINGS = {
  viewports: '800x600',
  discover: false,
  timeouts: { step: '1s' },
  checks: { a11y: false, layout: false },
};
const rulesIn = (report, name) =>
  rulesOf(alarms(report).filter(({ occurrences }) => occurrences.some(({ flow }) => flow === name)));

const port = { isPort: true };
let source, target, cwd, merged;

beforeAll(async () => {
  [source, target] = await Promise.all([serveSite(shop({})), serveSite(shop(port))]);
  const flows = {
    cart: { covers: ['REQ-1'], steps: press('/cart', 'Add', { snapshot: 'added' }) },
    wish: press('/wish', 'Wish'),
    order: { covers: ['REQ-2'], repeatable: true, steps: press('/order', 'Buy', { snapshot: 'done' }) },
    once: press('/order', 'Buy', { snapshot: 'done' }),
    masked: { mask: '#done', steps: press('/order', 'Buy', { snapshot: 'done' }) },
    share: press('/wish', 'Share'),
    sided: [{ goto: '/wish' }, { waitFor: { source: { button: 'Wish' }, target: { button: 'Share' } } }],
  };
  cwd = project({ 'uiv.yaml': { ...SETTINGS, source: source.url, target: target.url, flows } });
  for (const index of [1, 2])
    await uiv(['run', '--shard', `${index}/2`, '--out', `shards/${index}`], { cwd });
  merged = (await uiv(['report', 'shards'], { cwd })).report;
}, 240_000);

afterAll(() => [source, target].forEach((site) => site.close()));

test('the shards play each flow once between them', () => {
  expect(merged.flows.map(({ flow, status }) => `${flow} ${status}`).join()).toBe(
    'cart passed,wish passed,order passed,once passed,masked passed,share failed,sided passed',
  );
  expect(merged.requirements).toMatchObject([
    { id: 'REQ-1', status: 'fail' },
    { id: 'REQ-2', status: 'pass' },
  ]);
});

test("a snapshot names the change, and inherits its page's noise", () => {
  const found = alarms(merged).filter(({ occurrences }) => occurrences[0].flow === 'cart');
  expect(found).toMatchObject([{ rule: 'content/text', occurrences: [{ route: '/cart', step: 'added' }] }]);
  expect(found[0].message).toMatch(/\$89.*\$98/);
});

test('API calls, stored state and the last page are compared with no snapshot', () => {
  expect(rulesIn(merged, 'wish')).toEqual(['requests/missing', 'state/key-lost', 'visual/extra']);
});

test('only a repeatable flow is played again to learn its noise', () => {
  expect([rulesIn(merged, 'order'), rulesIn(merged, 'masked'), rulesIn(merged, 'once')]).toEqual([
    [],
    [],
    ['content/text'],
  ]);
  expect(target.requests.filter((line) => line === 'POST /api/order')).toHaveLength(4);
});

test('a step that fails on the source alone says that the flow is wrong', () => {
  expect([rulesIn(merged, 'share'), rulesIn(merged, 'sided')]).toEqual([['infra/flow'], ['visual/extra']]);
});

test('--last-failed repeats the flows that failed', async () => {
  const { report } = await uiv(['run', '--last-failed', '--route', '/wish'], { cwd });
  expect([report.verdict, report.flows.map(({ flow }) => flow)]).toEqual(['inconclusive', ['share']]);
}, 120_000);

test("a baseline holds a flow's snapshots and its end, and keeps them while the flow fails", async () => {
  const flows = { cart: press('/cart', 'Add', { snapshot: 'added' }), wish: press('/wish', 'Wish') };
  const own = project({ 'uiv.yaml': { ...SETTINGS, target: target.url, baseline: 'baseline', flows } });
  port.isPort = false;
  expect((await uiv(['run'], { cwd: own })).report.verdict).toBe('inconclusive');
  expect((await uiv(['approve'], { cwd: own })).code).toBe(0);
  port.label = 'Put in';
  expect(rulesOf(alarms((await uiv(['run'], { cwd: own })).report))).toEqual(['flow/step-failed']);
  expect((await uiv(['approve'], { cwd: own })).code).toBe(0);
  Object.assign(port, { isPort: true, label: undefined });
  const { report } = await uiv(['run'], { cwd: own });
  expect(rulesOf(alarms(report))).toEqual([
    'content/text',
    'requests/missing',
    'state/key-lost',
    'visual/extra',
  ]);
}, 240_000);
