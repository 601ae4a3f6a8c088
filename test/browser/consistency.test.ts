// The comparison across engines, on literal captures.
import { expect, test } from 'vitest';
import { findLayoutBreaks } from '../../src/compare/engines/layout.js';
import { pairOutlines } from '../../src/compare/pairing/pairing.js';
import { engineFacts, judgeAcrossEngines } from '../../src/judge/engines.js';
import { ok } from '../../src/model/page/capture.js';

const ENGINES = ['chromium', 'firefox', 'webkit'];
const CONTEXT = { route: { path: '/' }, settings: { enabled: ['load', 'browsers'] } };

/** A heading, and below it a box with a text or a field. */
function outline({ width = 600, style = {}, holds = '#text', hiddenBy } = {}) {
  const box = (y, across, height) => ({ x: 0, y, width: across, height });
  const inside = holds === '#text' ? { text: 'Offer', line: 2 } : { role: 'textbox', name: 'Offer' };
  return {
    styles: [{ display: 'block' }, { display: 'block', ...style }],
    nodes: [
      { parent: -1, tag: 'body', box: box(0, 800, 100), style: 0 },
      { parent: 0, tag: 'h1', box: box(0, 800, 40), style: 0 },
      { parent: 1, tag: '#text', text: 'Shop', line: 1, box: box(0, 80, 40), style: 0 },
      { parent: 0, tag: 'div', box: box(40, width, 60), style: 1, hiddenBy, value: hiddenBy && 'Offer' },
      ...(hiddenBy ? [] : [{ parent: 3, tag: holds, box: box(40, 50, 20), style: 1, ...inside }]),
    ],
  };
}

const capture = (browser, { errors = [], ...navigation } = {}) => ({
  place: { route: '/', viewport: '800x600', browser },
  appUrl: 'http://localhost',
  navigation: {
    url: 'http://localhost/',
    finalUrl: 'http://localhost/',
    status: 200,
    loadMs: 200,
    ...navigation,
  },
  parts: {
    outline: ok(outline()),
    console: ok(errors.map((text) => ({ origin: 'exception', level: 'error', text }))),
  },
});

function judge(changes, { percents = [0, 0, 0], onSourceToo = false } = {}) {
  const [a, b, c] = ENGINES.map((engine) => capture(engine, changes[engine]));
  const pairs = [
    [a, b],
    [a, c],
    [b, c],
  ].map((captures, index) => ({ captures, percent: percents[index], breaks: [] }));
  const target = { captures: [a, b, c], pairs };
  const now = engineFacts(target, CONTEXT);
  const pages = judgeAcrossEngines(
    target.captures.map(({ place }) => ({ place, facts: [], checks: [] })),
    target,
    { now, before: onSourceToo ? now : undefined },
    { only: 'new' },
  );
  return [
    pages[0].consistency.score,
    ...pages.flatMap(({ place, facts }) =>
      facts.map(({ rule, severity }) => `${place.browser} ${rule} ${severity}`),
    ),
  ];
}

test.each([
  ['nothing', {}, {}, [100]],
  ['another status', { webkit: { status: 203 } }, {}, [70, 'webkit browsers/status warn']],
  [
    'the one engine that loads it',
    { chromium: { status: 500 }, firefox: { status: 500 } },
    {},
    [70, 'chromium browsers/status info', 'firefox browsers/status info'],
  ],
  ['an error', { firefox: { errors: ['Error: no'] } }, {}, [85, 'firefox browsers/errors warn']],
  [
    'an error that the source has there too',
    { firefox: { errors: ['Error: no'] } },
    { onSourceToo: true },
    [85, 'firefox browsers/errors info'],
  ],
  ['two pairs over 8%', {}, { percents: [9, 20, 8] }, [80, 'chromium browsers/pixels warn']],
  ['a slow load', { webkit: { loadMs: 2000 } }, {}, [95, 'webkit browsers/render-time info']],
  ['a slower load within the floor', { webkit: { loadMs: 900 } }, {}, [100]],
])('the score and the engine, for %s', (_, changes, options, expected) => {
  expect(judge(changes, options)).toEqual(expected);
});

test.each([
  ['a box that a font widens', {}, { width: 660 }, []],
  ['a box of half the width', {}, { width: 300 }, ['width undefined']],
  ['a box as wide as its field', { holds: 'input' }, { holds: 'input', width: 300 }, []],
  [
    'a box with a field and another style',
    { holds: 'input' },
    { holds: 'input', width: 300, style: { float: 'left' } },
    ['width float'],
  ],
  ['a hidden box', {}, { hiddenBy: 'display: none' }, ['presence undefined']],
])('layout: %s', (_, first, second, expected) => {
  const breaks = findLayoutBreaks(pairOutlines(outline(first), outline(second)));
  expect(breaks.map(({ kind, style }) => `${kind} ${style?.property}`)).toEqual(expected);
});
