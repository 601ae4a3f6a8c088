// Decides, one address at a time, which are routes.
import type { DiscoverSettings, DropReason, Route, Side } from '../model/index.js';
import { excludedFor, pathOn } from '../model/index.js';
import { stableEndpoint } from '../url/identity.js';
import { addressKey, excluder, isActionFor, isAsset, isHome, logsOut } from './address.js';
import { commonLanding, type HeadAnswer, isMissing, isPage, isRedirected, reasonAgainst } from './answers.js';
import type { Coverage } from './coverage.js';

/** Of a user's pages that differ in an id alone, this many come before all other pages. */
const FIRST_RECORDS = 3;

export interface RouteCandidate {
  route: Route;
  /** How many links lead to it from a listed or declared route. */
  depth: number;
  /** The page that links to it, and the link's text. */
  link?: { from: string; text: string };
  /** It is the one route for a listed pattern, and so no limit or exclusion holds for it. */
  isListed?: boolean;
  /** It is a route whatever the apps answer. */
  isCertain?: boolean;
  /** Another address redirects to it. */
  isLanding?: boolean;
  /** A pattern's rename was tried on it, and does not hold for it. */
  keepsName?: boolean;
}

export interface RouteGateInput {
  settings: DiscoverSettings;
  sides: Side[];
  /** It is called again for one address, and should remember. */
  ask(side: Side, path: string, user?: string): Promise<HeadAnswer>;
  /** Whether the run checks a route. Another is visited only for its links. */
  isWanted(route: Route): boolean;
}

/**
 * `later`: only the target has it, and it may yet turn out to be the new name of a page of the source. Or it is
 * one more row of a long table, which must not use up the limit.
 * `misnamed`: a pattern renamed it, and the source has no page of the old name.
 */
export type Decision = 'route' | 'later' | 'misnamed' | 'no' | { instead: string };

export interface RouteGate {
  /** Starts the requests that `decide` will need. */
  prepare(candidate: RouteCandidate): void;
  decide(candidate: RouteCandidate, mayWait: boolean): Promise<Decision>;
}

export function createGate(input: RouteGateInput, coverage: Coverage): RouteGate {
  const { settings, sides } = input;
  const excluders = new Map<string | undefined, (path: string) => boolean>();
  const records = new Map<string, number>();
  const actions = new Set<string>();
  const counts = { wanted: 0, other: 0 };
  const tallyOf = (route: Route): keyof typeof counts => (input.isWanted(route) ? 'wanted' : 'other');
  const answersFor = (route: Route): Promise<HeadAnswer[]> =>
    Promise.all(sides.map((side) => input.ask(side, pathOn(side, route), route.as)));
  const isCovered = (route: Route): boolean =>
    sides.every((side) => coverage.covers(pathOn(side, route), side));

  const isSpareRecord = ({ route: { as, path }, isListed }: RouteCandidate): boolean =>
    as !== undefined && !isListed && (records.get(stableEndpoint(path)) ?? 0) >= FIRST_RECORDS;

  function isExcluded({ as, path }: Route): boolean {
    const excludes = excluders.get(as) ?? excluder(excludedFor(settings, as));
    excluders.set(as, excludes);
    return excludes(path);
  }

  function reasonOnSight({ route, depth, link, isListed }: RouteCandidate): DropReason | undefined {
    const { path, as } = route;
    // The next link to it may have an icon in place of the telling words.
    if (link && isActionFor(as, path, link.text)) actions.add(addressKey(path));
    if (link && actions.has(addressKey(path))) return 'action';
    if (isListed) return undefined;
    // A story called "Delete" only draws a button.
    const isStory = route.origin === 'storybook';
    // What a sitemap offers to search engines is safe to ask for, such as a manual's page on DELETE.
    if (!isStory && (route.origin === 'sitemap' ? logsOut(path) : isActionFor(as, path))) return 'action';
    if (isExcluded(route)) return 'excluded';
    if (!isStory && isAsset(path)) return 'not-a-page';
    if (link && coverage.isSpareVariant(path, link.from)) return 'variant';
    if (depth > settings.depth) return 'depth';
    return counts[tallyOf(route)] >= settings.limit ? 'limit' : undefined;
  }

  function showsSomethingNew(answers: HeadAnswer[]): boolean {
    const isNew = (answer: HeadAnswer): boolean =>
      isPage(answer) && !coverage.covers(isRedirected(answer) ? answer.landing : answer.asked, answer.side);
    if (answers.some(isNew)) return true;
    // An address that the apps answer differently, such as a redirect that the target has lost.
    return answers.every(({ asked, side }) => !coverage.covers(asked, side));
  }

  async function decide(candidate: RouteCandidate, mayWait: boolean): Promise<Decision> {
    const { route, link, isListed, isCertain } = candidate;
    const refuse = (reason: DropReason): Decision => {
      if (input.isWanted(route)) coverage.drop(route.path, reason);
      return 'no';
    };
    if (isCovered(route)) return 'no';
    const plain = reasonOnSight(candidate);
    if (plain) return refuse(plain);
    if (mayWait && isSpareRecord(candidate)) return 'later';

    const answers = isCertain ? [] : await answersFor(route);
    const isNew = answers.some((answer) => answer.side === 'source' && isMissing(answer));
    const wasRenamed = route.pattern && route.sourcePath && !route.guessed && !candidate.keepsName;
    if (wasRenamed && isNew) return 'misnamed';
    const reason = !isCertain && reasonAgainst(route, link !== undefined, answers);
    // A listed page that wants a login may have one.
    if (reason && !(isListed && reason === 'needs-login')) return refuse(reason);
    if (!isListed && !isHome(route.path)) {
      const instead = commonLanding(answers);
      if (instead) return { instead };
      if (!showsSomethingNew(answers)) return 'no';
      if (mayWait && isNew) return 'later';
    }

    coverage.undrop(route.path);
    // Where one app lacks `/about.html`, its `/about` is still to be checked.
    const served = answers.filter(isPage);
    if (served.length === 0 || route.sourcePath)
      for (const side of sides) coverage.cover(pathOn(side, route));
    for (const answer of served) {
      coverage.cover(answer.asked, [answer.side]);
      if (isRedirected(answer)) coverage.cover(answer.landing, [answer.side]);
    }
    if (link) coverage.countVariant(route.path, link.from);
    const shape = stableEndpoint(route.path);
    if (shape.includes('*')) records.set(shape, (records.get(shape) ?? 0) + 1);
    if (!isListed) counts[tallyOf(route)]++;
    return 'route';
  }

  return {
    decide,
    prepare(candidate) {
      if (!candidate.isCertain && !isCovered(candidate.route) && !reasonOnSight(candidate))
        answersFor(candidate.route).catch(() => undefined);
    },
  };
}
