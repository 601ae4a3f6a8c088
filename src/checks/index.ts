import type { PartName } from '../model/page/capture.js';
import { checkOf, type Rule } from '../model/report/fact.js';
import type { CheckName } from '../model/scenario/scenario.js';
import { a11y } from './a11y/a11y.js';
import { apiRules } from './api/api.js';
import { securityRules } from './api/security.js';
import { browsers } from './browsers/rules.js';
import type { Check } from './check.js';
import { consoleCheck } from './console.js';
import { content } from './content/content.js';
import { flowRules } from './flow.js';
import { forms } from './forms/forms.js';
import { submissionRules } from './forms/submission.js';
import { infraRules } from './infra.js';
import { layout } from './layout.js';
import { links } from './links.js';
import { load } from './load/load.js';
import { mobile } from './mobile.js';
import { network } from './network.js';
import { perfRules } from './perf/rules.js';
import { requests } from './requests.js';
import { smoke } from './smoke.js';
import { state } from './state.js';
import { visual } from './visual/visual.js';

/** Causes come before their echoes: of equally severe facts about one subject, the earlier check's is kept. */
export const PAGE_CHECKS: readonly Check[] = [
  load,
  network,
  consoleCheck,
  layout,
  smoke,
  a11y,
  links,
  forms,
  visual,
  content,
  requests,
  state,
  browsers,
  mobile,
];

export const RULES: Readonly<Record<string, Rule>> = Object.fromEntries([
  ...PAGE_CHECKS.flatMap((check) => Object.entries(check.rules)),
  ...Object.entries({ ...apiRules, ...securityRules }),
  ...Object.entries(flowRules),
  ...Object.entries(submissionRules),
  ...Object.entries(perfRules),
  ...Object.entries(infraRules),
  [
    '*/not-run',
    {
      severity: 'warn',
      priority: 'P2',
      summary: 'The check could not run on a page, which is therefore not shown to be clean.',
    },
  ],
]);

export function ruleOf(id: string): Rule {
  const rule = RULES[id] ?? RULES[id.replace(/^[^/]*/, '*')] ?? RULES[`${checkOf(id)}/*`];
  if (!rule) throw new Error(`No rule is declared for ${id}`);
  return rule;
}

export const enabledChecks = (names: readonly CheckName[]): Check[] =>
  PAGE_CHECKS.filter((check) => names.includes(check.name));

export const partsNeeded = (checks: Check[]): Set<PartName> =>
  new Set(checks.flatMap(({ needs, wants = [] }) => [...needs, ...wants]));
