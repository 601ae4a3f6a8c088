import type { Link, PageFacts } from '../../model/page/capture.js';
import type { PageMeta } from '../../model/page/page-parts.js';
import { oneLine, truncate } from '../../text/text.js';
import { stablePath } from '../../url/identity.js';
import { appRelative, isBesideApp } from '../../url/url.js';
import { allRoots, frameDocument, isShown, queryAll } from '../roots.js';
import { scriptedRules, withoutPerVisit } from '../states/code-hash.js';
import { sheetsOf } from '../states/rules.js';
import { hash } from './hash.js';
import { type LiveOutline, nodeIndexes } from './outline.js';
import { spokenText } from './semantics.js';

export const isVisible = (selector: string): boolean => queryAll(selector).some(isShown);

/** With that of shadow roots and frames. Nothing where a frame cannot be read. */
function wholeMarkup({ nodes, sources }: LiveOutline): string | undefined {
  let markup = document.documentElement.outerHTML;
  for (const [index, node] of nodes.entries()) {
    const element = sources[index] as Element;
    if (node.boundary)
      markup += element.shadowRoot?.innerHTML ?? frameDocument(element)?.documentElement.outerHTML;
    else if (node.tag === 'iframe' && !node.hiddenBy) return undefined;
  }
  return markup.replaceAll(location.host, '');
}

const NOT_STYLED = /<script\b[^]*?<\/script>|<(link|meta)\b[^<>]*>/g;

function markupHashes(
  outline: LiveOutline,
  appUrl: string,
): Pick<PageFacts, 'markupHash' | 'styledMarkupHash'> {
  const markup = wholeMarkup(outline);
  if (markup === undefined) return {};
  const sheets = allRoots()
    .flatMap(sheetsOf)
    .flatMap(({ href }) => (href ? stablePath(appRelative(appUrl, href)) : []));
  const styled = withoutPerVisit(markup.replace(NOT_STYLED, '')) + sheets.join() + scriptedRules();
  return { markupHash: hash(markup), styledMarkupHash: hash(styled) };
}

export function selectorNames(outline?: LiveOutline): string[] {
  const names = new Set<string>();
  const drawn = (outline?.sources ?? []).filter((node) => node.nodeType === 1) as Element[];
  for (const element of new Set([...queryAll('*'), ...drawn])) {
    for (const name of element.classList) names.add(`.${name.toLowerCase()}`);
    for (const name of element.getAttributeNames()) names.add(`[${name.toLowerCase()}`);
  }
  return [...names];
}

const MAX_LINKS = 5000;

type Anchor = HTMLAnchorElement | SVGAElement;
const ANCHOR = 'a[*|href], area[href]';

/** An old site keeps its whole menu in a frame. */
function anchorsInFrames(frames: Element[]): Anchor[] {
  return frames
    .flatMap((frame) => frameDocument(frame) ?? [])
    .flatMap((inner) => [
      ...inner.querySelectorAll<Anchor>(ANCHOR),
      ...anchorsInFrames([...inner.querySelectorAll('frame')]),
    ]);
}

function addressOf({ href, baseURI }: Anchor): string | undefined {
  try {
    return typeof href === 'string' ? href : new URL(href.baseVal, baseURI).href;
  } catch {
    return undefined;
  }
}

export function readLinks(appUrl: string): Link[] {
  const links = new Map<string, Link>();
  for (const anchor of [...queryAll<Anchor>(ANCHOR), ...anchorsInFrames(queryAll('frame'))]) {
    const address = addressOf(anchor);
    if (address === undefined || links.size >= MAX_LINKS) continue;
    const url = appRelative(appUrl, address);
    if (links.get(url)?.text) continue;
    const besideApp = isBesideApp(appUrl, address);
    links.set(url, { url, text: truncate(oneLine(spokenText(anchor)), 80), ...(besideApp && { besideApp }) });
  }
  return [...links.values()];
}

function readMeta(appUrl: string): PageMeta {
  const contentOf = (selector: string): string | undefined =>
    truncate(
      oneLine(
        [...document.querySelectorAll<HTMLMetaElement>(selector)].map(({ content }) => content).join(', '),
      ),
      500,
    ) || undefined;
  const canonical = document.querySelector<HTMLLinkElement>('link[rel~=canonical i]')?.href;
  return {
    description: contentOf('meta[name=description i]'),
    canonical: canonical ? appRelative(appUrl, canonical) : undefined,
    lang: document.documentElement.getAttribute('lang') || undefined,
    robots: contentOf('meta[name=robots i], meta[name=googlebot i]'),
  };
}

/** The outline reaches into frames, and the document into what is hidden. */
const matchesAny = ({ sources }: LiveOutline, selector: string): boolean =>
  queryAll(selector).length > 0 ||
  sources.some((source) => source.nodeType === 1 && (source as Element).matches(selector));

function focusedNode(outline: LiveOutline): number {
  let focused = document.activeElement;
  for (let inner = focused; inner; inner = (inner.shadowRoot ?? frameDocument(inner))?.activeElement ?? null)
    focused = inner;
  return !focused || focused.matches('html, body') ? -1 : (nodeIndexes(outline).get(focused) ?? -1);
}

export function readPageFacts(
  outline: LiveOutline,
  appUrl: string,
  visible: string[],
  mask: string[],
): PageFacts {
  const passwords = queryAll('input[type=password]').filter(isShown);
  const choosesPassword =
    passwords.length > 0 && passwords.every((field) => field.matches('[autocomplete~=new-password i]'));
  return {
    links: readLinks(appUrl),
    title: truncate(oneLine(document.title), 300),
    meta: readMeta(appUrl),
    visible: visible.filter(isVisible),
    isHtml: document.contentType.includes('html') && location.protocol.startsWith('http'),
    hasPasswordField: passwords.length > 0,
    hasNewPasswordField: choosesPassword || undefined,
    masks: mask.length > 0 ? mask.map((selector) => [selector, matchesAny(outline, selector)]) : undefined,
    viewportMeta: [...document.querySelectorAll<HTMLMetaElement>('meta[name=viewport i]')]
      .at(-1)
      ?.content.slice(0, 200),
    focus: focusedNode(outline),
    ...markupHashes(outline, appUrl),
  };
}

/** A quick look, to decide whether to wait longer. The `load` check judges from the outline. */
export function isBlank(): boolean {
  const { documentElement, body } = document;
  if (!body) return false;
  // The `innerText` of what is not drawn at all is its whole text.
  if ([documentElement, body].some((root) => getComputedStyle(root).display === 'none')) return true;
  if (body.innerText.trim() !== '') return false;
  return (
    !isVisible('img, svg, canvas, video, iframe, object, embed, input, select, textarea, button') &&
    !queryAll('*').some((element) => element.shadowRoot?.textContent?.trim() && isShown(element))
  );
}

export const contentHash = (): string =>
  hash(`${queryAll('body *').length} ${document.body?.innerText.replace(/\d+/g, '0')}`);
