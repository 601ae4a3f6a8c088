// What stops a run is shown by real runs that need no browser; the rest by the report of a literal page.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import {
  CHECK_NAMES,
  judgeRun,
  judgeStep,
  logged,
  PLACE,
  reportOf,
  skippedPage,
} from '../support/captures.js';
import { project } from '../support/no-browser.js';
import { json, serveSite } from '../support/site.js';
import { tableOf } from './table.js';

const spoiled = join(project(), 'run');

/** Takes the name of one of the run's files while the run is under way. */
function spoil(request, response) {
  mkdirSync(join(spoiled, 'captures/requests.json'), { recursive: true });
  json({})(request, response);
}

const site = await serveSite({ '/': json({}), '/up': json({}), '/never': () => {}, '/spoil': spoil });
afterAll(() => site.close());

const rule = tableOf(async ({ run, step, page }) => {
  if (run)
    return judgeRun({ ...run, scenario: { target: site.url, api: { requests: '/up' }, ...run.scenario } });
  return step ? judgeStep(step) : (await reportOf(page)).findings;
});

const SOUND_RUN = { run: {} };
const exiting = { name: 'Shop', target: { start: 'node --eval "process.exit(7)"' } };

rule(
  'infra/start',
  {
    given: { run: { scenario: exiting } },
    severity: 'block',
    says: 'exited with code 7',
    nearMiss: SOUND_RUN,
  },
  {
    'where inconclusive runs are allowed': {
      given: { run: { scenario: exiting, flags: { allowInconclusive: true } } },
      severity: 'warn',
      says: 'exited with code 7',
    },
  },
);

const browsers = [{ name: 'chromium', executablePath: '/no/such/browser' }];
rule('infra/browser', {
  given: { run: { scenario: { browsers, api: undefined, routes: ['/'] } } },
  severity: 'block',
  says: '/no/such/browser, which does not exist',
  nearMiss: { run: { scenario: { browsers } } },
});

rule('infra/no-routes', {
  given: { run: { flags: { route: ['/down'] } } },
  severity: 'block',
  says: 'no request to send',
  nearMiss: { run: { flags: { route: ['/up'] } } },
});

const holding = (kind) => ({
  run: { loaded: { project: { kind, label: 'a library', reasons: ['it has no server'] } } },
});
rule('infra/no-app', {
  given: holding('neither'),
  severity: 'warn',
  says: 'No web app is in this folder',
  nearMiss: holding('api'),
});

/** A run in a repository to which this file was added since its last commit. */
function adding(file) {
  const dir = project({ [file]: 'New' });
  const git = (...words) =>
    execFileSync(
      'git',
      ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.test', '-c', 'commit.gpgsign=false', ...words],
      { cwd: dir },
    );
  git('init', '--quiet');
  git('commit', '--quiet', '--allow-empty', '--message', 'Start');
  return {
    run: {
      scenario: { name: 'Shop', target: { static: dir }, api: { requests: `/${file}` } },
      flags: { changedSince: 'HEAD' },
    },
  };
}

rule('infra/no-change', {
  given: adding('CODEOWNERS'),
  severity: 'warn',
  says: 'since HEAD',
  nearMiss: adding('prices.txt'),
});

rule('infra/time-limit', {
  given: { run: { scenario: { api: { requests: '/never' }, timeouts: { run: '200ms' } } } },
  severity: 'block',
  says: 'reached its limit of 200 ms',
  nearMiss: { run: { scenario: { timeouts: { run: '100s' } } } },
});

rule(
  'infra/interrupted',
  {
    given: { run: { options: { signal: AbortSignal.abort() } } },
    severity: 'block',
    says: 'The run was interrupted',
    nearMiss: { run: { options: { signal: new AbortController().signal } } },
  },
  {
    'where inconclusive runs are allowed': {
      given: { run: { options: { signal: AbortSignal.abort() }, flags: { allowInconclusive: true } } },
      says: 'interrupted',
    },
  },
);

