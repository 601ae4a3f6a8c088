import {
  type A11ySettings,
  CHECK_NAMES,
  type CheckName,
  type CheckSettings,
  type MediaSettings,
  type ExploreSettings,
} from '../../model/index.js';
import type { Field } from '../field.js';
import type { A11YInput, ChecksInput, ExploreInput } from '../input.js';
import { readVisual } from './visual.js';

interface Surroundings {
  media: MediaSettings;
  env: NodeJS.ProcessEnv;
}

export async function readChecks(
  input: ChecksInput = {},
  field: Field,
  { media, env }: Surroundings,
): Promise<CheckSettings> {
  if (input.load?.enabled === false) {
    field
      .at('load', 'enabled')
      .refuse(
        'is not allowed: only this check verifies that a page loaded',
        'Remove it. A route that is meant to fail takes `expect: { status: 404 }`.',
      );
  }
  const skipped = (env['UIV_SKIP'] ?? '').toLowerCase().split(/[\s,]+/);
  const isOn = (name: CheckName): boolean =>
    name === 'load' || input[name] !== undefined || !skipped.includes(name);
  return {
    enabled: CHECK_NAMES.filter((name) => input[name]?.enabled ?? isOn(name)),
    media,
    visual: {
      thresholdPercent: 5,
      tolerance: 10,
      fullPage: true,
      mask: [],
      ...readVisual(input.visual ?? {}, field.at('visual')),
    },
    a11y: await readA11y(input.a11y ?? {}, field.at('a11y')),
    content: { text: input.content?.text ?? 'exact' },
    requests: {
      match: input.requests?.match ?? 'relaxed',
      include: input.requests?.include ?? [],
      exclude: input.requests?.exclude ?? [],
    },
  };
}

export const readExplore = ({
  enabled = false,
  depth = 2,
  limit = 30,
  include = [],
  exclude = [],
  writes = false,
}: ExploreInput = {}): ExploreSettings => ({ depth, limit, include, exclude, writes, isAsked: enabled });

async function readA11y(input: A11YInput, field: Field): Promise<A11ySettings> {
  const { level = 'AA', bestPractices = true, minScore, exclude = [] } = input;
  const skipRules = (input.skipRules ?? []).map((rule) => rule.toLowerCase());
  if (skipRules.length > 0) {
    const { default: axe } = await import('axe-core');
    const known = axe.getRules().map(({ ruleId }) => ruleId);
    for (const [index, rule] of skipRules.entries()) {
      if (known.includes(rule)) continue;
      const at = field.at('skipRules', index);
      at.refuse(
        `is not a rule of axe-core ${axe.version}`,
        at.suggest(known) ?? "Use a rule's id, such as `color-contrast`.",
      );
    }
  }
  return { level, bestPractices, minScore, skipRules, exclude };
}
