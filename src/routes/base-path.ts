// A project's files and routers name their routes without the base path under which the app is served.
import type { Route, Side } from '../model/index.js';
import { isHome } from './address.js';
import { commonLanding, type HeadAnswer, isMissing, isPage } from './answers.js';

const MAX_TRIES = 3;

const isFromProject = ({ origin }: Route): boolean => origin === 'files' || origin === 'router';

/** Where the home page redirects to a folder, and the project's routes exist only there, they move into it. */
export async function underBasePath(
  seeds: Route[],
  sides: Side[],
  ask: (side: Side, path: string) => Promise<HeadAnswer>,
  mayAsk: (path: string) => boolean,
): Promise<Route[]> {
  const answersFor = (path: string): Promise<HeadAnswer[]> =>
    Promise.all(sides.map((side) => ask(side, path)));
  const tries = seeds
    .filter((route) => isFromProject(route) && !route.pattern && !isHome(route.path) && mayAsk(route.path))
    .slice(0, MAX_TRIES);
  const base = tries.length > 0 && commonLanding(await answersFor('/'))?.replace(/\/$/, '');
  if (!base || /[?#]/.test(base)) return seeds;
  for (const { path } of tries) {
    if (!(await answersFor(path)).every(isMissing)) return seeds;
    if (!(await answersFor(`${base}${path}`)).some(isPage)) continue;
    return seeds.map((route) =>
      isFromProject(route) && !isHome(route.path)
        ? { ...route, path: `${base}${route.path}`, pattern: route.pattern && `${base}${route.pattern}` }
        : route,
    );
  }
  return seeds;
}
