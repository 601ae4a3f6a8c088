import type { AxeViolation } from '../../model/index.js';

export interface A11yCategory {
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

export const categoryOf = ({ id, tags }: AxeViolation): A11yCategory =>
  CATEGORIES.find(([pattern]) => [id, ...tags].some((name) => pattern.test(name)))?.[1] ?? STRUCTURE;
