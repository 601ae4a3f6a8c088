// ui-findings.json: the target's own faults, one entry for each page, as review tools read them.
import type { Behaviour } from '../../checks/check.js';
import { behaviourOf, isNotRun, ruleName } from '../../checks/index.js';
import { type Finding, type Occurrence, placeKey, type Report, type Where } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { renderJson } from '../json.js';
import { isInfra } from '../shared/wording.js';

const SAMPLE_SIZE = 3;

interface PlacedFinding {
  finding: Finding;
  place: Occurrence;
}

const at = ({ route, viewport }: Where): object => ({ route, viewport });

function networkEntry({ finding: { details = {} }, place }: PlacedFinding): object {
  const { url, status, method, failure } = details;
  return status === undefined
    ? { ...at(place), url, severity: 'requestfailed', method, failure }
    : { ...at(place), url, severity: Number(status) >= 500 ? '5xx' : '4xx', status };
}

/** One axe rule on one page, which can be several findings: a new element, and the old ones. */
function a11yEntry(placedFindings: [PlacedFinding, ...PlacedFinding[]]): object {
  const [{ finding, place }] = placedFindings;
  if (finding.rule === 'a11y/not-run') return { ...at(place), error: finding.message };
  return {
    ...at(place),
    id: ruleName(finding.rule),
    impact: finding.details?.impact,
    help: finding.details?.help,
    helpUrl: finding.helpUrl,
    nodes: placedFindings.reduce((sum, one) => sum + one.place.count, 0),
    sample: placedFindings
      .flatMap((one) => one.place.elements ?? [])
      .slice(0, SAMPLE_SIZE)
      .map(({ selector, html }) => ({ target: selector?.split(' >>> ') ?? [], html })),
  };
}

function arraysOf({ findings, pages }: Report, appUrl: string): object {
  const placedFindingsOf = (list: Behaviour['listedIn']): PlacedFinding[] =>
    findings
      .filter(
        (finding) =>
          behaviourOf(finding.rule).listedIn === list &&
          (list === 'a11y' || !isNotRun(finding)) &&
          finding.change !== 'fixed' &&
          finding.ignored === undefined,
      )
      .flatMap((finding) => finding.occurrences.map((place) => ({ finding, place })));
  const perPageAndRule = (list: Behaviour['listedIn']): [PlacedFinding, ...PlacedFinding[]][] => [
    ...groupBy(placedFindingsOf(list), ({ finding, place }) => `${finding.rule} ${placeKey(place)}`).values(),
  ];
  return {
    console: placedFindingsOf('console').map(({ finding, place }) => ({
      ...at(place),
      text: finding.details?.text ?? finding.message,
      location: finding.details?.location ?? '',
    })),
    network: placedFindingsOf('network').map(networkEntry),
    a11y: perPageAndRule('a11y').map(a11yEntry),
    layout: perPageAndRule('layout').map(([{ place }]) => ({
      ...at(place),
      issue: 'horizontal_scroll',
    })),
    screenshots: pages.flatMap((page) =>
      page.screenshots.target ? [{ ...at(page), path: page.screenshots.target.path }] : [],
    ),
    navigationFailures: placedFindingsOf('navigationFailures').map(
      ({ finding: { details, message }, place }) => ({
        ...at(place),
        ...(details?.status === undefined
          ? { error: message }
          : { status: details.status, url: appUrl.replace(/\/$/, '') + place.route }),
      }),
    ),
  };
}

export function renderUiFindings(report: Report): string {
  const { verdict, apps, pages, findings, startedAt, summary } = report;
  const url = apps.find(({ side }) => side === 'target')?.url ?? '';
  const routes = [...new Set(pages.map(({ route }) => route))];
  const metadata = { url, routes, timestamp: startedAt, controls: summary.controls };
  const skipped = verdict === 'skipped';
  const infraErrors = findings.filter((one) => skipped || (isInfra(one) && one.severity !== 'info'));
  if (!skipped && infraErrors.length === 0) return renderJson({ metadata, ...arraysOf(report, url) });
  return renderJson({
    metadata,
    status: skipped ? 'SKIPPED' : 'INCONCLUSIVE',
    reason: infraErrors.map(({ message }) => message).join(' '),
    logs: infraErrors.flatMap(({ details }) => details?.output ?? []).join('\n'),
    // A run that ended early still reports what it found.
    ...(pages.some(({ status }) => status !== 'skipped') && arraysOf(report, url)),
  });
}
