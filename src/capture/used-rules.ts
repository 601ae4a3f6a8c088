// Cuts a large style sheet down to the rules that can style a page. Chromium takes as long to name an element's rules
// as the matching rules times all the rules of their sheets, which is seconds for each element under a few megabytes.

/** A full parser would take a hundred times the sheet's size in memory, and only the braces matter here. */
const TOKEN =
  /\/\*[^]*?\*\/|"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'|url\([^"')]*\)|\\[^]|[{};]/gi;
const COMMENT = /\/\*[^]*?\*\//g;
const GROUP = /^@(media|supports|layer|container)\b/i;
const SELECTOR_TOKEN =
  /\.(?:[\w\u0080-\uffff-]|\\[^])+|(\[\s*[\w-]+)(?:"[^"]*"|'[^']*'|\\[^]|[^\]])*\]|\\[^]|[(),]/g;
/** An escape by number, and an attribute's namespace. */
const UNUSUAL = /\\[\da-f]|\|(?!=)/i;

interface StyleRule {
  selector: string;
  /** The preludes of the at-rules around it. */
  within: string;
  start: number;
  end: number;
}

/** Those that stand at the top, or in conditions and layers alone. */
function* styleRulesIn(css: string): Generator<StyleRule> {
  const groups: string[] = [];
  let [start, depth, prelude, ruleStart] = [0, 0, '', 0];
  for (const { 0: token, index } of css.matchAll(TOKEN)) {
    if (token.length > 1) continue;
    if (token === '{' && depth === 0) {
      [prelude, ruleStart] = [css.slice(start, index).replace(COMMENT, '').trim(), start];
      if (GROUP.test(prelude)) groups.push(prelude);
      else depth++;
    } else if (token === '{') depth++;
    else if (token === '}' && depth === 0) groups.pop();
    else if (token === '}' && --depth === 0 && !prelude.startsWith('@'))
      yield { selector: prelude, within: groups.join(), start: ruleStart, end: index + 1 };
    start = index + 1;
  }
}

/** Whether some selector of a list needs only classes and attributes that the page has. */
function mayMatch(selectors: string, names: ReadonlySet<string>): boolean {
  if (UNUSUAL.test(selectors)) return true;
  let [depth, isPossible] = [0, true];
  for (const [token, attribute] of selectors.matchAll(SELECTOR_TOKEN)) {
    if (token === '(') depth++;
    else if (token === ')') depth--;
    else if (depth > 0 || token.startsWith('\\')) continue;
    else if (token !== ',')
      isPossible &&= names.has((attribute ?? token).replace(/\\([^])|\s/g, '$1').toLowerCase());
    else if (isPossible) return true;
    else isPossible = true;
  }
  return isPossible;
}

const blank = (text: string): string => text.replace(/[^\r\n]+/g, (line) => ' '.repeat(line.length));

/**
 * Blanks the rules that match nothing, and those that are repeated further down, so the page looks the same and every
 * other rule keeps its line and column. `names` holds the page's `.class` and `[attribute` names, in lower case.
 */
export function withUsedRules(css: string, names: ReadonlySet<string>): string {
  const verdicts = new Map<string, boolean>();
  const last = new Map<string, StyleRule>();
  const rules: { start: number; end: number; key?: string }[] = [];
  for (const rule of styleRulesIn(css)) {
    const { selector, within, start, end } = rule;
    if (!verdicts.has(selector)) verdicts.set(selector, mayMatch(selector, names));
    const key = verdicts.get(selector) ? `${within} ${css.slice(start, end).trim()}` : undefined;
    if (key !== undefined) last.set(key, rule);
    rules.push({ start, end, key });
  }
  let [result, from] = ['', 0];
  for (const { start, end, key } of rules) {
    if (key !== undefined && last.get(key)?.start === start) continue;
    result += css.slice(from, start) + blank(css.slice(start, end));
    from = end;
  }
  return result + css.slice(from);
}
