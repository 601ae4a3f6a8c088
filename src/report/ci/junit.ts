// JUnit XML, within the subset that GitLab reads.
import { join } from 'node:path';
import {
  describeTried,
  type Finding,
  isInFlow,
  placeKey,
  type Report,
  type Where,
} from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { plainLines, plainText } from '../plain-text.js';
import { checkoutPath, type ReportSettings } from '../settings.js';
import { detailsOf, findingsByPlace, findingsOfRequests } from '../shared/evidence.js';
import { failedIndexOf, nameOfFlow } from '../shared/flows.js';
import { describeRoute, describeSetting, isInfra, SEVERITY_LABELS } from '../shared/wording.js';

/** GitLab refuses a file of 30 MB, and a finding is repeated for each of its pages. */
const MAX_LEFT_OUT = 50;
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

// A run as test cases. Their names do not depend on what was found, so a CI system can follow them across runs.

interface TestCase {
  suite: string;
  name: string;
  findings: Finding[];
  durationMs?: number;
  /** Why it did not run. */
  skipped?: string;
  /** In the run folder. */
  picture?: string;
}

const nameOf = (place: Where): string => `${place.route} (${describeSetting(place)})`;

function requestCases({ requests = [], findings }: Report): TestCase[] {
  const findingsOf = findingsOfRequests(findings);
  return requests.map((request) => ({
    suite: 'requests',
    name: [describeRoute(request), request.variant, request.as && `as ${request.as}`]
      .filter(Boolean)
      .join(' '),
    findings: findingsOf(request),
    durationMs: request.durationMs,
    skipped: ['unchecked', 'skipped'].includes(request.status) ? 'It gave no evidence.' : undefined,
  }));
}

/** What a snapshot shows belongs to its page's case. */
/** Their findings are those of their pages. The name is the same in every run, since CI systems follow a case by it. */
function controlCases({ explore }: Report): TestCase[] {
  if (!explore || explore.leftOut.length === 0) return [];
  const leftOut = explore.leftOut
    .slice(0, MAX_LEFT_OUT)
    .map(({ name, route, reason }) => `${name} on ${route}: ${reason}`);
  return [
    {
      suite: 'explore',
      name: 'Controls that were left out',
      findings: [],
      skipped: `${describeTried(explore)}. ${leftOut.join(' ')}`,
    },
  ];
}

function flowCases({ flows = [], findings, pages }: Report): TestCase[] {
  const snapshots = new Set(pages.map(placeKey));
  return flows.map((flow) => ({
    suite: 'flows',
    name: `${nameOfFlow(flow)} (${describeSetting({ ...flow, flow: undefined })})`,
    findings: findings.filter(({ occurrences }) =>
      occurrences.some((place) => isInFlow(place, flow) && !snapshots.has(placeKey(place))),
    ),
    durationMs: flow.trace.target.reduce((sum, { durationMs }) => sum + durationMs, 0),
    skipped: flow.status === 'skipped' ? 'It was not run.' : undefined,
    picture: flow.trace.target[failedIndexOf(flow)]?.screenshot?.path,
  }));
}

/** GitLab keeps only the first case of a name. */
const withDistinctNames = (cases: TestCase[]): TestCase[] =>
  [...groupBy(cases, ({ suite, name }) => `${suite} ${name}`).values()].flatMap((same) =>
    same.map((test, index) => (index === 0 ? test : { ...test, name: `${test.name} #${index + 1}` })),
  );

function testCases(report: Report): TestCase[] {
  const byPlace = findingsByPlace(report.findings);
  const pages = report.pages.map((page): TestCase => ({
    suite: 'pages',
    // Where a flow has got to at a snapshot may differ between runs.
    name: nameOf({ ...page, route: report.flows?.find((flow) => isInFlow(page, flow))?.route ?? page.route }),
    findings: byPlace.get(placeKey(page)) ?? [],
    durationMs: page.measures.loadMs,
    skipped: page.status === 'skipped' ? 'The run ended before it reached the page.' : undefined,
    picture: (page.screenshots.diff ?? page.screenshots.target)?.path,
  }));
  const planned = [...pages, ...flowCases(report), ...requestCases(report)];
  const told = new Set(planned.flatMap(({ findings }) => findings));
  return withDistinctNames([
    {
      suite: 'run',
      name: 'The run as a whole',
      // Whatever belongs to no other case must still fail one.
      findings: report.findings.filter((finding) => !told.has(finding)),
      skipped: report.verdict === 'skipped' ? 'There was nothing to check.' : undefined,
    },
    ...planned,
    ...controlCases(report),
  ]);
}
