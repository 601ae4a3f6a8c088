import { judge } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const onPhone = (target, place) => ({
  scenario: { devices: ['pixel-7'], checks: { visual: false, content: false } },
  both: { place: { viewport: '412x915', device: 'pixel-7', ...place } },
  target,
});

rule(
  'mobile/viewport-meta',
  {
    given: onPhone({ page: { viewportMeta: undefined } }),
    severity: 'warn',
    existing: 'info',
    says: 'no viewport meta tag',
    nearMiss: onPhone({ page: { viewportMeta: 'width=device-width' } }),
  },
  {
    'a fixed width': { given: onPhone({ page: { viewportMeta: 'width=1024' } }), says: 'is "width=1024"' },
  },
);

const scrolling = (viewportWidth) => ({
  layout: { sidewaysScroll: { pageWidth: 900, viewportWidth, nodes: [] } },
});
rule(
  'mobile/overflow',
  {
    given: onPhone(scrolling(412)),
    severity: 'block',
    existing: 'info',
    says: 'scrolls sideways at 412px: it is 900px wide',
    nearMiss: onPhone({ ...scrolling(412), page: { isHtml: false } }),
  },
  {
    'on a tablet': {
      given: onPhone(scrolling(820), { viewport: '820x1180' }),
      severity: 'warn',
      says: 'at 820px',
    },
  },
);

const button = (width, height) =>
  onPhone({ body: [['button', { role: 'button', box: { x: 0, y: 0, width, height } }, 'Buy']] });
rule(
  'mobile/touch-target',
  {
    given: button(43, 43),
    severity: 'warn',
    existing: 'info',
    says: 'is 43x43px',
    nearMiss: button(44, 44),
  },
  {
    'one way': { given: button(200, 30), severity: 'info', says: 'is 200x30px' },
  },
);

const print = (size) => onPhone({ body: [['p', { style: { 'font-size': size } }, 'Small print']] });
rule('mobile/small-text', {
  given: print('11px'),
  severity: 'warn',
  existing: 'info',
  says: 'has text of 11px',
  nearMiss: print('12px'),
});

const bars = (...texts) =>
  onPhone({ body: texts.map((text) => ['div', { style: { position: 'fixed' } }, text]) });
rule('mobile/fixed-elements', {
  given: bars('Menu', 'Offer', 'Chat', 'Top'),
  severity: 'warn',
  existing: 'info',
  says: '4 elements are fixed or sticky',
  nearMiss: bars('Menu', 'Offer', 'Chat'),
});
