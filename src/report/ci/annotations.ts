// Workflow commands that GitHub Actions shows on a run's page and in a pull request.
import type { Finding, Report, Severity } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import { plainText } from '../plain-text.js';
import { describePlaces } from '../shared/wording.js';

/** GitHub shows no more of one level for a step. */
const MAX_PER_LEVEL = 10;

const percentEncode = (character: string): string =>
  `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

function annotation(level: string, { rule, message, occurrences, fix }: Finding): string {
  const where = describePlaces(occurrences);
  const lines = [message, where && `On ${where}`, fix && `Fix: ${truncate(fix, 500)}`];
  const text = lines.flatMap((line) => (line ? [plainText(line)] : [])).join('\n');
  const title = plainText(`uiv ${rule}`).replace(/[%:,]/g, percentEncode);
  return `::${level} title=${title}::${text.replace(/[%\n]/g, percentEncode)}\n`;
}

export function renderAnnotations({ findings }: Report): string {
  const ofLevel = (level: string, severity: Severity): string[] =>
    findings
      .filter((finding) => finding.severity === severity)
      .slice(0, MAX_PER_LEVEL)
      .map((finding) => annotation(level, finding));
  return [...ofLevel('error', 'block'), ...ofLevel('warning', 'warn')].join('');
}
