// Which elements a page's style rules ask about with :hover, :active or :focus. One too many does no harm.
import { hash } from '../read/hash.js';
import { queryAll } from '../roots.js';
import { elementsStyledBy, forEachRule, type PageRule } from './rules.js';

const DYNAMIC = String.raw`(?<!\\):(hover|active|focus(?:-visible|-within)?)(?![\w-])`;
const NEGATED_DYNAMIC = new RegExp(String.raw`:not\([^()]*${DYNAMIC}[^()]*\)`, 'g');
const ESCAPE = String.raw`\\[\da-fA-F]{1,6} ?|\\.`;
/** Escapes and attribute tests may hold any character. */
const LITERAL = new RegExp(String.raw`${ESCAPE}|\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\]`, 'g');
const LEADING_CLASS = new RegExp(String.raw`^(?::is\()?\.((?:${ESCAPE}|[\w\u00a0-\uffff-])+)(?![^()]*,)`);

/** An outline holds none of these, or trusts them only with a picture. */
const PICTURE_ONLY =
  /^(transform|scale|rotate|translate|outline-offset|z-index|overflow|clip|mask|fill|stroke|mix-blend|font-variation|text-underline|animation-name|--tw-(scale|rotate|translate))/;

/** Walks back from `end` over whole brackets, to just after the first character that `stop` matches. */
function startBefore(masked: string, end: number, stop: RegExp): number {
  for (let [at, depth] = [end - 1, 0]; at >= 0; at--) {
    const character = masked.charAt(at);
    if (depth === 0 && stop.test(character)) return at + 1;
    depth += character === ')' ? 1 : character === '(' ? -1 : 0;
  }
  return 0;
}

/** A selector for the element on which the pseudo-class at `index` stands. */
function subjectAt(selector: string, masked: string, index: number): string {
  const start = startBefore(masked, index, /[\s,>+~(]/);
  if (start < index) return selector.slice(start, index);
  const before = selector.slice(startBefore(masked, index, /[,(]/), index);
  const opening = startBefore(masked, index, /\(/);
  if (before.trim() !== '' || opening === 0) return `${before}*`;
  // As in `a:is(:hover, :focus)`: it is about the element on which the bracket stands.
  const name = masked.lastIndexOf(':', opening - 1);
  if (masked.startsWith(':host', name)) return ':host';
  const owner = subjectAt(selector, masked, name);
  return masked.startsWith(':has', name) ? `${owner} *` : owner;
}

function elementsFor({ root }: PageRule, subject: string, selector: string): Element[] {
  if (subject.includes('::part')) return queryAll('[part]');
  // Such as the thumb of a scroll bar.
  if (subject.includes('::') && !subject.includes('::slotted')) return [];
  const plain = subject.replace(NEGATED_DYNAMIC, ':is(*)').replace(new RegExp(DYNAMIC, 'g'), ':is(*)');
  const slotted = root instanceof ShadowRoot && selector.includes('::slotted') ? root.host.children : [];
  return [...elementsStyledBy(root, plain), ...slotted];
}

export interface Subjects {
  /** By pseudo-class. */
  elements: Map<string, Set<Element>>;
  /** Those whose state styles another element. */
  stylingOthers: Set<Element>;
  /** Of the declarations under these pseudo-classes whose effect only a picture shows. */
  pictureOnlyHash(pseudo: string): string;
  setsCursor: boolean;
}

export function findSubjects(wanted: RegExp): Subjects {
  const pictureOnly = new Set<string>();
  const subjects: Subjects = {
    elements: new Map(),
    stylingOthers: new Set(),
    pictureOnlyHash: (pseudo) =>
      hash(
        [...pictureOnly]
          .filter((entry) => entry.startsWith(pseudo))
          .sort()
          .join(),
      ),
    setsCursor: false,
  };
  const known = new Map<Node, Map<string, Element[]>>();
  // A framework that ships all its utilities has thousands of rules for classes that the page does not use.
  const classes = new Set(
    queryAll('[class]').flatMap(({ classList }) => [...classList].map((name) => CSS.escape(name))),
  );
  const dynamic = new RegExp(DYNAMIC, 'g');

  function elementsOf(rule: PageRule, subject: string, selector: string): Element[] {
    const inRoot = known.get(rule.root) ?? new Map<string, Element[]>();
    const leading = LEADING_CLASS.exec(subject)?.[1];
    const isUnused = leading !== undefined && !classes.has(leading);
    const elements = inRoot.get(subject) ?? (isUnused ? [] : elementsFor(rule, subject, selector));
    known.set(rule.root, inRoot.set(subject, elements));
    return elements;
  }

  forEachRule((rule) => {
    const selector = rule.selector();
    if (!/:(hover|active|focus)/.test(selector)) return;
    const masked = selector.replace(LITERAL, (literal) => '_'.repeat(literal.length));
    for (const { 0: whole, 1: pseudo = '', index } of masked.matchAll(dynamic)) {
      const elements = wanted.test(pseudo)
        ? elementsOf(rule, subjectAt(selector, masked, index), selector)
        : [];
      if (elements.length === 0) continue;
      const all = subjects.elements.get(pseudo) ?? new Set();
      const stylesOthers = /^[^,]*[^\s,] /.test(`_${masked.slice(index + whole.length)}`);
      for (const element of elements) {
        all.add(element);
        if (stylesOthers) subjects.stylingOthers.add(element);
      }
      subjects.elements.set(pseudo, all);
      subjects.setsCursor ||= rule.style.cursor !== '';
      for (const name of [...rule.style].filter((property) => PICTURE_ONLY.test(property)))
        pictureOnly.add(`${pseudo} ${elements.length} ${name} ${rule.style.getPropertyValue(name)}`);
    }
  });
  return subjects;
}
