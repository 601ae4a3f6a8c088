// Scrolls the lists that draw only the rows which are in view.
import { pageScroller } from '../roots.js';
import { allElements, linesOf, textReader } from './visible-text.js';

const MIN_HEIGHT_PX = 100;
/** Of a pane's height. The rest overlaps, so that no row is passed over. */
const STRIDE = 0.9;

export const isPane = (element: Element): boolean =>
  element.clientHeight > MIN_HEIGHT_PX &&
  element.scrollHeight > element.clientHeight + 1 &&
  /auto|scroll/.test(getComputedStyle(element).overflowY);

/** False where it is at its end. */
function scrollOn(pane: Element): boolean {
  const from = pane.scrollTop;
  pane.scrollTo({ top: from + Math.min(pane.clientHeight, innerHeight) * STRIDE, behavior: 'instant' });
  return pane.scrollTop > from;
}

/** Moves the page and each of its panes on by one screen, or back to the top. False where none could move. */
export function scrollPanes(to: 'top' | 'further'): boolean {
  const panes = [...new Set([pageScroller(), ...allElements().filter(isPane)])];
  if (to === 'further') return panes.map(scrollOn).includes(true);
  const scrolled = panes.filter(({ scrollTop }) => scrollTop > 0);
  for (const pane of scrolled) pane.scrollTo({ top: 0, behavior: 'instant' });
  return scrolled.length > 0;
}

/** The lines that a pane has drawn. It is then moved on by one screen. */
export const readRows = (pane: Element): { rows: string[]; hasMore: boolean } => ({
  rows: linesOf(textReader()(pane)),
  hasMore: scrollOn(pane),
});
