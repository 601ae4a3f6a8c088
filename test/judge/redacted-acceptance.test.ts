import { expect, test } from 'vitest';
import { findingId } from '../../src/judge/findings.js';
import { applyWaivers, extentOf } from '../../src/judge/waivers.js';
import { emptyOutcome } from '../../src/run/run.js';
import { createSecrets } from '../../src/store/secrets.js';
import { redactOutcome } from '../../src/stored-run/redact.js';
import { judgedPage, logged, scenarioOf } from '../support/captures.js';

const failing = (url, more = '') =>
  judgedPage({ target: { console: [logged(`No feed at ${url} ${more}`)] } });

test.each([
  ['in a live run', '/feed?access_token=opensesame', '', 'info'],
  ['in a stored run', '/feed?access_token=[redacted]', '', 'info'],
  ['but no other error', '/news?access_token=opensesame', '', 'warn'],
  [
    'where its message is cut before the secret',
    '/feed',
    `${'and so on '.repeat(90)}/a?token=opensesame`,
    'info',
  ],
])('an acceptance of format 1 that held a secret matches %s', async (_, url, more, expected) => {
  const secrets = createSecrets();
  const [fact] = (await failing(more ? url : '/feed?access_token=opensesame', more)).facts;
  const id = findingId({ ...fact, ...fact.format1 });
  const accepted = secrets.inData([
    { id, rule: fact.rule, message: fact.message.trim(), reason: 'Known', covers: extentOf(fact) },
  ]);
  const { pages } = redactOutcome(
    { ...emptyOutcome(new Date(0)), pages: [await failing(url, more)] },
    secrets,
  );
  const { items } = applyWaivers(pages, { rules: [], accepted, gate: (await scenarioOf()).gate });
  expect(items[0].facts.map(({ severity }) => severity === 'info')).toEqual([expected === 'info']);
});
