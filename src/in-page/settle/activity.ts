// Work that the page waits for and the network log does not show. The clock is not wound forward
// over it, or the page's own time-outs would fire on work that was going well.
import { STARTING_SERVICE_WORKER } from '../../model/page/agent.js';
import { native } from '../natives.js';
import { type Channel, isDevServer, openChannel } from './channels.js';

const WORKER_MS = 1500;
const DATABASE_MS = 3000;
const SOCKET_OPEN_MS = 1000;
const SOCKET_REPLY_MS = 200;
/** As long as the request log waits for a call. */
const FIRST_ANSWER_MS = 5000;
/** A service worker that takes over the page does so as it becomes active. */
const CLAIM_MS = 200;

let busy = 0;
let onWithheld: (() => void) | undefined;
let requestsStarted = 0;
const sockets = new Set<WebSocket>();
const channels = new WeakMap<object, Channel>();
let hadWorkerOrSocket = false;

/** What goes over those is in no log of requests. */
export const usedWorkerOrSocket = (): boolean => hadWorkerOrSocket;

export const isBusy = (): boolean => busy > 0;
export const requestCount = (): number => requestsStarted;
export const openSockets = (): string[] =>
  [...sockets].filter((socket) => socket.readyState <= 1).map(({ url }) => url);

/** webpack's server listens at /ws, as many apps do. */
const WEBPACK_GREETING = /^\{"type":"(hot"\}|liveReload"\}|hash","data":"[\da-f]+"\})/;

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
  after: (made: Made, args: unknown[]) => void,
): never {
  return new Proxy(original, {
    construct(target, args, newTarget) {
      const made = Reflect.construct(target, args, newTarget) as Made;
      after(made, args);
      return made;
    },
  }) as never;
}

/** A service worker's answers reach no network log in some engines. */
const callSilenceMs = (): number => (serviceWorkers()?.controller ? FIRST_ANSWER_MS : 0);

/** A sandboxed frame throws, and an insecure origin has none. */
function serviceWorkers(): ServiceWorkerContainer | undefined {
  return window.origin === 'null' ? undefined : navigator.serviceWorker;
}

