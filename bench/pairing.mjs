// How the time to pair two pages and find their differences grows with their size. It needs no browser.
import { findDifferences } from '../dist/compare/causes/differences.js';
import { pairOutlines } from '../dist/compare/pairing/pairing.js';

const SIZES = [2500, 5000, 10_000, 20_000];
const ELEMENTS_IN_A_ROW = 4;

/** A list of rows, each a title, a price and a button. */
function pageOf(elements, { title, wraps = false, keeps = () => true }) {
  const nodes = [];
  const add = (parent, tag, y, height, more) =>
    nodes.push({ parent, tag, box: { x: 0, y, width: 800, height }, style: 0, ...more }) - 1;
  const rows = Array.from({ length: elements / ELEMENTS_IN_A_ROW }, (_, row) => row).filter(keeps);
  const body = add(add(-1, 'html', 0, rows.length * 60), 'body', 0, rows.length * 60);
  for (const [place, row] of rows.entries()) {
    const item = add(wraps ? add(body, 'div', place * 60, 60) : body, 'article', place * 60, 60);
    for (const [at, [tag, text]] of [
      ['h3', title(row)],
      ['p', `$${row % 50}.00`],
      ['button', 'Add'],
    ].entries()) {
      const y = place * 60 + at * 20;
      add(add(item, tag, y, 20), '#text', y, 20, { text, line: nodes.length });
    }
  }
  return { nodes, styles: [{ display: 'block' }] };
}

const numbered = (row) => `Product ${row}`;
const WORK = {
  'new wrappers, a row in 100 lost': [
    { title: numbered },
    { title: numbered, wraps: true, keeps: (row) => row % 100 > 0 },
  ],
  'every title reworded': [{ title: numbered }, { title: (row) => `Item no. ${row + 1e6}` }],
  'no text unique, a row in 100 lost': [
    { title: () => 'Product' },
    { title: () => 'Product', keeps: (row) => row % 100 > 0 },
  ],
};

function timeMs(elements, sides) {
  const times = Array.from({ length: 3 }, () => {
    const [source, target] = sides.map((side) => pageOf(elements, side));
    const started = performance.now();
    findDifferences(pairOutlines(source, target), undefined, 10);
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[1];
}

const rows = Object.entries(WORK).map(([name, sides]) => {
  const times = SIZES.map((elements) => timeMs(elements, sides));
  return [
    name,
    {
      ...Object.fromEntries(
        SIZES.map((elements, at) => [`${elements} elements`, `${Math.round(times[at])} ms`]),
      ),
      '8× the size takes': `${(times.at(-1) / times[0]).toFixed(1)}×`,
    },
  ];
});
console.table(Object.fromEntries(rows));
