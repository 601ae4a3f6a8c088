// Knows which elements a script listens to, and which script that is.
import { ancestorsOf } from '../flow/visible-text.js';

export type Gesture = 'click' | 'input' | 'submit' | 'scroll';

const EVENTS: Record<Gesture, string[]> = {
  click: ['click', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'],
  input: ['input', 'change', 'keydown', 'keyup', 'keypress', 'search'],
  submit: ['submit'],
  scroll: ['scroll'],
};
const GESTURES = new Map(
  Object.entries(EVENTS).flatMap(([gesture, types]) => types.map((type) => [type, gesture as Gesture])),
);
/** A stack is slow to take. Past this many, a listener is taken to be from the same file as the last. */
const MAX_STACKS = 300;
const MAX_CODE_LENGTH = 100;

const files = new WeakMap<object, Partial<Record<Gesture, string>>>();
let [stacks, lastFile] = [0, ''];

function callingFile(): string {
  if (stacks++ < MAX_STACKS) lastFile = /(https?:\/\/\S+?):\d+:\d+/.exec(new Error().stack ?? '')?.[1] ?? '';
  return lastFile;
}

export function installListeners(): void {
  EventTarget.prototype.addEventListener = new Proxy(Reflect.get(EventTarget.prototype, 'addEventListener'), {
    apply(add, self: EventTarget | undefined, args) {
      const [target, gesture] = [self ?? window, GESTURES.get(args[0] as string)];
      if (gesture && files.get(target)?.[gesture] === undefined)
        files.set(target, { ...files.get(target), [gesture]: callingFile() });
      return Reflect.apply(add, self, args) as void;
    },
  });
}

/** The code of a handler in the markup, without what differs from row to row. */
function inlineHandler(target: EventTarget, gesture: Gesture): string | undefined {
  const codes = EVENTS[gesture].map((type) =>
    target instanceof Element ? target.getAttribute(`on${type}`) : null,
  );
  return codes
    .find((code) => code !== null)
    ?.replace(/\d+/g, '')
    .slice(0, MAX_CODE_LENGTH);
}

const namedListener = (target: EventTarget, gesture: Gesture): string | undefined =>
  inlineHandler(target, gesture) ?? files.get(target)?.[gesture];

const hasProperty = (target: EventTarget, gesture: Gesture): boolean =>
  EVENTS[gesture].some((type) => Reflect.get(target, `on${type}`));

/** Reading a handler's property would compile its attribute, which may throw, so that comes last. */
export const isListenedTo = (target: EventTarget, gesture: Gesture): boolean =>
  namedListener(target, gesture) !== undefined || hasProperty(target, gesture);

/**
 * The nearest script that its events bubble up to: a file's address, or a handler's code. A handler that was set as a
 * property does not say where it is from, and is taken for one of the page's last script.
 */
export function listenerOf(element: Element, gestures: Gesture[]): string | undefined {
  const path = [...ancestorsOf(element).flatMap((at) => [at, at.shadowRoot ?? []].flat()), document, window];
  const heard = path.flatMap((target) => gestures.map((gesture) => [target, gesture] as const));
  const named = heard.map((one) => namedListener(...one)).find((script) => script !== undefined);
  if (named !== undefined || !heard.some((one) => hasProperty(...one))) return named;
  return [...document.scripts].at(-1)?.src || location.href;
}

/** The root of a framework, which hears every kind of event for whatever it has drawn inside. */
export const hearsEverything = (target: EventTarget): boolean =>
  Object.keys(files.get(target) ?? {}).length === Object.keys(EVENTS).length;
