// A run as test cases. Their names do not depend on what was found, so a CI system can follow them across runs.
import { type Finding, isInFlow, placeKey, type Report, type Where } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { findingsByPlace, findingsOfRequests } from '../shared/evidence.js';
import { failedIndexOf, nameOfFlow } from '../shared/flows.js';
import { describeRoute, describeSetting } from '../shared/wording.js';

export interface TestCase {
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

export function testCases(report: Report): TestCase[] {
  const byPlace = findingsByPlace(report.findings);
  const pages = report.pages.map((page): TestCase => ({
    suite: 'pages',
    name: nameOf(page),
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
  ]);
}
