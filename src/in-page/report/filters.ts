// Narrows every `.item` of the report. Its `data-places` lists `route:viewport` as the values of those menus.
import { chosen, remember } from './address.js';
import { all, isNarrow, on, one } from './dom.js';
import { type Depth, depthOfMatch, showMatches } from './search.js';

const FIELDS = ['search', 'status', 'check', 'viewport', 'route'] as const;

type Field = (typeof FIELDS)[number];
type Filter = Partial<Record<Field, string>>;

const listOf = (words = ''): string[] => words.split(' ').filter(Boolean);

const field = (name: Field): HTMLInputElement | HTMLSelectElement | null => one(`#filters [name=${name}]`);
const optionsOf = (name: Field): HTMLOptionElement[] => all(`#filters [name=${name}] option`);

/** The values of these menus are numbers, which mean nothing in an address. */
const isNumbered = (name: Field): boolean => name === 'route' || name === 'viewport';

const currentFilter = (): Filter =>
  Object.fromEntries(FIELDS.map((name) => [name, field(name)?.value.trim()]));

function matcher({
  search,
  status,
  check,
  viewport,
  route,
}: Filter): (item: HTMLElement) => Depth | undefined {
  const routeNames = new Map(search ? optionsOf('route').map(({ value, text }) => [value, text]) : []);
  const placesOf = (item: HTMLElement): string[][] =>
    listOf(item.dataset.places).map((place) => place.split(':'));
  const isThere = ([path, at]: string[]): boolean =>
    (!route || path === route) && (!viewport || at === viewport);
  return (item) => {
    if (status && !listOf(item.dataset.status).includes(status)) return undefined;
    if (check && !listOf(item.dataset.checks).includes(check)) return undefined;
    if ((route || viewport) && !placesOf(item).some(isThere)) return undefined;
    if (!search) return 'summary';
    return depthOfMatch(item, search, () =>
      placesOf(item)
        .map(([path = '']) => routeNames.get(path))
        .join(' '),
    );
  };
}

const countOf = (root: ParentNode, selector: string, filtered: boolean): string => {
  const total = root.querySelectorAll(selector).length;
  return filtered
    ? `${root.querySelectorAll(`${selector}:not([hidden])`).length} of ${total}`
    : String(total);
};

function showCounts(filtered: boolean): void {
  for (const group of all('.group')) {
    group.hidden = !one('.item:not([hidden])', group);
    one('.count', group)?.replaceChildren(countOf(group, '.item', filtered));
  }
  for (const notice of all('.no-match')) {
    notice.hidden = !filtered || notice.parentElement?.querySelector('.item:not([hidden])') !== null;
  }
  const tally = `${countOf(document, '.finding', true)} findings, ${countOf(document, '.page', true)} pages`;
  one('#filters output')?.replaceChildren(filtered ? tally : '');
  one('#filters')?.toggleAttribute('data-filtered', filtered);
}

/** A card has crops for each of its viewports. Those of the chosen one show, or else the first; on a phone, the first that can be read there. */
export function showCrops(root: ParentNode): void {
  const viewport = field('viewport')?.value;
  for (const set of all('.crop-sets', root)) {
    const crops = all('.crops', set);
    const wanted =
      crops.find(({ dataset }) => dataset.viewport === viewport) ??
      (isNarrow() ? crops.find(({ dataset }) => Number(dataset.width) <= 2 * innerWidth) : undefined) ??
      crops[0];
    for (const pair of crops) pair.hidden = pair !== wanted;
  }
}

function apply(): void {
  const filter = currentFilter();
  const matches = matcher(filter);
  const shown = all<HTMLDetailsElement>('.item').flatMap((item): [HTMLDetailsElement, Depth][] => {
    const depth = matches(item);
    item.hidden = !depth;
    if (item.parentElement?.matches('.entry')) item.parentElement.hidden = !depth;
    return depth ? [[item, depth]] : [];
  });
  showMatches(shown);
  showCrops(document);
  showCounts(Object.values(filter).some(Boolean));
  const inAddress = (name: Field): string | undefined =>
    filter[name] && isNumbered(name) ? optionsOf(name).find(({ selected }) => selected)?.text : filter[name];
  remember(Object.fromEntries(FIELDS.map((name) => [name, inAddress(name) ?? ''])));
}

function setFilter(filter: Filter): void {
  for (const name of FIELDS) {
    const control = field(name);
    if (!control) continue;
    const value = filter[name] ?? '';
    control.value =
      name === 'search' || optionsOf(name).some((option) => option.value === value) ? value : '';
  }
  apply();
}

export function restoreFilters(): void {
  const valueOf = (name: Field): string | undefined =>
    isNumbered(name) ? optionsOf(name).find(({ text }) => text === chosen(name))?.value : chosen(name);
  const [wanted, current] = [
    Object.fromEntries(FIELDS.map((name) => [name, valueOf(name)])),
    currentFilter(),
  ];
  if (FIELDS.some((name) => (wanted[name] ?? '') !== (current[name] ?? ''))) setFilter(wanted);
}

/** Lifts only the filters that hide the item. */
export function letThrough(item: HTMLElement): void {
  const kept: Filter = {};
  for (const [name, value] of Object.entries(currentFilter()))
    if (matcher({ ...kept, [name]: value })(item)) kept[name as Field] = value;
  setFilter(kept);
}

export function focusSearch(): void {
  const search = field('search');
  const { top = 0, bottom = 0 } = search?.getBoundingClientRect() ?? {};
  search?.focus({ preventScroll: top >= 0 && bottom <= innerHeight });
}

export function enableFilters(): void {
  on('input', '#filters', (form) => {
    apply();
    // From far down a long list, what is left of it would be out of sight.
    const { top = 0 } = form.parentElement?.getBoundingClientRect() ?? {};
    if (top < 0) form.parentElement?.scrollIntoView();
  });
  on('submit', '#filters', (_, event) => event.preventDefault());
  on('click', '#filters button', () => {
    setFilter({});
    focusSearch();
  });
  on('click', '#filters .menus', (button) => {
    button.ariaExpanded = String(button.ariaExpanded !== 'true');
  });
  on('click', 'a[data-check]', ({ dataset }) => setFilter({ check: dataset.check }));
  on('toggle', '.finding[open]', showCrops);
  addEventListener('popstate', restoreFilters);
}
