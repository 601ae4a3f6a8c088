// Finds a run's routes, breadth first. Visits overlap, but what they show is read in the order in which they
// were asked for, so the routes and their order never depend on timing.
import type { DroppedRoutes, Link, Route, RouteTemplate, Side } from '../model/index.js';
import { isLoginRoute, MAX_NAMED_DROPS } from '../model/index.js';
import { groupBy } from '../util/group-by.js';
import { addressKey, cleanRoute, isAction, isActionFor, isAsset, isHome } from './address.js';
import { createCoverage } from './coverage.js';
import { createGate, type RouteCandidate, type RouteGateInput } from './gate.js';
import { bySpecificity, shapeOf, toPattern } from './patterns.js';

/** How many addresses are asked for ahead of the one that is being decided. */
const LOOKAHEAD = 3;

/** What the visits to one route showed. */
export interface PageLinks {
  links: Link[];
  landings: { side: Side; path: string }[];
  /** Every app asked for a login in place of the page. */
  needsLogin?: boolean;
}

export interface CrawlNeeds {
  /** False once the crawl has no more use for links. */
  isNeeded(): boolean;
  /** Lets a visit that waits for its turn keep only the links that matter. */
  isNew(link: Link): boolean;
}

export interface CrawlInput extends RouteGateInput {
  /** These are routes whatever the apps answer. */
  listed: Route[];
  templates: RouteTemplate[];
  /** What the other sources declare. */
  seeds: Route[];
  /** The login's form, and where it led. Each has its own user. */
  loginPages?: Route[];
  /** A baseline's routes, which are checked even where nothing leads to them any more. */
  remembered: Route[];
  followsLinks: boolean;
  /** Told of each route once, in order. */
  visit(route: Route, needs: CrawlNeeds): Promise<PageLinks>;
}

