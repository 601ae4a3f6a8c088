import type { Report } from '../model/index.js';
import { listSome, truncate } from '../text/text.js';
import { ICONS } from './markdown/icons.js';
import { MAX_ROWS, sectionsView } from './markdown/sections.js';
import { unmeasuredRoutes } from './shared/perf.js';
import { describeUnmet } from './shared/requirements.js';
import * as words from './shared/wording.js';
import { loadTemplate, withFallback } from './templates.js';

/** GitHub's limit for a comment is 65,536 characters. Bytes are never fewer, and a CI job adds a line or two. */
const MAX_BYTES = 65_000;
/** No more can fit, however short they are. */
const MAX_FINDINGS = 2000;
const MIN_IN_FULL = 5;

const markdownView = (report: Report, most: number, inFull: number): object => ({
  icon: ICONS[report.verdict],
  verdict: words.verdictLabel(report),
  name: truncate(report.name, 200),
  explanation: words.explainVerdict(report),
  unmet: describeUnmet(report),
  unmeasured: listSome(
    unmeasuredRoutes(report).map((route) => truncate(route, 100)),
    10,
  ),
  coverage: words.describePages(report),
  notChecked: words.describeUnchecked(report),
  apps: report.apps.map(({ side, url }) => ({ side, url: truncate(url, 200) })),
  sections: sectionsView(report, most, inFull),
  version: report.environment.uiv,
  report: { ...report, findings: report.findings.slice(0, most) },
});

/** The highest number from `least` up that fits, or else `least`. */
function highestFitting(least: number, tooMany: number, fits: (count: number) => boolean): number {
  let [low, high] = [least, tooMany];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** To fit a pull-request comment, the milder findings shrink to a line each. Only then are any left out. */
function fitComment(report: Report, render: (most: number, inFull: number) => string): string {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_BYTES;
  const all = Math.min(Math.max(report.findings.length, MAX_ROWS), MAX_FINDINGS);
  const whole = render(all, all);
  if (fits(whole)) return whole;
  if (fits(render(all, MIN_IN_FULL)))
    return render(
      all,
      highestFitting(MIN_IN_FULL, all, (inFull) => fits(render(all, inFull))),
    );
  return render(
    highestFitting(0, all, (most) => fits(render(most, MIN_IN_FULL))),
    MIN_IN_FULL,
  );
}

export const renderMarkdown = (report: Report, templates?: string): string =>
  withFallback(templates, (overrides, templateFault) => {
    const template = loadTemplate('markdown', overrides);
    return fitComment(report, (most, inFull) =>
      template({ ...markdownView(report, most, inFull), templateFault }),
    );
  });
