// Narrows every `.item` of the report. Its `data-places` lists `route:viewport` as the values of those menus.
import { textOf } from './deferred.js';

const FIELDS = ['search', 'status', 'check', 'viewport', 'route'] as const;

type Filter = Record<(typeof FIELDS)[number], string>;

const listOf = (words = ''): string[] => words.split(' ').filter(Boolean);

function matcher(routeNames: Map<string, string>): (item: HTMLElement, filter: Filter) => boolean {
  const texts = new WeakMap<HTMLElement, string>();
  return (item, { search, status, check, viewport, route }) => {
    if (status && !listOf(item.dataset.status).includes(status)) return false;
    if (check && !listOf(item.dataset.checks).includes(check)) return false;
    if (!viewport && !route && !search) return true;
    const places = listOf(item.dataset.places).map((place) => place.split(':'));
    const isThere = ([on, at]: string[]): boolean =>
      (!route || on === route) && (!viewport || at === viewport);
    if ((route || viewport) && !places.some(isThere)) return false;
    if (!search) return true;
    // A finding on many routes prints only the first of them.
    const text =
      texts.get(item) ??
      [textOf(item), ...places.map(([on = '']) => routeNames.get(on))].join(' ').toLowerCase();
    texts.set(item, text);
    return listOf(search.toLowerCase()).every((word) => text.includes(word));
  };
}

const countOf = (root: ParentNode, selector: string, filtered: boolean): string => {
  const all = root.querySelectorAll(selector).length;
  return filtered ? `${root.querySelectorAll(`${selector}:not([hidden])`).length} of ${all}` : String(all);
};

function showCounts(form: HTMLFormElement, filtered: boolean): void {
  for (const group of document.querySelectorAll<HTMLElement>('.group')) {
    group.hidden = !group.querySelector('.item:not([hidden])');
    group.querySelector('.count')?.replaceChildren(countOf(group, '.item', filtered));
  }
  for (const notice of document.querySelectorAll<HTMLElement>('.no-match')) {
    notice.hidden = !filtered || notice.parentElement?.querySelector('.item:not([hidden])') !== null;
  }
  const tally = `${countOf(document, '.finding', true)} findings, ${countOf(document, '.page', true)} pages`;
  form.querySelector('output')?.replaceChildren(filtered ? tally : '');
  form.toggleAttribute('data-filtered', filtered);
}

/** Returns a function that clears the filters. */
export function enableFilters(): () => void {
  const form = document.querySelector<HTMLFormElement>('#filters');
  if (!form) return () => {};
  const field = (name: string): HTMLInputElement | null => form.querySelector(`[name=${name}]`);
  const options = [...form.querySelectorAll<HTMLOptionElement>('[name=route] option')];
  const matches = matcher(new Map(options.map(({ value, text }) => [value, text])));
  const items = [...document.querySelectorAll<HTMLElement>('.item')];

  const apply = (): void => {
    const filter = Object.fromEntries(
      FIELDS.map((name) => [name, field(name)?.value.trim() ?? '']),
    ) as Filter;
    for (const item of items) item.hidden = !matches(item, filter);
    showCounts(form, Object.values(filter).some(Boolean));
  };
  const clear = (): void => {
    form.reset();
    apply();
  };

  form.addEventListener('input', () => {
    apply();
    // From far down a long list, what is left of it would be out of sight.
    const { top = 0 } = form.parentElement?.getBoundingClientRect() ?? {};
    if (top < 0) form.parentElement?.scrollIntoView();
  });
  form.addEventListener('submit', (event) => event.preventDefault());
  form.querySelector('button')?.addEventListener('click', () => {
    clear();
    field('search')?.focus();
  });
  document.addEventListener('click', ({ target }) => {
    const link = (target as Element).closest<HTMLElement>('a[data-check]');
    const menu = field('check');
    if (!link || !menu) return;
    form.reset();
    menu.value = link.dataset.check ?? '';
    apply();
  });
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || (event.target as Element).matches('input[type=search], select')) return;
    event.preventDefault();
    field('search')?.focus();
  });
  return clear;
}
