// Error messages that a page shows for a while and takes away again, before it is read.
import { oneLine, truncate } from '../../text/text.js';
import { allRoots, isShown, queryAll } from '../roots.js';

const NOTICE =
  '[role=alert], [role=status], [aria-live], [popover], [data-sonner-toast], [id*=toast i], [class*=toast i], [class*=snack i], [class*=notif i], [class*=alert i], [class*=flash i]';
const MARKED_AS_ERROR = '[class*=error i], [class*=danger i], [class*=destructive i], [data-type=error]';
const ERROR_WORDS =
  /\b(error|failed|failure|could ?n.t|could not|cannot|unable to|went wrong|denied|declined|unavailable|timed out)\b/i;
const MAX_LENGTH = 300;
const MAX_MESSAGES = 5;

const seen = new Set<string>();

const floats = (element: Element | null): boolean =>
  element !== null && (getComputedStyle(element).position === 'fixed' || floats(element.parentElement));

function withErrorWords(root: Node): HTMLElement[] {
  const found: HTMLElement[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { nodeValue, parentElement } = walker.currentNode;
    if (parentElement && nodeValue && nodeValue.length <= MAX_LENGTH && ERROR_WORDS.test(nodeValue))
      found.push(parentElement);
  }
  return found;
}

/** Opacity is ignored, since a toast begins to fade in from none. */
function shownErrors(): string[] {
  const worded = allRoots()
    .flatMap(withErrorWords)
    .filter((element) => element.closest(NOTICE) ?? floats(element));
  const marked = queryAll(MARKED_AS_ERROR).filter((element) => element.closest(NOTICE));
  return [...marked, ...worded.filter((element) => !marked.some((box) => box.contains(element)))]
    .filter(isShown)
    .map((element) => truncate(oneLine(element.innerText ?? ''), MAX_LENGTH))
    .filter(Boolean);
}

export function noteErrors(): void {
  for (const text of shownErrors()) if (seen.size < MAX_MESSAGES) seen.add(text);
}

/** Those since the last call that are gone now. */
export function takePassingErrors(): string[] {
  const shown = seen.size > 0 ? shownErrors() : [];
  const gone = [...seen].filter((text) => !shown.includes(text));
  seen.clear();
  return gone;
}
