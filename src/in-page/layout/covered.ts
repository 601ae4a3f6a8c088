import type { LayoutFaults } from '../../model/page/page-parts.js';
import { isContent, paints } from '../../model/page/outline.js';
import { styleAt } from '../../model/page/tree.js';
import { native } from '../natives.js';
import type { LiveOutline } from '../read/outline.js';
import { elementAt } from '../roots.js';
import { ancestorsOf, containersOf, isPageRoot, isPinned } from './geometry.js';

const CONTROL_ROLES =
  /^(button|link|textbox|searchbox|combobox|checkbox|radio|slider|spinbutton|switch|tab)$/;
const MAX_CONTROLS = 400;
/** The middle first: most controls are reachable there, and need no second look. */
const POINTS = [
  [0.5, 0.5],
  [0.15, 0.25],
  [0.85, 0.25],
  [0.15, 0.75],
  [0.85, 0.75],
] as const;

/** A dialog, a cookie notice or a sticky bar lies over the page by design, and can be dismissed or scrolled from. */
function coversOnPurpose(outline: LiveOutline, cover: number): boolean {
  const element = outline.sources[cover] as Element;
  if (element.closest('dialog, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [popover]'))
    return true;
  if (!isPinned(outline, cover)) return false;
  const pinned = [cover, ...ancestorsOf(outline, cover)].filter((at) => isPinned(outline, at));
  return (
    pinned.some((at) => paints(styleAt(outline, at))) ||
    outline.nodes.some(
      (node, at) => isContent(node) && ancestorsOf(outline, at).some((up) => pinned.includes(up)),
    )
  );
}

/** Controls that no click can reach, because another element takes it at every point. */
export function findCovered(outline: LiveOutline): LayoutFaults['covered'] {
  const indexes = new Map<Node, number>();
  for (const [index, source] of outline.sources.entries())
    if (!indexes.has(source)) indexes.set(source, index);

  function coverOf(control: number): number | undefined {
    const element = outline.sources[control] as HTMLInputElement;
    const clips = containersOf(outline, control)
      .filter((at) => styleAt(outline, at)['overflow'] && !isPageRoot(outline, at))
      .map((at) => (outline.sources[at] as Element).getBoundingClientRect());
    let cover: number | undefined;
    for (const [across, down] of POINTS) {
      const rect = element.getClientRects()[0];
      if (!rect) return undefined;
      const [x, y] = [rect.x + rect.width * across, rect.y + rect.height * down];
      if (clips.some((clip) => x < clip.left || x > clip.right || y < clip.top || y > clip.bottom))
        return undefined;
      const hit = elementAt({ x, y });
      const at = hit && indexes.get(hit);
      if (!hit || at === undefined || at === control) return undefined;
      const isOwn =
        ancestorsOf(outline, at).includes(control) ||
        [...(element.labels ?? [])].some((label) => label.contains(hit));
      // A link stretched over its card leads where the link under it does.
      const isTwin =
        outline.nodes[at]?.url !== undefined && outline.nodes[at]?.url === outline.nodes[control]?.url;
      // An ancestor takes the click through its ::after, or because the control itself takes none.
      const isBehind =
        ancestorsOf(outline, control).includes(at) &&
        !outline.nodes.some(
          (node) =>
            node.parent === at && node.tag.startsWith('::') && outline.styles[node.style]?.['position'],
        );
      if (isOwn || isTwin || isBehind) return undefined;
      cover ??= at;
    }
    return cover;
  }

  const faults: LayoutFaults['covered'] = [];
  const controls = outline.nodes.flatMap((node, index) => {
    const element = outline.sources[index] as HTMLButtonElement;
    const usable =
      CONTROL_ROLES.test(node.role ?? '') && !node.hiddenBy && node.box.width > 2 && node.box.height > 2;
    return usable &&
      element.ownerDocument === document &&
      !element.disabled &&
      !element.closest('[inert], [aria-hidden=true]')
      ? [index]
      : [];
  });
  for (const node of controls.slice(0, MAX_CONTROLS)) {
    const { top, bottom } = (outline.sources[node] as Element).getBoundingClientRect();
    if (top < 0 || bottom > innerHeight)
      native.scrollTo({ top: scrollY + top - innerHeight / 3, behavior: 'instant' });
    const by = coverOf(node);
    if (by !== undefined && !coversOnPurpose(outline, by)) faults.push({ node, by });
  }
  native.scrollTo({ top: 0, behavior: 'instant' });
  return faults;
}
