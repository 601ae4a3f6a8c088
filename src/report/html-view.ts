// What the HTML templates are given: plain data, with every word and link already chosen.
import { placeKey, type Where } from '../model/place.js';
import type { Finding, Measures, PageResult, Report } from '../model/report.js';
import { formatDuration } from '../model/text.js';
import { detailsOf, elementsOf } from './evidence.js';
import { fileLink, webLink } from './links.js';
import * as words from './wording.js';

// A thousand pages with ten findings each would otherwise make a document too large to open.
const PLACES_IN_SIGHT = 6;
const MOST_PLACES = 200;
const MOST_ELEMENTS = 10;
const MOST_OPEN_PAGES = 12;

/** In the order in which pages are listed. */
const PAGE_STATES = {
  failed: { tone: 'block', label: 'Would not load' },
  block: { tone: 'block', label: 'Blocks' },
  warn: { tone: 'warn', label: 'Warning' },
  skipped: { tone: 'skipped', label: 'Not reached' },
  info: { tone: 'info', label: 'Note' },
  pass: { tone: 'pass', label: 'Passed' },
};

const stateOf = ({ status, worst }: PageResult): keyof typeof PAGE_STATES =>
  status === 'checked' ? (worst ?? 'pass') : status;

const rankOf = (page: PageResult): number => Object.keys(PAGE_STATES).indexOf(stateOf(page));

/** A changed word is a tiny share of a page, and must not read as none. */
const percent = (share: number): string => (share > 0 && share < 0.01 ? '<0.01%' : `${+share.toFixed(2)}%`);

function measuresView({ httpStatus, loadMs, a11yScore, sourceA11yScore, visual }: Measures): string[] {
  const onSource = sourceA11yScore === undefined ? '' : ` (source ${sourceA11yScore})`;
  return [
    httpStatus !== undefined && `HTTP ${httpStatus}`,
    loadMs !== undefined && `Loaded in ${formatDuration(loadMs)}`,
    a11yScore !== undefined && `Accessibility score ${a11yScore}${onSource}`,
    visual && `${percent(visual.changedPercent)} changed (threshold ${percent(visual.thresholdPercent)})`,
    visual?.rawPercent && `${percent(visual.rawPercent)} with content that only moved`,
    visual?.changedPixels && `Changed pixels: ${visual.changedPixels.toLocaleString('en')}`,
  ].filter((measure) => typeof measure === 'string');
}

function picturesView({ screenshots }: PageResult): object[] {
  const labels = { source: 'Source', target: 'Target', diff: 'Difference' };
  return (['source', 'target', 'diff'] as const).flatMap((side) => {
    const picture = screenshots[side];
    return picture ? [{ ...picture, side, label: labels[side], href: fileLink(picture.path) }] : [];
  });
}

function placesView(places: (Where & { count?: number })[], pageAnchors: Map<string, string>): object {
  const listed = places.slice(0, MOST_PLACES).map((place) => ({
    route: place.route,
    setting: words.describeSetting(place),
    pageAnchor: pageAnchors.get(placeKey(place)),
    times: (place.count ?? 1) > 1 ? place.count : undefined,
  }));
  return {
    first: listed.slice(0, PLACES_IN_SIGHT),
    rest: listed.slice(PLACES_IN_SIGHT),
    more: Math.max(0, places.length - PLACES_IN_SIGHT),
    leftOut: places.length - listed.length,
  };
}

function findingView(finding: Finding, pageAnchors: Map<string, string>): object {
  const elements = elementsOf(finding);
  return {
    ...finding,
    anchor: anchorOf(finding),
    severityLabel: words.SEVERITY_LABELS[finding.severity],
    priority: words.priorityLabel(finding),
    change: finding.change === 'new' ? undefined : finding.change,
    helpUrl: webLink(finding.helpUrl),
    places: placesView(finding.occurrences, pageAnchors),
    elements: elements.slice(0, MOST_ELEMENTS).map((element) => ({
      ...element,
      where: element.places.length < finding.occurrences.length && words.describePlaces(element.places),
    })),
    elementsLeftOut: Math.max(0, elements.length - MOST_ELEMENTS),
    details: detailsOf(finding),
  };
}

const anchorOf = ({ id }: Finding): string => `finding-${encodeURIComponent(id)}`;

function findingsByPlace(findings: Finding[]): Map<string, Finding[]> {
  const byPlace = new Map<string, Finding[]>();
  for (const finding of findings) {
    for (const key of new Set(finding.occurrences.map(placeKey))) {
      const here = byPlace.get(key) ?? [];
      here.push(finding);
      byPlace.set(key, here);
    }
  }
  return byPlace;
}

function pagesView({ pages, findings }: Report, pageAnchors: Map<string, string>): object[] {
  const byPlace = findingsByPlace(findings);
  return pages
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((page, index) => ({
      ...page,
      ...PAGE_STATES[stateOf(page)],
      anchor: pageAnchors.get(placeKey(page)),
      setting: words.describeSetting(page),
      open: index < MOST_OPEN_PAGES,
      measures: measuresView(page.measures),
      pictures: picturesView(page),
      samePictures: page.measures.visual?.rawPercent === 0 && !page.screenshots.diff,
      findings: (byPlace.get(placeKey(page)) ?? []).map((finding) => ({
        anchor: anchorOf(finding),
        rule: finding.rule,
        severity: finding.severity,
      })),
    }));
}

export function htmlView(report: Report): object {
  const pageAnchors = new Map(report.pages.map((page, index) => [placeKey(page), `page-${index + 1}`]));
  const viewsOf = (findings: Finding[]): object[] => findings.map((one) => findingView(one, pageAnchors));
  const { passRatePercent } = report.summary;
  return {
    name: report.name,
    verdict: report.verdict,
    verdictLabel: words.verdictLabel(report),
    summary: words.describeRun(report),
    passRate: passRatePercent === undefined ? undefined : percent(passRatePercent),
    startedAt: report.startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC'),
    environment: report.environment,
    apps: report.apps.map((app) => ({ ...app, logHref: app.log && fileLink(app.log) })),
    checks: report.checks.map((check) => ({ ...check, result: words.describeCheck(check) })),
    findings: viewsOf(report.findings.filter(({ severity }) => severity !== 'info')),
    notes: viewsOf(report.findings.filter(({ severity }) => severity === 'info')),
    unchecked: report.unchecked.map((item) => ({ ...item, places: placesView(item.places, pageAnchors) })),
    pages: pagesView(report, pageAnchors),
  };
}
