// Hover, focus and Tab in a real browser, and what only a real reply or another page can tell.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { alarms, findingsOn, runSites, uiv } from '../support/cli.js';
import { page, reply, serveSite } from '../support/site.js';

const CONTROLS =
  '<a class="nav" href="/">Home</a> <button class="buy">Buy</button> <button class="send">Send</button>';
const styled = (css, body = CONTROLS, script = '') =>
  page(`${body}<script>${script}</script>`, {
    head: `<style>button { border: 0; background: #ddd } ${css}</style>`,
  });

const shadow = (css) =>
  `document.querySelector('#host').attachShadow({ mode: 'closed' }).innerHTML = '<style>${css}</style><button>Inside</button>';`;
const inserted = (rule) => `document.styleSheets[0].insertRule('${rule}');`;
const tooltip = (selector, text) => `{
  const owner = document.querySelector('${selector}'), tip = document.createElement('div');
  tip.className = 'tip'; tip.textContent = '${text}';
  owner.onmouseenter = () => setTimeout(() => document.body.append(tip), 700);
  owner.onmouseleave = () => tip.remove();
}`;
const classOnFocus = `for (const button of document.querySelectorAll('button')) {
  button.onfocus = () => button.classList.add('ring');
  button.onblur = () => button.classList.remove('ring');
}`;
const flyout = (opened, hasScript) =>
  styled(
    `div > p { display: none } ${opened} { display: block }`,
    '<div><button aria-expanded="false">More</button><p>Green teas</p></div>',
    hasScript
      ? `const menu = document.querySelector('div');
        menu.onmouseenter = menu.onmouseleave = ({ type }) => (menu.firstChild.ariaExpanded = type === 'mouseenter');`
      : '',
  );
const WRITES = `for (const type of ['focusin', 'focusout', 'mouseover']) addEventListener(type, () => {
  fetch('/written', { method: 'POST' });
  document.forms[0].requestSubmit();
});`;
const FORM = '<form method="post" action="/written"><input aria-label="Name"> <button>Save</button></form>';
const MANY = Array.from({ length: 700 }, (_, index) => `<a href="#">Link ${index}</a>`).join(' ');

let cdn, run;

/** Each route on the source and on the target. */
const routesWith = (cdnUrl) => ({
  '/styles': [
    ['blue', 'green', 'purple', 'orange'],
    ['red', 'navy', 'teal', 'maroon'],
  ].map(([own, nested, inShadow, pressed], side) =>
    styled(
      `@layer parts { .buy { &:hover { color: ${nested} } } } button { cursor: ${side ? 'default' : 'pointer'} }`,
      `<link rel="stylesheet" href="${cdnUrl}/${own}.css">${CONTROLS}<div id="host"></div>`,
      shadow(`button:hover { color: ${inShadow} }`) + inserted(`.send:active { color: ${pressed} }`),
    ),
  ),
  '/around': ['.card:hover a { color: red }', ''].map((css) =>
    styled(`${css} .card a:hover { color: red }`, '<div class="card"><p>Tea</p><a href="/">More</a></div>'),
  ),
  '/tooltips': [
    styled(
      '.tip { position: fixed; top: 0; font-size: 10px }',
      CONTROLS,
      tooltip('.buy', 'Adds it') + tooltip('.send', 'Posts it'),
    ),
    styled('.tip { position: fixed; top: 0; font-size: 14px }', CONTROLS, tooltip('.buy', 'Adds it')),
  ],
  '/keys': [
    styled(
      '.ring { box-shadow: 0 0 0 3px red } button { outline: none }',
      `${CONTROLS} <a href="/" aria-current="page">Last</a>`,
      classOnFocus,
    ),
    styled(
      'button { outline: none }',
      `${CONTROLS.replace('class="nav"', 'tabindex="-1"')} <a href="/" tabindex="1">Last</a>`,
      classOnFocus,
    ),
  ],
  '/trap': [
    '',
    "document.querySelector('.buy').onblur = ({ target }) => setTimeout(() => target.focus());",
  ].map((script) => styled('', CONTROLS, script)),
  // The same looks by other means.
  '/rewritten': [
    styled(
      '.ring { outline: 3px solid red } .send:hover { color: red }',
      `${CONTROLS.replace('class="buy"', 'class="buy" title="Adds it"')}${FORM}`,
      classOnFocus + WRITES,
    ),
    styled(
      'button:focus-visible { outline: 3px solid red } @media (hover: hover) { .send:hover { color: #f00 } } .tip { position: fixed }',
      `${CONTROLS}${FORM}`,
      tooltip('.buy', 'Adds it') + WRITES,
    ),
  ],
  // A script opens it by an ARIA state on the source, and the target's opens by `:hover` or not at all.
  '/flyout': [flyout('[aria-expanded=true] + p', true), flyout('div:hover > p')],
  '/shut': [flyout('[aria-expanded=true] + p', true), flyout('[aria-expanded=true] + p')],
  '/fading': ['gold', 'pink'].map((colour) =>
    styled(
      `@layer a { .buy { transition: background-color 9s !important } } .buy:hover { background-color: ${colour} }
      .send { transition: all 9s !important; border: 1px solid } .send:hover { border: 2px solid #060; border-radius: 4px }
      .send:active { color: ${colour === 'gold' ? 'navy' : 'maroon'} }`,
    ),
  ),
  '/many': ['red', 'blue'].map((colour) => styled(`a:hover { color: ${colour} }`, MANY)),
  '/head': [
    { tag: '<meta property="og:title" content="Tea">', headers: { 'x-frame-options': 'DENY' } },
    { tag: '', headers: {} },
  ].map(({ tag, headers }) =>
    reply(
      200,
      page('<a href="/plain#terms">Terms</a> <a href="/drawn#late">Late</a>', {
        head: `${tag}<link rel="icon" href="/icon.svg">`,
      }),
      headers,
    ),
  ),
  '/icon.svg': ['<svg id="a"/>', '<svg id="b"/>'],
  '/plain': [page('<p id="terms">Terms</p>'), page('<p>Terms</p>')],
  '/drawn': [
    page('<p id="late">Late</p>'),
    page("<p>Late</p><script>document.querySelector('p').id = 'la' + 'te'</script>"),
  ],
  '/': [page(), page()],
});

