import { memoize, memoizeWeakly } from '../../util/memoize.js';
import type { Outline } from './outline.js';

/** A long page asks for a hundred thousand keys, so like nodes share theirs. */
const keyMakerOf = memoizeWeakly(({ nodes, styles }: Outline) => {
  const shared = new Map<string, (property: string) => string>();
  return memoize((index: number) => {
    const { parent = -1, style = -1, hiddenBy, tag, classes, id } = nodes[index] ?? {};
    const element = [nodes[parent]?.tag, nodes[parent]?.classes, tag, classes, classes ? '' : id].join('|');
    const kind = `${style} ${hiddenBy} ${element}`;
    const keyOf =
      shared.get(kind) ??
      memoize((property: string) => [property, styles[style]?.[property] ?? hiddenBy, element].join('|'));
    shared.set(kind, keyOf);
    return keyOf;
  });
});

/** Elements that are alike in this get a property from the same rule, so the browser is asked about one of them. */
export const styleSourceKey = (outline: Outline, index: number, property: string): string =>
  keyMakerOf(outline)(index)(property);
