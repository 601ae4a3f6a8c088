import type { Point } from '../../model/place.js';

const MAX_FRAMES = 30;

/** Any page may count the frames of any other. A page's own global `length` would hide the true one. */
export function framePaths(parent: Window = window, path: number[] = []): number[][] {
  const paths: number[][] = [];
  try {
    for (let index = 0, frame; (frame = parent[index]) && paths.length < MAX_FRAMES; index++)
      paths.push([...path, index], ...framePaths(frame, [...path, index]));
  } catch {
    // Another origin's window throws for the index after its last frame.
  }
  return paths;
}

export function frameOffset(index: number): Point | undefined {
  const owners = document.querySelectorAll<HTMLIFrameElement>('iframe, frame, object');
  const owner = [...owners].find(({ contentWindow }) => contentWindow === window[index]);
  if (!owner || owner.getClientRects().length === 0) return undefined;
  const { left, top } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  return {
    x: left + owner.clientLeft + parseFloat(paddingLeft),
    y: top + owner.clientTop + parseFloat(paddingTop),
  };
}
