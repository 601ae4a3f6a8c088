// Tells a missing page that answers 200, in any language, by what the app shows for a path that cannot exist.
import { type Capture, endOf, TEXT, textOf, valueOf } from '../../model/index.js';
import { appRelative, readableUrl, withoutQuery } from '../../url/url.js';
import { sha1 } from '../../util/hash.js';
import { FRAME_ROLE, MAX_NOTICE_LENGTH } from './placeholder.js';

/** What a page shows inside its frame of navigation, less its own address, which a missing page often repeats. */
export interface View {
  hash: string;
  headings: string;
  isShort: boolean;
}

export const viewOf = (capture: Capture): View | undefined => viewWithout(capture, [capture.navigation.url]);

/** A page's view leaves out the links to itself, so the made-up path's must leave them out too. */
export const viewBeside = (madeUp: Capture, page: Capture): View | undefined =>
  viewWithout(madeUp, [madeUp.navigation.url, page.navigation.url]);

function viewWithout({ parts, appUrl }: Capture, urls: string[]): View | undefined {
  const outline = valueOf(parts.outline);
  if (!outline) return undefined;
  const paths = urls.map((url) => withoutQuery(appRelative(appUrl, url)));
  const echoes = urls
    .flatMap((url) => {
      const route = appRelative(appUrl, url);
      return [url, route, withoutQuery(route), route.replace(/^.*#!?/, '')];
    })
    .flatMap((echo) => [echo, readableUrl(echo)])
    .filter((echo) => echo !== '/');
  // Spaces go, since they differ between shown and hidden text, and so between viewports.
  const plain = (words: string): string =>
    echoes.reduce((rest, echo) => rest.replaceAll(echo, ''), words).replace(/[\s/]+/g, '');
  let [text, headings, addresses] = ['', '', ''];
  for (let index = 0; index < outline.nodes.length; index++) {
    const { role = '', tag, text: words, value, url } = outline.nodes[index] ?? {};
    if (FRAME_ROLE.test(role)) {
      index = endOf(outline, index) - 1;
      continue;
    }
    if (role === 'heading') headings += textOf(outline, index, 200);
    text += (tag === TEXT ? words : value) ?? '';
    if (url && !paths.includes(withoutQuery(url))) addresses += withoutQuery(url);
  }
  return {
    hash: sha1(plain(text) + addresses),
    headings: plain(headings),
    isShort: text.length <= MAX_NOTICE_LENGTH,
  };
}

export interface Likeness {
  view: View;
  /** The other app's view of the route, where that is a page of its own. */
  other?: View;
  /** The same app's home page, where the run has seen it. */
  home?: View;
  isListed: boolean;
}

/** Whether a page that looks like the made-up path is missing. It may instead be the page that the app falls back to. */
export function isFallback({ view, other, home, isListed }: Likeness): boolean {
  if (other) return view.headings ? view.headings !== other.headings : view.hash !== other.hash;
  // Nobody asked for a discovered page, so a doubt only leaves it unchecked.
  return !isListed || (home !== undefined && home.hash !== view.hash && view.isShort);
}
