import { expect, it } from 'vitest';
import { renderHtml } from '../../src/report/html.js';
import { desktop, finding, report } from './reports.js';

const box = { x: 20, y: 100, width: 200, height: 40 };
const picture = (side) => ({ path: `screenshots/${side}/pricing.width-600.png`, width: 600, height: 900 });
const widths = (...differing) => ({ all: { from: 400, to: 1399 }, differing });

function cardOf(...states) {
  const elements = [{ name: 'ul.cards', source: box, target: box }];
  const occurrences = states.map((state) => ({ ...desktop('/pricing'), count: 1, elements, state }));
  const html = renderHtml(report({ findings: [finding({ rule: 'media/width', occurrences })] }));
  return html.slice(html.indexOf('<figure class="widths">')).split('</details>')[0];
}

it('crops a state from its own pictures, and marks the widths that differ on any page', () => {
  const state = {
    kind: 'width',
    name: 'from 600 to 899px',
    screenshots: { source: picture('source'), target: picture('target') },
  };
  const card = cardOf(
    { ...state, widths: widths({ from: 600, to: 899 }) },
    { ...state, widths: widths({ from: 800, to: 899 }, { from: 1200, to: 1399 }) },
  );
  expect([...card.matchAll(/<i style="(.*?)"/g)].map(([, style]) => style)).toEqual([
    'left:20.00%;width:30.00%',
    'left:80.00%;width:20.00%',
  ]);
  expect(card).toContain('Differs from 600 to 899px and from 1200 to 1399px');
  expect([...card.matchAll(/<img src="(.*?)"/g)].map(([, path]) => path)).toEqual(
    ['source', 'target'].map((side) => picture(side).path),
  );
  expect(card).toContain('/pricing</bdi> at 600px');
});

it('shows the target alone where a baseline has no picture of the state', () => {
  const card = cardOf({
    kind: 'width',
    name: 'at 600px',
    screenshots: { target: picture('target') },
    widths: widths({ from: 600, to: 600 }),
  });
  expect([...card.matchAll(/data-side="(\w+)"/g)].map(([, side]) => side)).toEqual(['target']);
});
