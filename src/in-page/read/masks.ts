import type { LiveOutline } from './outline.js';

let hiding: Animation[] = [];

/** Hides by an animation, which leaves the markup alone and which no content security policy refuses. */
export function applyMasks(outline: LiveOutline | undefined, hidden: boolean): void {
  for (const animation of hiding) animation.cancel();
  hiding = [];
  if (!hidden || !outline) return;
  for (const [index, node] of outline.nodes.entries()) {
    if (!node.masked || outline.nodes[node.parent]?.masked) continue;
    hiding.push(
      (outline.sources[index] as Element).animate({ opacity: [0, 0] }, { duration: 0, fill: 'forwards' }),
    );
  }
}
