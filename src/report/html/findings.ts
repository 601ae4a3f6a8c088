import { harmOf } from '../../checks/index.js';
import { checkOf, type Finding, partsOf } from '../../model/index.js';
import { listSome, plural } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { detailsOf, elementsOf } from '../shared/evidence.js';
import { webLink } from '../shared/links.js';
import * as words from '../shared/wording.js';
import { type Context, placesView } from './context.js';
import { cropsView } from './crops.js';
import { decisionView } from './decisions.js';
import { reproductionView } from './explore.js';
import { failedStepView } from './flow-step.js';
import { widthsView } from './widths.js';

/** The others are folded, and so cost no layout and load no picture. */
const MAX_OPEN = 25;
const MAX_ELEMENTS_ON_CARD = 10;

const GROUPS = {
  block: { title: 'Blocking', note: 'Fix or accept these before the change ships.' },
  warn: { title: 'Warnings', note: 'Worth a look.' },
  info: { title: 'Notes', note: 'These do not affect the verdict.' },
  existing: {
    title: 'Already there',
    note: 'The reference has these too, so they do not affect the verdict.',
  },
  ignored: { title: 'Accepted', note: 'These were accepted or ignored, with a reason.' },
  fixed: { title: 'Fixed', note: 'The reference had these, and the target does not.' },
};

export type FindingGroup = keyof typeof GROUPS;

export const FINDING_GROUPS = Object.entries(GROUPS).map(([value, { title }]) => ({ value, label: title }));

export const groupOf = ({ severity, change, ignored }: Finding): FindingGroup =>
  ignored !== undefined ? 'ignored' : severity === 'info' && change !== 'new' ? change : severity;

/** It goes into a style attribute, so nothing but a colour may pass. */
const COLOUR = /^(#[\da-f]{3,8}|(rgba?|hsla?|(ok)?l(ab|ch))\([\d\s.,/%-]+\))$/i;

function changeView({ details: { property, from, to } = {} }: Finding, context: Context): object | undefined {
  if (from === undefined || to === undefined) return undefined;
  const side = (label: string, value: string | number): object => ({
    label,
    value: String(value),
    colour: COLOUR.test(String(value)) ? value : undefined,
  });
  return { property, from: side(context.referenceLabel, from), to: side('Target', to) };
}

function evidenceView(finding: Finding, context: Context): object {
  const change = changeView(finding, context);
  const { output, curl, cssRule, location, effort, category } = finding.details ?? {};
  const toldElsewhere = [
    'accepted',
    'output',
    'curl',
    'cssRule',
    'location',
    'effort',
    'category',
    'categoryPriority',
  ];
  if (change) toldElsewhere.push('property', 'from', 'to');
  const details = detailsOf(finding).filter(({ name }) => !toldElsewhere.includes(name));
  const elements = elementsOf(finding);
  const [crops, ...otherCrops] = cropsView(finding, context);
  return {
    widths: widthsView(finding),
    crops,
    otherCrops,
    reproduction: reproductionView(finding, context),
    failedStep: failedStepView(finding, context),
    change,
    output: String(output ?? '').trimEnd(),
    curl,
    cssRule,
    location,
    category: category && `${category}${effort ? `, ${effort} effort` : ''}`,
    facts: details.filter(({ multiline }) => !multiline),
    blocks: details.filter(({ multiline }) => multiline),
    elements: elements
      .slice(0, MAX_ELEMENTS_ON_CARD)
      .map(({ name, selector, html }) => ({ name, selector, html })),
    elementsLeftOut: Math.max(0, elements.length - MAX_ELEMENTS_ON_CARD),
  };
}

/** The end of a message that says how much of a page differs, and which page's share that is. */
function shareOf({ message, details }: Finding): string | undefined {
  const start = details?.['share'] ? message.indexOf(`; ${details['share']}`) : -1;
  return start < 0 ? undefined : message.slice(start + 2);
}

/** Without the share, the CSS rule and the file, which the card gives in full on a line of their own. */
function titleOf(finding: Finding): string {
  const { cssRule, location } = finding.details ?? {};
  const origin = [cssRule, String(location ?? '').replace(/^.*\//s, '')].filter(Boolean).join(', ');
  const headline = words.headline(finding).replace(`; ${shareOf(finding)}`, '');
  return origin ? headline.replace(` (${origin})`, '') : headline;
}

function findingView(finding: Finding, open: boolean, context: Context): object {
  const { id, rule, severity, change, ignored, approve, occurrences } = finding;
  const routes = words.namesItsPlace(finding) ? [] : [...new Set(occurrences.map(words.describeRoute))];
  return {
    id,
    rule,
    fix: words.adviceOf(finding),
    open,
    ignored,
    approve,
    anchor: context.anchorOf(finding),
    standing: groupOf(finding),
    check: [...new Set(partsOf(finding).map((part) => checkOf(part.rule)))].join(' '),
    // A note harms nobody, and the check's name says enough of a mere look.
    harm: severity !== 'info' && harmOf(finding) !== 'looks' && words.harmLabel(finding),
    critical: finding.critical,
    // A list holds them already.
    includes: finding.details?.['list'] ? undefined : finding.includes,
    placeCodes: context.placeCodes(occurrences),
    headline: titleOf(finding),
    share: shareOf(finding),
    checkLabel: words.checkLabel(rule),
    priority: words.priorityLabel(finding),
    priorityMeaning: words.PRIORITY_LABELS[finding.priority],
    inReferenceToo: change === 'existing' && severity !== 'info',
    where: routes.length > 2 ? plural(routes.length, 'route') : listSome(routes),
    helpUrl: webLink(finding.helpUrl),
    places: placesView(occurrences, context),
    ...evidenceView(finding, context),
    ...decisionView(finding, context),
  };
}

export function findingsView(context: Context): object {
  const { findings } = context.report;
  const open = new Set(findings.slice(0, MAX_OPEN).filter(({ severity }) => severity !== 'info'));
  const byStanding = groupBy(findings, groupOf);
  return {
    groups: Object.entries(GROUPS).flatMap(([standing, group]) => {
      const own = byStanding.get(standing as FindingGroup) ?? [];
      const views = own.map((finding) => findingView(finding, open.has(finding), context));
      const note = group.note.replace('reference', context.referenceLabel.toLowerCase());
      return views.length > 0
        ? { ...group, note, standing, findings: views, selectable: own.some(({ approve }) => approve) }
        : [];
    }),
  };
}
