// What the sections of the HTML report know of each other: anchors, and the values of the filters.
import type { Finding, Occurrence, PageResult, Report, Reviewing, Where } from '../../model/index.js';
import { isInFlow, placeKey } from '../../model/index.js';
import { findingsByPlace } from '../shared/evidence.js';
import { describeRoute, describeSetting } from '../shared/wording.js';

const MAX_VISIBLE_PLACES = 4;
const MAX_PLACES = 40;

export interface Context {
  report: Report;
  /** Present where `uiv review` serves the report. */
  reviewing?: Reviewing;
  /** What the target is held against, as a caption. */
  referenceLabel: string;
  routes: string[];
  viewports: string[];
  pageAt: (place: Where) => { page: PageResult; anchor: string } | undefined;
  /** The trace of the flow that the place is in. */
  flowAnchorAt: (place: Where) => string | undefined;
  findingsAt: (place: Where) => Finding[];
  occurrenceAt: (finding: Finding, place: Where) => Occurrence | undefined;
  anchorOf: (finding: Finding) => string;
  /** Its value in the menu of viewports. */
  viewportCode: (place: Where) => number | undefined;
  /** The `data-places` of an item, by which the script filters it. */
  placeCodes: (places: Where[]) => string;
}

const viewportOf = ({ device, viewport }: Where): string => device ?? viewport ?? '';

const indexed = (values: string[]): Map<string, number> =>
  new Map([...new Set(values)].map((value, index) => [value, index]));

export function contextOf(report: Report, reviewing?: Reviewing): Context {
  const pages = new Map(
    report.pages.map((page, index) => [placeKey(page), { page, anchor: `page-${index + 1}` }]),
  );
  const byPlace = findingsByPlace(report.findings);
  const occurrences = new Map(
    report.findings.map((finding) => [
      finding,
      new Map(finding.occurrences.map((one) => [placeKey(one), one])),
    ]),
  );
  const places: Where[] = [
    ...report.pages,
    ...(report.flows ?? []),
    ...(report.requests ?? []),
    ...report.findings.flatMap((finding) => finding.occurrences),
  ];
  const routes = indexed(places.map(({ route }) => route).sort());
  const viewports = indexed(places.map(viewportOf).filter(Boolean));
  const codeOf = (place: Where): string =>
    `${routes.get(place.route) ?? ''}:${viewports.get(viewportOf(place)) ?? ''}`;
  return {
    report,
    reviewing,
    referenceLabel: report.reference === 'baseline' ? 'Baseline' : 'Source',
    routes: [...routes.keys()],
    viewports: [...viewports.keys()],
    pageAt: (place) => pages.get(placeKey(place)),
    flowAnchorAt(place) {
      const index = report.flows?.findIndex((flow) => isInFlow(place, flow)) ?? -1;
      return index < 0 ? undefined : `flow-${index + 1}`;
    },
    findingsAt: (place) => byPlace.get(placeKey(place)) ?? [],
    occurrenceAt: (finding, place) => occurrences.get(finding)?.get(placeKey(place)),
    anchorOf: (finding) => `finding-${encodeURIComponent(finding.id)}`,
    viewportCode: (place) => viewports.get(viewportOf(place)),
    placeCodes: (some) => [...new Set(some.map(codeOf))].join(' '),
  };
}

/** For the `places` partial: links to pages, a few in sight and more behind a fold. */
export function placesView(places: (Where & { count?: number })[], context: Context): object {
  const listed = places.slice(0, MAX_PLACES).map((place) => ({
    route: describeRoute(place),
    setting: describeSetting(place),
    anchor: context.pageAt(place)?.anchor ?? context.flowAnchorAt(place),
    times: (place.count ?? 1) > 1 ? place.count : undefined,
  }));
  return {
    first: listed.slice(0, MAX_VISIBLE_PLACES),
    rest: listed.slice(MAX_VISIBLE_PLACES),
    more: Math.max(0, places.length - MAX_VISIBLE_PLACES),
    leftOut: places.length - listed.length,
  };
}
