// Runs axe-core, which uiv has evaluated in every frame beforehand.
import type Axe from 'axe-core';
import type { AuditSettings } from '../model/page/agent.js';
import type { AxeElement, AxeViolation } from '../model/page/capture.js';
import { oneLine, truncate } from '../text/text.js';
import { ancestorsOf } from './flow/visible-text.js';
import { plainContrasts } from './plain-contrast.js';
import { type LiveOutline, nodeIndexes } from './read/outline.js';
import { findRoomyTargets } from './roomy-targets.js';
import { frameDocument, queryAll } from './roots.js';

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

/** What each rule asks of small text. */
const MIN_CONTRAST = { 'color-contrast': 4.5, 'color-contrast-enhanced': 7 };
/** axe rounds otherwise as it blends colours, or converts them to RGB. */
const ROUNDING = 1.045;

type Matches = (element: Element, ...rest: unknown[]) => boolean;

/** An outline holds none of these, and axe heeds them. */
function hasUnusualPaint(element: Element): boolean {
  const { color, webkitTextFillColor, webkitTextStrokeWidth } = getComputedStyle(element);
  return webkitTextFillColor !== color || webkitTextStrokeWidth !== '0px';
}

/** Its text and what lies behind it are opaque, and were written in RGB. */
function hasExactColours(element: Element): boolean {
  const ground = ancestorsOf(element)
    .map((at) => getComputedStyle(at).backgroundColor)
    .find((colour) => colour !== 'rgba(0, 0, 0, 0)');
  return [getComputedStyle(element).color, ground].every((colour) => colour?.startsWith('rgb(') ?? true);
}

/** Keeps a rule from the elements that cannot break it. Returns the undo. */
function spare(axe: typeof Axe, id: string, isSafe: (element: Element) => boolean): () => void {
  const rule = (axe.utils as unknown as { getRule(id: string): { matches: Matches } }).getRule(id);
  const { matches } = rule;
  rule.matches = (element, ...rest) => !isSafe(element) && matches.call(rule, element, ...rest);
  return () => (rule.matches = matches);
}

const hasNoText = (element: Element): boolean =>
  !element.shadowRoot &&
  !element.matches('input, select, textarea, slot') &&
  ![...element.childNodes].some((child) => child instanceof Text && child.data.trim() !== '');

function sparePlainText(axe: typeof Axe, outline: LiveOutline): (() => void)[] {
  let contrasts: Map<number, number> | undefined;
  function contrastOfText(element: Element): number {
    contrasts ??= queryAll('*').some((one) => getComputedStyle(one).mixBlendMode !== 'normal')
      ? new Map()
      : plainContrasts(outline);
    const contrast = contrasts.get(nodeIndexes(outline).get(element) ?? -1);
    return contrast && !hasUnusualPaint(element) ? contrast : 0;
  }
  return Object.entries(MIN_CONTRAST).map(([id, min]) =>
    spare(axe, id, (element) => {
      if (hasNoText(element)) return true;
      const contrast = contrastOfText(element);
      return contrast > min * ROUNDING || (contrast > min && hasExactColours(element));
    }),
  );
}

function spareRoomyTargets(axe: typeof Axe): () => void {
  let isRoomy: ReturnType<typeof findRoomyTargets> | undefined;
  return spare(axe, 'target-size', (element) => (isRoomy ??= findRoomyTargets())(element));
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
  const undos = [spareRoomyTargets(axe), ...(outline ? sparePlainText(axe, outline) : [])];
  const { violations } = await axe
    .run(settings.exclude.length > 0 ? { exclude: settings.exclude } : document, {
      runOnly: chosen ? { type: 'rule', values: chosen } : { type: 'tag', values: tags },
      rules: Object.fromEntries(skipRules.map((rule) => [rule, { enabled: false }])),
      resultTypes: ['violations'],
      // Preloading asks for style sheets again, which a content security policy would report.
      preload: false,
    })
    .finally(() => undos.forEach((undo) => undo()));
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
