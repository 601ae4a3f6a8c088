// A tab's frames, each a browsing context of its own.
import type { Point } from '../../model/index.js';
import type { Frame } from '../port.js';
import type { RecorderLink } from '../recorder.js';
import type { Bidi } from './bidi.js';

const CONTENT_CORNER = `(owner) => {
  const { left, top } = owner.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(owner);
  const corner = { x: left + owner.clientLeft + parseFloat(paddingLeft), y: top + owner.clientTop + parseFloat(paddingTop) };
  return owner.getClientRects().length > 0 ? JSON.stringify(corner) : '';
}`;

export interface Frames {
  owns: (context: string | null) => boolean;
  list: () => [Frame, ...Frame[]];
  /** The origins of all documents since it was last asked. */
  takeOrigins(): string[];
}

export function trackFrames(
  bidi: Bidi,
  top: string,
  link: RecorderLink,
  onUrl: (url: string) => void,
): Frames {
  const parents = new Map<string, string>();
  /** A frame whose request is still open has no document to evaluate in. */
  const loading = new Set<string>();
  const origins = new Set<string>();
  const owns = (context: string | null): boolean => context === top || parents.has(context ?? '');

  bidi.on('browsingContext.contextCreated', ({ context, parent }) => {
    if (parent && owns(parent)) parents.set(context, parent);
  });
  function forget(context: string): void {
    for (const [child, parent] of parents) if (parent === context) forget(child);
    parents.delete(context);
  }
  bidi.on('browsingContext.contextDestroyed', ({ context }) => forget(context));
  bidi.on('browsingContext.navigationStarted', ({ context, url }) => {
    if (parents.has(context) && url.startsWith('http')) loading.add(context);
  });
  bidi.on('browsingContext.navigationCommitted', ({ context, url }) => {
    if (!owns(context)) return;
    loading.delete(context);
    for (const [child, parent] of parents) if (parent === context) forget(child);
    if (url.startsWith('http')) origins.add(new URL(url).origin);
  });

  async function send(context: string, expression: string): Promise<unknown> {
    const answer = await bidi.send('script.evaluate', {
      expression,
      target: { context },
      awaitPromise: true,
    });
    if (answer.type === 'exception') throw new Error(answer.exceptionDetails.text);
    return answer.result.type === 'string' ? answer.result.value : undefined;
  }

  async function offsetOf(context: string): Promise<Point | undefined> {
    const parent = parents.get(context);
    if (!parent) return context === top ? { x: 0, y: 0 } : undefined;
    const { nodes } = await bidi.send('browsingContext.locateNodes', {
      context: parent,
      locator: { type: 'context', value: { context } },
    });
    const answer = await bidi.send('script.callFunction', {
      functionDeclaration: CONTENT_CORNER,
      arguments: [{ sharedId: nodes[0]?.sharedId ?? '' }],
      target: { context: parent },
      awaitPromise: false,
    });
    const json = answer.type === 'success' && answer.result.type === 'string' ? answer.result.value : '';
    const [inner, outer] = [json ? (JSON.parse(json) as Point) : undefined, await offsetOf(parent)];
    return inner && outer && { x: inner.x + outer.x, y: inner.y + outer.y };
  }

  const frameOf = (context: string): Frame => ({
    evaluate: (expression) =>
      link.evaluate(expression, {
        send: (wrapped) => send(context, wrapped),
        heard: ({ url }) => context === top && onUrl(url),
      }),
    offset: () => offsetOf(context),
  });

  return {
    owns,
    list: () => [
      frameOf(top),
      ...[...parents.keys()].filter((context) => !loading.has(context)).map(frameOf),
    ],
    takeOrigins() {
      const taken = [...origins];
      origins.clear();
      return taken;
    },
  };
}
