// Finds which CSS rules are behind a page's changed styles, while the page is still open.
import type { StyleQuery } from '../browser/port.js';
import { AGENT, type Capture, type StyleSource, styleSourceKey, valueOf } from '../model/index.js';
import { withoutApp } from '../url/url.js';
import { logAndReturn } from '../util/debug.js';
import { groupBy } from '../util/group-by.js';
import type { Visit } from './visit.js';

const MAX_ELEMENTS = 60;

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
): Promise<Capture['styleSources']> {
  const outline = valueOf(capture.parts.outline);
  if (!outline || !visit.tab.findStyleSources || questions.length === 0) return undefined;
  const keyOf = ({ node, name }: StyleQuestion): string => styleSourceKey(outline, node, name);
  const distinct = [...groupBy(questions, keyOf).values()].map(([first]) => first);
  const byNode = [...groupBy(distinct, ({ node }) => node)].slice(0, MAX_ELEMENTS);
  const queries = byNode.map(([node, properties]): StyleQuery => {
    const tag = outline.nodes[node]?.tag ?? '';
    return {
      element: `${AGENT}.element(${node})`,
      pseudo: tag.startsWith('::') ? tag.slice(2) : undefined,
      properties,
    };
  });
  const answers = await visit
    .guard(visit.tab.findStyleSources(queries))
    .catch(logAndReturn('finding style sources', []));
  const located = <Source extends Pick<StyleSource, 'location'>>(source: Source): Source => ({
    ...source,
    location: source.location && withoutApp(capture.appUrl, source.location),
  });
  const sources: Record<string, StyleSource> = {};
  for (const [index, [, asked]] of byNode.entries()) {
    for (const [at, question] of asked.entries()) {
      const source = answers[index]?.[at];
      if (source)
        sources[keyOf(question)] = {
          ...located(source),
          variables: source.variables?.map(located),
        };
    }
  }
  return sources;
}
