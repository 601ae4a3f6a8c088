import { expect, test } from 'vitest';
import { judge, judgedPage, outlineOf, statesOf } from '../support/captures.js';
import { tableOf } from './table.js';

const rule = tableOf(judge);

const bar = (style = {}, role) => [
  [
    'main',
    { role },
    ...['Cut', 'Copy', 'Paste'].map((label) => ['button', { role: 'button', style }, label]),
  ],
];
const [CUT, COPY, PASTE] = outlineOf(...bar()).nodes.flatMap(({ tag }, index) =>
  tag === 'button' ? index : [],
);

/** `focus` is the style that a focused button has. */
function app({ focus, body = bar(), ...survey } = {}) {
  const whole = {
    stops: [CUT, COPY, PASTE],
    isComplete: true,
    unseen: [],
    excluded: {},
    aria: {},
    leftOut: [],
    untried: 0,
    pictureOnlyStyles: {},
    ...survey,
  };
  const readings = focus ? [{ state: { key: 'focus', kind: 'focus' }, body: bar(focus) }] : [];
  return { body, parts: { keyboard: statesOf(body, whole, readings) } };
}
const changing = (before, after) => ({ source: app(before), target: app(after) });

const TRAPPED = { stops: [CUT, COPY], isComplete: false, trap: [COPY] };

rule('keyboard/trap', {
  given: changing({}, TRAPPED),
  severity: 'block',
  says: 'Tab cannot leave button "Copy"',
  nearMiss: changing({}, { stops: [CUT, COPY], isComplete: false }),
});

test('a trap that the source has too leaves the rest unchecked', async () => {
  const { facts, unchecked } = await judgedPage(changing(TRAPPED, TRAPPED));
  expect(facts.map(({ severity }) => severity)).toEqual(['info']);
  expect(unchecked[0].reason).toContain('Tab is trapped on the source');
});

const toolbar = { body: bar({}, 'toolbar') };

function losingSecond(tag, traits, severity) {
  const body = [['main', ...['Cut', 'Copy', 'Paste'].map((label) => [tag, traits, label])]];
  return { given: changing({ body }, { body, stops: [CUT, PASTE] }), severity, says: 'no longer reaches' };
}

rule(
  'keyboard/unreachable',
  {
    given: changing({}, { stops: [CUT, PASTE], excluded: { [COPY]: 'tabindex="-1"' } }),
    severity: 'block',
    says: 'Tab no longer reaches button "Copy": it has tabindex="-1"',
    nearMiss: changing(toolbar, { ...toolbar, stops: [CUT] }),
  },
  {
    'a link whose address Tab still reaches': losingSecond('a', { role: 'link', url: '/tea' }, 'warn'),
    'a link that a script handles': losingSecond('a', { role: 'link', url: '/#' }, 'block'),
    'an element that is no control': losingSecond('pre', {}, 'warn'),
  },
);

rule('keyboard/order', {
  given: changing({}, { stops: [PASTE, CUT, COPY] }),
  severity: 'warn',
  says: 'button "Paste" now comes first, and on the source after button "Copy"',
  nearMiss: changing({ stops: [PASTE, CUT, COPY] }, { stops: [PASTE, CUT, COPY] }),
});

const UNSEEN = { unseen: [{ node: CUT, words: 'Sign in' }] };

rule('keyboard/hidden-stop', {
  given: changing({}, UNSEEN),
  severity: 'warn',
  says: 'Tab now stops at 1 control that cannot be seen: "Sign in"',
  nearMiss: changing(UNSEEN, UNSEEN),
});

rule('keyboard/new-stop', {
  given: changing({ stops: [CUT, COPY] }, {}),
  severity: 'info',
  says: 'Tab now also stops at button "Paste"',
  nearMiss: changing({ stops: [CUT, COPY], isComplete: false }, {}),
});

const ring = (width, colour = 'rgb(0, 0, 200)') => ({ focus: { outline: `${colour} solid ${width}px` } });
const CLEAR = ring(2, 'rgba(0, 0, 0, 0)');

rule(
  'keyboard/focus-lost',
  {
    given: changing(ring(3), { focus: {} }),
    severity: 'warn',
    says: 'no indicator shows any more on button "Cut" and 2 more: outline #0000c8 solid 3px → none',
    nearMiss: changing(CLEAR, { focus: {} }),
  },
  { 'a transparent ring': { given: changing(ring(3), CLEAR), says: 'no indicator shows any more' } },
);

rule('keyboard/focus-style', {
  given: changing(ring(3), ring(1)),
  severity: 'warn',
  says: 'on keyboard focus, button "Cut" and 2 more: outline #0000c8 solid 3px → #0000c8 solid 1px',
  nearMiss: changing(ring(3), { ...ring(1), leftOut: [CUT, COPY, PASTE] }),
});

const aria = (states) => ({ aria: { [CUT]: states } });

rule(
  'keyboard/aria-state',
  {
    given: changing(aria({ pressed: 'true' }), aria({ pressed: 'false' })),
    severity: 'warn',
    says: 'button "Cut": aria-pressed "true" → "false"',
    nearMiss: changing(aria({ current: 'true', selected: 'false' }), aria({ current: 'page' })),
  },
  { lost: { given: changing(aria({ expanded: 'false' }), {}), says: 'aria-expanded="false" is lost' } },
);
