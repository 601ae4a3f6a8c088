// Keeps an open page from writing, and from being left, while uiv operates it by itself.
import type { RequestStart } from '../browser/port.js';
import { AGENT, type HeldMessage } from '../model/index.js';
import { isDestructiveAddress, isSafeRequest } from '../url/safe-request.js';
import { ask } from './agent.js';
import { acrossNavigation } from './settle.js';
import { requestKey, type Visit } from './visit.js';

export const CANNOT_HOLD_WRITES = 'this browser cannot hold back writes';

/** What did not happen. The address is whole and the body as it was sent, so neither may be stored as it is. */
export interface Held {
  kind: 'write' | 'navigation' | 'pop-up' | 'download';
  /** `SEND` for a socket's message. */
  method: string;
  /** Of a download, its file name. */
  url: string;
  body?: string;
  /** Nothing waits for its answer. */
  isBeacon?: boolean;
}

export interface HeldWrites {
  /** All since the last call. */
  take(): Promise<Held[]>;
}

const asHeld = ({ channel, url, body }: HeldMessage): Held =>
  channel === 'pop-up'
    ? { kind: 'pop-up', method: 'GET', url }
    : {
        kind: 'write',
        method: channel === 'socket' ? 'SEND' : 'POST',
        url,
        body,
        isBeacon: channel === 'beacon',
      };

const guards = new WeakMap<Visit, Promise<HeldWrites>>();

async function startGuard(visit: Visit, writes: boolean): Promise<HeldWrites> {
  const sentOnLoading = new Set(visit.sent);
  const held: Held[] = [];
  function allows(request: RequestStart): boolean {
    // A service worker goes on asking after the release.
    if (!guards.has(visit)) return true;
    const { method, url, body, type } = request;
    const reads = isSafeRequest(request);
    const isLetThrough = writes && !isDestructiveAddress(url);
    if (reads ? type !== 'document' : isLetThrough || sentOnLoading.has(requestKey(request))) return true;
    held.push({ kind: reads ? 'navigation' : 'write', method, url, body });
    return false;
  }
  await visit.guard(
    Promise.resolve(
      visit.tab.holdWrites?.({
        allows,
        downloaded: (url) => held.push({ kind: 'download', method: 'GET', url }),
        preload: `${AGENT}.call('holdWrites', [${writes}])`,
      }),
    ),
  );
  await visit.inEveryFrame((frame) => ask(frame, 'holdWrites', writes));
  return {
    async take() {
      const inPage = await acrossNavigation(visit, () =>
        visit.inEveryFrame((frame) => ask(frame, 'takeHeld')),
      );
      return [...held.splice(0), ...(inPage ?? []).flat().map(asHeld)];
    },
  };
}

/**
 * Until the visit ends or `leavePage`, only reads and what the page has sent so far leave the browser, and the top frame
 * keeps its document. `writes` lets writes through, but for those that sign out or delete. Undefined in an engine that
 * cannot.
 */
export async function holdWrites(visit: Visit, { writes = false } = {}): Promise<HeldWrites | undefined> {
  if (!visit.tab.holdWrites) return undefined;
  if (!guards.has(visit)) guards.set(visit, startGuard(visit, writes));
  return guards.get(visit);
}

/** For a page that is to be loaded again as on a first visit. What it sends as it is left is still held back. */
export async function leavePage(visit: Visit): Promise<void> {
  await visit.guard(visit.tab.leavePage?.() ?? visit.tab.goto('about:blank'));
  guards.delete(visit);
}
