// The search reads what a row says, and none of its controls. It opens the fold that holds the match.
import { unpack } from './deferred.js';
import { all } from './dom.js';

/** Opening more would make a short search slow. */
const MAX_OPENED = 10;

/** Commands, captions and the names of controls, which are much the same on every row. */
const FURNITURE =
  /<details class="fold accept">[^]*?<\/details>|<p class="command">[^]*?<\/p>|<(button|figcaption|label)\b[^]*?<\/\1>|<a class="permalink"[^]*?<\/a>|<summary>[^<]*<\/summary>/g;
const FOLD = /<details class="fold[^]*?<\/details>/g;

/** How much of a row must be open to show its match. */
export type Depth = 'summary' | 'body' | 'folds';

const decoder = document.createElement('textarea');
const texts = new WeakMap<Element, Record<Depth, string>>();
let opened: HTMLDetailsElement[] = [];

function textOf(html: string): string {
  const text = html.replace(/<[^<>]*>/g, '');
  if (!text.includes('&')) return text.toLowerCase();
  decoder.innerHTML = text;
  return decoder.value.toLowerCase();
}

/** From the markup, so that a deferred row need not be unpacked. */
function textsOf(item: Element, routes: () => string): Record<Depth, string> {
  let known = texts.get(item);
  if (!known) {
    const summary = item.firstElementChild?.textContent.toLowerCase() ?? '';
    const html = item.lastElementChild?.innerHTML.replace(FURNITURE, '') ?? '';
    const body = `${summary} ${textOf(html.replace(FOLD, ''))}`;
    // A finding on many routes prints only the first of them.
    const folds = `${body} ${textOf(html.match(FOLD)?.join(' ') ?? '')} ${routes().toLowerCase()}`;
    texts.set(item, (known = { summary, body, folds }));
  }
  return known;
}

export function depthOfMatch(item: Element, search: string, routes: () => string): Depth | undefined {
  const [words, own] = [search.toLowerCase().split(' '), textsOf(item, routes)];
  return (['summary', 'body', 'folds'] as const).find((depth) =>
    words.every((word) => own[depth].includes(word)),
  );
}

/** What the last search opened is closed again. */
export function showMatches(matches: [HTMLDetailsElement, Depth][]): void {
  for (const fold of opened) fold.open = false;
  opened = matches
    .filter(([, depth]) => depth !== 'summary')
    .slice(0, MAX_OPENED)
    .flatMap(([item, depth]) => {
      unpack(item);
      return [item, ...(depth === 'folds' ? all<HTMLDetailsElement>('.fold:not(.accept)', item) : [])];
    })
    .filter(({ open }) => !open);
  for (const fold of opened) fold.open = true;
}
