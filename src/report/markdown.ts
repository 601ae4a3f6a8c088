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

const markdownView = (report: Report, most: number): object => ({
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
  sections: sectionsView(report, most),
  version: report.environment.uiv,
  report: { ...report, findings: report.findings.slice(0, most) },
});

/** As many findings as fit a pull-request comment. None is cut in the middle. */
function fitComment(report: Report, render: (most: number) => string): string {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_BYTES;

  let tooMany = Math.min(Math.max(report.findings.length, MAX_ROWS), MAX_FINDINGS);
  const whole = render(tooMany);
  if (fits(whole)) return whole;
  let fitting = 0;
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (fits(render(middle))) fitting = middle;
    else tooMany = middle;
  }
  return render(fitting);
}

export const renderMarkdown = (report: Report, templates?: string): string =>
  withFallback(templates, (overrides, templateFault) => {
    const template = loadTemplate('markdown', overrides);
    return fitComment(report, (most) => template({ ...markdownView(report, most), templateFault }));
  });
