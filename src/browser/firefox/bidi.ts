// Puppeteer's BiDi connection. Its pages are not used: they lack what each tab needs for itself, such as `insecure`.
import type { BidiConnection } from 'puppeteer-core/internal/bidi/Connection.js';
import type { BidiEvents, Commands } from 'puppeteer-core/internal/bidi/core/Connection.js';
import { untilAborted } from '../../util/deadline.js';

export type { BidiConnection, BidiEvents };

/** One tab's share of the connection. Both its calls and its listeners end with the signal. */
export interface Bidi {
  send<Method extends keyof Commands>(
    method: Method,
    params: Commands[Method]['params'],
  ): Promise<Commands[Method]['returnType']>;
  on<Event extends keyof BidiEvents>(event: Event, listener: (params: BidiEvents[Event]) => void): void;
}

export const shareOf = (connection: BidiConnection, signal: AbortSignal): Bidi => ({
  send: async (method, params) =>
    (await untilAborted(connection.send(method, params as never), signal)).result as never,
  on(event, listener) {
    connection.on(event, listener as never);
    signal.addEventListener('abort', () => connection.off(event, listener as never));
  },
});

export async function openBidi(url: string, onClose: () => void): Promise<BidiConnection> {
  const [{ BidiConnection }, { NodeWebSocketTransport }] = await Promise.all([
    import('puppeteer-core/internal/bidi/Connection.js'),
    import('puppeteer-core/internal/node/NodeWebSocketTransport.js'),
  ]);
  const transport = await NodeWebSocketTransport.create(url);
  let lastId = 0;
  const connection = new BidiConnection(url, transport, () => ++lastId, 0, 0);
  const unbind = transport.onclose;
  transport.onclose = () => {
    onClose();
    unbind?.();
  };
  return connection;
}
