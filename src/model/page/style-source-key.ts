import type { Outline } from './outline.js';

/** Elements that are alike in this get a property from the same rule, so the browser is asked about one of them. */
export function styleSourceKey({ nodes, styles }: Outline, index: number, property: string): string {
  const node = nodes[index];
  const parent = nodes[node?.parent ?? -1];
  const value = styles[node?.style ?? -1]?.[property] ?? node?.hiddenBy;
  return [
    property,
    value,
    parent?.tag,
    parent?.classes,
    node?.tag,
    node?.classes,
    node?.classes ? '' : node?.id,
  ].join('|');
}
