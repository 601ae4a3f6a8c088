// SARIF 2.1.0, for code scanning.
import { ruleName, ruleOf } from '../../checks/index.js';
import { checkOf, type Finding, type Report, type Severity } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';
import { renderJson } from '../json.js';
import { plainText } from '../plain-text.js';
import { checkoutPath, type ReportSettings, sourceLineOf } from '../settings.js';
import { fileLink, webLink } from '../shared/links.js';
import { checkLabel, describePlaces, isInfra } from '../shared/wording.js';

const MAX_ROUTES = 100;

const LEVELS: Record<Severity, string> = { block: 'error', warn: 'warning', info: 'note' };

/** In a SARIF message `[text](address)` is a link, and `{0}` a placeholder. */
const messageOf = (text: string): { text: string } => ({
  text: plainText(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});

const sentences = (...parts: (string | undefined)[]): string =>
  parts.flatMap((part) => (part ? [/[.!?…]$/.test(part) ? part : `${part}.`] : [])).join(' ');

function descriptorOf({ rule, helpUrl }: Finding): object {
  const { summary, fix } = ruleOf(rule);
  return {
    id: rule,
    shortDescription: messageOf(`${checkLabel(rule)}: ${ruleName(rule).replaceAll('-', ' ')}`),
    fullDescription: messageOf(summary),
    help: messageOf(sentences(summary, fix)),
    helpUri: webLink(helpUrl),
    properties: { tags: [checkOf(rule)] },
  };
}

function resultOf(
  finding: Finding,
  ruleIndex: number,
  report: Report,
  scenarioFile: string | undefined,
): object {
  const { id, rule, severity, priority, change, message, fix, occurrences, details } = finding;
  const routes = [...new Set(occurrences.map(({ route }) => route))];
  const where = describePlaces(occurrences);
  const source = sourceLineOf(finding, report, scenarioFile);
  const file = source?.file ?? checkoutPath(scenarioFile) ?? plainText(routes[0] ?? '');
  return {
    ruleId: rule,
    ruleIndex,
    level: LEVELS[severity],
    message: messageOf(sentences(message, where && `On ${where}`, fix)),
    locations: [
      {
        // Code scanning drops a result with no file, and not every cause has one.
        physicalLocation: {
          artifactLocation: { uri: fileLink(file) || 'index' },
          region: { startLine: source?.line ?? 1 },
        },
        logicalLocations: routes.slice(0, MAX_ROUTES).map((name) => ({ name, kind: 'resource' })),
      },
    ],
    partialFingerprints: { 'uivFinding/v1': id, primaryLocationLineHash: `${id}:1` },
    baselineState: change === 'new' ? 'new' : 'unchanged',
    occurrenceCount: Math.max(1, occurrences.length),
    properties: { priority, details },
  };
}

export function renderSarif(report: Report, { file }: ReportSettings): string {
  // Code scanning closes an alert that is absent, and would open one for a fixed fault. It disregards `suppressions`.
  const found = report.findings.filter(
    (finding) => !isInfra(finding) && finding.change !== 'fixed' && finding.ignored === undefined,
  );
  const infraErrors = report.findings.filter(isInfra);
  const byRule = groupBy(found, ({ rule }) => rule);
  const ruleIds = [...byRule.keys()];
  return renderJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: 'uiv',
            version: report.environment.uiv,
            rules: [...byRule.values()].map(([first]) => descriptorOf(first)),
          },
        },
        invocations: [
          {
            executionSuccessful: infraErrors.every(({ severity }) => severity === 'info'),
            startTimeUtc: report.startedAt,
            toolExecutionNotifications: infraErrors.map(({ rule, severity, message, fix }) => ({
              descriptor: { id: rule },
              level: LEVELS[severity],
              message: messageOf(sentences(message, fix)),
            })),
          },
        ],
        results: found.map((finding) => resultOf(finding, ruleIds.indexOf(finding.rule), report, file)),
        properties: { verdict: report.verdict, controls: report.summary.controls },
      },
    ],
  });
}
