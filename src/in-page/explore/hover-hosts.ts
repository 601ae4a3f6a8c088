// Finds the elements that show a control only while the pointer is on them, as a row does its buttons.
import { ancestorsOf } from '../flow/visible-text.js';
import { forEachRule } from '../states/rules.js';
import { isListenedTo, listenerOf } from './listeners.js';

const MAX_LEVELS = 6;
const HOVER = /(?<!\\):hover(?![\w-])/g;
const BUTTONS = 'button, [role=button], [type=checkbox], a[href="#"], a[href^="javascript:"], [onclick]';
/** A script opens these, and most pages have one. The style rules are slow to search. */
const OPENED_OTHERWISE = 'dialog, .modal, [role$=dialog], [role=tabpanel], [hidden], [aria-hidden=true]';

const holdsControl = (hidden: Element): boolean =>
  !hidden.matches(OPENED_OTHERWISE) &&
  (isListenedTo(hidden, 'click') ||
    [hidden, ...hidden.querySelectorAll(BUTTONS)].some(
      (one) => one.matches(BUTTONS) && listenerOf(one, ['click']) !== undefined,
    ));

/** Each with `:scope` in the place of `:hover`. */
function revealingSelectors(): string[] {
  const selectors = new Set<string>();
  forEachRule(({ style: { display, visibility, opacity }, selector }) => {
    if (!(display && display !== 'none') && visibility !== 'visible' && !parseFloat(opacity)) return;
    const written = selector();
    const scoped = written.replace(HOVER, ':scope');
    if (scoped !== written && CSS.supports(`selector(:is(${scoped}))`)) selectors.add(`:is(${scoped})`);
  });
  return [...selectors];
}

export function hoverHosts(hidden: Element[]): Set<Element> {
  const holders = matchMedia('(hover: hover)').matches ? hidden.filter(holdsControl) : [];
  const selector = holders.length > 0 ? revealingSelectors().join() : '';
  if (selector === '') return new Set();
  const shows = (scope: Element, holder: Element): boolean =>
    [...scope.querySelectorAll(selector)].includes(holder);
  // A rule may also have selectors with no `:hover`, which match whatever the scope.
  const hosts = holders.flatMap((holder) =>
    holder.matches(selector.replaceAll(':scope', ':not(*)'))
      ? []
      : (ancestorsOf(holder)
          .slice(1, MAX_LEVELS + 1)
          .find((at) => shows(at, holder)) ?? []),
  );
  return new Set(hosts);
}
