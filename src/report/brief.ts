// `--brief`: what it takes to fix each finding, for a reader who pays for every word.
import type { Finding, Report } from '../model/index.js';
import { truncate } from '../text/text.js';
import { plainLines, plainText } from './plain-text.js';
import { sourceLineOf } from './settings.js';
import { elementsOf } from './shared/evidence.js';
import { failedIndexOf, findingsInFlow } from './shared/flows.js';
import * as words from './shared/wording.js';

const MAX_BYTES = 1000;
const STACK_FRAMES = 3;
const OUTPUT_LINES = 4;
const MAX_STEPS = 8;

/** The steps by which exploring found it, or those of its flow up to the one that shows it. */
function stepsTo(finding: Finding, { flows = [] }: Report): string[] {
  const explored = finding.occurrences.find(({ after }) => after)?.after;
  if (explored) return explored;
  const flow = flows.find((one) => findingsInFlow([finding], one).length > 0);
  if (!flow) return [];
  const steps = flow.trace.target;
  const snapshot = steps.findIndex((step) =>
    finding.occurrences.some((at) => at.step && at.step === step.snapshot),
  );
  const last = snapshot >= 0 ? snapshot : failedIndexOf(flow);
  return steps.slice(0, last < 0 ? undefined : last + 1).map(({ text }) => truncate(text, 60));
}

function factsOf(
  finding: Finding,
  report: Report,
  scenarioFile?: string,
): Record<string, string | undefined> {
  const { location, stack, output } = finding.details ?? {};
  const linesOf = (text: unknown = ''): string[] =>
    plainLines(String(text))
      .map((line) => line.trim())
      .filter(Boolean);
  const source = sourceLineOf(finding, report, scenarioFile, process.cwd());
  const frames = linesOf(stack).filter((line) => /:\d+/.test(line));
  const steps = stepsTo(finding, report);
  return {
    on: words.describeOccurrences(finding),
    element: elementsOf(finding)[0]?.selector,
    source: source ? `${source.file}:${source.line}` : location?.toString(),
    stack: frames.slice(0, STACK_FRAMES).join(' < '),
    steps: (steps.length > MAX_STEPS ? ['…', ...steps.slice(-MAX_STEPS)] : steps).join('; '),
    output: linesOf(output).slice(-OUTPUT_LINES).join(' | '),
    fix: words.adviceOf(finding),
  };
}

/** Shortens the longest lines until all fit. */
function fitted(lines: string[]): string {
  for (let length = 400; ; length -= 10) {
    const text = lines.map((line) => truncate(line, length)).join('\n');
    if (Buffer.byteLength(text) < MAX_BYTES) return text;
  }
}

export function renderBrief(report: Report, scenarioFile?: string): string {
  const { verdict, findings } = report;
  const head = [
    `${verdict.toUpperCase()}: ${words.describePages(report)} ${words.describeFindings(report)}`,
    ...words.describeSourceRevision(report),
    words.describeUnchecked(report),
  ].flatMap((line) => (line ? [plainText(line)] : []));
  const blocks = findings
    // A skipped run may have only a note to say why.
    .filter(({ severity }) => severity !== 'info' || verdict === 'skipped')
    .map((finding) => {
      const { severity, rule, id, message } = finding;
      const facts = Object.entries(factsOf(finding, report, scenarioFile));
      return fitted([
        plainText(`${severity} ${rule} [${id}] ${message}`),
        ...facts.flatMap(([name, text]) => (text ? [`  ${name}: ${plainText(text)}`] : [])),
      ]);
    });
  return `${[head.join('\n'), ...blocks].join('\n\n')}\n`;
}
