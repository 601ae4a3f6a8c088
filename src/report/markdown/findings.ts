import { countSeverities, type Finding, MAX_MESSAGE_LENGTH } from '../../model/index.js';
import { listSome, truncate } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { markdownCode } from '../markdown-text.js';
import { plainLines } from '../plain-text.js';
import { type Detail, detailsOf, elementsOf } from '../shared/evidence.js';
import { webLink } from '../shared/links.js';
import * as words from '../shared/wording.js';
import { ICONS } from './icons.js';

const MAX_DETAILS = 6;
const MAX_DETAIL_LINES = 12;

/** These details only repeat the message and the rule. */
const HIDDEN_DETAILS = [
  'class',
  'impact',
  'help',
  'category',
  'categoryPriority',
  'effort',
  'url',
  'property',
];

function shorten({ name, label, value, multiline }: Detail): object {
  if (!multiline) return { label: truncate(label, 40), value: truncate(value, 300) };
  const lines = plainLines(value);
  // A process explains itself last, a stack first.
  if (lines.length > MAX_DETAIL_LINES && name === 'output')
    lines.splice(0, lines.length - MAX_DETAIL_LINES, '…');
  else if (lines.length > MAX_DETAIL_LINES) lines.splice(MAX_DETAIL_LINES, lines.length, '…');
  return { label: truncate(label, 40), value: lines.map((line) => truncate(line, 200)).join('\n') };
}

const briefView = (finding: Finding): object => ({
  id: finding.id,
  icon: ICONS[finding.change === 'fixed' ? 'pass' : finding.severity],
  severity: words.SEVERITY_LABELS[finding.severity],
  change: finding.change === 'new' ? undefined : finding.change,
  ignored: finding.ignored && truncate(finding.ignored, 200),
  infra: words.isInfra(finding) ? words.priorityLabel(finding) : undefined,
  priority: finding.priority,
  rule: truncate(finding.rule, 100),
  message: truncate(words.headline(finding), MAX_MESSAGE_LENGTH),
  where: words.describeOccurrences(finding, 5),
});

function fullView(finding: Finding): object {
  const helpUrl = webLink(finding.helpUrl);
  const curl = String(finding.details?.['curl'] ?? '');
  const flow = finding.occurrences.find(({ reproduction }) => reproduction)?.reproduction?.flow;
  const names = [...new Set(elementsOf(finding).map(({ name }) => name))];
  const details = detailsOf(finding)
    .filter(({ name }) => !HIDDEN_DETAILS.includes(name) && name !== 'curl')
    .filter(({ name, value }) => name !== 'cssRule' || !finding.message.includes(value))
    .slice(0, MAX_DETAILS);
  const elements = names.every((name) => finding.message.includes(name))
    ? ''
    : listSome(names.map((name) => truncate(name, 100)));
  const facts = details.filter(({ multiline }) => !multiline).map(shorten);
  return {
    ...briefView(finding),
    fix: truncate(words.adviceOf(finding) ?? '', 500),
    approve: finding.approve && finding.approve.length <= 500 && markdownCode(finding.approve),
    // A command that is cut short is of no use.
    curl: curl && curl.length <= 1000 && markdownCode(curl),
    helpUrl: helpUrl && helpUrl.length <= 500 ? helpUrl : undefined,
    facts: elements ? [{ label: 'Elements', value: elements }, ...facts] : facts,
    blocks: [
      ...details.filter(({ multiline }) => multiline).map(shorten),
      // A flow that is cut short is of no use.
      ...(flow && flow.length <= 1000 ? [{ label: 'As a flow', value: flow.trimEnd() }] : []),
    ],
  };
}

const headingOf = (finding: Finding): string =>
  `${finding.severity === 'block' ? 'Blocking' : 'Warnings'}: ${words.harmLabel(finding).toLowerCase()}`;

/** The first `most` findings, which are the worst, `inFull` of them with their evidence, and a count of the others. */
export function findingsView(findings: Finding[], most: number, inFull: number): object {
  const shown = findings.slice(0, most);
  const open = shown.filter(({ severity }) => severity !== 'info');
  const alarms = open.slice(0, inFull);
  const views = new Map(alarms.map((finding) => [finding, fullView(finding)]));
  return {
    groups: [...groupBy(alarms, headingOf)].map(([heading, own]) => ({
      heading,
      findings: own.map((one) => views.get(one)),
    })),
    // Users' templates may list the findings by these.
    priorities: Object.entries(words.PRIORITY_LABELS).flatMap(([priority, label]) => {
      const findings = alarms
        .filter((finding) => finding.priority === priority)
        .flatMap((one) => views.get(one) ?? []);
      return findings.length > 0 ? { priority, label, findings } : [];
    }),
    folded: open.slice(inFull).map(briefView),
    notes: shown.filter(({ severity }) => severity === 'info').map(briefView),
    leftOut: words.describeCounts(countSeverities(findings.slice(most))),
  };
}