beforeAll(async () => {
  cdn = await serveSite({
    '/blue.css': '.nav:hover { color: lime }',
    '/red.css': '.nav:hover { color: red }',
  });
  const sideOf = (side) =>
    Object.fromEntries(Object.entries(routesWith(cdn.url)).map(([route, both]) => [route, both[side]]));
  run = await runSites(
    {
      source: sideOf(0),
      target: sideOf(1),
      routes: [
        '/styles',
        '/around',
        '/tooltips',
        '/keys',
        '/trap',
        '/rewritten',
        '/flyout',
        '/shut',
        '/fading',
        '/many',
        '/head',
      ],
    },
    { flags: ['--only', 'pointer,keyboard,headers,links,content'] },
  );
}, 120_000);

afterAll(() => cdn.close());

const told = (route, report = run.report) =>
  alarms(report, route)
    .map(({ rule, message }) => `${rule}: ${message}`)
    .sort((a, b) => a.localeCompare(b));
const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test('a menu that opens by its ARIA state is compared', () => {
  expect(told('/flyout')).toEqual([]);
  expect(told('/shut')).toEqual(matching(/^pointer\/hover: on hover, .*Green teas/));
});

test('a transition that is marked important is read at its end', () => {
  expect(told('/fading')).toEqual(
    matching(
      /on hover, button "Buy": background-color #ffd700 → #ffc0cb/,
      /when pressed, button "Send": color #000080 → #800000/,
    ),
  );
});

test('hover rules are found in another origin, a layer, a nested rule, a shadow root and a script', () => {
  expect(told('/styles')).toEqual(
    matching(
      /^pointer\/cursor: on hover, button "Buy" and 1 more: cursor pointer → default/,
      /^pointer\/hover: on hover, button "Buy": color #008000 → #000080/,
      /^pointer\/hover: on hover, button "Inside": color #800080 → #008080/,
      /^pointer\/hover: on hover, link "Home": color #00ff00 → #ff0000 \(.nav:hover, red.css:1/,
      /^pointer\/pressed: when pressed, button "Send": color #ffa500 → #800000/,
    ),
  );
});

test("a control's own hover style does not hide what its card gave it", () => {
  expect(told('/around')).toEqual(
    matching(/^pointer\/hover: on hover of an element around it, link "More": color #ff0000/),
  );
});

test("a script's tooltips are compared", () => {
  expect(told('/tooltips')).toEqual(
    matching(
      /in a tooltip, .*"Adds it": font-size 10px → 14px/,
      /button "Send": the tooltip "Posts it" no longer opens/,
    ),
  );
});

test('the Tab walk finds a lost stop, another order, a lost ring and a lost state', () => {
  expect(told('/keys')).toEqual(
    matching(
      /^keyboard\/aria-state: link "Last": aria-current="page" is lost/,
      /^keyboard\/focus-lost: .*button "Buy" and 1 more: box-shadow/,
      /^keyboard\/order: .*link "Last" now comes first, and on the source after button "Send"/,
      /^keyboard\/unreachable: Tab no longer reaches link "Home": it has tabindex="-1"/,
    ),
  );
  const [{ state }] = alarms(run.report, '/keys').find(
    ({ rule }) => rule === 'keyboard/focus-lost',
  ).occurrences;
  expect(Object.keys(state.screenshots)).toEqual(['source', 'target']);
});

test('a trap blocks, and is all that is told', () => {
  expect(told('/trap')).toEqual(matching(/^keyboard\/trap: .*Tab cannot leave button "Buy"/));
  expect(run.code).toBe(1);
});

test('the same looks by other means are no finding, and nothing is written', () => {
  expect(told('/rewritten')).toEqual([]);
  const { source, target } = run.sites;
  expect([...source.requests, ...target.requests].filter((line) => line.includes('/written'))).toEqual([]);
});

test('a page with many links is sampled, and says so', () => {
  expect(told('/many')).toEqual(matching(/^pointer\/hover: .*color #ff0000 → #0000ff/));
  expect(findingsOn(run.report, '/many').map(({ message }) => message)).toEqual(
    expect.arrayContaining(
      matching(/left 200 elements unhovered/, /left \d+ controls that Tab was not pressed on/),
    ),
  );
});

test("the reply's headers, the icon's bytes and another page's anchors are read", () => {
  expect(told('/head')).toEqual(
    matching(
      /^content\/icon: .*another picture/,
      /^content\/sharing: .*og:title is lost/,
      /^headers\/security: .*x-frame-options is lost/,
      /^links\/fragment: .*\/plain#terms/,
    ),
  );
});

test('`uiv report` finds the same in the stored run', async () => {
  const again = await uiv(['report', '.uiv'], { cwd: run.cwd });
  expect(told(undefined, again.report)).toEqual(told());
});
