// Learns what only further requests can tell: that a page is missing, or has moved.
import { lacksPage, landingOf, loadFailure, wasRedirected } from '../../checks/load/load-failure.js';
import { isFallback, type View, viewBeside, viewOf } from '../../checks/load/made-up-path.js';
import { annotate, type Capture, isLoginPath, type Pair, type Side, valueOf } from '../../model/index.js';
import { isHome, pageKey, respellings } from '../../routes/address.js';
import { isMissing, isPage, isRedirected } from '../../routes/answers.js';
import { appRelative, pageIdentity } from '../../url/url.js';
import { askAs, type UserContext } from '../context.js';
import { lookAt } from '../look-at.js';
import type { PageJob } from '../plan.js';

const MADE_UP = 'uiv-no-such-page';
const MAY_BE_THE_FALLBACK = /^\/(#!?\/)?(home|index(\.\w+)?)\/?$|^\/[?#](?!!?\/)|\b404\b|not-?found/i;

/** What each app's home page shows. */
export type HomeViews = Partial<Record<Side, View>>;

/** `home` is given where the home page comes earlier in the plan. */
export type Identify = (job: PageJob, pair: Pair, home?: Promise<HomeViews>) => Promise<Pair>;

export function createIdentifier(run: UserContext): Identify {
  const { ask } = run;
  const hasLiveSource = run.reference.kind === 'source';
  const madeUpPages = new Map<string, Promise<Capture | undefined>>();

  async function visitMadeUp(
    side: Side,
    path: string,
    { place, viewport }: PageJob,
  ): Promise<Capture | undefined> {
    const page = await lookAt(run, { side, place: { ...place, route: path }, path, viewport });
    await page.close();
    return wasRedirected(page.capture) ? undefined : page.capture;
  }

  /** An app that lives where its home page redirects to, such as /app/ or /en/, may fall back only there. */
  async function rootOf(side: Side, route: string, isDiscovered: boolean): Promise<string> {
    const hashRoot = /^[^#]*#!?\//.exec(route)?.[0];
    if (hashRoot || !isDiscovered || isPage(await ask(side, `/${MADE_UP}`))) return hashRoot ?? '/';
    const base = (await ask(side, '/')).landing.replace(/\/?$/, '/');
    return route.startsWith(base) && route !== base ? base : '/';
  }

  /** The made-up path that shows the same as a capture, if it does. */
  async function twinOf(
    capture: Capture,
    view: View,
    job: PageJob,
    isSuspect: boolean,
  ): Promise<string | undefined> {
    const { side, appUrl, navigation } = capture;
    const path = `${await rootOf(side, appRelative(appUrl, navigation.url), job.route.origin !== undefined)}${MADE_UP}`;
    if (!isSuspect && !isPage(await askAs(run, side, path, job.place.as))) return undefined;
    const key = `${side} ${job.place.as} ${path}`;
    if (!madeUpPages.has(key)) madeUpPages.set(key, visitMadeUp(side, path, job));
    const madeUp = await madeUpPages.get(key);
    return madeUp && viewBeside(madeUp, capture)?.hash === view.hash ? path : undefined;
  }

  /** The captures that show what a made-up path does, each with that path. */
  async function findMissing(
    job: PageJob,
    captures: Capture[],
    homes?: Promise<HomeViews>,
  ): Promise<Map<Capture, string>> {
    const { route } = job;
    const sound = captures.filter(
      (capture) => !loadFailure(capture, route) && valueOf(capture.parts.page)?.isHtml,
    );
    const views = sound.map(viewOf);
    const differ = views.length === 2 && views[0]?.headings !== views[1]?.headings;
    const twins = await Promise.all(
      sound.map(async (capture, index) => {
        const view = views[index];
        // A baseline's capture has no app to ask.
        const isLive = capture === captures[0] || hasLiveSource;
        const mayBeMissing = !wasRedirected(capture) && !valueOf(capture.parts.page)?.hasPasswordField;
        return view && isLive && mayBeMissing
          ? twinOf(capture, view, job, differ && view.isShort)
          : undefined;
      }),
    );
    const missing = new Map<Capture, string>();
    for (const [index, capture] of sound.entries()) {
      const [view, twin] = [views[index], twins[index]];
      if (!view || !twin) continue;
      const other = twins[1 - index] ? undefined : views[1 - index];
      const isListed = route.origin === undefined && !route.guessed;
      const home = isListed && !other ? (await homes)?.[capture.side] : undefined;
      if (isFallback({ view, other, isListed, home })) missing.set(capture, twin);
    }
    return missing;
  }

  /** A redirect to a page that the source lacks is a new name. One to a page that it has is a loss. */
  async function hasMoved(target: Capture, reference: Capture): Promise<boolean> {
    const landing = landingOf(target);
    if (!hasLiveSource || !landing.startsWith('/') || isHome(landing) || isLoginPath(landing)) return false;
    const onSource = await askAs(run, 'source', landing, target.place.as);
    if (isMissing(onSource) || pageKey(onSource.landing) === pageKey(landingOf(reference))) return true;
    // A source that answers every path shows what it has only by its links.
    const links = valueOf(reference.parts.page)?.links ?? [];
    return (
      isPage(await askAs(run, 'source', `/${MADE_UP}`, target.place.as)) &&
      !links.some(({ url }) => pageIdentity(url) === pageIdentity(landing))
    );
  }

  async function respellingOf(target: Capture, path: string): Promise<string | undefined> {
    const spellings = respellings(path);
    // An app that answers every path shows what it has only by its links.
    if (isPage(await askAs(run, 'target', `/${MADE_UP}`, target.place.as))) {
      const links = valueOf(target.parts.page)?.links ?? [];
      return spellings.find((spelling) => links.some(({ url }) => url === spelling));
    }
    for (const spelling of spellings) {
      const answer = await askAs(run, 'target', spelling, target.place.as);
      if (isPage(answer) && !isRedirected(answer)) return answer.landing;
    }
    return undefined;
  }

  return async (job, pair, homes) => {
    if (pair.target.story) return pair;
    const { route } = job;
    const { path, sourcePath = path, origin, expect } = route;
    // A route that says what it expects is judged by that.
    const expectsContent =
      expect?.title !== undefined || [...(expect?.text ?? []), ...(expect?.visible ?? [])].length > 0;
    const mayBeMissing =
      !expectsContent &&
      (expect?.status ?? 0) < 400 &&
      ![path, sourcePath].some((name) => isHome(name) || MAY_BE_THE_FALLBACK.test(name));
    const captures = pair.reference ? [pair.target, pair.reference] : [pair.target];
    const missing = mayBeMissing ? await findMissing(job, captures, homes) : undefined;
    const marked = (capture: Capture): Capture =>
      missing?.has(capture) ? annotate(capture, { sameAsMadeUpPath: missing.get(capture) }) : capture;

    let target = marked(pair.target);
    const reference = pair.reference && marked(pair.reference);
    if (origin && reference && wasRedirected(target) && (await hasMoved(target, reference)))
      target = annotate(target, { hasMoved: true });
    if (reference && lacksPage(target, route) && !loadFailure(reference, route))
      target = annotate(target, { respelledAs: await respellingOf(target, path) });
    return { target, reference };
  };
}
