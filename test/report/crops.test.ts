import fc from 'fast-check';
import { expect, it } from 'vitest';
import { contextOf } from '../../src/report/html/context.js';
import { cropAreas, cropsView } from '../../src/report/html/crops.js';
import { desktop, finding, report } from './reports.js';

const picture = { path: 'a.png', width: 1280, height: 5000 };
const button = { x: 900, y: 1200, width: 100, height: 40 };

function sidesOf(element, rule = 'visual/missing') {
  const one = finding({ rule, occurrences: [{ ...desktop('/pricing'), count: 1, elements: [element] }] });
  return cropsView(one, contextOf(report({ findings: [one] })))[0]?.['sides'];
}

it('shows a small element whole on both sides, wherever it stands, in areas of one size', () => {
  const box = fc.record({ x: fc.nat(1000), y: fc.nat(4800), width: fc.nat(280), height: fc.nat(100) });
  fc.assert(
    fc.property(box, box, (source, target) => {
      const areas = cropAreas(source, target, [picture, picture]);
      expect([areas[0].width, areas[0].height]).toEqual([areas[1].width, areas[1].height]);
      for (const [index, { x, y, width, height }] of [source, target].entries()) {
        const area = areas[index];
        expect(Math.min(x - area.x, y - area.y, area.x, area.y)).toBeGreaterThanOrEqual(0);
        expect(x + width).toBeLessThanOrEqual(area.x + area.width);
        expect(y + height).toBeLessThanOrEqual(area.y + area.height);
      }
    }),
  );
});

it('shows a short move within one area, and follows a long one', () => {
  const [before, after] = cropAreas(button, { ...button, y: 1224 }, [picture, picture]);
  expect(after).toEqual(before);
  const [top, bottom] = cropAreas(button, { ...button, y: 4200 }, [picture, picture]);
  expect(bottom.y - top.y).toBe(3000);
});

it('shows the same area on the side that lacks the element', () => {
  const [source, target] = sidesOf({ name: 'button', source: button });
  expect(target).toMatchObject({ position: source.position, marks: source.marks, ghost: true });
  expect(sidesOf({ name: 'button', target: button })[0]).toMatchObject({
    position: source.position,
    marks: [],
  });
});

it('shows no picture where it would tell nothing, and the top of a page that did not load', () => {
  expect(sidesOf({ name: 'title' })).toBeUndefined();
  expect(sidesOf({ name: 'link', target: { ...button, x: -9999 } })).toBeUndefined();
  expect(sidesOf({ name: 'page' }, 'load/status')[1].position).toContain('left:0%;top:0%');
});

it('shows the page of the element that the title names', () => {
  const on = (route, name) => ({ ...desktop(route), count: 1, elements: [{ name, target: button }] });
  const one = finding({
    message: 'header: red → blue',
    occurrences: [on('/', 'button'), on('/pricing', 'header')],
  });
  expect(cropsView(one, contextOf(report({ findings: [one] })))).toMatchObject([{ route: '/pricing' }]);
});
