// Decides whether a run saw anything, from what its pages show together.

import { ofCheck, ruleOf } from '../../checks/index.js';
import type { CheckResult, Gate, JudgingSettings, ReportTerms, Route, RuleId } from '../../model/index.js';
import { referenceWords, type Side } from '../../model/index.js';
import { listSome, quote } from '../../text/text.js';
import { pageIdentity, readableUrl } from '../../url/url.js';
import { InfraError } from '../../util/error.js';
import { groupBy } from '../../util/group-by.js';
import type { JudgedPage, PageSummary } from '../judged-page.js';
import type { JudgedFact } from '../policy.js';
import { COMPARING, isUnseen, referenceUnseen } from './check.js';

type Summarised = JudgedPage & { summary: PageSummary };

const informativePages = (pages: JudgedPage[]): Summarised[] =>
  pages.filter((page): page is Summarised => !page.unlisted && page.summary?.isNeutral === false);

/** The home page often goes by a second name, or leads on to another route. */
const HOME_ALIAS = /^\/(home|index(\.\w+)?|[a-z]{2}(-[a-z]{2})?)$/i;

function routesOf(pages: JudgedPage[]): Set<string> {
  const own = pages.filter(
    ({ place, facts }) => place.route !== '/' || !facts.some(({ rule }) => rule === 'load/redirect'),
  );
  return new Set(own.map(({ place }) => pageIdentity(place.route).replace(HOME_ALIAS, '/')));
}

const settingOf = ({ place: { viewport, browser, device, as, colorScheme, locale } }: JudgedPage): string =>
  [viewport, browser, device, as, colorScheme, locale].join();

/** Whether an app shows one page, whatever it says and in whatever language, for all of several routes. */
function showsOnePage(pages: Summarised[], side: Side, minRoutes: number): boolean {
  const settings = [...groupBy(pages, settingOf).values()];
  return (
    settings.some((same) => routesOf(same).size >= minRoutes) &&
    settings.every((same) => {
      const shown = same.map(({ summary }) => summary[side]);
      return shown.every(
        (one) => one?.view !== undefined && one.view === shown[0]?.view && one.styles === shown[0].styles,
      );
    })
  );
}

const warning = (rule: RuleId, cause: string, message: string): JudgedFact => ({
  rule,
  cause,
  message,
  change: 'new',
  severity: 'warn',
  count: 1,
});

/** Two routes may be two names of one page. */
const MIN_SAME_ROUTES = 3;

/** Adds the warnings for walls that no single page gives away. */
function withSharedWalls(pages: JudgedPage[], planned: Route[]): JudgedPage[] {
  // Somebody has looked at what a baseline holds.
  const routes = informativePages(pages).filter(
    ({ place, evidence }) => place.flow === undefined && !evidence?.approved,
  );
  const open = routes.filter(({ summary }) => !summary.target.flaw);
  const logins = open.filter(
    ({ summary: { target, source = target } }) => target.login !== undefined && source.login !== undefined,
  );
  const walls = new Map<JudgedPage, JudgedFact>();
  const isAllLogin = logins.length === open.length && !pages.some(({ flow }) => flow?.status === 'passed');
  for (const same of groupBy(logins, ({ summary }) => summary.target.view).values()) {
    if (!isAllLogin && routesOf(same).size < 2) continue;
    const message = `The route shows a login form, ${quote(same[0].summary.target.login ?? '')}, so the page behind it went unseen`;
    for (const page of same) walls.set(page, warning('load/wall', 'login form', message));
  }
  // A page's own `#/` links are often its filters, which show the same while its list is empty.
  const filters = new Set(
    planned.flatMap(({ path, origin }) => (origin === 'crawl' && path.includes('#') ? path : [])),
  );
  const own = routes.filter(({ place }) => !filters.has(place.route));
  const showsOne = [routes, own].every((some) => showsOnePage(some, 'target', MIN_SAME_ROUTES));
  if (walls.size === 0 && open.length === routes.length && showsOne) {
    const title = open[0]?.summary.target.title;
    const message = `Every route shows the same page${title ? `, ${quote(title)}` : ''}, so their own pages went unseen`;
    for (const page of open) walls.set(page, warning('load/same-page', '', message));
  }
  return pages.map((page) => {
    const wall = walls.get(page);
    return wall && !isUnseen(page) ? { ...page, facts: [...page.facts, wall] } : page;
  });
}

/** Why the source is no reference, where it shows none of the pages that the target has. */
function sourceFlaw(pages: JudgedPage[]): string | undefined {
  const pairs = informativePages(pages);
  const open = pairs.filter(({ summary }) => !summary.target.flaw && summary.target.login === undefined);
  const source = open[0]?.summary.source;
  if (!source) return undefined;
  if (pairs.every(({ summary }) => summary.source?.flaw ?? summary.source?.login)) return source.flaw;
  return showsOnePage(pairs, 'source', 2) && !pairs.some(({ summary }) => summary.isAlike)
    ? `It shows the same page on every route${source.title ? `, ${quote(source.title)}` : ''}`
    : undefined;
}

