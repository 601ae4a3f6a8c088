// Collects all that needs a pair's pages still open: axe's results, the rules behind changed styles, the links' statuses.
import { lookAhead } from '../../capture/look-ahead.js';
import { traceErrors } from '../../capture/trace-errors.js';
import { type StyleQuestion, type TraceOptions, traceStyles } from '../../capture/trace-styles.js';
import type { Visit } from '../../capture/visit.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { INHERITED } from '../../compare/causes/text-styles.js';
import type { Diff } from '../../compare/compare.js';
import type { Annotations, Capture, Difference, Pair, Side } from '../../model/index.js';
import { annotate, areEqualOutlines, valueOf } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import type { PageContext } from '../context.js';
import { linkStatuses } from './link-statuses.js';
import { askAboutPage } from './linked-files.js';
import { type LivePage, livePage, type OpenPage, type OpenPair, type SeenPage } from './open.js';

type PagesBySide<Value> = Partial<Record<Side, Value>>;

/** Equal markup, styles and pixels leave axe nothing to tell apart. */
export function areEqual(a: Capture, b: Capture): boolean {
  const markupHash = valueOf(a.parts.page)?.markupHash;
  return (
    markupHash !== undefined &&
    markupHash === valueOf(b.parts.page)?.markupHash &&
    valueOf(a.parts.screenshot)?.hash === valueOf(b.parts.screenshot)?.hash &&
    areEqualOutlines(valueOf(a.parts.outline), valueOf(b.parts.outline))
  );
}

async function audit(
  run: PageContext,
  { target, source }: PagesBySide<LivePage>,
  { route, settings }: CheckContext,
): Promise<PagesBySide<Annotations>> {
  if (!settings.enabled.includes('a11y') || !target || loadFailure(target.capture, route)) return {};
  const auditing = run.audit(target, settings.a11y);
  if (!source || loadFailure(source.capture, route)) return { target: { parts: { axe: await auditing } } };
  const [axe, before] = await Promise.all([
    auditing,
    areEqual(source.capture, target.capture)
      ? auditing
      : run.audit(source, settings.a11y, { capture: target.capture, result: auditing }),
  ]);
  return { target: { parts: { axe } }, source: { parts: { axe: before } } };
}

function styleQuestions(capture: Capture, side: Side, differences: Difference[]): StyleQuestion[] {
  const nodes = valueOf(capture.parts.outline)?.nodes;
  return differences
    .toSorted((a, b) => Number('replaces' in a) - Number('replaces' in b) || b.weight - a.weight)
    .flatMap((difference): StyleQuestion[] => {
      const node = difference[side];
      if (difference.kind === 'style' && node !== undefined)
        return [{ node, name: difference.property, inherits: INHERITED.has(difference.property) }];
      if (difference.kind !== 'missing' || side === 'source' || difference.hiddenAs === undefined) return [];
      const name = nodes?.[difference.hiddenAs]?.hiddenBy?.replace(/:.*/, '') ?? '';
      return [{ node: difference.hiddenAs, name, inherits: name === 'visibility' }];
    });
}

/** Of the elements whose pixels differ for no known reason. */
async function rareStylesOf(
  visit: Visit,
  side: Side,
  differences: Difference[],
): Promise<Capture['rareStyles']> {
  const nodes = differences
    .filter((one) => (one.kind === 'pixels' && !one.faint) || one.kind === 'picture')
    .flatMap((one) => one[side] ?? []);
  if (nodes.length === 0) return undefined;
  const styles = await visit.ask('rareStyles', nodes).catch(logAndReturn('reading rare styles', []));
  return Object.fromEntries(styles.map((style, index) => [nodes[index] as number, style]));
}

/** Finds the rules behind a page's changed styles, at rest or in the state that it is in. */
export async function explainStyles(
  run: PageContext,
  { visit, capture }: LivePage,
  differences: Difference[],
  options: Omit<TraceOptions, 'known'>,
): Promise<Pick<Annotations, 'rareStyles' | 'styleSources'>> {
  const { side } = capture;
  const [rareStyles, styleSources] = await Promise.all([
    run.reference.kind === 'source' ? rareStylesOf(visit, side, differences) : undefined,
    traceStyles(visit, capture, styleQuestions(capture, side, differences), run.sources(side), {
      ...options,
      known: run.tracedStyles,
    }),
  ]);
  return { rareStyles, styleSources };
}

/** What only the app can tell of the things that a page points to. `other` is the page on the other app. */
export async function askApp(
  run: PageContext,
  page: SeenPage,
  other: Capture | undefined,
  context: CheckContext,
): Promise<Annotations[]> {
  if (loadFailure(page.capture, context.route)) return [];
  const [links, asked] = await Promise.all([
    context.settings.enabled.includes('links') ? linkStatuses(run, page) : undefined,
    askAboutPage(run, page, other, context),
  ]);
  return [{ parts: links && { links } }, ...asked];
}

/** A page that is stored or closed is left as it is. */
export async function explain(
  run: PageContext,
  pages: OpenPair,
  pair: Pair,
  context: CheckContext,
  { comparing, isLastUse }: { comparing?: Promise<Diff | undefined>; isLastUse?: boolean } = {},
): Promise<Pair> {
  const live = {
    target: livePage(pages.target, pair.target),
    source: livePage(pages.reference, pair.reference),
  };
  const audited = audit(run, live, context);

  async function explainSide(side: Side): Promise<Capture | undefined> {
    const page = live[side];
    if (!page) return undefined;
    const other = side === 'target' ? pair.reference : pair.target;
    const [traced, errors, asked] = await Promise.all([
      Promise.all([audited, comparing]).then(async ([axe, diff]) => ({
        ...axe[side],
        ...(await explainStyles(run, page, diff?.differences ?? [], { isLastUse })),
      })),
      traceErrors(page.visit, page.capture, run.sources(side)),
      askApp(run, page, other, context),
    ]);
    return [traced, errors, ...asked].reduce(annotate, page.capture);
  }

  const [target, reference] = await Promise.all([explainSide('target'), explainSide('source')]);
  return { target: target ?? pair.target, reference: reference ?? pair.reference };
}

/** It changes the pages, and so comes after all that reads them. A flow goes on with its page, which is left as it is. */
export async function withLaterTimers(pages: OpenPair, pair: Pair): Promise<Pair> {
  const later = (capture: Capture, page?: OpenPage): Promise<Capture> =>
    page?.visit && capture.place.step === undefined
      ? lookAhead(page.visit, capture)
      : Promise.resolve(capture);
  const [target, reference] = await Promise.all([
    later(pair.target, pages.target),
    pair.reference && later(pair.reference, pages.reference),
  ]);
  return { target, reference };
}

/** For a page that must be closed before the other app's can be opened. */
export async function explainAlone(
  run: PageContext,
  page: OpenPage,
  context: CheckContext,
): Promise<Capture> {
  const pair = await explain(run, { target: page }, { target: page.capture }, context);
  return (await withLaterTimers({ target: page }, pair)).target;
}
