// JUnit XML, within the subset that GitLab reads.
import { join } from 'node:path';
import type { Finding, Report } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { plainLines, plainText } from '../plain-text.js';
import { checkoutPath, type ReportSettings } from '../settings.js';
import { detailsOf } from '../shared/evidence.js';
import { isInfra, SEVERITY_LABELS } from '../shared/wording.js';
import { type TestCase, testCases } from './junit-cases.js';

/** GitLab refuses a file of 30 MB, and a finding is repeated for each of its pages. */
const MAX_TEXT_CHARACTERS = 4_000_000;
const MAX_BODY_LENGTH = 20_000;

type Outcome = 'failure' | 'error' | 'skipped' | 'passed';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** GitLab and Jenkins show the file that `[[ATTACHMENT|…]]` names. */
const xmlText = (text: string): string =>
  plainLines(text)
    .join('\n')
    .replace(/\[\[(?=ATTACHMENT|PROPERTY)/g, '[[ ')
    .replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);

const attributes = (values: Record<string, string | number>): string =>
  Object.entries(values)
    .map(([name, value]) => ` ${name}="${xmlText(plainText(String(value)))}"`)
    .join('');

const seconds = (ms = 0): string => (ms / 1000).toFixed(3);

const describe = (finding: Finding): string =>
  [
    `${SEVERITY_LABELS[finding.severity]}: ${finding.message} [${finding.rule}]`,
    ...(finding.fix ? [`Fix: ${finding.fix}`] : []),
    ...detailsOf(finding).map(({ label, value }) => `${label}: ${value}`),
    ...(finding.approve ? [`If intended: ${finding.approve}`] : []),
  ]
    .join('\n')
    .replaceAll('\n', '\n  ');

export function renderJunit(report: Report, { gate, report: { dir } }: ReportSettings): string {
  const cases = testCases(report);
  const bodyLength = Math.min(MAX_BODY_LENGTH, Math.ceil(MAX_TEXT_CHARACTERS / cases.length / 2));
  const body = (findings: Finding[]): string =>
    xmlText(truncate(findings.map(describe).join('\n\n'), bodyLength));
  const gates = (finding: Finding): boolean =>
    finding.severity === 'block' || (finding.severity === gate.failOn && !isInfra(finding));

  function outcomeOf({ findings, skipped }: TestCase): Outcome {
    const faults = findings.filter(gates);
    if (faults.length > 0) return faults.every(isInfra) ? 'error' : 'failure';
    // A fault of the run that was allowed is still no pass.
    return skipped || findings.some((one) => isInfra(one) && one.severity === 'warn') ? 'skipped' : 'passed';
  }

  function caseLines(test: TestCase): string[] {
    const outcome = outcomeOf(test);
    const faults = test.findings.filter(gates);
    const [worst] = faults;
    const picture = worst && test.picture && checkoutPath(join(dir, test.picture));
    const output = [
      body(test.findings.filter((finding) => finding.severity === 'warn' && !gates(finding))),
      picture && `[[ATTACHMENT|${xmlText(picture)}]]`,
    ].filter(Boolean);
    const classname = `${report.name}: ${test.suite}`;
    const reason = test.findings.find(isInfra)?.message ?? test.skipped ?? '';
    return [
      `    <testcase${attributes({ classname, name: test.name, time: seconds(test.durationMs) })}>`,
      worst &&
        `      <${outcome}${attributes({ message: worst.message, type: worst.rule })}>${body(faults)}</${outcome}>`,
      outcome === 'skipped' && `      <skipped${attributes({ message: reason })}/>`,
      output.length > 0 && `      <system-out>${output.join('\n')}</system-out>`,
      '    </testcase>',
    ].filter((line) => typeof line === 'string');
  }

  function totals(tests: TestCase[]): Record<string, number> {
    const count = (outcome: Outcome): number => tests.filter((test) => outcomeOf(test) === outcome).length;
    return {
      tests: tests.length,
      failures: count('failure'),
      errors: count('error'),
      skipped: count('skipped'),
    };
  }

  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: report.name, ...totals(cases), time: seconds(report.durationMs) })}>`,
    ...[...groupBy(cases, ({ suite }) => suite)].flatMap(([name, tests]) => {
      const time = seconds(tests.reduce((sum, { durationMs = 0 }) => sum + durationMs, 0));
      return [
        `  <testsuite${attributes({ name, ...totals(tests), time, timestamp: report.startedAt.slice(0, 19) })}>`,
        ...tests.flatMap(caseLines),
        '  </testsuite>',
      ];
    }),
    '</testsuites>',
    '',
  ].join('\n');
}
