// The media and container queries that have an effect on this page.
import { edgesOf, type MediaQuery } from '../../model/page/media.js';
import { ancestorsOf } from '../flow/visible-text.js';
import { hash } from '../read/hash.js';
import { queryAll } from '../roots.js';
import { elementsStyledBy, forEachRule } from './rules.js';

const MAX_SCRIPT_QUERIES = 1000;

/** By query, whether a script listens for its changes. */
const asked = new Map<string, boolean>();

/** Comes after `installResizeMuting`, whose listener is not the page's. */
export function installQueryLog(): void {
  const lists = new WeakSet<object>();
  function heard(list: MediaQueryList): void {
    if (lists.has(list)) asked.set(list.media, true);
  }
  window.matchMedia = new Proxy(Reflect.get(window, 'matchMedia'), {
    apply(match, target, args) {
      const list = Reflect.apply(match, target, args) as MediaQueryList | null;
      if (!list || (!asked.has(list.media) && asked.size >= MAX_SCRIPT_QUERIES)) return list;
      lists.add(list);
      asked.set(list.media, asked.get(list.media) ?? false);
      return list;
    },
  });
  const { prototype } = MediaQueryList;
  const noting = (original: unknown): unknown =>
    new Proxy(original as () => void, {
      apply(add, list: MediaQueryList, args) {
        heard(list);
        return Reflect.apply(add, list, args) as void;
      },
    });
  for (const name of ['addEventListener', 'addListener'])
    Reflect.set(prototype, name, noting(Reflect.get(prototype, name)));
  const onchange = Reflect.getOwnPropertyDescriptor(prototype, 'onchange');
  if (onchange?.set)
    Reflect.defineProperty(prototype, 'onchange', { ...onchange, set: noting(onchange.set) as () => void });
}

/** The browser's own colours follow the scheme, and so does `light-dark()`. */
function followsScheme(): boolean {
  const meta = document.querySelector<HTMLMetaElement>('meta[name=color-scheme i]')?.content;
  const styles = [document.documentElement, document.body].map(
    (root) => root && getComputedStyle(root).colorScheme,
  );
  return [meta, ...styles].some((schemes) => /light/.test(schemes ?? '') && /dark/.test(schemes ?? ''));
}

function containerOf(element: Element, name: string | undefined): Element | undefined {
  for (const at of ancestorsOf(element).slice(1)) {
    const { containerType, containerName } = getComputedStyle(at);
    if (containerType?.includes('size') && (!name || containerName.split(' ').includes(name))) return at;
  }
  return undefined;
}

/** Like containers switch together, so a few of each query's are enough. */
const MAX_STYLED_BY_RULE = 20;

let containerQueries = new Map<string, Set<Element>>();

export function readMediaQueries(): MediaQuery[] {
  const rules = new Map<string, number>();
  containerQueries = new Map();
  forEachRule(({ media, container, root, style, selector }) => {
    if (media.length + container.length === 0 || style.length === 0) return;
    const styled = elementsStyledBy(root, selector());
    if (styled.length === 0) return;
    // Not the selector, which a minifier may split or join with no effect.
    const own = parseInt(hash(style.cssText).slice(-6), 36);
    for (const text of media) rules.set(text, (rules.get(text) ?? 0) + own);
    for (const text of container) {
      const name = /^(?!not\b)[\w-]+(?=\s)/.exec(text)?.[0];
      const containers = styled.slice(0, MAX_STYLED_BY_RULE).flatMap((one) => containerOf(one, name) ?? []);
      containerQueries.set(text, new Set([...(containerQueries.get(text) ?? []), ...containers]));
    }
  });
  const ofAttributes = queryAll<HTMLSourceElement>('picture > source[media]').map(({ media }) => media);
  return [
    ...[...rules].map(([text, rulesHash]) => ({ text, rulesHash })),
    ...[...new Set([...ofAttributes, ...(followsScheme() ? ['(prefers-color-scheme: dark)'] : [])])].map(
      (text) => ({ text }),
    ),
    ...[...asked].map(([text, listens]): MediaQuery => ({ text, script: listens ? 'listens' : 'once' })),
  ];
}

/** By container query, a text that changes wherever the answer for one of its containers does. */
export function containerAnswers(): Record<string, string> {
  const answerOf = (text: string, container: Element): number => {
    const { paddingLeft, paddingRight } = getComputedStyle(container);
    const width = container.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    return edgesOf(text, container.clientHeight).filter((edge) => width >= edge).length;
  };
  return Object.fromEntries(
    [...containerQueries].map(([text, containers]) => [
      text,
      [...containers].map((one) => answerOf(text, one)).join(),
    ]),
  );
}