/** Returns what it left out. */
export async function crawl(input: CrawlInput): Promise<DroppedRoutes[]> {
  const { listed, seeds, loginPages = [], settings, followsLinks } = input;
  const coverage = createCoverage();
  const gate = createGate(input, coverage);
  const patterns = createPatternBook(input.templates, seeds);
  const isNeeded = (): boolean => followsLinks || patterns.lacksListedExample();

  /** Each path with its user. */
  const taken = new Map<string, string | undefined>();
  // An app that guards its pages by script turns a stranger away only in the browser, so after the route was taken.
  const [turnedAway, secondTries] = [new Set<string>(), new Map<string, RouteCandidate>()];
  const approvedAs = groupBy(input.remembered, ({ path }) => path);
  const visits: (RouteCandidate & { seen: Promise<PageLinks> })[] = [];
  const outside = new Set<string>();
  const waiting = new Map<string, RouteCandidate>();

  function isNew({ url, besideApp }: Link, user?: string): boolean {
    if (!url.startsWith('/')) return false;
    const path = cleanRoute(url);
    return besideApp === true || !taken.has(path) || (user !== undefined && taken.get(path) === undefined);
  }

  /** A page that a baseline has as a stranger's stays one, unless the scenario names a user for all. */
  function withUser(route: Route, user = settings.as): Route {
    const wasPublic = settings.as === undefined && approvedAs.get(route.path)?.every(({ as }) => !as);
    const keepsOwn = user === undefined || route.as !== undefined || route.origin === undefined;
    return keepsOwn || wasPublic || isLoginRoute(route.path) ? route : { ...route, as: user };
  }

  function take(candidate: RouteCandidate): void {
    const { route } = candidate;
    taken.set(route.path, route.as);
    const seen = input.visit(route, { isNeeded, isNew: (link) => isNew(link, route.as) });
    // It is awaited in its turn.
    seen.catch(() => undefined);
    visits.push({ ...candidate, seen });
  }

  async function offer(candidates: RouteCandidate[], mayWait = true): Promise<void> {
    for (const [index, offered] of candidates.entries()) {
      for (const next of candidates.slice(index + 1, index + 1 + LOOKAHEAD))
        gate.prepare(patterns.apply(next));
      const { close, ...candidate } = patterns.apply(offered);
      const { route } = candidate;
      if (taken.has(route.path)) close?.();
      if (route.as && taken.has(route.path) && !isActionFor(route.as, route.path, candidate.link?.text))
        secondTries.set(route.path, secondTries.get(route.path) ?? candidate);
      if (taken.has(route.path) || (candidate.link && !isNeeded())) continue;
      const decision = await gate.decide(candidate, mayWait);
      if (decision === 'route') {
        close?.();
        take(candidate);
      } else if (decision === 'later') {
        if (!waiting.has(route.path)) waiting.set(route.path, offered);
      } else if (decision === 'misnamed') {
        await offer([{ ...offered, keepsName: true }], mayWait);
      } else if (decision !== 'no' && !offered.isLanding) {
        const landing = {
          path: cleanRoute(decision.instead),
          origin: route.origin,
          priority: route.priority,
        };
        await offer([{ ...offered, isLanding: true, route: withUser(landing, route.as) }], mayWait);
      }
    }
  }

  async function readVisits(): Promise<void> {
    for (let visit = visits.shift(); visit; visit = visits.shift()) {
      const { route, depth } = visit;
      const { links, landings, needsLogin } = await visit.seen;
      if (needsLogin && route.as === undefined) turnedAway.add(route.path);
      for (const { side, path } of landings) coverage.cover(path, [side]);
      if (!isNeeded()) continue;
      for (const { url, besideApp } of links)
        if (besideApp && !isAsset(url) && !isAction(url)) outside.add(cleanRoute(url));
      const found = links
        .filter((link) => !link.besideApp && isNew(link, route.as))
        .map(({ url, text }): RouteCandidate => ({
          route: withUser({ path: cleanRoute(url), origin: 'crawl', priority: 'medium' }, route.as),
          depth: depth + 1,
          link: { from: route.path, text },
        }));
      // A crawl that only seeks examples may end with these, and spare the others.
      await offer(found.filter((candidate) => patterns.apply(candidate).isListed));
      if (isNeeded()) await offer(found);
    }
  }

  async function exhaust(): Promise<void> {
    while (visits.length > 0 || waiting.size > 0) {
      await readVisits();
      const next = [...waiting.values()];
      waiting.clear();
      await offer(next, false);
      for (const [path, candidate] of secondTries) if (turnedAway.delete(path)) take(candidate);
    }
  }

  for (const route of listed) {
    for (const path of [route.path, route.sourcePath ?? route.path]) coverage.cover(path);
    patterns.noteRoute(route);
    take({ route, depth: 0 });
  }
  const declared = seeds.flatMap((route) => (route.pattern ? [] : [{ route: withUser(route), depth: 0 }]));
  declared.push(...loginPages.map((route) => ({ route, depth: 0 })));
  // An app may do without a home page only where something else is known of it.
  const isAlone =
    listed.length === 0 && [...seeds, ...loginPages].every(({ path, pattern }) => !pattern && isHome(path));
  await offer(
    declared.map((candidate) => ({
      ...candidate,
      isCertain: isAlone || candidate.route.origin === 'storybook',
    })),
  );
  await exhaust();
  if (isNeeded() && !followsLinks)
    await offer([{ route: withUser({ path: '/', origin: 'crawl', priority: 'medium' }), depth: 0 }]);
  await exhaust();
  const guesses = patterns.guessTheRest(settings.samples);
  await offer(guesses.map((route) => ({ route: withUser(route), depth: 0, isListed: !route.origin })));
  await exhaust();
  // These come last and lead nowhere, or each approval would let the next crawl reach further.
  for (const route of input.remembered.filter(({ path }) => !taken.has(path))) {
    coverage.undrop(route.path);
    take({ route, depth: 0 });
  }
  await Promise.all(visits.map(({ seen }) => seen));
  // These start from the host, and so may be spelled as a route is.
  const paths = [...outside].slice(0, MAX_NAMED_DROPS);
  const beside: DroppedRoutes[] =
    followsLinks && outside.size > 0 ? [{ reason: 'outside', count: outside.size, paths }] : [];
  return [...coverage.dropped(), ...beside];
}

// Keeps track of which patterns have a route that stands for them.

interface PatternBook {
  /** The candidate as the pattern that it fits would have it. `close` notes that it became that pattern's route. */
  apply(candidate: RouteCandidate): RouteCandidate & { close?: () => void };
  noteRoute(route: Route): void;
  lacksListedExample(): boolean;
  /** A route from samples for each pattern that no address fitted. */
  guessTheRest(samples: Record<string, string>): Route[];
}

function createPatternBook(templates: RouteTemplate[], seeds: Route[]): PatternBook {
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
      if (route.origin)
        return { ...candidate, route: { ...route, as: candidate.route.as }, close, isListed: false };
      if (pattern.isOpen) return { ...candidate, route, close, isListed: true };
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
