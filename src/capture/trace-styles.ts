// Finds which CSS rules are behind a page's changed styles, while the page is still open.
import type { FoundStyle, StyleQuery } from '../browser/port.js';
import { AGENT, type Capture, type StyleSource, styleSourceKey, valueOf } from '../model/index.js';
import type { Sources } from '../sources/sources.js';
import { opaqueClassesIn, stableSelector } from '../text/generated-names.js';
import { withoutApp } from '../url/url.js';
import { logAndReturn } from '../util/debug.js';
import { groupBy } from '../util/group-by.js';
import { sourcePageOf } from './trace-errors.js';
import type { Visit } from './visit.js';

const MAX_TRACED_ELEMENTS = 60;

export interface StyleQuestion {
  node: number;
  name: string;
  inherits: boolean;
}

/** The most important questions come first. An engine that cannot tell, or fails to, leaves the causes without their rules. */
export async function traceStyles(
  visit: Visit,
  capture: Capture,
  questions: StyleQuestion[],
  sources: Sources,
): Promise<Capture['styleSources']> {
  const outline = valueOf(capture.parts.outline);
  if (!outline || !visit.tab.findStyleSources || questions.length === 0) return undefined;
  const keyOf = ({ node, name }: StyleQuestion): string => styleSourceKey(outline, node, name);
  const distinct = [...groupBy(questions, keyOf).values()].map(([first]) => first);
  // A name such as `::backdrop background-color` asks about a pseudo-element that has no node.
  const pseudoOf = ({ node, name }: StyleQuestion): string | undefined =>
    /^::(\w+)/.exec(name.startsWith('::') ? name : (outline.nodes[node]?.tag ?? ''))?.[1];
  const byElement = [...groupBy(distinct, (one) => `${one.node} ${pseudoOf(one)}`).values()].slice(
    0,
    MAX_TRACED_ELEMENTS,
  );
  const queries = byElement.map((asked): StyleQuery => ({
    element: `${AGENT}.element(${asked[0].node})`,
    pseudo: pseudoOf(asked[0]),
    properties: asked.map(({ name, inherits }) => ({ name: name.replace(/^::\w+ /, ''), inherits })),
  }));
  const answers = await visit
    .guard(visit.tab.findStyleSources(queries))
    .catch(logAndReturn('finding style sources', []));
  const page = sourcePageOf(visit, capture);

  /** Only the open page knows what else the elements with a generated class are called. */
  async function namedRule(rule: string, node: number): Promise<string | undefined> {
    const classes = opaqueClassesIn(rule);
    if (classes.length === 0) return undefined;
    const names = await visit.ask('nameClasses', node, classes).catch(logAndReturn('naming classes', []));
    return stableSelector(rule, (name) => names[classes.indexOf(name)] ?? undefined);
  }

  async function located({ built, variables, ...found }: FoundStyle, node: number): Promise<StyleSource> {
    const [rule, location] = await Promise.all([
      namedRule(found.rule, node),
      built && sources.ofStyle(built, page),
    ]);
    return {
      ...found,
      location: found.location && withoutApp(capture.appUrl, found.location),
      authored: (rule ?? location) ? { rule, location } : undefined,
      variables: variables && (await Promise.all(variables.map((one) => located(one, node)))),
    };
  }

  const traced = byElement.flatMap((asked, index) =>
    asked.flatMap((question, at) => {
      const found = answers[index]?.[at];
      return found
        ? [located(found, question.node).then((source) => [keyOf(question), source] as const)]
        : [];
    }),
  );
  return Object.fromEntries(await Promise.all(traced));
}
