// Asks the open pages which CSS rules are behind their differences.
import { type StyleQuestion, traceStyles } from '../capture/trace-styles.js';
import { INHERITED } from '../compare/causes/text-styles.js';
import { valueOf } from '../model/page/capture.js';
import type { Difference } from '../model/page/difference.js';
import type { LivePage } from '../jobs/pipeline/explain.js';

function questionsFor(
  { capture }: LivePage,
  side: 'source' | 'target',
  differences: Difference[],
): StyleQuestion[] {
  const nodes = valueOf(capture.parts.outline)?.nodes;
  return differences.flatMap((difference): StyleQuestion[] => {
    const node = difference[side];
    if (difference.kind === 'style' && node !== undefined)
      return [{ node, name: difference.property, inherits: INHERITED.has(difference.property) }];
    if (difference.kind !== 'missing' || side === 'source' || difference.hiddenAs === undefined) return [];
    const name = nodes?.[difference.hiddenAs]?.hiddenBy?.replace(/:.*/, '') ?? '';
    return [{ node: difference.hiddenAs, name, inherits: name === 'visibility' }];
  });
}

async function recordRareStyles({ visit, capture }: LivePage, nodes: (number | undefined)[]): Promise<void> {
  const asked = nodes.filter((node) => node !== undefined);
  if (asked.length === 0) return;
  const styles = await visit.ask('rareStyles', asked).catch(() => []);
  capture.rareStyles = Object.fromEntries(styles.map((style, index) => [asked[index] as number, style]));
}

export async function traceCauses(
  target: LivePage,
  source: LivePage | undefined,
  differences: Difference[],
): Promise<void> {
  const biggestFirst = differences.toSorted((a, b) => b.weight - a.weight);
  const unexplained = differences.filter(
    (difference) => (difference.kind === 'pixels' && !difference.faint) || difference.kind === 'picture',
  );
  await Promise.all([
    source &&
      recordRareStyles(
        source,
        unexplained.map((difference) => difference.source),
      ),
    source &&
      recordRareStyles(
        target,
        unexplained.map((difference) => difference.target),
      ),
    traceStyles(target.visit, target.capture, questionsFor(target, 'target', biggestFirst)),
    source && traceStyles(source.visit, source.capture, questionsFor(source, 'source', biggestFirst)),
  ]);
}
