// A drawer or a drop-down often has no links in the page until it is opened.
import { isShown, queryAll } from './roots.js';

const MENU_NAME =
  /^((open|toggle|show|main|mobile|site) )*(menu|navigation|nav|drawer|sidebar)( menu)?$|^[☰≡]$/i;
const MENU_CLASS = /(^|[\s_-])((ham)?burger|(navbar|nav|menu)[_-]?(toggler?|button|btn))($|[\s_-])/i;
const SITE_FRAME = 'header, nav, [role=banner], [role=navigation], [role=menubar]';
const DISCLOSES = '[aria-expanded=false], [aria-haspopup=menu], [aria-haspopup=true]';

const pressed = new WeakSet<Element>();

function opensMenu(button: HTMLElement): boolean {
  // Pressing these would send a form, leave the page or close a menu.
  if (button.closest('form, a[href]') || button.matches(':disabled, [aria-expanded=true]')) return false;
  const menu = document.getElementById(button.getAttribute('aria-controls') ?? '');
  if (menu?.querySelector('a[href]')) return false;
  return (
    (button.matches(DISCLOSES) && button.closest(SITE_FRAME) !== null) ||
    MENU_NAME.test((button.getAttribute('aria-label') ?? button.textContent).trim()) ||
    MENU_CLASS.test(`${button.id} ${button.getAttribute('class')}`)
  );
}

/** Presses the next button that opens a menu. False when none is left. */
export function openMenu(): boolean {
  const button = queryAll('button, [role=button]').find(
    (candidate) => !pressed.has(candidate) && opensMenu(candidate) && isShown(candidate),
  );
  if (!button) return false;
  pressed.add(button);
  // Some libraries open a menu as the pointer goes down.
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'])
    button.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, pointerType: 'mouse' }));
  button.dispatchEvent(new MouseEvent('click', { bubbles: true, composed: true, cancelable: true }));
  return true;
}
