// Whether a page says that it is loading.
import type { LoadingSign } from '../../model/page/agent.js';
import { oneLine, quote } from '../../text/text.js';
import { isShown, queryAll } from '../roots.js';

const PROGRESS = 'progress:indeterminate, [role=progressbar]:not([aria-valuenow], [aria-valuetext])';
const SKELETON =
  '[class*=skeleton i], [data-slot=skeleton], [class*=shimmer i], .animate-pulse, .placeholder-glow, .placeholder-wave';
const SPINNER = '[class*=spin i], [class*=loader i], [class*=loading i], [id*=spinner i], [id*=loader i]';
const LOADING_TEXT = /^ *(loading|please wait|fetching|connecting)([^.…\n]{0,30}(\.{3}|…))? *$/im;
/** A pulsing dot that says "live" is smaller. */
const MIN_SKELETON_WIDTH = 32;
/** A page that waits for its content says less than this. */
const FULL_PAGE_CHARACTERS = 200;

const isFull = (): boolean =>
  (document.querySelector('main') ?? document.body).innerText.length > FULL_PAGE_CHARACTERS;

function isSeen(element: Element): boolean {
  if (!isShown(element) || element.checkVisibility?.({ opacityProperty: true }) === false) return false;
  const { right, bottom } = element.getBoundingClientRect();
  return right + scrollX > 0 && bottom + scrollY > 0;
}

/** Many bars show an amount and lack `aria-valuenow`. */
const showsAmount = (bar: HTMLElement): boolean =>
  /\d/.test(bar.textContent) ||
  [bar, ...bar.querySelectorAll<HTMLElement>('[style]')].some(({ style }) =>
    /^(?!100%)[\d.]+%$/.test(style.width),
  );

/** A wrapper often keeps its class once the content is in it, and a glow behind the content pulses too. */
const isSkeleton = (element: HTMLElement): boolean =>
  !element.textContent.trim() &&
  !element.closest('svg') &&
  !/absolute|fixed/.test(getComputedStyle(element).position) &&
  !element.matches('img, i, :has(img, canvas, video, input)') &&
  element.getBoundingClientRect().width >= MIN_SKELETON_WIDTH;

const turnsForEver = (element: Element): boolean =>
  element.getAnimations({ subtree: true }).some(({ effect }) => effect?.getTiming().iterations === Infinity);

/** An empty region has no height yet. */
const isRendered = (element: Element): boolean =>
  element.getClientRects().length > 0 && getComputedStyle(element).visibility === 'visible';

function named(kind: string, element: Element): string {
  const label = oneLine(element.getAttribute('aria-label') ?? '');
  return label ? `${kind} ${quote(label, 40)}` : kind;
}

/** Spinners and words are only hints, since they are decoration or prose as often as not. */
export function loadingSign(withHints: boolean): LoadingSign | undefined {
  const bar = queryAll(PROGRESS).find((element) => isSeen(element) && !showsAmount(element));
  const busy = queryAll('[aria-busy=true i]').find(isRendered);
  if (bar) return { what: named('a progress bar', bar), mayBeDecoration: !busy && isFull() };
  if (busy) return { what: named('an aria-busy element', busy) };
  if (queryAll(SKELETON).some((element) => isSkeleton(element) && isSeen(element)))
    return { what: 'a skeleton' };
  if (!withHints) return undefined;
  if (
    queryAll(SPINNER).some(
      (element) => !element.textContent.trim() && isSeen(element) && turnsForEver(element),
    )
  )
    return { what: 'a spinner', isHint: true, mayBeDecoration: isFull() };
  const text = LOADING_TEXT.exec(document.body?.innerText ?? '')?.[0];
  return text ? { what: `the text ${quote(oneLine(text), 50)}`, isHint: true } : undefined;
}
