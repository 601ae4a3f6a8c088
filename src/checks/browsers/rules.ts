import type { Check } from '../check.js';
import { ADVICE_FOR } from '../shared/advice.js';

/** It judges no page by itself, but each page's captures from all engines together. */
export const browsers: Check = {
  name: 'browsers',
  defaults: { harm: 'looks', recheck: 'never', advice: ADVICE_FOR.engines },
  needs: [],
  wants: ['screenshot'],
  appliesTo: () => false,
  rules: {
    'browsers/status': {
      harm: 'broken',
      severity: 'warn',
      priority: 'P2',
      summary: 'A page loads with a different status in one engine. Info if `load` already blocks it.',
      fix: 'Look for server code that depends on the User-Agent or Accept header.',
    },
    'browsers/errors': {
      harm: 'broken',
      accept: 'per-route',
      severity: 'warn',
      priority: 'P2',
      summary: 'A script fails in some engines and not in others. Info if `console` reports the error.',
      fix: "Look for an API or syntax that the engine lacks, and add a polyfill or widen the build's targets.",
    },
    'browsers/layout': {
      severity: 'warn',
      priority: 'P2',
      summary: 'An element is hidden, or has a very different size or place, in one engine.',
      fix: 'Fix the CSS for that engine. If it is meant, add a `rules` entry with `browser` and `ignore`.',
    },
    'browsers/pixels': {
      severity: 'warn',
      priority: 'P2',
      summary: 'More than 8% of a page looks different in one engine, and no element explains it.',
      fix: "Compare the engines' pictures. If it is meant, add a `rules` entry with `browser` and `ignore`.",
    },
    'browsers/render-time': {
      severity: 'info',
      priority: 'P3',
      summary: 'A page takes over 50% longer, and a second more, to load in one engine than in the others.',
    },
  },
};
