import { Caption } from '../components/content.js';
import { Button } from '../components/controls.js';
import { ProductGrid } from '../components/product-grid.js';
import { h } from '../dom.js';

const SearchForm = (search) =>
  h(
    'form',
    { class: 'SearchForm', role: 'search', action: '/products' },
    h('input', {
      class: 'Input',
      type: 'search',
      name: 'q',
      value: search,
      'aria-label': 'Search lamps',
      placeholder: 'Try “pendant”',
    }),
    Button({ type: 'submit' }, 'Search'),
  );

function Pagination({ search, page, pageCount }) {
  const href = (to) =>
    `/products?${new URLSearchParams({ ...(search && { q: search }), page: to }).toString()}`;
  return h(
    'nav',
    { class: 'Pagination', 'aria-label': 'Pagination' },
    page > 1 && h('a', { href: href(page - 1), rel: 'prev' }, 'Previous'),
    Caption(`Page ${page} of ${pageCount}`),
    page < pageCount && h('a', { href: href(page + 1), rel: 'next' }, 'Next'),
  );
}

export const Page = (results) =>
  h(
    'div',
    { class: 'Frame Section' },
    h('div', { class: 'Results-bar' }, h('h1', {}, 'All lamps'), SearchForm(results.search)),
    h('h2', { class: 'Results-count' }, results.total === 1 ? '1 lamp' : `${results.total} lamps`),
    results.total > 0 ? [ProductGrid(results.items), Pagination(results)] : h('p', {}, 'Try a shorter word.'),
  );
