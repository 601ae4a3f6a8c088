// Chooses the routes to measure. It goes by their paths alone, so that every shard chooses the same.
import { globMatcher } from '../../url/url-glob.js';
import { pageIdentity } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';
import type { Route, RoutePriority } from '../scenario/scenario.js';

/** Up to so many routes are all measured. */
const FEW = 5;
const MAX_TEMPLATES = 10;
/** So many pages in one folder are taken for one kind. */
const SIBLINGS = 3;
const PRIORITIES: RoutePriority[] = ['critical', 'high', 'medium', 'low'];

export interface Chosen {
  route: Route;
  chosenAs?: string;
}

/** `/about` names `/about/` and `/about.html` too. */
export function perfRouteMatcher(globs: string[]): (route: Route) => boolean {
  const matches = globMatcher(globs);
  const named = new Set(globs.filter((glob) => !glob.includes('?')).map(pageIdentity));
  return ({ path, pattern }) =>
    globs.includes(path) || matches(path) || named.has(pageIdentity(path)) || globs.includes(pattern ?? '');
}

/** The path, with `*` for each part that holds a number. */
const shapeOf = (path: string): string =>
  pageIdentity(path).replace(/(?<=\/)(\d[^/]*|[^/]*\d{3}[^/]*)/g, '*');

const folderOf = (shape: string): string => shape.slice(0, shape.lastIndexOf('/'));

function templatesOf(routes: Route[]): Map<string, [Route, ...Route[]]> {
  const folders = groupBy(routes, ({ path }) => folderOf(shapeOf(path)));
  return groupBy(routes, ({ path, pattern }) => {
    const shape = shapeOf(path);
    const folder = folderOf(shape);
    // The pages at the top of a site have little in common.
    return (
      pattern ?? (folder !== '' && (folders.get(folder)?.length ?? 0) >= SIBLINGS ? `${folder}/*` : shape)
    );
  });
}

const rankOf = ({ path, priority, guessed }: Route): number =>
  pageIdentity(path) === '/' ? -1 : 2 * PRIORITIES.indexOf(priority) + Number(guessed ?? false);

/** In the order of `routes`. A route with budgets of its own is always among them. */
export function chooseRoutes(routes: Route[], globs: string[]): Chosen[] {
  if (globs.length > 0) {
    const isNamed = perfRouteMatcher(globs);
    return routes.filter((route) => route.budgets || isNamed(route)).map((route) => ({ route }));
  }
  const pages = routes.filter(({ expect, budgets }) => budgets || (expect?.status ?? 0) < 400);
  if (pages.length <= FEW) return pages.map((route) => ({ route }));

  const reasons = new Map<Route, string>();
  for (const route of pages) {
    if (route.priority === 'critical') reasons.set(route, 'a critical route');
    else if (route.budgets) reasons.set(route, 'a route with budgets of its own');
  }
  const open = [...templatesOf(pages)]
    .filter(([, same]) => !same.some((route) => reasons.has(route)))
    .map(([template, same]) => ({
      template,
      count: same.length,
      route: same.toSorted((a, b) => rankOf(a) - rankOf(b))[0] ?? same[0],
    }))
    .sort((a, b) => rankOf(a.route) - rankOf(b.route) || b.count - a.count);
  for (const { template, count, route } of open.slice(0, MAX_TEMPLATES))
    reasons.set(route, count > 1 ? `one of ${count} routes like ${template}` : 'the only route of its kind');
  return pages
    .filter((route) => reasons.has(route))
    .map((route) => ({ route, chosenAs: reasons.get(route) }));
}