rule('infra/internal', {
  given: { run: { scenario: { api: { requests: '/spoil' }, report: { dir: spoiled, formats: ['json'] } } } },
  severity: 'block',
  says: 'captures/requests.json',
  nearMiss: SOUND_RUN,
});

const warning = (...warnings) => ({
  page: { outcome: { discovery: { routes: [], absent: [], viewportCount: 1, warnings } } },
});
rule('infra/discovery', {
  given: warning('sitemap.xml could not be read.'),
  severity: 'warn',
  says: 'sitemap.xml could not be read',
  nearMiss: warning(),
});

rule(
  'infra/flow',
  {
    given: { step: { source: { status: 'failed', reason: 'nothing matches' } } },
    severity: 'block',
    says: 'fails on the source alone',
    nearMiss: { step: { flow: { notRun: { reason: 'The app is not on this machine.', blocks: false } } } },
  },
  {
    'no page fits': {
      given: { step: { flow: { notRun: { reason: 'No page has a search form.', blocks: true } } } },
      says: 'was not played',
    },
  },
);

rule('infra/no-baseline', {
  given: { page: { source: null, terms: { reference: 'baseline' } } },
  severity: 'block',
  says: 'no baseline for these pages yet',
  nearMiss: { page: { terms: { reference: 'baseline' } } },
});

const gate = { minPassRate: 100 };
rule('infra/pass-rate', {
  given: { page: { scenario: { gate }, target: { console: [logged('No price')] } } },
  severity: 'block',
  says: 'The pass rate is 0%, under the 100%',
  also: ['console/error block new'],
  nearMiss: { page: { scenario: { gate } } },
});

const ignoring = (id, terms) => ({ page: { scenario: { rules: [{ rule: id, ignore: 'Known' }] }, terms } });
rule(
  'infra/unused-rule',
  {
    given: ignoring('console/error'),
    severity: 'info',
    says: 'entry for console/error',
    nearMiss: ignoring('console/error', { narrowedBy: '--route' }),
  },
  {
    'no such rule': { given: ignoring('console/eror'), severity: 'warn', says: 'there is no such rule' },
  },
);

rule('infra/no-reference', {
  given: { page: { source: { navigation: { status: 401 } } } },
  severity: 'block',
  says: 'The source shows none of the pages, so nothing was compared. / answers 401',
  nearMiss: { page: {} },
});

rule('infra/not-reached', {
  given: { page: { outcome: { pages: [skippedPage({ ...PLACE, route: '/cart' })] } } },
  severity: 'block',
  says: 'no record of /cart',
  nearMiss: { page: {} },
});

const only = (name, more) => {
  const checks = Object.fromEntries(CHECK_NAMES.map((one) => [one, one === 'load' || one === name]));
  return { page: { scenario: { checks }, ...more } };
};
rule(
  'infra/no-check',
  {
    given: only('visual', { source: null, terms: { reference: undefined } }),
    severity: 'block',
    says: 'visual: It needs a source or a baseline',
    nearMiss: only('visual'),
  },
  { 'no flows': { given: only('flow'), says: 'flow: The scenario gives it nothing to check' } },
);

const masks = (matched) => ({ page: { masks: [['.clock', matched]] } });
rule('infra/unused-mask', {
  given: { page: { both: masks(false) } },
  severity: 'warn',
  says: 'The mask ".clock" matches nothing',
  nearMiss: { page: { source: masks(true), target: masks(false) } },
});

const acceptedAgainst = (version) => ({
  page: {
    source: { approved: 'aaaaaaaa11' },
    terms: {
      reference: 'baseline',
      narrowedBy: '--route',
      accepted: [
        {
          id: '0123456789',
          rule: 'content/text',
          message: '"Buy" → "Order"',
          reason: 'Agreed',
          covers: [],
          baseline: [version],
        },
      ],
    },
  },
});
rule('infra/undone', {
  given: acceptedAgainst('aaaaaaaa'),
  severity: 'warn',
  says: 'An accepted change is undone: "Buy" → "Order"',
  nearMiss: acceptedAgainst('bbbbbbbb'),
});
