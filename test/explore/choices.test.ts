// What exploring decides with no browser: what may leave it, which controls it leaves alone, and when it is on.
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { INERT, inTurns, REASONS, reasonToLeave, toRow } from '../../src/jobs/explore/actions.js';
import { flowText } from '../../src/jobs/explore/flow-text.js';
import { factsOfAction } from '../../src/judge/explore/results.js';
import { isSafeRequest } from '../../src/url/safe-request.js';
import { PLACE, scenarioOf } from '../support/captures.js';

describe('a request is a read', () => {
  const graphql = (...queries) =>
    JSON.stringify(queries.length > 1 ? queries.map((query) => ({ query })) : { query: queries[0] });
  test.each([
    ['GET', '/items?page=2', undefined, true],
    ['OPTIONS', '/items', undefined, true],
    ['GET', '/icons/logout.svg', undefined, true],
    ['GET', '/blog/remove-stains', undefined, true],
    ['POST', '/graphql', graphql('query Items { items { id } }'), true],
    ['POST', '/graphql', graphql('{ search(text: "} mutation") { id } }'), true],
    ['POST', '/items', '{}', false],
    ['POST', '/search', graphql('query shoes'), false],
    ['POST', '/graphql', graphql('mutation { add }'), false],
    ['POST', '/graphql', graphql('query A { a } mutation B { b }'), false],
    ['POST', '/graphql', graphql('{ a }', '# note\nmutation { b }'), false],
    ['POST', '/graphql', '{"extensions":{"persistedQuery":{}}}', false],
    ['GET', '/graphql?query=mutation{add}', undefined, false],
    ['GET', '/items/7/delete', undefined, false],
    ['GET', '/wp-login.php?action=logout', undefined, false],
  ])('%s %s %s: %s', (method, path, body, expected) => {
    expect(isSafeRequest({ method, url: `http://localhost${path}`, body })).toBe(expected);
  });
});

describe('controls', () => {
  const control = (more) => ({ kind: 'button', words: 'More', script: '/app.js', ...more });

  test.each([
    [{}, undefined],
    [{ words: 'Delete user' }, REASONS.destructive],
    [{ kind: 'link', href: '/users/7/delete' }, REASONS.destructive],
    [{ kind: 'select', words: 'Order', options: ['Name'] }, undefined],
    [{ kind: 'select', options: ['Delete selected'] }, REASONS.destructive],
    [{ script: undefined }, INERT],
    [{ script: undefined, words: 'Delete user' }, INERT],
    [{ kind: 'hover', words: 'Ada Delete' }, undefined],
    [{ script: undefined, isNative: true }, undefined],
    [{ excluded: true }, REASONS.excluded],
  ])('%j is left out for: %s', (given, reason) => {
    expect(reasonToLeave(control(given), undefined)).toBe(reason);
  });

  test('one that only the target listens to is tried', () => {
    expect(reasonToLeave(control({ script: undefined }), control())).toBeUndefined();
  });

  test('one of each kind comes before a second, and second samples come last', () => {
    const kinds = [['button'], ['button', true], ['button'], ['tab'], ['tab']];
    const items = kinds.map(([kind, isSecond], at) => ({ at, control: { kind, isSecond } }));
    expect(inTurns(items).map(({ at }) => at)).toEqual([0, 3, 2, 4, 1]);
  });

  test('a list is scrolled to the row before the first that differs', () => {
    const { steps } = toRow({ steps: [[]] }, [
      ['a', 'b', 'c', 'd'],
      ['a', 'b', 'x', 'd'],
    ]);
    expect(steps[0][0].locator.target).toEqual({ by: 'text', value: 'b' });
  });
});

test('a control that throws, and so does nothing, is one finding that names the error', () => {
  const fact = (rule, cause, message, details) => ({
    rule,
    cause,
    message,
    details,
    change: 'new',
    severity: 'block',
  });
  const error = fact('console/uncaught', 'f is not a function', 'Uncaught TypeError (pager.js:4)', {
    location: 'pager.js:4',
  });
  const dead = fact('explore/no-effect', '/app.js', 'button "Next" does nothing on the target');
  expect(factsOfAction([error, dead])).toMatchObject([
    {
      rule: 'explore/no-effect',
      cause: 'f is not a function',
      message: 'button "Next" does nothing on the target: Uncaught TypeError (pager.js:4)',
      details: { location: 'pager.js:4' },
    },
  ]);
  expect(factsOfAction([error])).toEqual([error]);
});

test("an action's flow loads as the same steps, whatever the page calls its controls", async () => {
  const locator = {
    source: { by: 'button', value: '#1: ${PRICE}', nth: 2 },
    target: { by: 'css', value: '#go' },
  };
  const steps = [
    [
      { action: 'fill', locator, text: '007' },
      { action: 'press', keys: ['Enter'] },
    ],
    [{ action: 'clickOutside' }],
    [{ action: 'back' }],
  ];
  // A generated scenario is escaped once more than a file is.
  const written = load(flowText({ labels: ['fill'], steps }, PLACE).replaceAll('$${', '${'));
  const [flow] = (await scenarioOf(written)).flows;
  expect(flow.steps.slice(1, -1)).toMatchObject(steps.flat());
});

test.each([
  ['a source', {}, {}, { isAsked: false }],
  ['--full', {}, { full: true }, { isAsked: false }],
  ['--explore', { source: undefined }, { explore: true }, { isAsked: true }],
  [
    'options',
    { checks: { explore: { limit: 5 } } },
    {},
    { isAsked: false, limit: 5, depth: 2, writes: false },
  ],
  ['no reference', { source: undefined }, { full: true }, undefined],
  ['--skip', {}, { skip: 'explore' }, undefined],
])('exploring with %s', async (_name, keys, flags, expected) => {
  const { explore } = (await scenarioOf(keys, flags)).checks;
  expect({ explore }).toMatchObject({ explore: expected });
});
