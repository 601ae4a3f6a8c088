// Collects all that needs a pair's pages still open: axe's results, the rules behind changed styles, the links' statuses.
import { lookAhead } from '../../capture/look-ahead.js';
import { traceErrors } from '../../capture/trace-errors.js';
import { type StyleQuestion, traceStyles } from '../../capture/trace-styles.js';
import type { Visit } from '../../capture/visit.js';
import type { CheckContext } from '../../checks/check.js';
import { loadFailure } from '../../checks/load/load-failure.js';
import { INHERITED } from '../../compare/causes/text-styles.js';
import { areEqualOutlines, type Diff } from '../../compare/compare.js';
import type { Annotations, Capture, Difference, Pair, Side } from '../../model/index.js';
import { annotate, valueOf } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import type { PageContext } from '../context.js';
import { linkStatuses } from './link-statuses.js';
import { askAboutPage } from './linked-files.js';
import type { LivePage, OpenPage, OpenPair } from './open.js';

type PagesBySide<Value> = Partial<Record<Side, Value>>;

/** Equal markup, styles and pixels leave axe nothing to tell apart. */
function areEqual(a: Capture, b: Capture): boolean {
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
  const axe = await run.audit(target, settings.a11y);
  if (!source || loadFailure(source.capture, route)) return { target: { parts: { axe } } };
  const before = areEqual(source.capture, target.capture) ? axe : await run.audit(source, settings.a11y);
  return { target: { parts: { axe } }, source: { parts: { axe: before } } };
}

function styleQuestions(capture: Capture, side: Side, differences: Difference[]): StyleQuestion[] {
  const nodes = valueOf(capture.parts.outline)?.nodes;
  return differences
    .toSorted((a, b) => b.weight - a.weight)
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

/** A page that is stored or closed is left as it is. */
export async function explain(
  run: PageContext,
  pages: OpenPair,
  pair: Pair,
  diff: Diff | undefined,
  context: CheckContext,
): Promise<Pair> {
  const livePage = (page?: OpenPage, capture?: Capture): LivePage | undefined =>
    page?.visit && capture && { capture, visit: page.visit, links: page.links };
  const live = {
    target: livePage(pages.target, pair.target),
    source: livePage(pages.reference, pair.reference),
  };
  const differences = diff?.differences ?? [];
  const audited = audit(run, live, context);

  async function trace({ visit, capture }: LivePage, side: Side): Promise<Annotations> {
    const [rareStyles, styleSources] = await Promise.all([
      live.source && rareStylesOf(visit, side, differences),
      traceStyles(visit, capture, styleQuestions(capture, side, differences), run.sources(side)),
    ]);
    return { ...(await audited)[side], rareStyles, styleSources };
  }

  async function explainSide(side: Side): Promise<Capture | undefined> {
    const page = live[side];
    if (!page) return undefined;
    const checksLinks =
      context.settings.enabled.includes('links') && !loadFailure(page.capture, context.route);
    const other = side === 'target' ? pair.reference : pair.target;
    const [traced, errors, links, asked] = await Promise.all([
      audited.then(() => trace(page, side)),
      traceErrors(page.visit, page.capture, run.sources(side)),
      checksLinks ? linkStatuses(run, page) : undefined,
      loadFailure(page.capture, context.route)
        ? []
        : askAboutPage(run, page, other, context.settings.enabled),
    ]);
    const capture = [traced, errors, { parts: links && { links } }, ...asked].reduce(annotate, page.capture);
    // A flow goes on with its page, so only a plain visit may change it.
    return capture.place.step === undefined ? lookAhead(page.visit, capture) : capture;
  }

  const [target, reference] = await Promise.all([explainSide('target'), explainSide('source')]);
  return { target: target ?? pair.target, reference: reference ?? pair.reference };
}

/** For a page that must be closed before the other app's can be opened. */
export async function explainAlone(
  run: PageContext,
  page: OpenPage,
  context: CheckContext,
): Promise<Capture> {
  return (await explain(run, { target: page }, { target: page.capture }, undefined, context)).target;
}
