// Workflow commands that GitHub Actions shows on a run's page and in a pull request.
import type { Finding, Report, Severity } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { plainText } from '../plain-text.js';
import { sourceLineOf } from '../settings.js';
import { describePlaces } from '../shared/wording.js';

/** GitHub shows no more of one level for a step. */
const MAX_PER_LEVEL = 10;

const percentEncode = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

const propertyOf = (text: string): string => plainText(text).replace(/[%:,]/g, percentEncode);

function annotation(level: string, finding: Finding, report: Report, scenarioFile?: string): string {
  const { rule, message, occurrences, fix } = finding;
  const where = describePlaces(occurrences);
  const lines = [message, where && `On ${where}`, fix && `Fix: ${truncate(fix, 500)}`];
  const text = lines.flatMap((line) => (line ? [plainText(line)] : [])).join('\n');
  const source = sourceLineOf(finding, report, scenarioFile);
  const at = source ? `file=${propertyOf(source.file)},line=${source.line},` : '';
  return `::${level} ${at}title=${propertyOf(`uiv ${rule}`)}::${text.replace(/[%\n]/g, percentEncode)}\n`;
}

export function renderAnnotations(report: Report, scenarioFile?: string): string {
  const ofLevel = (level: string, severity: Severity): string[] =>
    report.findings
      .filter((finding) => finding.severity === severity)
      .slice(0, MAX_PER_LEVEL)
      .map((finding) => annotation(level, finding, report, scenarioFile));
  return [...ofLevel('error', 'block'), ...ofLevel('warning', 'warn')].join('');
}
