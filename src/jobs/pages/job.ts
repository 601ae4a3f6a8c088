// The pages of a run: each route at each viewport, in each engine. It finds the routes as it checks them.
import { readMenuLinks } from '../../capture/menu-links.js';
import type { PageSettings } from '../../capture/visit-page.js';
import { enabledChecks, partsNeeded } from '../../checks/index.js';
import { absenceOf, landingOf } from '../../checks/load/load-failure.js';
import { viewOf } from '../../checks/load/made-up-path.js';
import { checkContext } from '../../judge/context.js';
import { type Discovery, summariseRoutes, withoutAbsent } from '../../judge/discovery.js';
import { skippedPage } from '../../judge/judged-page.js';
import { type Capture, type Link, type Pair, type Route, type Side } from '../../model/index.js';
import { NO_REFERENCE } from '../../reference/reference.js';
import { isHome } from '../../routes/address.js';
import type { CrawlNeeds, PageLinks } from '../../routes/crawl.js';
import { type Archive, readPair } from '../../store/captures.js';
import { screenshotFile } from '../../store/file-name.js';
import { plural } from '../../text/text.js';
import { untilAborted } from '../../util/deadline.js';
import { groupBy } from '../../util/group-by.js';
import { createGrowingPool, type Pool } from '../../util/pool.js';
import {
  firstEngine,
  type PageContext,
  type Progress,
  type UserContext,
  type UserSessions,
} from '../context.js';
import * as discover from '../discovery/job.js';
import { emptyDiscovery, linksOf, needsDiscovery, noRoutes, routeFilterOf, warn } from '../discovery/job.js';
import { urlOn } from '../discovery/stories.js';
import { flowJobsOf } from '../flows/plan.js';
import { checkPage, judgeCaptures, type Subject } from '../pipeline/check-page.js';
import { explainAlone } from '../pipeline/explain.js';
import {
  capturesOf,
  clockStart,
  openBeside,
  type OpenPage,
  type OpenPair,
  saveAs,
} from '../pipeline/open.js';
import { recheckBy, unlessConfirmed } from '../pipeline/recheck.js';
import { type PageJob, pageJobsOf, type Planning, type Results } from '../plan.js';
import { atBetterClock } from './clock.js';
import { createIdentifier, type HomeViews } from './identify.js';
import { createPageCache, type PageCache } from './page-cache.js';

/** The pages of the listed routes. Discovery may add more. */
export function plan(planning: Planning): PageJob[] {
  const { scenario } = planning;
  if (scenario.pages === 'none') return [];
  const routes = scenario.routes.filter(routeFilterOf(scenario));
  if (routes.length === 0 && !needsDiscovery(scenario) && flowJobsOf(scenario).length === 0)
    throw noRoutes(scenario);
  return routes.flatMap((route) => planRoute(planning, route));
}

function planRoute({ scenario, plan, results }: Planning, route: Route): PageJob[] {
  const jobs = plan.take('page', pageJobsOf(scenario, route));
  for (const job of jobs) skip(job, results);
  return jobs;
}

export const skip = ({ place }: PageJob, results: Results): void => results.page(skippedPage(place));

export async function judge(
  { place, route, viewport }: PageJob,
  archive: Archive,
  results: Results,
): Promise<void> {
  const context = checkContext(archive.scenario, route, viewport);
  results.page(await judgeCaptures(archive, await readPair(archive, place), context));
}

/** Hears of each page as the reference shows it, or the target where there is none. */
export type OnPage = (route: Route, capture: Capture) => void;

