import { judgeEngines, thrown } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judgeEngines);

const inFirefox = (firefox, chromium = {}) => ({ target: { firefox, chromium } });
/** So that the page's own checks add nothing. */
const alone = (given) => ({
  ...given,
  scenario: { checks: { console: false, visual: false, content: false } },
});

rule(
  'browsers/status',
  {
    given: inFirefox({ navigation: { status: 203 } }),
    severity: 'warn',
    existing: 'info',
    says: 'answers 203 in Firefox, but answers 200 in Chromium',
    nearMiss: inFirefox({ navigation: { status: 203 } }, { navigation: { status: 203 } }),
  },
  {
    'where load blocks': {
      given: inFirefox({ navigation: { status: 500 } }),
      severity: 'info',
      says: 'answers 500 in Firefox',
      also: ['load/server-error block new'],
    },
  },
);

const failing = (text) => ({ console: [thrown(text)] });
rule(
  'browsers/errors',
  {
    given: alone(inFirefox(failing('TypeError: cart is undefined'))),
    severity: 'warn',
    existing: 'info',
    says: 'fails in Firefox, but not in Chromium',
    nearMiss: alone(
      inFirefox(
        failing('TypeError: cart is undefined'),
        failing('TypeError: Cannot read properties of undefined'),
      ),
    ),
  },
  {
    'where console reports it': {
      given: inFirefox(failing('TypeError: cart is undefined')),
      severity: 'info',
      says: 'fails in Firefox',
      also: ['console/uncaught block new'],
    },
  },
);

const offer = (width) => ({
  body: [
    ['h1', 'Tea shop'],
    [
      'div',
      {
        box: { x: 0, y: 20, width, height: 20 },
        style: { width: `${width}px`, 'background-color': 'rgb(240, 240, 240)' },
      },
      'Offer',
    ],
  ],
});
rule('browsers/layout', {
  given: alone(inFirefox(offer(200), offer(600))),
  severity: 'warn',
  existing: 'info',
  says: 'is 200px wide in Firefox, but 600px in Chromium',
  nearMiss: alone(inFirefox(offer(596), offer(600))),
});

const darkened = (height) => ({
  marks: [{ box: { x: 0, y: 96, width: 800, height }, color: 'rgb(0, 0, 0)' }],
});
rule('browsers/pixels', {
  given: alone(inFirefox(darkened(64))),
  severity: 'warn',
  existing: 'info',
  says: 'of the page looks different in Firefox',
  nearMiss: alone(inFirefox(darkened(16))),
});

rule('browsers/render-time', {
  given: inFirefox({ navigation: { loadMs: 1200 } }),
  severity: 'info',
  existing: 'info',
  says: 'took 1.2 s to load in Firefox',
  nearMiss: inFirefox({ navigation: { loadMs: 1100 } }),
});
