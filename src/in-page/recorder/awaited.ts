// What the page has asked the network for and not yet got. uiv hears of a request a little after the page makes
// it, and of its answer a little before the page does. In both gaps the page would seem to be at rest.
import { withoutFragment } from '../../url/url.js';
import { native } from '../natives.js';

const calls = new Set<{ url: string }>();
/** Scripts and style sheets that a script added. The load event stands for those in the markup. */
const elements = new Set<HTMLScriptElement | HTMLLinkElement>();
const loaded = new WeakSet<EventTarget>();

function begin(address: unknown): () => void {
  try {
    const call = {
      url: new URL(address instanceof Request ? address.url : String(address), document.baseURI).href,
    };
    calls.add(call);
    return () => calls.delete(call);
  } catch {
    return () => undefined;
  }
}

function watchFetch(): void {
  const original = window.fetch.bind(window);
  window.fetch = async (...args) => {
    const end = begin(args[0]);
    try {
      const response = await original(...args);
      if (/event-stream|^(audio|video)\//.test(response.headers.get('content-type') ?? '')) end();
      else response.clone().arrayBuffer().then(end, end);
      return response;
    } catch (error) {
      end();
      throw error;
    }
  };
}

function watchRequests(): void {
  const addresses = new WeakMap<XMLHttpRequest, unknown>();
  const { prototype } = XMLHttpRequest;
  prototype.open = new Proxy(Reflect.get(prototype, 'open'), {
    apply(open, request: XMLHttpRequest, args) {
      addresses.set(request, args[1]);
      return Reflect.apply(open, request, args) as void;
    },
  });
  prototype.send = new Proxy(Reflect.get(prototype, 'send'), {
    apply(send, request: XMLHttpRequest, args) {
      Reflect.apply(send, request, args);
      if (request.readyState !== request.DONE)
        request.addEventListener('loadend', begin(addresses.get(request)), { once: true });
    },
  });
}

const isFetched = (node: Node): node is HTMLScriptElement | HTMLLinkElement =>
  node instanceof HTMLScriptElement
    ? node.src !== '' && !node.noModule && /^(|module|.*script)$/i.test(node.type)
    : node instanceof HTMLLinkElement && node.rel === 'stylesheet' && !node.disabled && !node.sheet;

function watchElements(): void {
  for (const type of ['load', 'error'])
    document.addEventListener(type, ({ target }) => target && loaded.add(target), true);
  new native.MutationObserver((records) => {
    if (document.readyState === 'loading') return;
    for (const { addedNodes } of records)
      for (const node of addedNodes) if (isFetched(node)) elements.add(node);
  }).observe(document, { childList: true, subtree: true });
}

export function watchAwaited(): void {
  watchFetch();
  watchRequests();
  watchElements();
}

export function awaitedUrls(): string[] {
  for (const element of elements) if (loaded.has(element) || !element.isConnected) elements.delete(element);
  const images = [...document.images].filter((image) => !image.complete && image.loading !== 'lazy');
  return [
    ...[...calls].map(({ url }) => url),
    ...[...elements].map((element) => ('src' in element ? element.src : element.href)),
    ...images.map((image) => image.currentSrc || image.src),
  ]
    .filter((url) => url.startsWith('http'))
    .map(withoutFragment);
}
