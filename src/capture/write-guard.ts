// Keeps an open page from writing, and from being left, while uiv operates it by itself.
import type { RequestStart } from '../browser/port.js';
import { AGENT, type HeldMessage } from '../model/index.js';
import { endsSession, isDeletingAddress } from '../text/destructive.js';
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

const STATIC_FILE = /\.(m?js|css|map|svg|png|jpe?g|gif|webp|avif|ico|woff2?|ttf)$/i;

const withoutLiterals = (document: string): string =>
  document.replace(/"""[^]*?"""|"(\\.|[^"\\])*"|#.*/g, '');
const isMutation = (document: string): boolean => /(^|\})[\s,]*mutation\b/.test(withoutLiterals(document));

/** A persisted operation has no document, and so may be a mutation. */
function isGraphqlQuery(body = ''): boolean {
  const isQuery = (document: unknown): boolean =>
    typeof document === 'string' &&
    /^\s*((query|fragment)\b[^{]*)?\{\s*[\w.]/.test(withoutLiterals(document)) &&
    !isMutation(document);
  try {
    const operations = [JSON.parse(body)].flat() as ({ query?: unknown } | null)[];
    return operations.length > 0 && operations.every((operation) => isQuery(operation?.query));
  } catch {
    return /^\s*query\b/.test(body) && isQuery(body);
  }
}

/** Whether even a GET of it may sign out or delete. */
export function isDestructiveAddress(url: string): boolean {
  const { pathname, search, searchParams } = new URL(url);
  if (STATIC_FILE.test(pathname)) return false;
  const action = ['action', 'do'].map((name) => searchParams.get(name) ?? '').join(' ');
  return (
    endsSession(`${pathname} ${action}`) || searchParams.has('logout') || isDeletingAddress(pathname + search)
  );
}

export function isRead({ method, url, body }: Pick<RequestStart, 'method' | 'url' | 'body'>): boolean {
  if (isDestructiveAddress(url)) return false;
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) return !isMutation(new URL(url).searchParams.get('query') ?? '');
  return method === 'POST' && isGraphqlQuery(body);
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
    const { method, url, body, type } = request;
    const reads = isRead(request);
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
 * Until the visit ends, only reads and what the page has sent so far leave the browser, and the top frame keeps its
 * document. `writes` lets writes through, but for those that sign out or delete. Undefined in an engine that cannot.
 */
export async function holdWrites(visit: Visit, { writes = false } = {}): Promise<HeldWrites | undefined> {
  if (!visit.tab.holdWrites) return undefined;
  if (!guards.has(visit)) guards.set(visit, startGuard(visit, writes));
  return guards.get(visit);
}
