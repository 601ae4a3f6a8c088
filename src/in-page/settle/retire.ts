import { native } from '../natives.js';
import { freezeTimers } from './timers.js';

let retired = false;

/** Registered before any of the page's own, so that it can keep these events from them. */
export function installRetirement(): void {
  for (const type of ['beforeunload', 'pagehide', 'visibilitychange']) {
    native.addEventListener(type, (event) => retired && event.stopImmediatePropagation(), true);
  }
}

export function retire(): { isHovered: boolean } {
  retired = true;
  freezeTimers(true);
  window.name = '';
  try {
    sessionStorage.clear();
    Storage.prototype.setItem = () => undefined;
  } catch {
    // A sandboxed frame has no storage to clear.
  }
  return { isHovered: document.querySelector('html:hover') !== null };
}
