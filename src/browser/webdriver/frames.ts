import { type Point, type RecordedEvents, RECORDER } from '../../model/index.js';
import type { Frame } from '../port.js';
import type { RecorderLink } from '../recorder.js';
import type { Window } from './window.js';

/** All commands wait behind the one that runs, so an inner frame may not take for ever. */
const INNER_FRAME_MS = 4000;

/** `heard` gets the top frame's news, whose `frames` are the paths of the others. */
export function frameAt(
  window: Window,
  link: RecorderLink,
  path: number[],
  heard: (news: RecordedEvents) => void,
): Frame {
  const isTop = path.length === 0;
  return {
    evaluate: (expression) =>
      link.evaluate(expression, {
        send: (wrapped) => window.evaluate(wrapped, path),
        heard: isTop ? heard : undefined,
        timeoutMs: isTop ? undefined : INNER_FRAME_MS,
      }),
    async offset() {
      const sum = { x: 0, y: 0 };
      for (const [depth, index] of path.entries()) {
        const corner = await window.evaluate<Point | null>(
          `${RECORDER}.frameOffset(${index})`,
          path.slice(0, depth),
        );
        if (!corner) return undefined;
        sum.x += corner.x;
        sum.y += corner.y;
      }
      return sum;
    },
  };
}
