// Tells the requests that only read from those that may write.
import { endsSession, isDeletingAddress } from '../text/destructive.js';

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

export function isSafeRequest({
  method,
  url,
  body,
}: {
  method: string;
  url: string;
  body?: string;
}): boolean {
  if (isDestructiveAddress(url)) return false;
  if (/^(GET|HEAD|OPTIONS)$/.test(method)) return !isMutation(new URL(url).searchParams.get('query') ?? '');
  return method === 'POST' && isGraphqlQuery(body);
}
