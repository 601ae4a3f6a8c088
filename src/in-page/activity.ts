// Work that the page waits for and the network log does not show. The clock is not wound forward
// over it, or the page's own time-outs would fire on work that was going well.
import { native } from './natives.js';

const WORKER_MS = 1500;
const DATABASE_MS = 3000;
const SOCKET_OPEN_MS = 1000;
const SOCKET_REPLY_MS = 200;

let busy = 0;
let requestsStarted = 0;
const sockets = new Set<WebSocket>();

export const isBusy = (): boolean => busy > 0;
export const requestCount = (): number => requestsStarted;
export const openSockets = (): string[] =>
  [...sockets].filter((socket) => socket.readyState <= 1).map(({ url }) => url);

/** A development server's own line to the page is no part of the app. */
const isHotReload = (url: string): boolean =>
  /\/_next\/|\/_nuxt\/|\/sockjs-node|\/ng-cli-ws|^wss?:\/\/[^/]+\/\?token=[\w-]{12}$/.test(url);

function busyUntil(target: EventTarget, events: string[], capMs: number): void {
  let done = false;
  const finish = (): void => {
    if (!done) busy--;
    done = true;
  };
  busy++;
  for (const event of events) target.addEventListener(event, finish, { once: true });
  native.setTimeout(finish, capMs);
}

/** Calls `after` with each call's receiver and result. */
function watchMethod<Owner, Result>(
  prototype: Owner,
  name: keyof Owner,
  after: (owner: Owner, result: Result) => void,
): void {
  prototype[name] = new Proxy(prototype[name] as (...args: unknown[]) => Result, {
    apply(method, owner: Owner, args) {
      const result = Reflect.apply(method, owner, args) as Result;
      after(owner, result);
      return result;
    },
  }) as Owner[keyof Owner];
}

function watchConstructor<Made extends object>(
  original: new (...args: never[]) => Made,
  after: (made: Made) => void,
): never {
  return new Proxy(original, {
    construct(target, args, newTarget) {
      const made = Reflect.construct(target, args, newTarget) as Made;
      after(made);
      return made;
    },
  }) as never;
}

function watchFetch(): void {
  const original = window.fetch.bind(window);
  window.fetch = async (...args) => {
    requestsStarted++;
    const response = await original(...args);
    // A body that nobody reads can stay unfinished for ever, and would look like a long poll.
    const endless = /event-stream|^(audio|video)\//.test(response.headers.get('content-type') ?? '');
    if (!endless)
      response
        .clone()
        .arrayBuffer()
        .catch(() => undefined);
    return response;
  };
}

export function installActivity(): void {
  watchFetch();
  watchMethod(XMLHttpRequest.prototype, 'send', () => requestsStarted++);

  const awaitWorker = (worker: Worker): void => busyUntil(worker, ['message', 'error'], WORKER_MS);
  watchMethod(Worker.prototype, 'postMessage', awaitWorker);
  window.Worker = watchConstructor(Worker, awaitWorker);

  watchMethod(IDBFactory.prototype, 'open', (_, request: IDBRequest) =>
    busyUntil(request, ['success', 'error', 'blocked'], DATABASE_MS),
  );
  watchMethod(IDBDatabase.prototype, 'transaction', (_, transaction: IDBTransaction) =>
    busyUntil(transaction, ['complete', 'abort'], DATABASE_MS),
  );

  const awaitReply = (socket: WebSocket): void => busyUntil(socket, ['message', 'close'], SOCKET_REPLY_MS);
  watchMethod(WebSocket.prototype, 'send', awaitReply);
  window.WebSocket = watchConstructor(WebSocket, (socket) => {
    if (!isHotReload(socket.url)) sockets.add(socket);
    socket.addEventListener('open', () => awaitReply(socket));
    busyUntil(socket, ['open', 'close'], SOCKET_OPEN_MS);
  });
}