/** With no source to speak of, the target differs from nothing, and its faults may be old. */
function withoutBlame(page: JudgedPage, gate: Gate): JudgedPage {
  const ofLoad = ofCheck('load', page.facts);
  const mayBeOld = (fact: JudgedFact): boolean =>
    fact.severity === 'block' && !ofLoad.includes(fact) && gate.only === 'new' && !gate.allowInconclusive;
  const reason = referenceUnseen(referenceWords(false));
  const wasBlamed = page.facts.some(({ rule }) => rule === 'load/other-route');
  return {
    ...page,
    facts: page.facts
      .filter(({ rule, change }) => !ruleOf(rule).compares && change !== 'fixed')
      .map((fact) => (mayBeOld(fact) ? { ...fact, severity: 'warn' } : fact)),
    checks: page.checks.filter((name) => !COMPARING.includes(name)),
    unchecked: [
      ...page.unchecked.map((gap) => (wasBlamed ? { ...gap, reason } : gap)),
      ...page.checks.filter((name) => COMPARING.includes(name)).map((what) => ({ what, reason })),
    ],
  };
}

const isUnapproved = ({ evidence }: JudgedPage): boolean =>
  evidence !== undefined && !evidence.hasReference && !evidence.failure;

export interface RunEvidence {
  pages: JudgedPage[];
  /** Each makes the run inconclusive. */
  errors: InfraError[];
}

/** A page that the baseline lacks warns. A run in which it lacks all has compared nothing. */
function baselineGaps(pages: JudgedPage[], { approveCommand, skipsChecks }: ReportTerms): RunEvidence {
  const first = skipsChecks
    ? 'Run again without --only and --skip, since a baseline needs every check. '
    : '';
  if (pages.some(isUnapproved) && !pages.some(({ evidence }) => evidence?.hasReference)) {
    const message = 'There is no baseline for these pages yet, so nothing was compared. Run `uiv approve`.';
    const fix = `${first}Look at the screenshots in the report. If they are right, run this and commit the baseline:\n${approveCommand}`;
    return { pages, errors: [new InfraError('infra/no-baseline', message, fix)] };
  }
  const fact: JudgedFact = {
    ...warning(
      'load/no-reference',
      'not in the baseline',
      'Nothing was compared, since the baseline does not have the page',
    ),
    fix: `${first}If the page is right, run \`${approveCommand}\`.`,
  };
  return {
    pages: pages.map((page) => (isUnapproved(page) ? { ...page, facts: [...page.facts, fact] } : page)),
    errors: [],
  };
}

/** What the pages show together. A shard holds too few to tell, and leaves that to the merged report. */
export function assessRun(
  judged: JudgedPage[],
  { gate }: JudgingSettings,
  terms: ReportTerms,
  planned: Route[] = [],
): RunEvidence {
  const pages = terms.shard ? judged : withSharedWalls(judged, planned);
  if (terms.reference === 'baseline') return baselineGaps(pages, terms);
  const flaw = terms.shard ? undefined : sourceFlaw(pages);
  if (flaw === undefined) return { pages, errors: [] };
  const message = `The source shows none of the pages, so nothing was compared. ${flaw.replace(/\.?$/, '.')}`;
  const fix = "Check the source's URL, and that it is up. If it needs a login, give the routes `as`.";
  return {
    pages: pages.map((page) => (page.place.flow === undefined ? withoutBlame(page, gate) : page)),
    errors: [new InfraError('infra/no-reference', message, fix)],
  };
}

/** For a run that nothing else has stopped: the pages that it left out, or that its checks judged nothing. */
export function unexplainedGaps(
  pages: JudgedPage[],
  checks: CheckResult[],
  { checks: { enabled } }: JudgingSettings,
  { shard }: ReportTerms,
): InfraError[] {
  // A failed login is told as that, and so is a page that failed or went unseen.
  if (pages.some(({ flow }) => flow?.kind === 'login' && flow.status === 'failed')) return [];
  const unreached = pages.filter(({ result }) => result.status === 'skipped');
  if (unreached.length > 0) {
    const names = new Set(unreached.map(({ place }) => place.flow ?? readableUrl(place.route)));
    const message = `The run has no record of ${listSome([...names])}, so that went unchecked.`;
    return [new InfraError('infra/not-reached', message, 'Repeat the run.')];
  }
  const isExplained = pages.some((page) => page.evidence?.failure ?? isUnseen(page));
  const chosen = enabled.filter((name) => name !== 'load');
  const counted = checks.filter(({ name }) => name !== 'load' || chosen.length === 0);
  if (shard || isExplained || counted.some(({ status }) => status !== 'skipped')) return [];
  const reasons = chosen.map((name) => {
    const reason = checks.find((check) => check.name === name)?.reason;
    return `${name}: ${reason ?? 'The scenario gives it nothing to check.'}`;
  });
  const message = `None of the chosen checks judged anything. ${reasons.slice(0, 3).join(' ')}`;
  return [new InfraError('infra/no-check', message, 'Give the check what it needs, or choose others.')];
}

/** The masks that match nothing on any page of either app. Only a whole run can tell. */
export function unusedMasks(pages: JudgedPage[]): string[] {
  const masks = groupBy(
    pages.flatMap(({ summary }) => summary?.masks ?? []),
    ([selector]) => selector,
  );
  return [...masks].filter(([, uses]) => !uses.some(([, matched]) => matched)).map(([selector]) => selector);
}
