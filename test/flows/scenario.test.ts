import { expect, it } from 'vitest';
import { load, TARGET } from '../scenario/project.js';

const step = (text) => `${TARGET}flows:\n  one:\n    - ${text}\n`;

it.each([
  [step('clik: a'), /:4:7: unknown key `clik`.*`click`/],
  [step('click: #go'), /:4:.*# starts a comment/],
  [step('fill: input'), /has no `with`/],
  [step('{ click: a, with: b }'), /cannot be used with `click`/],
  [step('{ click: a, hover: b }'), /Make each a separate step/],
  [step('click: { button: A, text: B }'), /Keep one/],
  [step('click: { source: a }'), /has no `target`/],
  [step('click: { nth: 2 }'), /does not specify an element/],
  [step('press: Entr'), /is not a key.*Enter/],
  [step('goto: http://localhost:3000/a'), /is a URL, not a path/],
  [step('drag: a'), /has no `to`/],
  [step('{ click: a, to: b }'), /Only `drag` takes it/],
  [step('{ click: a, at: { x: 1 } }'), /is not a position/],
  [step('{ click: a, at: middle }'), /a position or `outside`/],
  [step('dialog: { answer: dismiss, text: a }'), /cannot be used with `dismiss`/],
  [step('expect: { count: 3 }'), /needs `of`/],
  [step('expect: { text: a, of: b }'), /has nothing to assert/],
  [step('click: { role: buton }'), /`button`/],
  [step('script: nope.mjs'), /is not an existing file/],
  [step('expect: {}'), /has no assertion/],
  [step('{ upload: input, with: nope.png }'), /is not an existing file/],
  [step('snapshot: a\n    - snapshot: a'), /:5:.*earlier snapshot/],
  [`${TARGET}flows: { one: { template: serch } }`, /`search`/],
  [`${TARGET}flows: { one: { as: ada, template: search } }`, /is not a user of `auth`/],
  [`${TARGET}auth: { shopper: { cookies: { a: b } } }\nroutes: [{ path: /, as: shoper }]`, /`shopper`/],
  [`${TARGET}auth: { ada: {} }`, /has no login method/],
  [`${TARGET}auth: { ada: [{ snapshot: a }] }`, /not allowed in a login/],
])('refuses %s', async (yaml, message) => {
  const error = await load(yaml).catch((caught) => caught);
  expect(error.message).toMatch(message);
  expect(error.message.split('\n')).toHaveLength(1);
});

it.each([
  '{ basic: hunter22 }',
  '{ cookies: { sid: "hunter22; x" } }',
  '{ headers: { a: "hunter22\\nx" } }',
  '[{ click: a, with: hunter22 }]',
])('does not show the value of %s in its error', async (user) => {
  const error = await load(`${TARGET}auth: { ada: ${user} }`).catch((caught) => caught);
  expect(error.message).toMatch(/^.*auth\.ada.*$/);
  expect(error.message).not.toContain('hunter22');
});

it('opens a renamed route under its old name on the source', async () => {
  const { flows } = await load(
    `${step('goto: /about-us?x=1')}routes: [{ path: /about-us, source: /about.html }]`,
  );
  expect(flows[0].steps).toMatchObject([{ path: { source: '/about.html?x=1', target: '/about-us?x=1' } }]);
});

it('takes typed variables and passwords for secrets, and nothing else', async () => {
  const steps = [
    'goto: "/${AREA}"',
    '{ fill: a, with: "${NAME}" }',
    '{ fill: { label: Password }, with: open-sesame }',
    '{ fill: b, with: plain }',
  ];
  const { secrets } = await load(step(steps.join('\n    - ')), {
    env: { AREA: 'shop', NAME: 'ada@example.test' },
  });
  expect(secrets).toEqual(['ada@example.test', 'open-sesame']);
});
