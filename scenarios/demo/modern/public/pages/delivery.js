import { Article, Lead, formatPrice } from '../components/content.js';
import { h } from '../dom.js';

const RateRow = (rate) =>
  h(
    'tr',
    {},
    h('th', { scope: 'row' }, rate.service),
    h('td', {}, rate.time),
    h('td', {}, rate.tracking),
    h('td', {}, rate.priceCents > 0 ? formatPrice(rate.priceCents) : 'Free'),
  );

function RateTable(rates) {
  const headings = ['Service', 'Arrives', 'Tracking', 'Price'].map((name) => h('th', { scope: 'col' }, name));
  return h(
    'table',
    { class: 'DataTable' },
    h('thead', {}, h('tr', {}, headings)),
    h('tbody', {}, rates.map(RateRow)),
  );
}

export const Page = ({ rates }) =>
  Article(
    'Delivery',
    Lead('Every lamp travels in moulded paper, with its bulb fitted.'),
    h('h2', {}, 'Times and prices'),
    RateTable(rates),
    h('p', { class: 'Footnote' }, 'Times are in working days.'),
    h('h2', {}, 'Returns'),
    h('p', {}, 'Live with a lamp for 30 evenings. If it is not right, we collect it for free.'),
    h('a', { class: 'Prose-link', href: '/warranty' }, 'Read the warranty'),
  );
