import type { RoutePriority } from '../../model/index.js';

/** A route as a plan, a file, a router or a sitemap names it. Nothing shows yet that an app serves it. */
export interface DeclaredRoute {
  /** It may hold parameters, as `parseRoutePattern` reads them. */
  path: string;
  /** The page's old name, where a plan renames it. */
  sourcePath?: string;
  priority?: RoutePriority;
  /** The absolute paths of the files that make the page, as far as its declaration tells. */
  files: string[];
}

/** Told of each file that a source could not read. The source goes on with the others. */
export type Warn = (message: string) => void;

export const joinPath = (...parts: string[]): string =>
  `/${parts
    .flatMap((part) => part.split('/'))
    .filter(Boolean)
    .join('/')}`;

/** Keeps a name's own letters from being read as a query or a parameter. */
export const escapeName = (name: string): string => name.replace(/[%?#\\[\]:$]/g, encodeURIComponent);
