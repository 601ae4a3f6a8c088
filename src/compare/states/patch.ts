// A state's outline is stored as its differences from the page at rest, which are few.
import type { Outline, OutlineNode, OutlinePatch, Style } from '../../model/index.js';
import { groupBy } from '../../util/group-by.js';

/** All of a node that no state changes by styles alone. */
const contentOf = ({ parent: _p, line: _l, style: _s, box: _b, ...content }: OutlineNode): string =>
  JSON.stringify(content);

const placeOf = ({ parent, line = -1, box }: OutlineNode, style: number) =>
  [parent, line, style, box.x, box.y, box.width, box.height] as const;

const textsOf = ({ styles }: Outline): string[] => styles.map((style) => JSON.stringify(style));

function styleChanges(base: Style, style: Style): Record<string, string | null> {
  const changed = Object.keys({ ...base, ...style }).filter((name) => base[name] !== style[name]);
  return Object.fromEntries(changed.map((name) => [name, style[name] ?? null]));
}

export function patchOf(rest: Outline, outline: Outline): OutlinePatch {
  const patch: OutlinePatch = { nodes: [], styles: [], truncated: outline.truncated };
  const contents = rest.nodes.map(contentOf);
  const byContent = groupBy([...contents.keys()], (index) => contents[index]);
  const [restTexts, texts] = [textsOf(rest), textsOf(outline)];
  const atRest = new Map(restTexts.map((text, index) => [text, index]));
  const indexes = new Map<number, number>();

  function styleIndex(own: number, base: number): number {
    if (texts[own] === restTexts[base]) return base;
    const style = outline.styles[own] ?? {};
    const index =
      indexes.get(own) ??
      atRest.get(texts[own] ?? '') ??
      rest.styles.length + patch.styles.push([base, styleChanges(rest.styles[base] ?? {}, style)]) - 1;
    indexes.set(own, index);
    return index;
  }

  let next = 0;
  for (const node of outline.nodes) {
    const content = contentOf(node);
    const alike = byContent.get(content);
    const base = contents[next] === content ? next : (alike?.find((index) => index > next) ?? alike?.[0]);
    const old = rest.nodes[base ?? -1];
    const style = styleIndex(node.style, old?.style ?? 0);
    if (base === undefined || !old) {
      patch.nodes.push({ ...node, style });
      continue;
    }
    const last = patch.nodes.at(-1);
    const place = placeOf(node, style);
    if (place.join() !== placeOf(old, old.style).join()) patch.nodes.push([base, ...place]);
    else if (Array.isArray(last) && last.length === 2 && last[0] + last[1] === base) last[1]++;
    else patch.nodes.push([base, 1]);
    next = base + 1;
  }
  return patch;
}

export function applyPatch(rest: Outline, patch: OutlinePatch): Outline {
  const nodes = patch.nodes.flatMap((entry): OutlineNode[] => {
    if (!Array.isArray(entry)) return [entry];
    if (entry.length === 2) return rest.nodes.slice(entry[0], entry[0] + entry[1]);
    const [base, parent, line, style, x, y, width, height] = entry;
    const old = rest.nodes[base] as OutlineNode;
    return [{ ...old, parent, style, box: { x, y, width, height }, ...(line >= 0 && { line }) }];
  });
  const styles = patch.styles.map(([base, changes]) =>
    Object.fromEntries(
      Object.entries({ ...rest.styles[base], ...changes }).filter(
        (entry): entry is [string, string] => entry[1] !== null,
      ),
    ),
  );
  return { nodes, styles: [...rest.styles, ...styles], ...(patch.truncated && { truncated: true }) };
}

/** How many nodes the state styles otherwise, hides or adds. */
export const reachOf = (rest: Outline, patch: OutlinePatch): number =>
  patch.nodes.filter(
    (entry) => !Array.isArray(entry) || (entry.length > 2 && entry[3] !== rest.nodes[entry[0]]?.style),
  ).length;