/** Named without its query, which often holds a token or a time. */
function channelTo(url: string, silenceMs?: number): Channel {
  const channel = openChannel(url.replace(/[?#].*/s, '').slice(0, 200), silenceMs);
  if (isDevServer(url)) channel.close();
  return channel;
}

/** A body that nobody reads can stay unfinished for ever, and would look like a long poll. */
async function drain(response: Response): Promise<void> {
  const reader = response.clone().body?.getReader();
  const channel = channelTo(response.url);
  try {
    while (reader && !(await reader.read()).done) channel.heard();
  } finally {
    channel.close();
  }
}

function watchFetch(legacy: boolean): void {
  const original = window.fetch.bind(window);
  const undrained = legacy ? /event-stream|^(audio|video)\// : /^(audio|video)\//;
  window.fetch = async (...args) => {
    if (onWithheld) return new native.Promise(onWithheld);
    requestsStarted++;
    const [input] = args;
    const call = channelTo(input instanceof Request ? input.url : String(input), callSilenceMs());
    try {
      const response = await original(...args);
      if (!undrained.test(response.headers.get('content-type') ?? '')) drain(response).catch(() => undefined);
      return response;
    } finally {
      call.close();
    }
  };
}

function watchXhr(): void {
  watchMethod(XMLHttpRequest.prototype, 'send', (request) => {
    requestsStarted++;
    if (request.readyState === request.DONE) return;
    let channel = channelTo('XMLHttpRequest', callSilenceMs());
    const ended = new AbortController();
    const onChange = (): void => {
      channel.close();
      if (request.readyState === request.DONE) ended.abort();
      else channel = channelTo(request.responseURL);
    };
    request.addEventListener('readystatechange', onChange, { signal: ended.signal });
  });
}

function watchEventSources(): void {
  watchMethod(EventSource.prototype, 'close', (source) => channels.get(source)?.close());
  // Events have names of the server's choosing, which only the page's listeners tell.
  const heard = (event: Event): void =>
    channels.get(event.target as object)?.heard((event as MessageEvent).data);
  EventSource.prototype.addEventListener = function (this: EventSource, ...args: [string, EventListener]) {
    EventTarget.prototype.addEventListener.call(this, args[0], heard);
    EventTarget.prototype.addEventListener.apply(this, args);
  } as EventSource['addEventListener'];
  window.EventSource = watchConstructor(EventSource, (source) => {
    const channel = channelTo(source.url, FIRST_ANSWER_MS);
    channels.set(source, channel);
    for (const type of ['open', 'message']) source.addEventListener(type, heard);
    EventTarget.prototype.addEventListener.call(source, 'error', () => channel.close());
  });
}

function watchSockets(): void {
  const awaitReply = (socket: WebSocket): void => {
    if (!sockets.has(socket)) return;
    channels.get(socket)?.heard();
    busyUntil(socket, ['message', 'close'], SOCKET_REPLY_MS);
  };
  watchMethod(WebSocket.prototype, 'send', awaitReply);
  window.WebSocket = watchConstructor(WebSocket, (socket, [, protocols]) => {
    hadWorkerOrSocket = true;
    if (isDevServer(socket.url, protocols)) return;
    const channel = channelTo(socket.url, FIRST_ANSWER_MS);
    const forget = (): void => {
      channel.close();
      sockets.delete(socket);
    };
    channels.set(socket, channel);
    sockets.add(socket);
    socket.addEventListener('open', () => awaitReply(socket));
    socket.addEventListener('message', ({ data }) => {
      if (typeof data === 'string' && WEBPACK_GREETING.test(data)) forget();
      channel.heard(data);
    });
    socket.addEventListener('close', forget);
    busyUntil(socket, ['open', 'close'], SOCKET_OPEN_MS);
  });
}

function listenToWorker(worker: EventTarget, name: string): Channel {
  hadWorkerOrSocket = true;
  const channel = openChannel(name);
  channels.set(worker, channel);
  worker.addEventListener('message', (event) => channel.heard((event as MessageEvent).data));
  return channel;
}

function watchWorkers(): void {
  const awaitWorker = (worker: Worker): void => {
    channels.get(worker)?.heard();
    busyUntil(worker, ['message', 'error'], WORKER_MS);
  };
  watchMethod(Worker.prototype, 'postMessage', awaitWorker);
  watchMethod(Worker.prototype, 'terminate', (worker) => channels.get(worker)?.close());
  window.Worker = watchConstructor(Worker, (worker) => {
    listenToWorker(worker, 'a worker');
    awaitWorker(worker);
  });
  if ('SharedWorker' in window)
    window.SharedWorker = watchConstructor(SharedWorker, ({ port }) =>
      listenToWorker(port, 'a shared worker'),
    );
}

async function untilActive({ installing, waiting, active }: ServiceWorkerRegistration): Promise<void> {
  const worker = installing ?? waiting ?? active;
  // An update stays `installed` for as long as the worker before it has a page.
  const ends = ['activated', 'redundant', ...(active && active !== worker ? ['installed'] : [])];
  while (worker && !ends.includes(worker.state))
    await new native.Promise((resolve) => worker.addEventListener('statechange', resolve, { once: true }));
}

function watchServiceWorkers(container: ServiceWorkerContainer): void {
  const register = container.register.bind(container);
  container.register = async (...args) => {
    hadWorkerOrSocket = true;
    const channel = openChannel(STARTING_SERVICE_WORKER, Infinity);
    try {
      const registration = await register(...args);
      void untilActive(registration).then(() => {
        if (!container.controller) busyUntil(container, ['controllerchange'], CLAIM_MS);
        channel.close();
      });
      return registration;
    } catch (error) {
      channel.close();
      throw error;
    }
  };
  watchMethod(ServiceWorker.prototype, 'postMessage', () =>
    (channels.get(container) ?? listenToWorker(container, 'a service worker')).heard(),
  );
}

/** Keeps the page from sending anything or leaving, and tells of each attempt. Returns the undo. */
export function withoutNetwork(onAttempt: () => void): () => void {
  const senders: [owner: object, name: string][] = [
    [XMLHttpRequest.prototype, 'send'],
    [WebSocket.prototype, 'send'],
    [Navigator.prototype, 'sendBeacon'],
    [HTMLFormElement.prototype, 'submit'],
  ];
  const originals = senders.map(([owner, name]): unknown => Reflect.get(owner, name));
  const navigation = Reflect.get(window, 'navigation') as Partial<EventTarget> | undefined;
  const stay = (event: Event): void => {
    event.preventDefault();
    onAttempt();
  };
  onWithheld = onAttempt;
  for (const [owner, name] of senders) Reflect.set(owner, name, onAttempt);
  navigation?.addEventListener?.('navigate', stay);
  return () => {
    onWithheld = undefined;
    senders.forEach(([owner, name], index) => Reflect.set(owner, name, originals[index]));
    navigation?.removeEventListener?.('navigate', stay);
  };
}

export function installActivity(legacy: boolean): void {
  watchFetch(legacy);
  watchXhr();
  watchEventSources();
  watchSockets();
  watchWorkers();
  const container = serviceWorkers();
  if (container && !legacy) watchServiceWorkers(container);

  watchMethod(IDBFactory.prototype, 'open', (_, request: IDBRequest) =>
    busyUntil(request, ['success', 'error', 'blocked'], DATABASE_MS),
  );
  watchMethod(IDBDatabase.prototype, 'transaction', (_, transaction: IDBTransaction) =>
    busyUntil(transaction, ['complete', 'abort'], DATABASE_MS),
  );
}
