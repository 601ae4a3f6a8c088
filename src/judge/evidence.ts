// Decides whether a page, a check and a run saw anything. Two apps that are equal are not yet sound:
// they may show the same spinner, or be one app. All of it is a function of the captures, so a stored
// run and merged shards are judged as the live run was.
import type { Check, CheckContext } from '../checks/check.js';
import { ofCheck, PAGE_CHECKS, ruleOf } from '../checks/index.js';
import { lacksPage, loadFailure } from '../checks/load/load-failure.js';
import { targetFailure } from '../checks/load/load.js';
import { viewOf } from '../checks/load/made-up-path.js';
import {
  headingOf,
  isAllMasked,
  loginFormOf,
  type Placeholder,
  placeholderOf,
  showsWords,
} from '../checks/load/placeholder.js';
import type {
  Capture,
  CheckResult,
  Fact,
  Gate,
  JudgingSettings,
  Pair,
  Part,
  ReferenceWords,
  ReportTerms,
  Route,
  RuleId,
} from '../model/index.js';
import { isLoginRoute, referenceOf, referenceWords, type Side, valueOf } from '../model/index.js';
import { capitalise, listSome, plural, quote } from '../text/text.js';
import { appRelative, baseUrl, pageIdentity, readableUrl, withoutQuery } from '../url/url.js';
import { InfraError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { sha1 } from '../util/hash.js';
import type { JudgedPage, PageSummary, Shown } from './judged-page.js';
import type { JudgedFact } from './policy.js';

// A page

export interface PageEvidence {
  /** What keeps the target from being judged further. */
  failure?: Fact;
  /** There is a reference, and it shows the page. */
  sourceIsSound: boolean;
  /** Of the `load` check: the failure, or else each doubt about what was seen. */
  facts: Fact[];
}

const PLACEHOLDER_RULES: Partial<Record<Placeholder['kind'], RuleId>> = {
  error: 'load/error-page',
  loading: 'load/still-loading',
};

function placeholderOn(capture: Capture | undefined, { route }: CheckContext): Placeholder | undefined {
  const { title, text = [], visible = [], status = 0 } = route.expect ?? {};
  // A route that says what it expects is judged by that, and a flow may well lead to an error or a wall.
  const isExpected = title !== undefined || text.length + visible.length > 0 || status >= 400;
  if (
    !capture ||
    capture.story ||
    isExpected ||
    (capture.place.flow ?? capture.place.step) !== undefined ||
    loadFailure(capture, route)
  )
    return undefined;
  return placeholderOf(capture);
}

/** Where the other app has the same words among more content, this one has lost content, which is a difference. */
const unlessShared = (own: Placeholder | undefined, other: Capture | undefined): Placeholder | undefined =>
  own?.words !== undefined && other && showsWords(other, own.words) ? undefined : own;

function placeholderFact({ kind, description }: Placeholder, who: string, rest: string): Fact {
  const message = `${who} ${description}${rest}`;
  return {
    rule: PLACEHOLDER_RULES[kind] ?? 'load/wall',
    cause: `${who} ${description}`.replace(/\d+/g, '#'),
    message,
  };
}

/** One spelling for the addresses of this machine. */
const canonical = (url: string): string =>
  url.replace(/^(\w+:\/\/)(127\.0\.0\.1|0\.0\.0\.0|\[::1\]|localhost\.)(?=[:/])/, '$1localhost');

const folderOf = ({ appUrl }: Capture): string => canonical(baseUrl(appUrl)).replace(/[^/]*$/, '');

function sameAppFact({ target, reference }: Pair): Fact | undefined {
  if (!reference || reference.approved) return undefined;
  const landing = canonical(target.navigation.finalUrl);
  if (landing !== canonical(reference.navigation.finalUrl)) return undefined;
  const [own, other] = [folderOf(target), folderOf(reference)];
  // Both may send a route on to a third site.
  if (!landing.startsWith(own) && !landing.startsWith(other)) return undefined;
  const cause =
    own === other
      ? 'The source and the target are the same app'
      : landing === canonical(target.navigation.url) || !landing.startsWith(other)
        ? 'The source redirects to the target'
        : 'The target redirects to the source';
  return { rule: 'load/same-app', cause, message: `${cause}, so nothing was compared with anything else` };
}

const BORROWED: Record<string, string> = { script: 'script', stylesheet: 'style sheet', frame: 'frame' };

/** Calls and pictures are left out: two front ends often share a backend and its uploads. */
function borrowedFiles({ target, reference }: Pair): Fact[] {
  if (!reference || reference.approved) return [];
  const [own, other] = [folderOf(target), folderOf(reference)];
  if (own.startsWith(other)) return [];
  return (valueOf(target.parts.requests) ?? []).flatMap(({ type, url, outcome }) => {
    const address = canonical(url);
    const isOwn = address.startsWith(own) && !other.startsWith(own);
    if (!BORROWED[type] || outcome !== 'finished' || isOwn || !address.startsWith(other)) return [];
    const file = readableUrl(withoutQuery(address.slice(other.length - 1)));
    const message = `The target loads the ${BORROWED[type]} ${file} from the source, so its own was not checked`;
    return [{ rule: 'load/source-file', cause: file, message, details: { url } }];
  });
}

function loadingFact({ target, reference }: Pair): Fact | undefined {
  const sign = target.stillLoading ?? reference?.stillLoading;
  if (sign === undefined) return undefined;
  // A baseline may be from before this was recorded. It then shows the same unfinished page.
  const onSource =
    reference?.stillLoading !== undefined ||
    (reference?.approved !== undefined && viewOf(reference)?.hash === viewOf(target)?.hash);
  const isNew = reference !== undefined && !onSource;
  const { name } = referenceOf({ reference });
  const who = !target.stillLoading
    ? `${capitalise(name)} was`
    : onSource
      ? 'Both apps were'
      : 'The target was';
  return {
    rule: 'load/still-loading',
    cause: `${who} ${sign}`,
    severity: isNew ? 'block' : undefined,
    message: `${who} still loading when the wait ended: ${sign}${isNew ? `; ${name} finishes` : ''}`,
  };
}

function missingReference(
  reference: Capture,
  { route }: CheckContext,
  shown?: Placeholder,
): Fact | undefined {
  const { name } = referenceOf({ reference });
  if (route.origin && lacksPage(reference, route)) {
    const message = `${readableUrl(route.path)} is new: ${name} has no such page, so it was checked by itself`;
    return { rule: 'load/new-page', cause: route.path, message };
  }
  const failure = shown ? placeholderFact(shown, 'It shows', '') : loadFailure(reference, route);
  if (!failure) return undefined;
  const message = `Nothing was compared, since ${name} does not show the page. ${failure.message}`;
  return { rule: 'load/no-reference', cause: `${failure.rule} ${failure.cause}`, message };
}

export function assessPage(pair: Pair, context: CheckContext): PageEvidence {
  const { target, reference } = pair;
  const [own, other] = [placeholderOn(target, context), placeholderOn(reference, context)];
  // A wall that the target lacks may be a guard that it lost, so that is compared.
  const isGuard = other?.kind === 'login' || other?.kind === 'refusal';
  const onSourceAlone = own || isGuard ? undefined : unlessShared(other, target);
  const missing = reference && missingReference(reference, context, onSourceAlone);
  const sourceIsSound = reference !== undefined && !missing;
  const sameApp = sameAppFact(pair);

  const onTargetAlone = sourceIsSound && !other ? unlessShared(own, reference) : undefined;
  const failure: Fact | undefined = sameApp
    ? loadFailure(target, context.route)
    : (targetFailure(pair, context) ??
      (onTargetAlone && {
        ...placeholderFact(onTargetAlone, 'The target shows', `; ${referenceOf(pair).name} shows the page`),
        severity: 'block',
      }));
  if (failure) return { failure, sourceIsSound, facts: [failure] };

  const who = own?.kind === other?.kind ? 'Both apps show' : 'The target shows';
  const placeholder =
    own && (other || !sourceIsSound) && placeholderFact(own, who, ', so the page itself went unseen');
  const isMasked = sourceIsSound && isAllMasked(target) && isAllMasked(reference);
  const facts: (Fact | false | undefined)[] = [
    sameApp,
    missing,
    loadingFact(sourceIsSound ? pair : { target }) ?? placeholder,
    isMasked && {
      rule: 'load/masked',
      cause: '',
      message: "Masks hide all of the page's content, so it was not compared",
    },
    ...(sameApp ? [] : borrowedFiles(pair)),
  ];
  return { sourceIsSound, facts: facts.flatMap((fact) => fact || []) };
}

/** Whether both captures show the page that was asked for. Nothing else is worth comparing. */
export function isComparable(pair: Pair, context: CheckContext): boolean {
  const { failure, sourceIsSound } = assessPage(pair, context);
  return sourceIsSound && !failure;
}

export function summarisePage({ target, reference }: Pair, context: CheckContext): PageSummary {
  const { route } = context;
  const shownBy = (capture: Capture): Shown => {
    const title = valueOf(capture.parts.page)?.title;
    const styles = valueOf(capture.parts.outline)?.styles ?? [];
    const [view, placeholder] = [viewOf(capture), placeholderOn(capture, context)];
    return {
      // A view leaves out the page's own address, which may be all that tells two routes apart.
      view: view && `${view.hash} ${title} ${headingOf(capture)}`,
      styles: sha1(
        styles
          .map((one) => JSON.stringify(one))
          .sort()
          .join(),
      ),
      title,
      flaw: loadFailure(capture, route)?.message ?? (placeholder && `It shows ${placeholder.description}`),
      login:
        capture.place.flow === undefined && !capture.story && !route.expect
          ? loginFormOf(capture)?.words
          : undefined,
    };
  };
  const heading = reference && headingOf(reference);
  const [own, source] = [shownBy(target), reference && shownBy(reference)];
  if (source?.login !== undefined && !showsWords(target, source.login) && own.login === undefined)
    source.flaw ??= `It shows a login form, ${quote(source.login)}`;
  return {
    target: own,
    source,
    isNeutral:
      target.story !== undefined ||
      (route.expect?.status ?? 0) >= 400 ||
      isLoginRoute(appRelative(target.appUrl, target.navigation.url)),
    isAlike: own.view === source?.view || (heading !== undefined && showsWords(target, heading)),
    masks: [target, reference].flatMap((capture) => valueOf(capture?.parts.page)?.masks ?? []),
  };
}

// A check

export type Gap = Exclude<Part<unknown>, { status: 'ok' }>;

/** Why a capture lacks what a check needs, if it does. */
export function gapIn(check: Check, capture: Capture): Gap | undefined {
  const parts = check.needs.map(
    (name): Part<unknown> =>
      capture.parts[name] ?? { status: 'failed', reason: `the capture has no ${name}` },
  );
  return parts.find((part) => part.status !== 'ok');
}

export function gapInPair(check: Check, { target, reference, comparison }: Pair): Gap | undefined {
  const gap =
    gapIn(check, target) ?? (check.needsReference && reference ? gapIn(check, reference) : undefined);
  return (
    gap ??
    (check.name === 'visual' && comparison?.pixels?.status === 'failed' ? comparison.pixels : undefined)
  );
}

const referenceUnseen = ({ name }: ReferenceWords): string => `${capitalise(name)} does not show the page.`;

/** Why a check has no page to judge, if it has none. */
export function reasonToSkip(
  check: Check,
  { failure, sourceIsSound }: PageEvidence,
  reference: ReferenceWords,
): string | undefined {
  if (failure && check.name !== 'load' && !(check.explainsFailure && ruleOf(failure.rule).explainedByErrors))
    return 'The target does not show the page.';
  return check.needsReference && !sourceIsSound ? referenceUnseen(reference) : undefined;
}

const COMPARING = PAGE_CHECKS.filter(({ needsReference }) => needsReference).map(({ name }): string => name);

/** The rules by which checks ran on a page and yet show nothing of it. With no `checks`, that is all but `load`. */
const UNSEEN: Partial<Record<RuleId, { what: string; checks?: string[] }>> = {
  'load/error-page': { what: 'the page behind an error message' },
  'load/wall': { what: 'the page behind a wall' },
  'load/still-loading': { what: 'what was still loading' },
  'load/same-page': { what: "each route's own page" },
  'load/masked': { what: 'masked content', checks: ['visual', 'content'] },
  'load/same-app': { what: 'any difference between two apps', checks: COMPARING },
};

/** A `rules` entry that makes a note of the finding says that the page is meant to be so. */
const unseenFacts = ({ facts }: JudgedPage): JudgedFact[] =>
  facts.filter(({ rule, severity }) => rule in UNSEEN && severity !== 'info');

export const isUnseen = (page: JudgedPage): boolean => unseenFacts(page).length > 0;

/** Takes back the checks that saw nothing of the page, and lists what went unseen. It comes after the waivers. */
export function withUnseen(page: JudgedPage): JudgedPage {
  const unseen = unseenFacts(page);
  const sawNothing = (check: string): boolean =>
    check !== 'load' && unseen.some(({ rule }) => UNSEEN[rule]?.checks?.includes(check) ?? true);
  const gaps = unseen.map(({ rule, message }) => ({
    what: UNSEEN[rule]?.what ?? rule,
    reason: `${message}.`,
  }));
  return {
    ...page,
    checks: page.checks.filter((check) => !sawNothing(check)),
    unseenBy: page.checks.filter(sawNothing),
    unchecked: [...gaps, ...page.unchecked],
  };
}

export const PIXELS = 'pixels';

export const someStatesOf = (check: string): string => `some of the ${check} check's states`;

/** What a check's status leaves out, in a few words. */
export function gapsOfCheck(name: string, pages: JudgedPage[]): string | undefined {
  const listed = pages.filter(({ unlisted }) => !unlisted);
  const lacking = (part: string): JudgedPage[] =>
    listed.filter(({ unchecked }) => unchecked.some(({ what }) => what === part));
  const unseen = listed.filter(({ unseenBy }) => unseenBy?.includes(name));
  const loading = unseen.filter(({ facts }) =>
    facts.some(({ rule }) => rule === 'load/still-loading'),
  ).length;
  const missed = unseen.length - loading + lacking(name).length;
  const unpictured = name === 'visual' ? lacking(PIXELS).length : 0;
  const partial = lacking(someStatesOf(name)).length;
  const gaps = [
    partial && `states left out on ${plural(partial, 'page')}`,
    loading && `${plural(loading, 'page')} still loading`,
    missed && `${plural(missed, 'page')} not seen`,
    unpictured && `pixels skipped on ${plural(unpictured, 'page')}`,
  ];
  return gaps.filter(Boolean).join(', ') || undefined;
}

// A run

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
