import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { describe, expect, it } from 'vitest';
import { renderJunit } from '../../src/report/ci/junit.js';
import {
  AWKWARD_TEXT,
  CI_COMMAND,
  UNSAFE_CHARACTER,
  desktop,
  finding,
  fullReport,
  page,
  report,
  reportOf,
  settings,
  startFailure,
} from './reports.js';

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  isArray: (name) => name === 'testsuite' || name === 'testcase',
});

function parse(value, others = {}) {
  const xml = renderJunit(value, settings({}, others));
  expect(XMLValidator.validate(xml)).toBe(true);
  const { testsuites } = parser.parse(xml);
  return { xml, root: testsuites, cases: testsuites.testsuite.flatMap(({ testcase }) => testcase) };
}

const outcomeOf = (test) => ['failure', 'error', 'skipped'].find((name) => name in test) ?? 'passed';

describe('junit.xml', () => {
  it('has a case for the run, each page and each request, with the attributes that GitLab reads', () => {
    const { root, cases } = parse(fullReport());
    expect(cases.map((test) => [test.name, outcomeOf(test)])).toEqual([
      ['The run as a whole', 'passed'],
      ['/ (1280x720)', 'passed'],
      ['/pricing (1280x720)', 'failure'],
      ['/製品 (375x667)', 'failure'],
      ['/about (375x667)', 'skipped'],
      ['POST /api/users', 'passed'],
      ['POST /api/users with broken JSON', 'failure'],
      ['DELETE /api/users', 'skipped'],
    ]);
    expect(root).toMatchObject({ tests: '8', failures: '3', errors: '0', skipped: '2', time: '8.400' });
    expect(cases[2]).toMatchObject({ classname: 'Shop, CRA to Next: pages', time: '0.184' });
    // GitLab shows the element's text, not its message.
    expect(cases[2].failure['#text']).toMatch(/TypeError.*renderCart.*aria-label/s);
    expect(cases[2]['system-out']).toMatch(
      /margin-top.*\n\[\[ATTACHMENT\|.*\.uiv\/screenshots\/diff\/pricing.png]]$/s,
    );
  });

  it('fails on a warning only where the gate does', () => {
    const value = report({ findings: [finding({ severity: 'warn' })] });
    expect(parse(value).root.failures).toBe('0');
    expect(parse(value, { gate: { failOn: 'warn' } }).root.failures).toBe('1');
  });

  it.each([
    ['error', startFailure],
    ['skipped', { ...startFailure, severity: 'warn' }],
    ['failure', finding({ occurrences: [{ ...desktop('/elsewhere'), count: 1 }] })],
  ])('gives the run the outcome %s, and never a pass, for a fault on no page', (outcome, fault) => {
    expect(parse(report({ pages: [], findings: [fault] })).cases.map(outcomeOf)).toEqual([outcome]);
  });

  it('gives no two cases one name', () => {
    const { cases } = parse(report({ pages: [page(), page()] }));
    expect(new Set(cases.map(({ name }) => name)).size).toBe(3);
  });

  it("stays under GitLab's 30 MB when a long finding is on every page", () => {
    const pages = Array.from({ length: 2000 }, (_, index) => page(desktop(`/${index}`)));
    const occurrences = pages.map(({ route }) => ({ ...desktop(route), count: 1 }));
    const findings = [finding({ occurrences, details: { stack: '"'.repeat(30_000) } })];
    expect(Buffer.byteLength(renderJunit(report({ pages, findings }), settings()))).toBeLessThan(30e6);
  });

  it('keeps page text as text', () => {
    const { xml, cases } = parse(reportOf(AWKWARD_TEXT));
    expect(cases[1].failure['#text']).toContain('<script>document.title="ran"</script>');
    expect(xml).not.toMatch(UNSAFE_CHARACTER);
    expect(xml).not.toMatch(CI_COMMAND);
    expect(xml).not.toMatch(/]]>|\ufffe|\[\[ATTACHMENT\|notes/);
  });
});
