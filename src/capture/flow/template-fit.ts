// Which templates a page gives something to do.
import type { Outline, OutlineNode, TemplateName } from '../../model/index.js';
import { endOf, TEMPLATE_NAMES, textOf } from '../../model/index.js';
import { endsSession } from '../../text/destructive.js';
import { pageIdentity } from '../../url/url.js';

export interface SeenPage {
  route: string;
  outline: Outline;
  hasPasswordField: boolean;
}

const A_FILE = /\.(?!html?$|php$|aspx?$|jsp$)[a-z\d]{2,4}$/i;
const NEXT_PAGE = /^\W*(next|older|(load|show) more)\b|\bnext page\b|^[›»→]$/i;
const ADDS = /^\W*(add|create|new)\b(?!.*\b(cart|bag|basket)\b)/i;

interface Control {
  node: OutlineNode;
  index: number;
  name: string;
}

function controlsOf(outline: Outline, role: RegExp, from = 0, to = outline.nodes.length): Control[] {
  return outline.nodes.slice(from, to).flatMap((node, offset) => {
    if (!role.test(node.role ?? '') || node.hiddenBy || node.box.width < 2) return [];
    const index = from + offset;
    return [{ node, index, name: node.name ?? (textOf(outline, index, 100) || node.value) ?? '' }];
  });
}

function roleAbove(outline: Outline, index: number, role: RegExp): boolean {
  for (let node = outline.nodes[index]; node; node = outline.nodes[node.parent])
    if (role.test(node.role ?? '')) return true;
  return false;
}

/** The names of the links in the page's first navigation, or else its header, that lead to other pages of the app. */
export function navigationLinks({ outline, route }: SeenPage): string[] {
  for (const { index } of [...controlsOf(outline, /^navigation$/), ...controlsOf(outline, /^banner$/)]) {
    const links = controlsOf(outline, /^link$/, index, endOf(outline, index)).filter(
      ({ node: { url = '' }, name }) =>
        name !== '' &&
        url.startsWith('/') &&
        pageIdentity(url) !== pageIdentity(route) &&
        !A_FILE.test(url.replace(/[?#].*/, '')) &&
        !endsSession(`${name} ${url}`),
    );
    if (links.length > 0) return [...new Set(links.map(({ name }) => name))];
  }
  return [];
}

/** A word that the page's own content has, so that a search for it should find something. */
export function wordToSearch({ outline }: SeenPage): string {
  const content = controlsOf(outline, /^(heading|link)$/).filter(
    ({ node, index }) => node.tag !== 'h1' && !roleAbove(outline, index, /^(navigation|banner|contentinfo)$/),
  );
  return content.flatMap(({ name }) => /\p{L}{4,}/u.exec(name) ?? [])[0] ?? 'test';
}

export function templatesFitting(page: SeenPage): TemplateName[] {
  const { outline, hasPasswordField } = page;
  const boxes = controlsOf(outline, /^(textbox|searchbox)$/);
  const buttons = controlsOf(outline, /^(button|link)$/);
  const searches = boxes.filter(
    ({ node, index }) =>
      node.role === 'searchbox' ||
      /search/i.test(`${node.name} ${node.id} ${node.classes}`) ||
      roleAbove(outline, index, /^search$/) ||
      (boxes.length === 1 &&
        buttons.some(({ name, node: { role } }) => role === 'button' && /^search$/i.test(name))),
  );
  const fields = hasPasswordField ? [] : boxes.filter((box) => !searches.includes(box));
  const fits: Record<TemplateName, boolean> = {
    login: hasPasswordField && boxes.length - searches.length === 2,
    navigation: navigationLinks(page).length > 0,
    search: searches.length > 0,
    form: fields.some(
      ({ index }) => roleAbove(outline, index, /^form$/) && !roleAbove(outline, index, /^contentinfo$/),
    ),
    crud:
      fields.length > 0 &&
      (buttons.some(({ name, node }) => node.role === 'button' && ADDS.test(name)) ||
        fields.some(({ node }) =>
          /\b(new|add|todo|task)\b/i.test(`${node.name} ${node.id} ${node.classes}`),
        )),
    pagination: buttons.some(
      ({ name }) => NEXT_PAGE.test(name) && !/slide|step|image|photo|month/i.test(name),
    ),
  };
  return TEMPLATE_NAMES.filter((name) => fits[name]);
}
