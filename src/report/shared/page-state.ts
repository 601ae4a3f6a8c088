import type { PageResult } from '../../model/index.js';

/** In the order in which pages are listed. */
export const PAGE_STATES = {
  failed: { tone: 'block', label: 'Failed to load' },
  block: { tone: 'block', label: 'Blocking' },
  warn: { tone: 'warn', label: 'Warning' },
  skipped: { tone: 'skipped', label: 'Not reached' },
  pass: { tone: 'pass', label: 'Passed' },
} as const;

export const stateOf = ({ status, worst = 'info' }: PageResult): keyof typeof PAGE_STATES =>
  status !== 'checked' ? status : worst === 'info' ? 'pass' : worst;

export const rankOfPage = (page: PageResult): number => Object.keys(PAGE_STATES).indexOf(stateOf(page));
