import { LONGEST_MESSAGE, type Finding, type Report } from '../model/report.js';
import { listSome, truncate } from '../model/text.js';
import { detailsOf, elementsOf, type Detail } from './evidence.js';
import { webLink } from './links.js';
import { plainLines } from './plain-text.js';
import { loadTemplate, withFallback } from './templates.js';
import * as words from './wording.js';

/** GitHub's limit for a comment is 65,536 characters. Bytes are never fewer, and a CI job adds a line or two. */
const LONGEST_BYTES = 65_000;
/** No more can fit, however short they are. */
const MOST_FINDINGS = 2000;
const MOST_UNCHECKED = 20;
const MOST_DETAILS = 6;
const MOST_DETAIL_LINES = 12;

const ICONS = { pass: '✅', warn: '⚠️', fail: '❌', inconclusive: '❔', skipped: '➖' };

function shorten({ name, label, value, multiline }: Detail): Detail {
  if (!multiline) return { name, label: truncate(label, 40), value: truncate(value, 300), multiline };
  const lines = plainLines(value);
  // A process explains itself last, a stack first.
  if (lines.length > MOST_DETAIL_LINES && name === 'output')
    lines.splice(0, lines.length - MOST_DETAIL_LINES, '…');
  else if (lines.length > MOST_DETAIL_LINES) lines.splice(MOST_DETAIL_LINES, lines.length, '…');
  return {
    name,
    label: truncate(label, 40),
    value: lines.map((line) => truncate(line, 200)).join('\n'),
    multiline,
  };
}

function findingView(finding: Finding): object {
  const brief = {
    severity: words.SEVERITY_LABELS[finding.severity],
    change: finding.change === 'new' ? undefined : finding.change,
    infra: words.isInfra(finding) ? words.priorityLabel(finding) : undefined,
    rule: truncate(finding.rule, 100),
    message: truncate(finding.message, LONGEST_MESSAGE),
    where: words.describePlaces(finding.occurrences, 5),
  };
  if (finding.severity === 'info') return brief;
  const helpUrl = webLink(finding.helpUrl);
  return {
    ...brief,
    elements: listSome([...new Set(elementsOf(finding).map(({ name }) => truncate(name, 100)))]),
    fix: truncate(finding.fix ?? '', 500),
    helpUrl: helpUrl && helpUrl.length <= 500 ? helpUrl : undefined,
    details: detailsOf(finding).slice(0, MOST_DETAILS).map(shorten),
  };
}

/** The report with its first `most` findings, which are its worst, and a count of the others. */
function markdownView(report: Report, most: number): object {
  const shown = report.findings.slice(0, most);
  const unchecked = report.unchecked.slice(0, Math.min(most, MOST_UNCHECKED));
  return {
    icon: ICONS[report.verdict],
    verdict: words.verdictLabel(report),
    name: truncate(report.name, 200),
    summary: words.describeRun(report),
    apps: report.apps.map(({ side, url }) => ({ side, url: truncate(url, 200) })),
    checks: report.checks.map((check) => ({
      name: check.name,
      icon: ICONS[check.status],
      status: check.status,
      result: words.describeCheck(check),
    })),
    priorities: Object.entries(words.PRIORITY_LABELS).map(([priority, label]) => ({
      priority,
      label,
      findings: shown.filter((finding) => finding.priority === priority).map(findingView),
    })),
    findingsLeftOut: words.describeCounts(words.countSeverities(report.findings.slice(most))),
    anyUnchecked: report.unchecked.length > 0,
    unchecked: unchecked.map(({ what, reason, places }) => ({
      what: truncate(what, 200),
      reason: truncate(reason, 300),
      where: words.describePlaces(places),
    })),
    uncheckedLeftOut: report.unchecked.length - unchecked.length,
    version: report.environment.uiv,
  };
}

/** As many findings as fit a pull-request comment. None is cut in the middle. */
function fitComment(report: Report, render: (most: number) => string): string {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= LONGEST_BYTES;

  let tooMany = Math.min(Math.max(report.findings.length, MOST_UNCHECKED), MOST_FINDINGS);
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
