import type { Metric } from '../../model/index.js';
import type { RuleSet } from '../check.js';
import { ADVICE_FOR } from '../shared/advice.js';

export const perfRules: RuleSet = {
  name: 'perf',
  defaults: { harm: 'looks', recheck: 'never', advice: 'Speed up the slow pages' },
  rules: {
    'perf/budget': {
      severity: 'block',
      priority: 'P2',
      neverDemoted: true,
      summary: 'The median of a metric is over its `max`. On a development server it warns.',
    },
    'perf/regression': {
      severity: 'warn',
      priority: 'P2',
      summary: "A metric grew by more than its `regress`, its floor and the runs' own spread.",
    },
    'perf/improvement': {
      severity: 'info',
      priority: 'P3',
      summary: 'A metric is clearly better than on the reference.',
    },
    'perf/lighthouse-score': {
      severity: 'block',
      priority: 'P2',
      neverDemoted: true,
      summary: "Lighthouse's score is under `minScore`. On a development server it warns.",
      fix: "Lighthouse's own report, linked under Performance, lists what would gain most.",
    },
    'perf/lighthouse-failed': {
      accept: 'never',
      advice: ADVICE_FOR.notRun,
      severity: 'warn',
      priority: 'P2',
      summary: 'Lighthouse could not load the page, or hung, so there is no score.',
      fix: 'Run it again on a quiet machine. If it still fails, open the page in a browser and read its console.',
    },
    'perf/failed-run': {
      severity: 'info',
      priority: 'P3',
      summary: 'Some loads failed, and the others were used.',
    },
    'perf/dev-server': {
      severity: 'info',
      priority: 'P3',
      summary: 'An app is a development server, whose sizes and times mean little.',
      fix: 'Measure a build: set `build`, and a `start` that serves it.',
    },
  },
};

export const ADVICE: Record<Metric, string> = {
  lcp: 'Put the largest element in the first HTML, and load its picture early, small and not lazily.',
  cls: 'Keep room for what comes late: give pictures a width and a height, and banners a place of their own.',
  inp: 'Let the handler show its answer first, and do the long work afterwards or in a worker.',
  fcp: 'Defer the scripts and styles that the first screen does not need.',
  ttfb: 'Cache the page or the data behind it, and link past redirects.',
  load: 'Load lazily what the first screen does not show, and make the slowest file smaller or cached.',
  js: 'Split the bundle by route, drop unused libraries, and serve it minified and compressed.',
  css: 'Drop unused rules, and serve the rest minified and compressed.',
  transfer: 'Scale and compress pictures, and load lazily what is out of sight.',
  requests: 'Bundle small files, and load lazily what is out of sight.',
};
