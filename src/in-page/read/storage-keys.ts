import type { Reading } from '../../model/page/agent.js';

const MAX_KEYS = 200;

function keysOf(store: 'localStorage' | 'sessionStorage'): string[] {
  try {
    return Object.keys(window[store]).sort().slice(0, MAX_KEYS);
  } catch {
    // A sandboxed page may not have storage.
    return [];
  }
}

export const readStorageKeys = (): Reading['storage'] => ({
  localStorage: keysOf('localStorage'),
  sessionStorage: keysOf('sessionStorage'),
});
