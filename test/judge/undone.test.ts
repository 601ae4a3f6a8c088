import { expect, it } from 'vitest';
import { findingId } from '../../src/judge/findings.js';
import { withUndone } from '../../src/judge/undone.js';
import { desktop } from '../report/reports.js';

const fact = { rule: 'visual/image', change: 'new', cause: 'logo', severity: 'info', count: 1 };
const entry = {
  id: findingId(fact),
  rule: fact.rule,
  message: 'Logo',
  reason: 'New',
  baseline: ['aaaaaaaa', 'bbbbbbbb'],
};
const pageOf = (approved, fields) => ({
  place: desktop('/'),
  facts: [],
  checks: ['visual'],
  unchecked: [],
  evidence: { approved },
  ...fields,
});
const undoneOn = (pages, one = entry, unused = [one]) =>
  withUndone(pages, [one], unused).map(({ facts }) => facts.some(({ rule }) => rule === 'infra/undone'));

it('tells of an accepted change on each page that has lost it', () => {
  expect(undoneOn([pageOf('aaaaaaaa11')])).toEqual([true]);
  expect(undoneOn([pageOf('aaaaaaaa11', { facts: [fact] }), pageOf('bbbbbbbb11')], entry, [])).toEqual([
    false,
    true,
  ]);
});

it.each([
  ['the page was approved since', pageOf('cccccccc11'), entry],
  ['its check did not run', pageOf('aaaaaaaa11', { checks: ['content'] }), entry],
  ['pixels were skipped', pageOf('aaaaaaaa11', { unchecked: [{ what: 'pixels' }] }), entry],
  ['an older uiv made the entry', pageOf('aaaaaaaa11'), { ...entry, baseline: undefined }],
])('says nothing where %s', (_, page, one) => {
  expect(undoneOn([page], one)).toEqual([false]);
});
