// Keeps track of which patterns have a route that stands for them.
import type { Route, RouteTemplate } from '../model/index.js';
import { groupBy } from '../util/group-by.js';
import { addressKey, isHome } from './address.js';
import type { RouteCandidate } from './gate.js';
import { bySpecificity, shapeOf, toPattern } from './patterns.js';

export interface PatternBook {
  /** The candidate as the pattern that it fits would have it. `close` notes that it became that pattern's route. */
  apply(candidate: RouteCandidate): RouteCandidate & { close?: () => void };
  noteRoute(route: Route): void;
  lacksListedExample(): boolean;
  /** A route from samples for each pattern that no address fitted. */
  guessTheRest(samples: Record<string, string>): Route[];
}

export function createPatternBook(templates: RouteTemplate[], seeds: Route[]): PatternBook {
  const listed = templates.toSorted(bySpecificity).map(toPattern);
  const shapes = groupBy(
    seeds.filter(({ pattern }) => pattern),
    ({ path }) => shapeOf(path),
  );
  const declared = [...shapes.values()]
    .map(([route]) => ({ route, values: {}, isOpen: true }))
    .sort(bySpecificity)
    .map(toPattern);
  const fixed = new Set(
    seeds
      .filter(({ origin, pattern }) => !pattern && origin !== 'sitemap')
      .map(({ path }) => addressKey(path)),
  );
  // A page with a file or an entry of its own, such as /products/new, is no example of /products/:id.
  const mayFit = ({ path, guessed }: Route): boolean =>
    !guessed && !isHome(path) && !fixed.has(addressKey(path));

  function noteRoute(route: Route): void {
    const pattern = mayFit(route) ? declared.find((candidate) => candidate.fit(route.path)) : undefined;
    if (pattern) pattern.isOpen = false;
  }

  function apply(candidate: RouteCandidate): RouteCandidate & { close?: () => void } {
    if (candidate.keepsName || !mayFit(candidate.route)) return candidate;
    for (const pattern of [...listed.filter(({ isOpen }) => isOpen), ...listed, ...declared]) {
      const route = pattern.fit(candidate.route.path);
      if (!route) continue;
      const close = (): void => {
        pattern.isOpen = false;
        noteRoute(route);
      };
      if (route.origin || pattern.isOpen) return { ...candidate, route, close, isListed: !route.origin };
      // A listed pattern's settings are for its own routes, but its rename holds for all that fit.
      const { path, sourcePath } = route;
      if (sourcePath)
        return {
          ...candidate,
          close,
          route: { ...candidate.route, path, sourcePath, pattern: route.pattern },
        };
    }
    return candidate;
  }

  return {
    apply,
    noteRoute,
    lacksListedExample: () => listed.some(({ isOpen }) => isOpen),
    guessTheRest(samples) {
      const open = [...listed, ...declared].filter(({ isOpen }) => isOpen);
      for (const pattern of open) pattern.isOpen = false;
      return open.flatMap((pattern) => pattern.guess(samples) ?? []);
    },
  };
}
