import { judge, outlineOf, request } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

// A drawn page is 800 × 200px, so 5% of it, the threshold, is 800 × 10px.
const page = (...blocks) => ({ body: [['p', 'Tea from the hills'], ...blocks] });
const change = (before, after) => ({ source: page(before), target: page(after) });
const styled = (style) => ['p', { style }, 'Fresh leaves'];
const restyled = (before, after) => change(styled(before), styled(after));
const button = ['button', { role: 'button' }, 'Buy'];
const area = (width, height, y = 100) => ({ x: 0, y, width, height });
const marked = (box, color = 'rgb(200, 0, 0)') => ({ marks: [{ box, color }] });
const picture = (more) => ['img', { role: 'img', name: 'Pot', url: '/pot.png', box: area(40, 40), ...more }];

rule(
  'visual/missing',
  {
    given: { source: page(button), target: page() },
    severity: 'block',
    says: 'button "Buy" is missing',
    nearMiss: { source: page(['div', { classes: 'portal' }]), target: page() },
  },
  {
    hidden: {
      given: change(button, ['button', { role: 'button', hiddenBy: 'display: none', value: 'Buy' }]),
      says: 'hidden by display: none',
    },
  },
);

rule('visual/extra', {
  given: { source: page(), target: page(button) },
  severity: 'warn',
  says: 'button "Buy" is new',
  nearMiss: change(button, ['div', ['div', button]]),
});

rule('visual/layout-shift', {
  given: restyled({ 'margin-top': '8px' }, { 'margin-top': '32px' }),
  severity: 'warn',
  says: 'margin-top 8px → 32px',
  nearMiss: change(styled({ 'margin-top': '8px' }), ['div', { style: { 'margin-top': '8px' } }, styled({})]),
});

rule(
  'visual/colour',
  {
    given: restyled({ color: 'rgb(0, 0, 200)' }, { color: 'rgb(200, 0, 0)' }),
    severity: 'warn',
    says: 'color #0000c8 → #c80000',
    nearMiss: change(
      ['div', { style: { color: 'rgb(0, 0, 200)' } }],
      ['div', { style: { color: 'rgb(200, 0, 0)' } }],
    ),
  },
  {
    'within the tolerance': {
      given: restyled({ color: 'rgb(0, 0, 200)' }, { color: 'rgb(0, 0, 202)' }),
      severity: 'info',
      says: '#0000ca',
    },
    'over the threshold': {
      given: restyled({ 'background-color': 'rgb(255, 255, 0)' }, { 'background-color': 'rgb(0, 255, 255)' }),
      severity: 'block',
      says: 'over the threshold of 5%',
    },
  },
);

const underlined = restyled({}, { 'text-decoration': 'underline' });
rule('visual/style', {
  given: { ...underlined, target: { ...underlined.target, ...marked(area(96, 1, 38), 'rgb(0, 0, 0)') } },
  severity: 'warn',
  says: 'text-decoration',
  // A style that changes no pixel is no cause.
  nearMiss: underlined,
});

const sheet = (url, status, color, other) => ({
  ...page(styled({ color }), ['h2', { style: { color: other } }, 'Offers']),
  requests: [request(url, { type: 'stylesheet', status })],
});
const [BLACK, BLUE, RED] = ['rgb(0, 0, 0)', 'rgb(0, 0, 200)', 'rgb(200, 0, 0)'];
rule('visual/style-sheet', {
  given: {
    scenario: { checks: { network: false } },
    source: sheet('/site.css', 200, BLUE, RED),
    target: sheet('/site.css', 404, BLACK, BLACK),
  },
  severity: 'warn',
  says: 'site.css answered 404, and 2 styles went with it',
  nearMiss: { source: sheet('/site.css', 200, BLUE, RED), target: sheet('/bundle.css', 200, BLUE, RED) },
});

const filled = (side) => picture({ box: area(side, side), style: { 'background-color': BLUE } });
rule('visual/size', {
  given: change(filled(40), filled(60)),
  severity: 'warn',
  says: 'size 40×40px → 60×60px',
  nearMiss: change(filled(40), filled(40.2)),
});

rule(
  'visual/image',
  {
    given: {
      source: page(picture()),
      target: { ...page(picture({ url: '/cup.png' })), ...marked(area(40, 40)) },
    },
    severity: 'warn',
    says: 'shows another picture: it was pot.png',
    nearMiss: change(picture(), picture({ url: '/static/pot.webp' })),
  },
  {
    broken: { given: change(picture(), picture({ broken: true })), says: 'does not load' },
  },
);

function inFont(width) {
  const outline = outlineOf(styled({ 'font-family': 'Inter' }));
  outline.nodes.at(-1).box.width = width;
  return { outline, ...marked(area(Math.round(width), 2, 10), BLACK) };
}
rule('visual/font', {
  given: { source: inFont(96), target: inFont(120) },
  severity: 'warn',
  says: 'font-family is still Inter',
  nearMiss: { source: inFont(96), target: inFont(96.2) },
});

const withoutContent = { checks: { content: false } };
rule('visual/text', {
  given: { ...change(['p', 'Green tea'], ['p', 'Black tea']), scenario: withoutContent },
  severity: 'warn',
  says: 'Black',
  nearMiss: { ...change(['p', 'Green tea'], ['div', 'Green tea']), scenario: withoutContent },
});

rule('visual/pixels', {
  given: { target: marked(area(40, 40)) },
  severity: 'warn',
  says: 'looks different in an area of',
  nearMiss: { target: marked(area(40, 40), 'rgb(254, 254, 254)') },
});

const label = (background) => styled({ color: 'rgb(255, 255, 255)', 'background-color': background });
rule('visual/invisible-text', {
  given: { ...change(label(BLUE), label('rgb(250, 250, 250)')), scenario: { checks: { visual: '100%' } } },
  severity: 'block',
  says: 'p "Fresh leaves": the text is now invisible against its background: background-color #0000c8 → #fafafa',
  nearMiss: change(label('rgb(255, 255, 255)'), label('rgb(255, 255, 255)')),
});

/** Stripes that swap places change each of their pixels, and no area's mean colour. */
const stripes = (rows, first) => ({
  marks: Array.from({ length: 400 }, (_, at) => ({
    box: { ...area(1, rows), x: 2 * at + first },
    color: BLACK,
  })),
});
const smoothed = (rows) => ({ source: stripes(rows, 0), target: stripes(rows, 1) });

rule('visual/threshold', {
  given: smoothed(12),
  severity: 'block',
  says: '6% of the page differs, over the threshold of 5%',
  also: ['visual/font-rendering info new'],
  nearMiss: { target: marked(area(800, 100), 'rgb(254, 254, 254)') },
});

rule('visual/near-threshold', {
  given: smoothed(8),
  severity: 'warn',
  says: '4% of the page differs, close to the threshold of 5%',
  also: ['visual/font-rendering info new'],
  nearMiss: { target: marked(area(800, 8), 'rgb(254, 254, 254)') },
});

rule('visual/font-rendering', {
  given: smoothed(4),
  severity: 'info',
  says: 'smoothed differently',
  nearMiss: { both: stripes(4, 0) },
});

// Node 5 is the second text, and its word 1 is the number.
const counting = { noise: { words: { 5: [1] }, aspects: [], regions: [] } };
rule('visual/noise', {
  given: { ...change(['p', 'Visitor 17 today'], ['p', 'Visitor 23 today']), both: counting },
  severity: 'info',
  says: 'varies from visit to visit',
  nearMiss: { ...change(['p', 'Visitor 17 today'], ['p', 'Visitor 17 today']), both: counting },
});
