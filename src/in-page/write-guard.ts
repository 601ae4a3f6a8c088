// The part of the write guard that the browser's interceptor cannot see: sockets, pop-ups, and workers that outlive a page.
import type { HeldMessage } from '../model/page/agent.js';
import { native } from './natives.js';
import { isDevServer } from './settle/channels.js';

const MAX_REMEMBERED = 1000;
/** Engine.IO's and most others'. A server hangs up without them. */
const HEARTBEAT = /^([23]|ping|pong|\{"(type|event|op)":"(ping|pong|heartbeat)"\})$/i;

let isGuarded = false;
let holdsMessages = false;
const held: HeldMessage[] = [];
const sentOnLoading = new Set<string>();

export const takeHeld = (): HeldMessage[] => held.splice(0);

const textOf = (data: unknown): string | undefined =>
  typeof data === 'string' || data instanceof URLSearchParams ? String(data) : undefined;

/** Whether the message may go. One that may not is noted. */
function lets(channel: HeldMessage['channel'], url: string, data: unknown): boolean {
  const body = textOf(data);
  const key = `${url} ${body}`;
  if (!isGuarded && body !== undefined && sentOnLoading.size < MAX_REMEMBERED) sentOnLoading.add(key);
  if (!holdsMessages || sentOnLoading.has(key) || (channel === 'socket' && HEARTBEAT.test(body ?? '')))
    return true;
  held.push({ channel, url, body });
  return false;
}

/** Calls `instead` in place of a method, with a function that calls the method after all. */
function replace<Owner extends object>(
  owner: Owner | undefined,
  name: keyof Owner,
  instead: (self: Owner, args: unknown[], original: () => unknown) => unknown,
): void {
  if (!owner?.[name]) return;
  owner[name] = new Proxy(owner[name] as (...args: unknown[]) => unknown, {
    apply: (method, self: Owner, args) => instead(self, args, () => Reflect.apply(method, self, args)),
  }) as Owner[keyof Owner];
}

const absolute = (url: unknown): string => {
  const text = String((url as string | undefined) ?? '');
  return URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI).href : text;
};

/** Before the page's scripts, which may keep these functions for later. */
export function installWriteGuard(): void {
  replace(WebSocket.prototype, 'send', ({ url, protocol }, [data], send) =>
    isDevServer(url, protocol) || lets('socket', url, data) ? send() : undefined,
  );
  // One that is sent as a page is left passes no interceptor.
  replace(Navigator.prototype, 'sendBeacon', (_, [url, data = ''], send) =>
    lets('beacon', absolute(url), data) ? send() : true,
  );
  replace(window as Window, 'open', (_, [url, target], open) => {
    if (!isGuarded || !isNewWindow(typeof target === 'string' && target ? target : '_blank')) return open();
    held.push({ channel: 'pop-up', url: absolute(url) });
    return null;
  });
}

const isNewWindow = (target: string): boolean =>
  !/^(_self|_top|_parent)?$/i.test(target) &&
  !document.querySelector(`:is(iframe, frame)[name="${CSS.escape(target)}"]`);

/** A link or form that would open a window goes to its own frame, where the interceptor sees it. */
function retarget(element: Element | null | undefined, attribute = 'target'): void {
  const own = element?.getAttribute(attribute) ?? null;
  const inherited = attribute === 'target' && document.querySelector('base[target]')?.getAttribute('target');
  if (!element || !isNewWindow(own ?? (inherited || ''))) return;
  element.setAttribute(attribute, '_self');
  native.setTimeout(() =>
    own === null ? element.removeAttribute(attribute) : element.setAttribute(attribute, own),
  );
}

const retargetLink = (node: EventTarget): void =>
  retarget(node instanceof Element && node.matches('a[href], area[href]') ? node : undefined);

export function holdWrites(writes: boolean): void {
  if (isGuarded) return;
  isGuarded = true;
  holdsMessages = !writes;
  native.addEventListener(
    'click',
    (event) => {
      for (const node of event.composedPath()) {
        retargetLink(node);
        // A form in a shadow root tells the window of no submission.
        if (!(node instanceof HTMLButtonElement || node instanceof HTMLInputElement)) continue;
        retarget(node.form);
        retarget(node, 'formtarget');
      }
    },
    true,
  );
  native.addEventListener('submit', ({ target }) => retarget(target as Element), true);
  replace(HTMLFormElement.prototype, 'submit', (form, _, submit) => (retarget(form), submit()));
  // A link that a script makes is often not in the document.
  replace(HTMLElement.prototype, 'click', (element, _, click) => (retargetLink(element), click()));
  if (writes) return;

  replace(window.RTCDataChannel?.prototype, 'send', ({ label }, [data], send) =>
    lets('socket', label, data) ? send() : undefined,
  );
  // These would start to run before they could be guarded.
  replace(
    window.origin === 'null' ? undefined : navigator.serviceWorker,
    'register',
    () => new native.Promise(() => undefined),
  );
  if ('SharedWorker' in window)
    window.SharedWorker = new Proxy(SharedWorker, {
      construct: (Shared) => new Shared('data:text/javascript,'),
    });
}
