// A run as test cases. Their names do not depend on what was found, so a CI system can follow them across runs.
import { groupBy } from '../model/group-by.js';
import { placeKey, type Where } from '../model/place.js';
import type { Finding, Report } from '../model/report.js';
import { findingsByPlace } from './evidence.js';
import { describeSetting } from './wording.js';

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
  const known = new Set(report.pages.map(placeKey));
  const elsewhere = report.findings.flatMap(({ occurrences }) =>
    occurrences.filter((place) => !known.has(placeKey(place))),
  );
  return [
    {
      suite: 'run',
      name: 'The run as a whole',
      findings: report.findings.filter(({ occurrences }) => occurrences.length === 0),
      skipped: report.verdict === 'skipped' ? 'There was nothing to check.' : undefined,
    },
    ...pages,
    ...[...groupBy(elsewhere, placeKey)].map(([key, [place]]) => ({
      suite: 'other',
      name: nameOf(place),
      findings: byPlace.get(key) ?? [],
    })),
  ];
}
