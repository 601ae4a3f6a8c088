// The page's style rules, wherever they come from: files of any origin, imports, scripts and shadow roots.
import { allRoots } from '../roots.js';

type Root = Document | ShadowRoot;

export interface PageRule {
  style: CSSStyleDeclaration;
  /** With its nesting resolved. It is worked out on demand, since a page may have 100,000 rules. */
  selector: () => string;
  /** From the outermost in: the `media` of its sheet or import, and each `@media` around it. */
  media: string[];
  container: string[];
  root: Root;
}

type Surroundings = Omit<PageRule, 'style' | 'selector'> & { parent?: () => string };

/** Copies of the sheets that another origin keeps scripts from reading, by their address. */
const copies = new Map<string, CSSStyleSheet>();

export function copySheets(texts: Record<string, string>): void {
  for (const [url, text] of Object.entries(texts)) {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    copies.set(url, sheet);
  }
}

function ownRules(sheet: CSSStyleSheet): CSSRuleList | undefined {
  try {
    return sheet.cssRules;
  } catch {
    return undefined;
  }
}

export const sheetsOf = (root: Root): CSSStyleSheet[] =>
  [...root.styleSheets, ...root.adoptedStyleSheets].filter(({ disabled }) => !disabled);

/** The addresses of the sheets that need a copy and have none. */
export function unreadableSheets(sheets = allRoots().flatMap(sheetsOf)): string[] {
  return sheets.flatMap((sheet) => {
    const rules = ownRules(sheet);
    if (!rules) return sheet.href && !copies.has(sheet.href) ? [sheet.href] : [];
    const imported: CSSStyleSheet[] = [];
    // Imports come before every rule that has a selector.
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule) break;
      if (rule instanceof CSSImportRule && rule.styleSheet) imported.push(rule.styleSheet);
    }
    return unreadableSheets(imported);
  });
}

function nested(selector: string, parent?: () => string): string {
  return parent ? selector.replace(/&|:scope\b/g, () => `:is(${parent()})`) : selector;
}

const withMedia = (around: Surroundings, { mediaText }: MediaList): Surroundings =>
  mediaText === '' || mediaText === 'all' ? around : { ...around, media: [...around.media, mediaText] };

/** Calls `visit` for each rule that may apply to an element, in the order of the cascade. */
export function forEachRule(visit: (rule: PageRule) => void): void {
  const unclaimed = new Map(copies);

  function walkSheet(sheet: CSSStyleSheet, around: Surroundings): void {
    unclaimed.delete(sheet.href ?? '');
    walk(ownRules(sheet) ?? copies.get(sheet.href ?? '')?.cssRules ?? [], around);
  }

  function walk(rules: Iterable<CSSRule>, around: Surroundings): void {
    const { parent, ...conditions } = around;
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule) {
        const selector = (): string => nested(rule.selectorText, parent);
        visit({ ...conditions, style: rule.style, selector });
        if (rule.cssRules?.length) walk(rule.cssRules, { ...around, parent: selector });
      } else if (rule instanceof CSSMediaRule) walk(rule.cssRules, withMedia(around, rule.media));
      else if (rule instanceof CSSImportRule) {
        if (rule.styleSheet) walkSheet(rule.styleSheet, withMedia(around, rule.media));
      } else if (rule instanceof CSSSupportsRule) {
        if (CSS.supports(rule.conditionText)) walk(rule.cssRules, around);
      } else if ('containerQuery' in rule) {
        const { cssRules, conditionText } = rule as CSSContainerRule;
        walk(cssRules, { ...around, container: [...around.container, conditionText] });
      } else if ('start' in rule) {
        const { cssRules, start } = rule as CSSScopeRule;
        walk(cssRules, { ...around, parent: () => nested(start ?? '*', parent) });
      } else if (rule instanceof CSSLayerBlockRule) walk(rule.cssRules, around);
      else if (parent && 'style' in rule)
        visit({ ...conditions, style: rule.style as CSSStyleDeclaration, selector: parent });
    }
  }

  for (const root of allRoots())
    for (const sheet of sheetsOf(root))
      walkSheet(sheet, withMedia({ media: [], container: [], root }, sheet.media));
  // A copy has lost its imports, so what those loaded is reached from no sheet.
  for (const { cssRules } of unclaimed.values()) walk(cssRules, { media: [], container: [], root: document });
}

const PSEUDO_ELEMENT = /(?<!\\)(::[\w-]+(\([^()]*\))?|:(before|after|first-line|first-letter)\b)/g;

/** The elements that a selector styles. A pseudo-element stands for its element, and `::part` and `::slotted` for their host. */
export function elementsStyledBy(root: Root, selector: string): Element[] {
  const plain = selector.replace(PSEUDO_ELEMENT, ':is(*)');
  const stylesHost = root instanceof ShadowRoot && /:host(\([^()]*\))?\)*\s*(,|$)|::slotted/.test(selector);
  try {
    return [...(stylesHost ? [root.host] : []), ...root.querySelectorAll(plain)];
  } catch {
    // A style sheet may hold a selector that no script can ask for.
    return [];
  }
}
