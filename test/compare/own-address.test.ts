import { expect, test } from 'vitest';
import { APP, judge } from '../support/captures.js';

const FIELD = { x: 200, y: 20, width: 300, height: 20 };

const sharing = (address) => ({
  body: [
    ['p', `Share ${address} with a friend`],
    [
      'p',
      'Or copy it',
      ['input', { role: 'textbox', name: 'Link', value: address, box: FIELD }],
      'from here',
    ],
  ],
});

test.each([
  ['its own address', `${APP.target}/beans`, []],
  ['another path', `${APP.target}/tea`, ['content/text', 'content/value']],
  ['no host', '/beans', ['content/text', 'content/value']],
])('where the source shows its address, and the target %s', async (_, address, rules) => {
  const findings = await judge({ source: sharing(`${APP.source}/beans`), target: sharing(address) });
  expect(
    findings
      .map(({ rule }) => rule)
      .filter((rule) => rule.startsWith('content'))
      .toSorted(),
  ).toEqual(rules);
});
