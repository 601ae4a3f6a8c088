import { countSeverities, type Finding, MAX_MESSAGE_LENGTH, type Report } from '../model/index.js';
import { truncate } from '../text/text.js';
import { columnsOf } from './columns.js';
import { plainLines, plainText } from './plain-text.js';
import { describeUnmet } from './shared/requirements.js';
import * as words from './shared/wording.js';

const MAX_FINDINGS = 5;
const MAX_OUTPUT_LINES = 8;
const MIN_COLUMNS = 24;
const MAX_COLUMNS = 100;

const COLOUR_CODES = {
  pass: 32,
  warn: 33,
  fail: 31,
  block: 31,
  inconclusive: 35,
  info: 36,
  skipped: 2,
  quiet: 2,
  strong: 1,
};
const MARKS = { pass: '✓', warn: '!', fail: '✗', block: '✗', inconclusive: '?', info: 'i', skipped: '-' };

type Tone = keyof typeof COLOUR_CODES;

interface Styler {
  paint(tone: Tone): Paint;
  /** Makes text safe and wraps it, with `lead` before its first line and the others indented to match. */
  lines(lead: string, text: string, tone?: Tone): string[];
}

function stylerFor(colour: boolean, width: number): Styler {
  const paint: Styler['paint'] = (tone) => (text) =>
    colour ? `\x1b[${COLOUR_CODES[tone]}m${text}\x1b[0m` : text;
  const lines: Styler['lines'] = (lead, text, tone) => {
    const indent = columnsOf(lead);
    // On a narrow terminal a long lead would leave no room beside it.
    if (indent > width / 2 && lead.trim()) return [lead.trimEnd(), ...lines('  ', text, tone)];
    return wrap(plainText(text), width - indent).map(
      (line, index) => (index === 0 ? lead : ' '.repeat(indent)) + (tone ? paint(tone)(line) : line),
    );
  };
  return { paint, lines };
}

function checkLines({ checks }: Report, styler: Styler): string[] {
  const nameColumns = Math.max(...checks.map(({ name }) => name.length));
  return checks.flatMap((check) => {
    const paint = styler.paint(check.status);
    const name = plainText(check.name).padEnd(nameColumns);
    const lead = `${paint(MARKS[check.status])} ${name}  ${paint(check.status.padEnd('skipped'.length))}  `;
    return styler.lines(lead, words.describeCheck(check), 'quiet');
  });
}

function findingLines(finding: Finding, styler: Styler): string[] {
  const { severity, rule, message, details, fix } = finding;
  const mark = `${styler.paint(severity)(MARKS[severity])} `;
  const lines = styler.lines(
    mark,
    `${words.priorityLabel(finding)} ${rule}: ${truncate(message, MAX_MESSAGE_LENGTH)}`,
  );
  const where = words.describeOccurrences(finding);
  if (where) lines.push(...styler.lines('  ', `on ${where}`, 'quiet'));
  if (!words.isInfra(finding)) return lines;

  const output = plainLines(String(details?.output ?? '')).filter((line) => line.trim() !== '');
  for (const line of output.slice(-MAX_OUTPUT_LINES))
    lines.push(...styler.lines('  > ', truncate(line, 200), 'quiet'));
  for (const [index, line] of (fix ? plainLines(truncate(fix, 1000)) : []).entries()) {
    lines.push(...styler.lines(index === 0 ? `  ${styler.paint('strong')('Fix:')} ` : '       ', line));
  }
  return lines;
}

function worstFindingLines({ findings, verdict }: Report, styler: Styler): string[] {
  // A fault of the run leads, since it may explain the others. A skipped run has only a note to say why.
  const notable = findings
    .filter(({ severity }) => severity !== 'info' || verdict === 'skipped')
    .sort((a, b) => Number(words.isInfra(b)) - Number(words.isInfra(a)));
  const rest = words.describeCounts(countSeverities(notable.slice(MAX_FINDINGS)));
  return [
    ...notable.slice(0, MAX_FINDINGS).flatMap((finding) => findingLines(finding, styler)),
    ...(rest ? styler.lines('', `More in the report: ${rest}.`, 'quiet') : []),
  ];
}

/** The box that ends a run, with no newline after it. */
export function renderSummary(
  report: Report,
  { reportPath, colour, columns }: { reportPath: string; colour: boolean; columns: number },
): string {
  // Some terminals report no width at all.
  const width = Math.min(Math.max(columns || 80, MIN_COLUMNS), MAX_COLUMNS) - BORDER_COLUMNS;
  const styler = stylerFor(colour, width);
  const paint = styler.paint(report.verdict);
  const verdict = styler.paint('strong')(paint(`${MARKS[report.verdict]} ${report.verdict.toUpperCase()}`));
  const path = `Report: ${plainText(reportPath)}`;
  // A path broken over two lines cannot be clicked or copied, so a long one goes below the box.
  const pathFits = columnsOf(path) <= width;
  const unmet = describeUnmet(report);
  const unchecked = words.describeUnchecked(report);
  const box = drawBox(
    [
      [
        ...styler.lines(`${verdict}  `, truncate(report.name, 200), 'strong'),
        ...words.describeSourceRevision(report).flatMap((line) => styler.lines('', line)),
        ...styler.lines('', words.describePages(report)),
        ...styler.lines('', words.describeFindings(report)),
        ...(unmet ? styler.lines('', `${unmet}.`) : []),
      ],
      report.verdict === 'skipped' ? [] : checkLines(report, styler),
      worstFindingLines(report, styler),
      unchecked ? styler.lines('', unchecked) : [],
      pathFits ? [path] : [],
    ],
    paint,
  );
  return [...box, ...(pathFits ? [] : [path])].join('\n');
}

/** Wraps text in a colour or weight, or returns it as it is. */
type Paint = (text: string) => string;

const graphemes = new Intl.Segmenter();

/** Breaks at spaces, and within a word that is too long, never within a character. Widths are in columns. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(/(?<=\S)(?= )/)) {
    if (columnsOf(line + word) <= width) {
      line += word;
    } else if (line !== '' && columnsOf(word.trimStart()) <= width) {
      lines.push(line);
      line = word.trimStart();
    } else {
      for (const { segment } of graphemes.segment(word)) {
        if (line !== '' && columnsOf(line + segment) > width) {
          lines.push(line);
          line = '';
        }
        line += segment;
      }
    }
  }
  return [...lines, line];
}

/** The columns that the border and its padding take. */
const BORDER_COLUMNS = 4;

/** Draws paragraphs of lines that are already wrapped, in a box as wide as the widest. */
function drawBox(paragraphs: string[][], paint: Paint): string[] {
  const lines = paragraphs
    .filter((paragraph) => paragraph.length > 0)
    .flatMap((paragraph, index) => (index === 0 ? paragraph : ['', ...paragraph]));
  const width = Math.max(...lines.map((line) => columnsOf(line)));
  const rule = '─'.repeat(width + 2);
  return [
    paint(`╭${rule}╮`),
    ...lines.map((line) => `${paint('│')} ${line}${' '.repeat(width - columnsOf(line))} ${paint('│')}`),
    paint(`╰${rule}╯`),
  ];
}
