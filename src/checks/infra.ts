import type { InfraRule } from '../util/error.js';
import type { Rule, RuleSet } from './check.js';
import { ADVICE_FOR } from './shared/advice.js';

/** Reports on the run itself. One that blocks makes the verdict inconclusive. */
export const infraRules: RuleSet = {
  name: 'infra',
  defaults: {
    harm: 'broken',
    recheck: 'never',
    advice: 'Get the run to finish, since it lacks evidence until then',
    accept: 'never',
    aboutRun: true,
  },
  rules: {
    'infra/start': {
      severity: 'block',
      priority: 'P1',
      summary: 'An app would not start or answer, or died during the run.',
    },
    'infra/browser': {
      severity: 'block',
      priority: 'P1',
      summary: 'A browser is missing or would not start.',
    },
    'infra/no-routes': { severity: 'block', priority: 'P1', summary: 'There was no route to check.' },
    'infra/no-app': {
      severity: 'warn',
      priority: 'P3',
      summary: 'The folder holds no web app, so the run is skipped.',
    },
    'infra/no-change': {
      severity: 'warn',
      priority: 'P3',
      summary:
        'No file differs from the `--against` revision, or no change since `--changed-since` affects the app. The run is skipped.',
    },
    'infra/discovery': {
      severity: 'warn',
      priority: 'P2',
      summary: 'A file or a sitemap could not be read, so routes may be missing from the run.',
    },
    'infra/flow': {
      showsFailedStep: true,
      severity: 'block',
      priority: 'P2',
      summary:
        'A flow or login fails on the source alone or reaches `timeouts.job`, or no page fits its template.',
      fix: 'The flow itself is wrong. Fix the step, or give it a `source` and a `target` locator.',
    },
    'infra/time-limit': { severity: 'block', priority: 'P2', summary: 'The run reached its time limit.' },
    'infra/interrupted': {
      severity: 'block',
      priority: 'P2',
      summary: 'The run was stopped before its end.',
    },
    'infra/no-baseline': {
      severity: 'block',
      priority: 'P2',
      summary: 'The baseline has none of the pages yet, so nothing was compared.',
    },
    'infra/no-reference': {
      advice: ADVICE_FOR.apps,
      severity: 'block',
      priority: 'P2',
      summary: 'The source shows none of the pages, so nothing was compared.',
    },
    'infra/not-reached': {
      severity: 'block',
      priority: 'P2',
      summary: 'A planned page or flow has no record.',
    },
    'infra/no-check': {
      severity: 'block',
      priority: 'P2',
      summary: 'None of the chosen checks judged anything.',
    },
    'infra/unused-mask': {
      advice: ADVICE_FOR.masks,
      severity: 'warn',
      priority: 'P3',
      summary: 'A mask matches nothing on any page of either app.',
    },
    'infra/pass-rate': {
      severity: 'block',
      priority: 'P2',
      summary: 'The pass rate is under `gate.minPassRate`, which fails the run.',
    },
    'infra/unused-rule': {
      severity: 'info',
      priority: 'P3',
      summary: 'A `rules` entry or an accepted finding matches nothing. It warns where no such rule exists.',
    },
    'infra/undone': {
      aboutRun: false,
      harm: 'content',
      advice: 'Review the accepted changes that are undone',
      severity: 'warn',
      priority: 'P2',
      summary: 'A change that was accepted against the baseline is no longer there.',
      fix: 'Make the change again. If it was undone on purpose, delete its entry from the accepted file, or take it back in `uiv review`.',
    },
    'infra/internal': {
      severity: 'block',
      priority: 'P1',
      summary: 'uiv itself could not go on, as on a full disk.',
    },
  } satisfies Record<InfraRule, Rule>,
};