export async function run(
  context: UserContext & Planning,
  listedJobs: PageJob[],
  progress: Progress,
  onPage?: OnPage,
): Promise<string> {
  const { scenario, results, signal } = context;
  const discovery = emptyDiscovery(scenario);
  results.about({ discovery });
  const seeds = await discover.plan(context, discovery);

  const listed = new Set(scenario.routes);
  const jobsByRoute = groupBy(listedJobs, ({ route }) => route);
  const pool = createGrowingPool(scenario.workers, signal);
  const visit = createVisitor(context, discovery, pool, onPage);
  let [planned, checked] = [0, 0];
  const count = progress.counter('pages', () => planned);

  const crawling = discover.run(context, seeds, discovery, async (route, isWanted, needs) => {
    const own = !isWanted
      ? []
      : listed.has(route)
        ? (jobsByRoute.get(route) ?? [])
        : planRoute(context, route);
    // The shard that checks a route must find the same links as those that only scout it. A narrow window may have
    // links of its own; another engine has not.
    const showsLinks = ({ place }: PageJob): boolean => place.browser === firstEngine(context);
    const jobs = own.length > 0 || !needs.isNeeded() ? own : pageJobsOf(scenario, route).filter(showsLinks);
    planned += jobs.length;
    checked += own.length;
    const found = await Promise.all(
      jobs.map(async (job) => {
        const links = await visit(job, own.length > 0, needs);
        if (links) count();
        return links && showsLinks(job) ? [links] : [];
      }),
    );
    return {
      links: found.flat().flatMap(({ links }) => links),
      landings: found.flat().flatMap(({ landings }) => landings),
      needsLogin: found.flat().some(({ needsLogin }) => needsLogin),
    };
  });
  await untilAborted(untilAborted(crawling, pool.failure), signal);

  const { total = 0, origins = {}, dropped } = summariseRoutes(discovery) ?? {};
  if (total === 0 && flowJobsOf(scenario).length > 0) return 'none';
  if (total === 0) throw noRoutes(scenario, dropped);
  const sources = Object.entries(origins).map(([origin, number]) => `${number} from ${origin}`);
  const routes = `${plural(total, 'route')} (${sources.join(', ')})`;
  if (checked === 0) return routes;
  const done = withoutAbsent(results.outcome().pages, discovery).filter(
    ({ place }) => place.flow === undefined,
  );
  return `${plural(done.length, 'page')} done${scenario.discover ? `, on ${routes}` : ''}`;
}

/** A page that is not `checked` is visited only for its links, and leaves nothing in the run folder. */
function createVisitor(
  context: UserContext & Planning,
  discovery: Discovery,
  pool: Pool,
  onPage?: OnPage,
): (job: PageJob, checked: boolean, needs: CrawlNeeds) => Promise<PageLinks | undefined> {
  const { scenario, reference, results } = context;
  const isLive = reference.kind === 'source';
  const scouting: PageContext = {
    ...context,
    reference: isLive ? reference : NO_REFERENCE,
    scenario: { ...scenario, checks: { ...scenario.checks, enabled: ['load'] } },
  };
  // A registry's routes were pages when it was written, so one that no app has now is lost.
  const demanded = new Set(scenario.routes.filter(({ guessed }) => !guessed));
  const identify = createIdentifier(context);
  const cacheOf = createPageCache(context);
  let homeViews: Promise<HomeViews> | undefined;
  /** By user. */
  const firstRoutes = new Map<string | undefined, Route>();

  return (job, checked, needs) => {
    const { route, place } = job;
    const earlierHome = homeViews;
    const isFirstHome = !homeViews && context.browsers.has(place.browser) && isHome(route.path);
    // A site shows a user the same menus on every page, so one page's are enough.
    if (!firstRoutes.has(route.as)) firstRoutes.set(route.as, route);
    const opensMenus = route === firstRoutes.get(route.as) || isHome(route.path);
    const readsMenus = (): boolean => opensMenus && needs.isNeeded();
    const views: HomeViews = {};
    const inMenus: Record<Side, Link[]> = { source: [], target: [] };
    let found: PageLinks = { links: [], landings: [] };

    async function identifyPages(pages: OpenPair): Promise<Pair | undefined> {
      const pair = await identify(job, capturesOf(pages), earlierHome);
      for (const capture of [pair.reference, pair.target])
        if (isFirstHome && capture) views[capture.side] = viewOf(capture);
      found = linksOf(pages, needs);
      onPage?.(route, (isLive && pair.reference) || pair.target);
      // Only the run that checks a page knows its baseline.
      const mayBeAbsent = (checked || reference.kind !== 'baseline') && !demanded.has(route);
      const reason = mayBeAbsent ? absenceOf(pair, route) : undefined;
      if (reason) discovery.absent.push({ place, reason });
      found.needsLogin = reason === 'needs-login';
      return checked && !reason ? pair : undefined;
    }

    async function readMenus({ capture, visit }: OpenPage): Promise<void> {
      const isOnApp = !capture.navigation.failure && landingOf(capture).startsWith('/');
      if (visit && readsMenus() && isOnApp) inMenus[capture.side] = await readMenuLinks(visit);
    }

    const visiting = pool.add(async () => {
      if ((!checked && !needs.isNeeded()) || !context.browsers.has(place.browser)) return undefined;
      const sessions = await context.sessions.of(place.as, place.browser);
      if (!sessions) return undefined;
      const own = checked ? context : scouting;
      const subject = await routeSubject(own, job, sessions, readMenus);
      // The links in a menu show only in a browser.
      const cache = checked && !readsMenus() ? cacheOf(job, subject.context) : undefined;
      const page = await checkPage(own, {
        ...(cache ? withCache(subject, cache) : subject),
        identify: identifyPages,
        endsAtClose: () => !readsMenus(),
      });
      for (const { side, path } of isFirstHome && needs.isNeeded() ? found.landings : [])
        if (/^https?:/.test(path))
          warn(
            discovery,
            `The ${side}'s home page redirects to another site, ${new URL(path).origin}, whose links are not followed. If that is the app, give its URL.`,
          );
      // What a page shows while everything is being stopped is no evidence.
      context.signal.throwIfAborted();
      if (page) results.page(page);
      return { ...found, links: [...found.links, ...inMenus.source, ...inMenus.target] };
    });
    if (isFirstHome) homeViews = Promise.allSettled([visiting]).then(() => views);
    return visiting;
  };
}

