// Decides whether a page was seen. Two apps that are equal are not yet sound: they may show the same spinner, or be one
// app. It is a function of the captures, so a stored run and merged shards are judged as the live run was.
import type { CheckContext } from '../../checks/check.js';
import { lacksPage, loadFailure } from '../../checks/load/load-failure.js';
import { targetFailure } from '../../checks/load/load.js';
import { viewOf } from '../../checks/load/made-up-path.js';
import {
  headingOf,
  isAllMasked,
  loginFormOf,
  type Placeholder,
  placeholderOf,
  showsWords,
} from '../../checks/load/placeholder.js';
import type { Capture, Fact, Pair, RuleId } from '../../model/index.js';
import { isLoginRoute, referenceOf, valueOf } from '../../model/index.js';
import { capitalise, quote, withoutNumbers } from '../../text/text.js';
import { appRelative, baseUrl, readableUrl, withoutQuery } from '../../url/url.js';
import { sha1 } from '../../util/hash.js';
import type { PageSummary, Shown } from '../judged-page.js';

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
    cause: withoutNumbers(`${who} ${description}`),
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
