// The report's keys. reports-templates/html/keys.hbs lists them for the reader.
import { currentItem, moveBy } from './cursor.js';
import { approveCurrent, askForReason, toggleCurrent, toggleShown, undo } from './decisions.js';
import { one } from './dom.js';
import { focusSearch } from './filters.js';
import { nextView } from './viewer.js';

const KEYS = new Map<string, () => void>([
  ['j', () => moveBy(1)],
  ['k', () => moveBy(-1)],
  ['v', () => nextView(currentItem())],
  ['x', toggleCurrent],
  ['X', toggleShown],
  ['a', askForReason],
  ['u', undo],
  ['p', approveCurrent],
  ['/', focusSearch],
  ['?', () => one('#keys')?.togglePopover()],
]);

const TYPED_IN = 'input:is([type=search], [type=text]), select, textarea';

export function enableKeys(): void {
  document.addEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    if (ctrlKey || metaKey || altKey || !(target instanceof HTMLElement)) return;
    if (target.matches(TYPED_IN)) {
      if (key !== 'Escape') return;
      // Else the browser would empty the search.
      event.preventDefault();
      target.blur();
      return one('.item.current summary')?.focus({ preventScroll: true });
    }
    const act = KEYS.get(key);
    if (!act) return;
    event.preventDefault();
    act();
  });
}
