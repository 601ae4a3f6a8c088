// Makes elements match :hover, :active or :focus, as the developer tools do. The page gets no event.
import type { CDPSession, Page } from 'puppeteer-core';
import type { Tab } from '../port.js';

/** It has a session of its own: tracing a style resets the nodes that its session knows, and with them their states. */
export function stateForcer(page: Page): NonNullable<Tab['forceStates']> {
  let opened: Promise<CDPSession> | undefined;
  let forced: number[] = [];

  return async (elements, states) => {
    if (states.length === 0 && forced.length === 0) return;
    const session = await (opened ??= page.createCDPSession());
    const force = (nodeId: number, forcedPseudoClasses: string[] = []): Promise<unknown> =>
      session.send('CSS.forcePseudoState', { nodeId, forcedPseudoClasses });
    const earlier = forced;
    forced = [];
    if (states.length === 0) {
      await Promise.all([session.send('CSS.disable'), session.send('DOM.disable')]);
      return;
    }
    if (earlier.length === 0)
      await Promise.all([session.send('DOM.getDocument', { depth: 0 }), session.send('CSS.enable')]);
    // An element may have left the page since.
    await Promise.allSettled(earlier.map((nodeId) => force(nodeId)));

    const { objectId = '' } = (await session.send('Runtime.evaluate', { expression: elements })).result;
    const { result } = await session.send('Runtime.getProperties', { objectId, ownProperties: true });
    forced = await Promise.all(
      result
        .filter(({ value }) => value?.subtype === 'node')
        .map(async ({ name, value }) => {
          const { nodeId } = await session.send('DOM.requestNode', { objectId: value?.objectId ?? '' });
          await force(nodeId, states[Number(name)]);
          return nodeId;
        }),
    );
  };
}
