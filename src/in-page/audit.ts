// Runs axe-core, which uiv has evaluated in every frame beforehand.
import type Axe from 'axe-core';
import type { AuditSettings } from '../model/page/agent.js';
import type { AxeElement, AxeViolation } from '../model/page/capture.js';
import { oneLine, truncate } from '../text/text.js';
import { type LiveOutline, nodeIndexes } from './read/outline.js';
import { frameDocument } from './roots.js';

/** Follows axe's path through frames and shadow roots, as far as this page may. */
function elementOf(path: string[]): Element | undefined {
  let element: Element | undefined;
  let root: Document | ShadowRoot | undefined = document;
  for (const selector of path) {
    element = root?.querySelector(selector) ?? undefined;
    root = element && (element.shadowRoot ?? frameDocument(element));
  }
  return element;
}

function contrastOf({ any }: Axe.NodeResult): AxeElement['contrast'] {
  const data = any[0]?.data as
    | { contrastRatio?: number; expectedContrastRatio: string; fgColor: string; bgColor: string }
    | null
    | undefined;
  if (!data?.contrastRatio) return undefined;
  return {
    ratio: data.contrastRatio,
    required: data.expectedContrastRatio,
    foreground: data.fgColor,
    background: data.bgColor,
  };
}

export async function audit(
  axe: typeof Axe,
  settings: AuditSettings,
  outline: LiveOutline | undefined,
): Promise<AxeViolation[]> {
  const { tags, onlyRules, skipRules } = settings;
  const chosen = onlyRules?.filter(
    (rule) => !skipRules.includes(rule) && axe.getRules(tags).some(({ ruleId }) => ruleId === rule),
  );
  if (chosen?.length === 0) return [];
  const { violations } = await axe.run(
    settings.exclude.length > 0 ? { exclude: settings.exclude } : document,
    {
      runOnly: chosen ? { type: 'rule', values: chosen } : { type: 'tag', values: tags },
      rules: Object.fromEntries(skipRules.map((rule) => [rule, { enabled: false }])),
      resultTypes: ['violations'],
      // Preloading asks for style sheets again, which a content security policy would report.
      preload: false,
    },
  );
  return violations.map(({ id, help, helpUrl, tags, impact, nodes }) => ({
    id,
    help,
    helpUrl: helpUrl.replace(/\?.*/, ''),
    tags,
    elements: nodes.map((node): AxeElement => {
      const path = (node.target as (string | string[])[]).flat();
      return {
        node: outline && nodeIndexes(outline).get(elementOf(path)),
        selector: path.join(' >>> '),
        html: truncate(oneLine(node.html), 200),
        impact: node.impact ?? impact ?? 'moderate',
        advice: truncate(node.failureSummary ?? '', 1000),
        contrast: contrastOf(node),
      };
    }),
  }));
}
