import type {
  AxeElement,
  AxeViolation,
  Capture,
  ElementRef,
  Fact,
  Impact,
  Outline,
  Severity,
} from '../../model/index.js';
import { elementRef, endOf, valueOf, violationTrait } from '../../model/index.js';
import { truncate } from '../../text/text.js';
import type { Check } from '../check.js';
import { isAppMarkup } from '../load/load-failure.js';

interface A11yCategory {
  name: string;
  priority: 'high' | 'medium' | 'low';
  effort: 'low' | 'medium' | 'high';
}

const STRUCTURE: A11yCategory = { name: 'structure', priority: 'medium', effort: 'medium' };

/** Tried in order, on the rule's id and then on axe's own category tag. */
const CATEGORIES: [pattern: RegExp, category: A11yCategory][] = [
  [
    /^(link|button|input-button|summary|identical-links)\b|^target-size$/,
    { name: 'links and buttons', priority: 'high', effort: 'low' },
  ],
  [
    /^(list|listitem|definition-list|dlitem)$|^cat\.tables$/,
    { name: 'tables and lists', priority: 'low', effort: 'medium' },
  ],
  [/^(region|bypass|skip-link|document-title)$/, STRUCTURE],
  [/^cat\.color$/, { name: 'contrast', priority: 'high', effort: 'low' }],
  [/^cat\.keyboard$/, { name: 'keyboard', priority: 'high', effort: 'high' }],
  [
    /^cat\.(text-alternatives|time-and-media)$/,
    { name: 'images and media', priority: 'high', effort: 'low' },
  ],
  [/^cat\.forms$/, { name: 'form labels', priority: 'high', effort: 'low' }],
  [/^cat\.(aria|name-role-value)$/, { name: 'ARIA', priority: 'medium', effort: 'medium' }],
];

const categoryOf = ({ id, tags }: AxeViolation): A11yCategory =>
  CATEGORIES.find(([pattern]) => [id, ...tags].some((name) => pattern.test(name)))?.[1] ?? STRUCTURE;

const SEVERITIES: Record<Impact, Severity> = {
  critical: 'block',
  serious: 'block',
  moderate: 'warn',
  minor: 'info',
};
const PENALTIES: Record<Impact, number> = { critical: 15, serious: 8, moderate: 3, minor: 1 };

/** 100, less a penalty for each rule that is broken. Ten elements double a rule's penalty, a hundred triple it. */
function a11yScore(violations: AxeViolation[]): number {
  const penalty = ({ elements }: AxeViolation): number =>
    elements.reduce((worst, { impact }) => Math.max(worst, PENALTIES[impact]), 0) *
    (1 + Math.log10(elements.length));
  return Math.max(0, Math.round(violations.reduce((score, violation) => score - penalty(violation), 100)));
}

/** A story is one component in Storybook's own document. */
const WHOLE_PAGE_RULE =
  /^(region|bypass|skip-link|landmark-one-main|page-has-heading-one|document-title|html-(has-lang|lang-valid)|meta-viewport(-large)?)$/;

const violationsOf = (capture: Capture | undefined): AxeViolation[] | undefined =>
  capture && isAppMarkup(capture)
    ? valueOf(capture.parts.axe)?.filter(({ id }) => !capture.story || !WHOLE_PAGE_RULE.test(id))
    : undefined;

function scoreOf(capture: Capture | undefined): number | undefined {
  const violations = violationsOf(capture);
  return violations && a11yScore(violations);
}

/** The `content` check tells which element lost its name, or is no longer the page's heading. */
function subjectOf(id: string, node: number | undefined): string | undefined {
  if (id === 'page-has-heading-one') return 'h1';
  return node !== undefined && /^label$|-(alt|name)$/.test(id) ? `name ${node}` : undefined;
}

function factOf(violation: AxeViolation, element: AxeElement, outline: Outline | undefined): Fact {
  const { id, help, helpUrl } = violation;
  const { node, selector, html, impact, contrast } = element;
  const known = outline && node !== undefined ? elementRef(outline, node, 'target') : undefined;
  const ref: ElementRef = { name: truncate(html, 60), ...known, selector, html };
  const colours = contrast && `${contrast.foreground} on ${contrast.background}`;
  const ratio =
    contrast && `${colours} has a contrast of ${contrast.ratio}:1, and needs ${contrast.required}`;
  // A link that is told from its text by colour alone has a ratio too, and no such pair of colours.
  const measured = (contrast?.foreground && ratio) ?? help;
  const category = categoryOf(violation);
  const path = selector.includes('>>>') ? ` in ${truncate(selector, 100)}` : '';
  return {
    rule: `a11y/${id}`,
    severity: SEVERITIES[impact],
    cause: colours ?? ref.name,
    identity: '',
    node,
    trait: violationTrait(id, selector),
    // axe names the outermost element that holds no landmark, and so another one once a landmark is put beside the content.
    lastNode: id === 'region' && outline && node !== undefined ? endOf(outline, node) - 1 : undefined,
    subject: subjectOf(id, node),
    message: `${ref.name}${path}: ${measured} (${id})`,
    ...(ratio &&
      measured !== ratio && {
        format1: { cause: colours ?? '', message: `${ref.name}${path}: ${ratio} (${id})` },
      }),
    family: { cause: colours ?? '', lead: `${measured} (${id}):` },
    elements: [ref],
    fix: element.advice,
    helpUrl,
    details: {
      impact,
      help,
      category: category.name,
      categoryPriority: category.priority,
      effort: category.effort,
    },
  };
}

export const a11y: Check = {
  name: 'a11y',
  defaults: {
    harm: 'access',
    recheck: 'audit',
    advice: 'Improve accessibility',
    listedIn: 'a11y',
  },
  needs: ['axe'],
  rules: {
    'a11y/*': {
      severity: 'block',
      priority: 'P2',
      summary:
        'A violation of the axe-core rule of that name. Critical and serious ones block, moderate ones warn, and minor ones are info.',
    },
    'a11y/score': {
      listedIn: undefined,
      severity: 'block',
      priority: 'P2',
      summary: "The page's score is under `minScore`.",
      fix: "Fix the page's critical and serious violations first: they cost the most points.",
    },
  },
  inspect: (capture) =>
    (violationsOf(capture) ?? []).flatMap((violation) =>
      violation.elements.map((element) => factOf(violation, element, valueOf(capture.parts.outline))),
    ),
  judge(
    { target },
    {
      settings: {
        a11y: { minScore = 0 },
      },
    },
  ) {
    const score = scoreOf(target);
    if (score === undefined || score >= minScore) return [];
    return [
      {
        rule: 'a11y/score',
        cause: target.place.route,
        message: `The accessibility score is ${score}, under the minimum of ${minScore}`,
      },
    ];
  },
  measure: ({ target, reference }) => ({ a11yScore: scoreOf(target), sourceA11yScore: scoreOf(reference) }),
};
