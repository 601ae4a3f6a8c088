import { escapeRegExp } from '../text/text.js';
import type { RoutePattern } from './route-pattern.js';
import { readableUrl } from './url.js';

const QUERY = /\?[^#]*/g;
/** The opposite of fillRoutePattern: gives the values of a path that fits. A query or a last slash does not matter. */
export function routeMatcher(pattern: RoutePattern): (path: string) => Map<string, string> | undefined {
  const names: string[] = [];
  let source = '';
  for (const part of pattern) {
    if (typeof part === 'string') {
      source += escapeRegExp(readableUrl(part.replace(QUERY, '')));
      continue;
    }
    names.push(part.name);
    const value = part.catchAll ? '([^#]+?)' : '([^/#]+?)';
    if (!part.optional) source += value;
    else source = source.endsWith('/') ? `${source.slice(0, -1)}(?:/${value})?` : `${source}${value}?`;
  }
  const fits = new RegExp(`^${source.replace(/\/$/, '')}/?$`);
  return (path) => {
    const match = fits.exec(readableUrl(path.replace(QUERY, '')));
    return match ? new Map(names.map((name, index) => [name, match[index + 1] ?? ''])) : undefined;
  };
}
