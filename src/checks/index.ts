import { type CheckName, checkOf, type Harm, type PartName, type RuleId } from '../model/index.js';
import { a11y } from './a11y/a11y.js';
import { apiRules } from './api/api.js';
import { securityRules } from './api/security.js';
import { browsers } from './browsers/rules.js';
import type { Behaviour, Check, Rule, RuleSet } from './check.js';
import { consoleCheck } from './console.js';
import { content } from './content/content.js';
import { explore } from './explore.js';
import { flowRules } from './flow.js';
import { forms } from './forms/forms.js';
import { headers } from './headers/headers.js';
import { infraRules } from './infra.js';
import { layout } from './layout.js';
import { links } from './links.js';
import { load } from './load/load.js';
import { mobile } from './mobile.js';
import { network } from './network.js';
import { perfRules } from './perf/rules.js';
import { requests } from './requests.js';
import { ADVICE_FOR } from './shared/advice.js';
import { smoke } from './smoke.js';
import { state } from './state.js';
import { keyboard } from './states/keyboard.js';
import { media } from './states/media.js';
import { pointer } from './states/pointer.js';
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
  explore,
  headers,
  pointer,
  keyboard,
  media,
  browsers,
  mobile,
];

const RULE_SETS: readonly RuleSet[] = [
  ...PAGE_CHECKS,
  apiRules,
  securityRules,
  flowRules,
  perfRules,
  infraRules,
];

/** As declared, without their checks' defaults. */
export const RULES: Readonly<Record<string, Rule>> = {
  ...Object.fromEntries(RULE_SETS.flatMap(({ rules }) => Object.entries(rules))),
  '*/not-run': {
    severity: 'warn',
    priority: 'P2',
    summary: 'The check could not run on a page, so the page is not known to be clean.',
    fix: 'The message gives the reason. If it is a time-out, raise `timeouts.job`.',
    advice: ADVICE_FOR.notRun,
    accept: 'never',
    incidental: true,
  },
};

const declared = (id: RuleId): Rule | undefined =>
  RULES[id] ?? RULES[id.replace(/^[^/]*/, '*')] ?? RULES[`${checkOf(id)}/*`];

/** A stored report may name a rule that this version lacks, which then behaves as its check does. */
export function behaviourOf(id: RuleId): Partial<Behaviour> {
  const check = RULE_SETS.find(({ name }) => name === checkOf(id));
  return { compares: check?.needsReference, ...check?.defaults, ...declared(id) };
}

export function ruleOf(id: RuleId): Rule {
  const rule = declared(id);
  if (!rule) throw new Error(`No rule is declared for ${id}`);
  return { ...behaviourOf(id), ...rule };
}

/** A check that could not run may hide anything, so it counts as the worst. */
export const harmOf = ({ rule, harm }: { rule: RuleId; harm?: Harm }): Harm =>
  harm ?? behaviourOf(rule).harm ?? 'broken';

export const isNotRun = ({ rule }: { rule: RuleId }): boolean => rule.endsWith('/not-run');

/** The findings or facts of one check. */
export const ofCheck = <Item extends { rule: RuleId }>(name: RuleSet['name'], items: Item[]): Item[] =>
  items.filter(({ rule }) => checkOf(rule) === name);

/** The part of an id after its check, which for `a11y` is axe's own id. */
export const ruleName = (id: RuleId): string => id.slice(id.indexOf('/') + 1);

export const enabledChecks = (names: readonly CheckName[]): Check[] =>
  PAGE_CHECKS.filter((check) => names.includes(check.name));

export const partsNeeded = (checks: Check[]): Set<PartName> =>
  new Set(checks.flatMap(({ needs, wants = [] }) => [...needs, ...wants]));
