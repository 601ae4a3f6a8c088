import { judgeLoads, KB } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judgeLoads);

const lcp = (ms) => ({ values: { lcp: ms } });
const js = (kilobytes) => ({ values: { js: kilobytes * KB } });
const scoring = (score) => ({
  lighthouse: {
    version: '12.8',
    formFactor: 'desktop',
    score,
    scores: [score],
    simulated: {},
    observed: {},
    savings: [],
  },
});
const DEV_NOTE = 'perf/dev-server info new';

rule(
  'perf/budget',
  {
    given: { target: lcp(3000) },
    severity: 'block',
    existing: 'block',
    says: 'LCP rose from 400 ms to 3 s (+650%), over the budget of 2.5 s',
    nearMiss: { source: lcp(2500), target: lcp(2500) },
  },
  {
    'on a development server': {
      given: { target: { ...lcp(3000), devServer: true } },
      severity: 'warn',
      says: 'over the budget',
      also: [DEV_NOTE],
    },
  },
);

rule('perf/regression', {
  given: { target: js(140) },
  severity: 'warn',
  says: 'JavaScript rose from 100 KB to 140 KB (+40%)',
  nearMiss: { target: js(125) },
});

rule('perf/improvement', {
  given: { target: js(50) },
  severity: 'info',
  says: 'JavaScript fell from 100 KB to 50 KB',
  nearMiss: { target: js(95) },
});

const minScore = { lighthouse: { minScore: 80 } };
rule(
  'perf/lighthouse-score',
  {
    given: { perf: minScore, source: scoring(95), target: scoring(79) },
    severity: 'block',
    existing: 'block',
    says: 'scores 79 (it was 95), under the minimum of 80',
    nearMiss: { perf: minScore, source: scoring(95), target: scoring(80) },
  },
  {
    'on a development server': {
      given: { perf: minScore, target: { ...scoring(79), devServer: true } },
      severity: 'warn',
      says: 'scores 79',
      also: [DEV_NOTE],
    },
  },
);

rule('perf/lighthouse-failed', {
  given: { target: { lighthouseFailures: ['NO_FCP'] } },
  severity: 'warn',
  says: 'no score for the target: NO_FCP',
  nearMiss: { perf: { lighthouse: false } },
});

rule(
  'perf/failed-run',
  {
    given: { target: { failures: ['it hung'] } },
    severity: 'info',
    says: '1 of 4 loads of the target failed',
    nearMiss: { source: { samples: [], skipped: 'The source does not show the page.' } },
  },
  {
    "one of Lighthouse's": {
      given: { target: { ...scoring(90), lighthouseFailures: ['NO_FCP'] } },
      says: 'another was used',
    },
  },
);

rule('perf/dev-server', {
  given: { target: { devServer: true } },
  severity: 'info',
  says: 'The target is a development server',
  nearMiss: { source: { devServer: true, samples: [] } },
});
