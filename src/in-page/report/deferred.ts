// The folded rows of a long report keep their markup in a <noscript>, which costs nothing to load.
import { on, one, showControls } from './dom.js';

export function unpack(item: Element): void {
  const deferred = one(':scope > .body > noscript', item);
  if (!deferred) return;
  deferred.outerHTML = deferred.textContent;
  showControls(item);
}

export const enableUnpacking = (): void => on('toggle', '.item[open]', unpack);
