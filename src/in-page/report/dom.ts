// Listeners are on the document, since `uiv review` replaces the report's content after each decision.

export const all = <Found extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): Found[] => [...root.querySelectorAll<Found>(selector)];

export const one = <Found extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): Found | null => root.querySelector<Found>(selector);

export function on<Type extends keyof HTMLElementEventMap>(
  type: Type,
  selector: string,
  handle: (element: HTMLElement, event: HTMLElementEventMap[Type]) => void,
): void {
  const listener = (event: Event): void => {
    const element = event.target instanceof Element && event.target.closest<HTMLElement>(selector);
    if (element) handle(element, event as HTMLElementEventMap[Type]);
  };
  // `toggle` does not bubble.
  document.addEventListener(type, listener, { capture: type === 'toggle' });
}

/** Controls that would do nothing without the script are hidden until it runs. */
export function showControls(root: ParentNode): void {
  for (const control of all('[data-needs-script]', root)) control.hidden = false;
}

/** The width at which the styles change to a phone's layout. */
export const isNarrow = (): boolean => matchMedia('(max-width: 40rem)').matches;
