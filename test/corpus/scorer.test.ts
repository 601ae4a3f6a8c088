import { expect, test } from 'vitest';
import { finding, report } from '../report/reports.js';
import { RULE_IDS } from '../support/captures.js';
import { CORE_CASES, MORE_CASES, outcomeOf } from './all.mjs';

test('every regression pins a rule that exists, and a severity', () => {
  const isPin = (pin = '') => {
    const [rule, severity] = pin.split(' ');
    return (RULE_IDS.includes(rule) || rule.startsWith('a11y/')) && /^(block|warn)$/.test(severity);
  };
  const regressions = Object.entries({ ...CORE_CASES, ...MORE_CASES }).filter(([, { names }]) => names);
  expect(regressions.filter(([, edits]) => !isPin(edits.finding)).map(([name]) => name)).toEqual([]);
});

const share = { share: '6% of the page differs' };

test.each([
  ['right', 'visual/size warn', {}],
  ['right', 'visual/size warn', { severity: 'block', details: share }],
  ['misjudged', 'visual/size warn', { severity: 'block' }],
  ['misjudged', 'visual/size block', {}],
  ['misjudged', 'visual/colour warn', {}],
  ['unexplained', 'visual/size warn', { message: 'It looks different' }],
  ['missed', 'visual/size warn', { severity: 'info' }],
])('%s: %s is pinned, and the finding has %j', (outcome, pin, fields) => {
  const occurrences = [{ route: '/narrow/', count: 1 }];
  const found = finding({
    rule: 'visual/size',
    severity: 'warn',
    message: 'main: width',
    occurrences,
    ...fields,
  });
  expect(outcomeOf(report({ findings: [found] }), 'narrow', { names: ['width'], finding: pin }).outcome).toBe(
    outcome,
  );
});
