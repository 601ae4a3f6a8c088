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

/** The file that listens to this very node, or an empty name for a handler that is a property of it. */
export function ownListener(target: EventTarget, gesture: Gesture): string | undefined {
  // Reading such a property would compile its attribute, which may throw.
  const hasHandler = (type: string): boolean =>
    (target instanceof Element && target.hasAttribute(`on${type}`)) ||
    Boolean(Reflect.get(target, `on${type}`));
  return files.get(target)?.[gesture] ?? (EVENTS[gesture].some(hasHandler) ? '' : undefined);
}

/** The nearest listener that its events bubble up to. */
export function listenerOf(element: Element, gestures: Gesture[]): string | undefined {
  const path = [...ancestorsOf(element).flatMap((at) => [at, at.shadowRoot ?? []].flat()), document, window];
  for (const target of path)
    for (const gesture of gestures) {
      const file = ownListener(target, gesture);
      if (file !== undefined) return file;
    }
  return undefined;
}