const withCache = (subject: Subject, cache: PageCache): Subject => ({
  ...subject,
  open: async () => (await cache.read()) ?? subject.open(),
  close: (pages) => cache.watch(pages).then(() => subject.close(pages)),
  async recheck(pair, unconfirmed) {
    const rechecked = await subject.recheck(pair, unconfirmed);
    await cache.write(rechecked);
    return rechecked;
  },
});

/** How the pipeline opens a route. `lastUse` has each page just before it is closed, and may change it. */
async function routeSubject(
  run: PageContext,
  { place, route, viewport }: PageJob,
  sessions: UserSessions,
  lastUse: (page: OpenPage) => Promise<void>,
): Promise<Subject> {
  const context = checkContext(run.scenario, run.secrets.inData(route), viewport);
  const approved = await run.reference.storedPage(place);

  function open(
    side: Side,
    clockMs: number,
    changes?: Partial<PageSettings>,
    secondVisit = false,
  ): Promise<OpenPage> {
    const path = screenshotFile(side, place);
    const settings: PageSettings = {
      side,
      place,
      url: urlOn(run, side, route),
      waitFor: route.waitFor,
      visible: route.expect?.visible ?? [],
      visual: context.settings.visual,
      parts: partsNeeded(enabledChecks(context.settings.enabled)),
      saveScreenshot: saveAs(run, path),
      ...changes,
    };
    const finish = async (page: OpenPage): Promise<Capture> => {
      const capture = await explainAlone(run, page, context);
      await lastUse(page);
      return capture;
    };
    const options = { viewport, clockMs, secondVisit, session: sessions[side] };
    return openBeside(run, settings, options, secondVisit ? undefined : finish);
  }

  return {
    context,
    async open() {
      const clockMs = clockStart(run.scenario, approved);
      const [target, reference] = await Promise.all([
        open('target', clockMs),
        run.reference.kind === 'source' ? open('source', clockMs) : undefined,
      ]);
      return approved
        ? atBetterClock(run, target, approved, context, (...args) => open('target', ...args))
        : { target, reference };
    },
    async close({ target, reference }) {
      await Promise.all([lastUse(target), reference && lastUse(reference)]);
      await Promise.all([target.close(), reference?.close()]);
    },
    recheck: unlessConfirmed(run.confirmed, (pair, unconfirmed) =>
      recheckBy(run, context, (side, changes, laterMs) =>
        open(side, pair.target.clockMs + laterMs, changes, true),
      )(pair, unconfirmed),
    ),
  };
}
