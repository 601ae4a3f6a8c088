// The folded rows of a long report keep their markup in a <noscript>, which costs nothing to load.

const deferredIn = (item: Element): Element | null => item.querySelector(':scope > .body > noscript');

export function unpack(item: Element): void {
  const deferred = deferredIn(item);
  if (deferred) deferred.outerHTML = deferred.textContent;
}

/** A row's words, without the cost of unpacking it. */
export function textOf(item: Element): string {
  const deferred = deferredIn(item);
  if (!deferred) return item.textContent;
  const decoder = document.createElement('textarea');
  decoder.innerHTML = deferred.textContent.replace(/<[^<>]*>/g, '');
  return `${item.querySelector('summary')?.textContent} ${decoder.value}`;
}

export function enableUnpacking(): void {
  // `toggle` does not bubble.
  document.addEventListener('toggle', ({ target }) => unpack(target as Element), { capture: true });
}
