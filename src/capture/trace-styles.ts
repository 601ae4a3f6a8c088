// Finds which CSS rules are behind a page's changed styles, while the page is still open.
import type { FoundStyle, SheetShortener, StyleQuery } from '../browser/port.js';
import {
  AGENT,
  type Capture,
  type Outline,
  type StyleSource,
  styleSourceKey,
  valueOf,
  variantLabel,
} from '../model/index.js';
import type { Sources } from '../sources/sources.js';
import { opaqueClassesIn, stableSelector } from '../text/generated-names.js';
import { withoutApp } from '../url/url.js';
import { logAndReturn } from '../util/debug.js';
import { groupBy, uniqueBy } from '../util/group-by.js';
import { sha1 } from '../util/hash.js';
import { sourcePageOf } from './trace-errors.js';
import { withUsedRules } from './used-rules.js';
import type { Visit } from './visit.js';

const MAX_TRACED_ELEMENTS = 60;
const MAX_KNOWN = 20_000;

/** A sentence has room for no longer a rule. */
const MAX_RULE_LENGTH = 60;

/** Of a long list of selectors, those that the element matches. */
function matchingPart(selector: string, built: FoundStyle['built']): string | undefined {
  if (!built || selector.length <= MAX_RULE_LENGTH || !selector.includes(',') || selector.includes('&'))
    return undefined;
  const media = built.conditions.map((text) => `@media ${text} `).join('');
  return stableSelector(`${media}${built.selectors.join(', ')}`);
}

export interface StyleQuestion {
  node: number;
  name: string;
  inherits: boolean;
}

/** What a run has traced, for the pages that share those style sheets. Undefined where it holds for its own page alone. */
export type TracedStyles = Map<string, Promise<StyleSource | undefined>>;

/** The questions about one element. */
type Asked = [StyleQuestion, ...StyleQuestion[]];

/** A name such as `::backdrop background-color` asks about a pseudo-element that has no node. */
const pseudoOf = ({ nodes }: Outline, { node, name }: StyleQuestion): string | undefined =>
  /^::(\w+)/.exec(name.startsWith('::') ? name : (nodes[node]?.tag ?? ''))?.[1];

const byElement = (outline: Outline, questions: StyleQuestion[]): Asked[] => [
  ...groupBy(questions, (one) => `${one.node} ${pseudoOf(outline, one)}`).values(),
];

/** A pseudo-element is asked about through its owner. */
function ownerOf({ nodes }: Outline, node: number): number {
  const { tag = '', parent = node } = nodes[node] ?? {};
  return tag.startsWith('::') ? parent : node;
}

const expressionOf = (outline: Outline, node: number): string =>
  `${AGENT}.element(${ownerOf(outline, node)})`;

/** For each element around these, one of the innermost of them. An answer is large, and has the ancestors' rules too. */
function innermostOf(outline: Outline, nodes: number[]): Map<number, StyleQuery['via']> {
  const vias = new Map<number, StyleQuery['via']>();
  for (const node of nodes.map((one) => ownerOf(outline, one)).sort((a, b) => b - a)) {
    if (vias.has(node)) continue;
    const path: number[] = [];
    for (let at = outline.nodes[node]; at && at.parent >= 0; at = outline.nodes[at.parent])
      path.unshift(at.parent);
    for (const [ownDepth, ancestor] of path.entries())
      vias.set(ancestor, { element: expressionOf(outline, node), depth: path.length, ownDepth });
  }
  return vias;
}

const rewrittenSheets = new WeakMap<Visit, Set<string>>();

function shortenerFor(visit: Visit, isLastUse: boolean): SheetShortener {
  const rewritten = rewrittenSheets.get(visit) ?? new Set();
  rewrittenSheets.set(visit, rewritten);
  let names: Promise<string[]> | undefined;
  return {
    rewritten,
    shorten: async (css) => withUsedRules(css, new Set(await (names ??= visit.ask('selectorNames')))),
    async loaded() {
      await visit.ask('drawn');
      await visit.requests.idle(performance.now() + visit.settings.timeouts.stepMs);
      await visit.ask('drawn');
    },
    restores: async () => !isLastUse || visit.ask('hasLaterTimers'),
  };
}

