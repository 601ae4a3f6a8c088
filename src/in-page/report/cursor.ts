// The row that keys act on.
import { unpack } from './deferred.js';
import { all, on, one } from './dom.js';
import { scrollToTop } from './links.js';

export const currentItem = (): HTMLElement | undefined => one('.item.current:not([hidden])') ?? undefined;

export const shownItems = (root?: ParentNode): HTMLElement[] => all('.item:not([hidden])', root);

function markCurrent(item: Element | null): void {
  one('.item.current')?.classList.remove('current');
  item?.classList.add('current');
}

export function moveTo(item: HTMLElement | undefined): void {
  if (!(item instanceof HTMLDetailsElement)) return;
  unpack(item);
  item.open = true;
  markCurrent(item);
  one('summary', item)?.focus({ preventScroll: true });
  scrollToTop(item);
}

/** With no current row, it starts at the first that is not above the window. */
export function moveBy(step: 1 | -1): void {
  const [items, current] = [shownItems(), currentItem()];
  moveTo(
    current
      ? items[items.indexOf(current) + step]
      : items.find((item) => item.getBoundingClientRect().bottom > 0),
  );
}

export function enableCursor(): void {
  for (const type of ['focusin', 'pointerdown'] as const)
    on(type, '.entry, .rows > .item', (row) => markCurrent(row.matches('.item') ? row : one('.item', row)));
}
