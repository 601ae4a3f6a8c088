// Makes elements match :hover, :active or :focus, as the developer tools do. The page gets no event.
import type { CDPSession, Page } from 'puppeteer-core';
import type { Tab } from '../port.js';

/** Of the array of elements that an expression gives, in two calls however many they are. */
async function nodeIdsOf(session: CDPSession, expression: string): Promise<number[]> {
  const { result } = await session.send('Runtime.evaluate', {
    expression,
    serializationOptions: { serialization: 'deep', maxDepth: 1 },
  });
  const nodes = result.deepSerializedValue?.value as { value: { backendNodeId: number } }[];
  const backendNodeIds = nodes.map(({ value }) => value.backendNodeId);
  return (await session.send('DOM.pushNodesByBackendIdsToFrontend', { backendNodeIds })).nodeIds;
}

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
    forced = await nodeIdsOf(session, elements);
    const stays = new Set(forced);
    await Promise.all([
      // An element may have left the page since.
      Promise.allSettled(earlier.filter((nodeId) => !stays.has(nodeId)).map((nodeId) => force(nodeId))),
      ...forced.map((nodeId, index) => force(nodeId, states[index])),
    ]);
  };
}
