// One route's pages: checks them, and tells the crawl what they showed.
import { readMenuLinks } from '../../capture/menu-links.js';
import { absenceOf, landingOf, wasRedirected } from '../../checks/load/load-failure.js';
import { viewOf } from '../../checks/load/made-up-path.js';
import type { Discovery } from '../../judge/discovery.js';
import { skippedPage } from '../../judge/page.js';
import type { RunOutcome } from '../../judge/report.js';
import { type Link, valueOf } from '../../model/page/capture.js';
import type { Pair } from '../../model/page/comparison.js';
import type { Route, Side } from '../../model/scenario/scenario.js';
import { isRedacted } from '../../text/secret-names.js';
import { isHome } from '../../routes/address.js';
import type { CrawlNeeds, Sighting } from '../../routes/crawl.js';
import { ownLinks } from '../../routes/own-links.js';
import type { Ask } from '../ask-app.js';
import { checkPage } from '../pipeline/check-page.js';
import type { LivePage } from '../pipeline/explain.js';
import { firstEngine, type RunContext } from '../context.js';
import { createIdentifier, type HomeViews } from './identify.js';
import { jobsOf, type PageJob } from './plan.js';
import type { Pool } from '../../util/pool.js';

export interface RouteVisits {
  run: RunContext;
  pool: Pool;
  ask: Ask;
  /** Its `pages` and `discovery` are kept up to date. */
  outcome: Pick<RunOutcome, 'pages'> & { discovery: Discovery };
  onPlanned(): void;
  onVisited(): void;
}

/** A route with no `checked` jobs is visited only for its links, and leaves nothing in the run folder. */
export type VisitRoute = (route: Route, checked: PageJob[], needs: CrawlNeeds) => Promise<Sighting>;

export function createRouteVisitor(visits: RouteVisits): VisitRoute {
  const {
    run,
    pool,
    ask,
    outcome: { pages, discovery },
  } = visits;
  const { scenario } = run;
  const unchecked: RunContext = {
    ...run,
    baseline: undefined,
    scenario: { ...scenario, checks: { ...scenario.checks, enabled: ['load'] } },
  };
  // A registry's routes were pages when it was written, so one that no app has now is lost.
  const demanded = new Set(scenario.routes.filter(({ guessed }) => !guessed));
  const identify = createIdentifier(run, ask);
  let homeViews: Promise<HomeViews> | undefined;
  let firstRoute: Route | undefined;

  function warnOfOtherSite({ side, path }: Sighting['landings'][number]): void {
    if (!/^https?:/.test(path)) return;
    const warning = `The ${side}'s home page redirects to another site, ${new URL(path).origin}, whose links are not followed. If that is the app, give its URL.`;
    if (!discovery.warnings.includes(warning)) discovery.warnings.push(warning);
  }

  function sightingOf(pair: Pair, live: LivePage[], needs: CrawlNeeds): Sighting {
    const captures = [pair.reference, pair.target].filter((capture) => capture !== undefined);
    return {
      links: captures
        .flatMap((capture) => {
          const page = valueOf(capture.parts.page);
          const links = live.find((one) => one.capture === capture)?.links ?? page?.links ?? [];
          return page ? ownLinks({ ...page, links }, capture.appUrl, landingOf(capture)) : [];
        })
        .filter((link) => !isRedacted(link.url) && needs.isNews(link)),
      landings: captures
        .filter(wasRedirected)
        .map((capture) => ({ side: capture.side, path: landingOf(capture) })),
    };
  }

  function visitJob(job: PageJob, checked: boolean, needs: CrawlNeeds): Promise<Sighting> {
    const index = checked ? pages.push(skippedPage(job.place)) - 1 : undefined;
    visits.onPlanned();
    const earlierHome = homeViews;
    const views: HomeViews = {};
    const isFirstHome = !homeViews && run.browsers.has(job.place.browser) && isHome(job.route.path);
    // A site has the same menus on every page, so one page's are enough.
    const opensMenus = job.route === (firstRoute ??= job.route) || isHome(job.route.path);
    const inMenus: Record<Side, Link[]> = { source: [], target: [] };
    const readMenus = async ({ capture, visit }: LivePage): Promise<void> => {
      if (opensMenus && needs.isNeeded() && !capture.navigation.failure && landingOf(capture).startsWith('/'))
        inMenus[capture.side] = await readMenuLinks(visit);
    };
    const visiting = pool.add(async () => {
      let sighting: Sighting = { links: [], landings: [] };
      if (!checked && !needs.isNeeded()) return sighting;
      const { as, browser } = job.place;
      if (!run.browsers.has(browser)) return sighting;
      if (as !== undefined && !(await run.sessions.of(as, browser))) return sighting;
      const page = await checkPage(
        checked ? run : unchecked,
        job,
        async (pair, live) => {
          await identify(job, pair, earlierHome);
          for (const capture of [pair.reference, pair.target])
            if (isFirstHome && capture) views[capture.side] = viewOf(capture);
          sighting = sightingOf(pair, live, needs);
          run.notePage?.(job.route, (run.apps.source && pair.reference) ?? pair.target);
          // Only the run that checks a page knows its baseline.
          const mayBeAbsent = (checked || !run.baseline) && !demanded.has(job.route);
          const reason = mayBeAbsent ? absenceOf(pair, job.route) : undefined;
          if (reason) discovery.absent.push({ place: job.place, reason });
          return checked && !reason;
        },
        readMenus,
      );
      sighting.links.push(...inMenus.source, ...inMenus.target);
      if (isFirstHome && needs.isNeeded()) sighting.landings.forEach(warnOfOtherSite);
      // What a page shows while everything is being stopped is no evidence.
      run.lifetime.signal.throwIfAborted();
      if (page && index !== undefined) pages[index] = page;
      visits.onVisited();
      return sighting;
    });
    if (isFirstHome) homeViews = visiting.then(() => views).catch(() => views);
    return visiting;
  }

  return async (route, checked, needs) => {
    // A narrow window may have links of its own; another engine has not.
    const scouts = needs.isNeeded()
      ? jobsOf(scenario, route).filter(({ place }) => place.browser === firstEngine(run))
      : [];
    const isChecked = checked.length > 0;
    const jobs = isChecked ? checked : scouts;
    const all = await Promise.all(jobs.map((job) => visitJob(job, isChecked, needs)));
    // The shard that checks a route must find the same links as those that only scout it.
    const sightings = all.filter((_, index) => jobs[index]?.place.browser === firstEngine(run));
    return {
      links: sightings.flatMap(({ links }) => links),
      landings: sightings.flatMap(({ landings }) => landings),
    };
  };
}
