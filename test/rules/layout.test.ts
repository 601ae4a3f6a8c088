import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

// Nodes 2 and 4 are the heading and the paragraph.
const body = [
  ['h1', 'Tea shop'],
  ['p', 'Fresh leaves'],
];
const faulty = (layout, both) => ({ both: { body, ...both }, target: { layout } });
const scrolling = (viewportWidth, both) =>
  faulty(
    { sidewaysScroll: { pageWidth: 800, viewportWidth, nodes: [4] } },
    { place: { viewport: `${viewportWidth}x667` }, ...both },
  );
/** The browser lays out plain text and JSON itself. */
const notHtml = { page: { isHtml: false } };

rule('layout/sideways-scroll', {
  given: scrolling(767),
  severity: 'block',
  existing: 'info',
  says: 'p "Fresh leaves" is 800px wide and sticks out by 33px',
  nearMiss: scrolling(767, notHtml),
});

rule('layout/sideways-scroll-desktop', {
  given: scrolling(768),
  severity: 'info',
  existing: 'info',
  says: 'scrolls sideways at 768px',
  nearMiss: scrolling(768, notHtml),
});

const cutOff = { cutOff: [{ node: 4, by: 4, pixels: 12 }] };
rule('layout/cut-off', {
  given: faulty(cutOff),
  severity: 'warn',
  existing: 'info',
  says: 'is cut off by 12px: it has overflow: hidden',
  nearMiss: faulty(cutOff, notHtml),
});

const covered = { covered: [{ node: 4, by: 2 }] };
rule('layout/covered', {
  given: faulty(covered),
  severity: 'warn',
  existing: 'info',
  says: 'h1 "Tea shop" covers p "Fresh leaves"',
  nearMiss: faulty(covered, notHtml),
});

const overlapping = { overlapping: [{ node: 4, by: 2 }] };
rule('layout/overlap', {
  given: faulty(overlapping),
  severity: 'warn',
  existing: 'info',
  says: 'p "Fresh leaves" and h1 "Tea shop" overlaps',
  nearMiss: faulty(overlapping, notHtml),
});