/** An engine that fails to tell leaves the causes without their rules. */
async function askBrowser(
  visit: Visit,
  capture: Capture,
  outline: Outline,
  questions: StyleQuestion[],
  sources: Sources,
  isLastUse: boolean,
): Promise<Map<StyleQuestion, StyleSource>> {
  if (!visit.tab.findStyleSources || questions.length === 0) return new Map();
  const elements = byElement(outline, questions);
  const vias = innermostOf(
    outline,
    elements.map(([{ node }]) => node),
  );
  const queries = elements.map((asked): StyleQuery => ({
    element: expressionOf(outline, asked[0].node),
    via: vias.get(asked[0].node),
    pseudo: pseudoOf(outline, asked[0]),
    properties: asked.map(({ name, inherits }) => ({ name: name.replace(/^::\w+ /, ''), inherits })),
  }));
  const answers = await visit
    .guard(visit.tab.findStyleSources(queries, shortenerFor(visit, isLastUse)))
    .catch(logAndReturn('finding style sources', []));
  const page = sourcePageOf(visit, capture);

  const named = new Map<string, Promise<(string | null)[]>>();

  /** Only the open page knows what else the elements with a generated class are called. */
  async function namedRule(rule: string, node: number): Promise<string | undefined> {
    const classes = opaqueClassesIn(rule);
    if (classes.length === 0) return undefined;
    const key = `${node} ${classes.join()}`;
    const asking =
      named.get(key) ?? visit.ask('nameClasses', node, classes).catch(logAndReturn('naming classes', []));
    named.set(key, asking);
    const names = await asking;
    return stableSelector(rule, (name) => names[classes.indexOf(name)] ?? undefined);
  }

  async function located({ built, variables, ...found }: FoundStyle, node: number): Promise<StyleSource> {
    const [rule, location] = await Promise.all([
      namedRule(found.rule, node).then((named) => named ?? matchingPart(found.rule, built)),
      built && sources.ofStyle(built, page),
    ]);
    return {
      ...found,
      location: found.location && withoutApp(capture.appUrl, found.location),
      authored: (rule ?? location) ? { rule, location } : undefined,
      variables: variables && (await Promise.all(variables.map((one) => located(one, node)))),
    };
  }

  const traced = elements.flatMap((asked, index) =>
    asked.flatMap((question, at) => {
      const found = answers[index]?.[at];
      return found ? [located(found, question.node).then((source) => [question, source] as const)] : [];
    }),
  );
  return new Map(await Promise.all(traced));
}

/** Equal on pages that load the same sheets, for elements that stand in like elements all the way up. */
function sharedKeys(visit: Visit, { side, place }: Capture, outline: Outline): (node: number) => string {
  const sheets = visit.requests.codeFiles().filter(({ record }) => record.type === 'stylesheet');
  const page = JSON.stringify([
    [side, place.browser, place.viewport, place.device, variantLabel(place)],
    sheets.map(({ record, bytes }) => `${record.url} ${bytes}`).sort(),
  ]);
  return (node) => {
    let path = page;
    for (let at = outline.nodes[node]; at; at = outline.nodes[at.parent]) path += ` ${at.tag}.${at.classes}`;
    return sha1(path);
  };
}

/** A style attribute, and a style element in the HTML, are one page's own. */
const isShared = ({ rule, location, variables = [] }: Omit<StyleSource, 'beaten'>): boolean =>
  rule !== 'style attribute' &&
  (location === undefined || /\.(css|s[ac]ss|less|vue|svelte):\d+$/.test(location)) &&
  variables.every(isShared);

export interface TraceOptions {
  /** Without it, the browser is asked all questions. */
  known?: TracedStyles;
  /** The page's, if it is in one. */
  state?: string;
  /** Nothing will change the page afterwards, except its own later timers. */
  isLastUse?: boolean;
}

/** The most important questions come first. */
export async function traceStyles(
  visit: Visit,
  capture: Capture,
  questions: StyleQuestion[],
  sources: Sources,
  { known = new Map(), state = '', isLastUse = false }: TraceOptions = {},
): Promise<Capture['styleSources']> {
  const outline = valueOf(capture.parts.outline);
  if (!outline || !visit.tab.findStyleSources || questions.length === 0) return undefined;
  const keyOf = ({ node, name }: StyleQuestion): string => styleSourceKey(outline, node, name);
  const distinct = uniqueBy(questions, keyOf);
  const chosen = byElement(outline, distinct).slice(0, MAX_TRACED_ELEMENTS).flat();
  const pathOf = sharedKeys(visit, capture, outline);
  const sharedKeyOf = (question: StyleQuestion): string =>
    `${state} ${pathOf(question.node)} ${keyOf(question)}`;

  const earlier = new Map(chosen.map((question) => [question, known.get(sharedKeyOf(question))]));
  const own = chosen.filter((question) => !earlier.get(question));
  const asking = askBrowser(visit, capture, outline, own, sources, isLastUse);
  for (const question of known.size < MAX_KNOWN ? own : []) {
    const source = asking.then((answers) => answers.get(question));
    known.set(
      sharedKeyOf(question),
      source.then(
        (one) => (one && isShared(one) ? one : undefined),
        () => undefined,
      ),
    );
  }
  const found = await asking;
  const left: StyleQuestion[] = [];
  for (const [question, pending] of earlier) {
    const source = await pending;
    if (source) found.set(question, source);
    else if (pending) left.push(question);
  }
  for (const answer of await askBrowser(visit, capture, outline, left, sources, isLastUse))
    found.set(...answer);
  return Object.fromEntries(
    chosen.flatMap((question) => {
      const source = found.get(question);
      return source ? [[keyOf(question), source]] : [];
    }),
  );
}
