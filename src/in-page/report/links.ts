// A link within the report must arrive, though its target be folded away or filtered out.
import { unpack } from './deferred.js';
import { showInViewer } from './viewer.js';

export function enableLinks(clearFilters: () => void): void {
  function reveal(hash: string): HTMLElement | null {
    const target = document.getElementById(hash.slice(1));
    if (target?.closest('[hidden]')) clearFilters();
    for (let fold = target?.closest('details'); fold; fold = fold.parentElement?.closest('details')) {
      unpack(fold);
      fold.open = true;
    }
    return target;
  }

  document.addEventListener('click', ({ target }) => {
    const link = (target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
    const arrival = link && reveal(link.hash);
    if (arrival && link.dataset.y) showInViewer(arrival, Number(link.dataset.y));
  });
  reveal(location.hash)?.scrollIntoView();
}
