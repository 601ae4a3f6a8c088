// Beside a real change, neither its side effects nor what was rebuilt to the same effect is named as a cause.
import { beforeAll, describe, expect, test } from 'vitest';
import { alarms, rulesOf, runSites } from '../support/cli.js';
import { page, reply } from '../support/site.js';

const COLUMN = 'display: flex; flex-direction: column; min-height: 100vh';
const CONTENT = '<header>Lamps</header><main><h1>About</h1><h2>Visit</h2></main><footer>Quay Street</footer>';

const layout = (css, body) => `<!doctype html><html lang="en"><title>About</title>
<style>body { margin: 0 } main { flex: 1 } h2 { margin-top: 32px } footer { background: #eee } ${css}</style>${body}`;
const onBody = layout(`body { ${COLUMN} }`, CONTENT);
const onRoot = (css) =>
  layout(`.app { ${COLUMN} } ${css}`, `<div id="root"><div class="app">${CONTENT}</div></div>`);

test("a layout that went from the body to a framework's root, or back, is compared with itself", async () => {
  const { report } = await runSites({
    source: { '/margin': onBody, '/back': onRoot(''), '/direction': onBody },
    target: {
      '/margin': onRoot('h2 { margin-top: 36px }'),
      '/back': onBody.replace('32px', '40px'),
      '/direction': onRoot('.app { flex-direction: row }'),
    },
    routes: ['/margin', '/back', '/direction'],
    checks: { a11y: false },
  });
  const messagesOn = (route) => alarms(report, route).map(({ message }) => message);
  expect(messagesOn('/margin')).toEqual([expect.stringMatching(/^h2 "Visit": margin-top 32px → 36px/)]);
  expect(messagesOn('/back')).toEqual([expect.stringMatching(/^h2 "Visit": margin-top 32px → 40px/)]);
  expect(messagesOn('/direction')).toEqual([expect.stringMatching(/^div.app .*flex-direction column → row/)]);
});

const PARTS = page(
  `<div class="row"><span class="tag">New</span> <b class="grow">Lamps</b> <span>Shades</span></div>
<p class="note">Made to order</p><p>By hand <span class="aside">since May</span></p>
<div class="frame"><p class="centred">Free delivery</p></div><p>Rated <i class="star"></i> by buyers</p>
<p><a class="call" href="."><svg width="20" height="20" fill="currentColor"><path d="M2 2h16v16H2z"/></svg> Call us</a></p>
<p class="cart">Cart <span class="count">3</span></p>
<p class="terms"><code class="term">ship</code> means that we send it to you by air <span style="white-space:nowrap">or else by the quickest way over land and sea that we know of.</span></p>
<div class="shelf"><svg class="sign" width="30" height="30"><path d="M0 0h30v30H0z" fill="#080"/></svg></div>
<div class="tools"><i class="bell"></i><span class="rule"></span></div>
<table><tr><td>Dune</td><td class="actions"><a class="edit" href="."><i class="star"></i> Edit</a></td></tr></table>
<p>Call <code>order(<em>lamp</em><big class="optional">[</big>, <em>count</em><big class="optional">]</big>)</code></p>`,
  { head: '<link rel="stylesheet" href="app.css">' },
);
const PARTS_CSS = `* { box-sizing: border-box }
.row { display: flex }
.grow { flex: 1 }
.note { max-width: 300px; border: 1px solid }
.aside { display: inline-block }
.frame { width: 300px }
.centred { max-width: 300px; margin: 0 auto }
.star::before { content: "*" }
.star { display: inline-block; font: 40px sans-serif }
.call { color: #036 }
.cart { position: relative; width: 80px }
.count { position: absolute; right: 0; top: 0; transform: translate(50%, -50%); background: #fc0; line-height: 12px }
.terms { width: 500px }
.shelf { padding: 10px; background: #ccc; height: 50px }
.tools { display: flex; justify-content: end; gap: 8px }
.edit { color: inherit }
.actions { border: 1px solid; width: 200px; height: 60px }
.bell::before { content: "!" }
.rule { height: 20px; border-left: 2px solid }
`;

describe('one edit is one finding, without what the browser made of it', () => {
  const EDITS = [
    ['/items/', '.row { display: block }', /^div.row .*: display flex → block \(/],
    ['/inline/', '.note { display: inline }', /^p.note .*: display block → inline \(/],
    ['/float/', '.aside { float: right }', /^span.aside .*: float none → right \(/],
    ['/room/', '.frame { width: 400px }', /^div.frame .*: width 300px → 400px \(/],
    ['/icon-colour/', '.star { color: #b00 }', /^i.star and 1 more: color #000000 → #bb0000 \(/],
    ['/icon-spacing/', '.star { letter-spacing: 9px }', /^i.star and 1 more: letter-spacing \S+ → 9px \(/],
    ['/drawing/', '.call { color: #b00 }', /^link "Call us": color #003366 → #bb0000 \(/],
    ['/share/', '.count { line-height: 30px }', /^span.count "3": line-height 12px → 30px \(/],
    ['/pushed/', '.term { margin-left: 6px }', /^code.term "ship": margin-left 0px → 6px \(/],
    ['/clipped/', '.shelf { height: 20px; overflow: hidden }', /^div.shelf.*: height 50px → 20px/],
    ['/icon-lost/', '.bell { display: none }', /^i.bell is missing/],
    ['/emptied/', '.edit { visibility: hidden }', /"Edit" is missing/],
    ['/edited/', '.optional { display: none }', /text .*\[, count\]\)" → /],
  ];
  const site = (isEdited) =>
    Object.fromEntries(
      EDITS.flatMap(([route, rule]) => [
        [route, PARTS],
        [`${route}app.css`, PARTS_CSS + (isEdited ? rule : '')],
      ]),
    );
  let report;
  beforeAll(async () => {
    const routes = EDITS.map(([route]) => route);
    ({ report } = await runSites({
      source: site(false),
      target: site(true),
      routes,
      checks: { a11y: false },
    }));
  });

  test.each(EDITS)('%s %s', (route, _, message) => {
    expect(alarms(report, route).map((finding) => finding.message)).toEqual([expect.stringMatching(message)]);
  });
});

describe('beside a real change', () => {
  const icon = (colour) =>
    reply(
      200,
      `<svg xmlns="http://www.w3.org/2000/svg" width="13" height="13"><path fill="${colour}" d="M0 0h13v13H0z"/></svg>`,
      {
        'content-type': 'image/svg+xml',
      },
    );
  /** On the target, each page is also narrower and has another text colour. */
  const REAL = ['max-width 600px → 560px', 'color #000000 → #aa0000'];
  const styled = (css, body) => (real) =>
    page(`<div class="page">${body}</div>`, {
      head: `<style>.page { max-width: 600px; margin: auto } ${css} ${real}</style>`,
    });
  const restyled = (body, before, after) => [styled(before, body), styled(after, body)];
  const CHART = `<div><canvas width="10" height="10"></canvas></div><p>Sales</p><script>
    const chart = document.querySelector('canvas'); chart.width = chart.parentNode.clientWidth;
    chart.style.cssText = 'height: 10px; width: ' + chart.width + 'px'</script>`;
  const centred = (label) =>
    `<button style="display: flex; justify-content: center; width: 100%">${label}</button><p>Or not</p>`;
  const drawing = (x) => `<svg class="figure" width="60" height="60"><path d="M30 0 ${x} 60H5z"/></svg>`;
  const menu = (attribute) => `<nav ${attribute}><a href="."><div>Orders</div></a></nav><h2>Orders</h2>`;
  const CASES = {
    '/neighbour': [
      restyled(
        '<nav><a href=".">Tea</a><a href=".">Cups</a></nav><p>Sale</p>',
        'a + a { margin-left: 16px }',
        'a:first-child { margin-right: 16px }',
      ),
    ],
    '/divider': [
      restyled(
        '<div class="row">Tea</div><div class="row">Cups</div>',
        '.row + .row { border-top: 1px solid #888 }',
        '.row:first-child { border-bottom: 1px solid #888 }',
      ),
    ],
    '/pill': [
      restyled(
        '<p>New</p>',
        'p { background: #eee; border-radius: 9999px }',
        'p { background: #eee; border-radius: calc(infinity * 1px) }',
      ),
    ],
    '/wrapper': [
      [
        styled('', centred('<span style="width: 100%; display: flex; justify-content: center">Go</span>')),
        styled('', centred('Go')),
      ],
    ],
    '/sizing': [
      restyled(
        '<p>Tea</p>',
        'p { padding: 8px; background: #eee }',
        'p { padding: 8px; background: #eee; box-sizing: border-box }',
      ),
    ],
    '/auto': [restyled('<p>Tea</p>', 'p { margin-left: 0 }', 'p { margin-left: auto }')],
    '/chart': [restyled(CHART, '', '')],
    '/font-list': [restyled('<p>Tea</p>', 'p { font-family: Nowhere, serif }', 'p { font-family: serif }')],
    '/fixed-wrapper': [
      [
        styled('', '<div style="height: 90px"><p>Tea</p></div><p>Cups</p>'),
        styled('', '<p>Tea</p><p>Cups</p>'),
      ],
      'height 90px → auto',
    ],
    '/divider-colour': [
      restyled(
        '<div class="row">Tea</div><div class="row">Cups</div>',
        '.row + .row { border-top: 1px solid #888 }',
        '.row:first-child { border-bottom: 1px solid #00f }',
      ),
      'border-bottom 1px solid #888888 → 1px solid #0000ff',
    ],
    '/placeholder': [
      restyled(
        '<input placeholder="Name"><p>Tea</p>',
        '::placeholder { color: #666 }',
        '::placeholder { color: #080 }',
      ),
      '::placeholder color #666666 → #008800',
    ],
    '/backdrop': [
      restyled(
        '<p>Tea</p><dialog>Sure?</dialog><script>document.querySelector("dialog").showModal()</script>',
        '::backdrop { background: #0002 }',
        '::backdrop { background: #0008 }',
      ),
      '::backdrop background-color',
    ],
    '/icon': [
      restyled(
        '<p>Add</p>',
        ...Array(2).fill('p { padding-left: 16px; background: url(/add.svg) no-repeat }'),
      ),
      'add.svg shows another picture',
    ],
    '/icon-lost': [
      restyled(
        '<p>Tea</p><div class="i"></div>',
        '.i { height: 13px; width: 13px; background: url(/add.svg) }',
        '.i { height: 13px; width: 13px }',
      ),
      'it lost its background-image',
    ],
    '/number': [
      [' Tea', 'Tea'].map((words) => styled('h2::before { content: "1.2" }', `<h2>${words}</h2>`)),
      '"1.2 Tea" → "1.2Tea"',
    ],
    '/drawing': [
      [styled('', `${drawing(55)}<p>Tea</p><p>Cups</p>`), styled('', `<p>Tea</p><p>Cups</p>${drawing(54)}`)],
      'svg.figure moved',
    ],
    '/menu': [[styled('', menu('hidden')), styled('', menu(''))], 'nav "Orders" is new'],
  };
  const site = (side, real, colour) => ({
    ...Object.fromEntries(Object.entries(CASES).map(([route, [sides]]) => [route, sides[side](real)])),
    '/add.svg': icon(colour),
  });
  let report;
  beforeAll(async () => {
    ({ report } = await runSites({
      source: site(0, '', '#70bf2b'),
      target: site(1, '.page { max-width: 560px; color: #a00 }', '#2b70bf'),
      routes: Object.keys(CASES),
      checks: { a11y: false, layout: false },
    }));
  });

  test.each(Object.entries(CASES).map(([route, [, ...wanted]]) => [route, wanted]))(
    '%s tells %j',
    (route, wanted) => {
      const messages = alarms(report, route).map(({ message }) => message);
      const isReal = (message) => REAL.some((change) => message.includes(change));
      expect(messages.filter(isReal)).toHaveLength(REAL.length);
      expect(messages.filter((message) => !isReal(message))).toEqual(
        wanted.map((words) => expect.stringContaining(words)),
      );
    },
  );
});

test("what comes or goes at the end of a long page is named, though the other page's picture ends before it", async () => {
  const PARTS = {
    '/text': '<p>Closed today</p>',
    '/button': '<p><button>Pay</button></p>',
    '/drawing': '<svg width="40" height="40" style="display:block"><path d="M0 0h40v40H0z"/></svg>',
    '/box': '<div style="height:30px;background:#036"></div>',
  };
  const pagesWith = (prefix, partOf) =>
    Object.entries(PARTS).map(([route, part]) => [
      `${prefix}${route}`,
      page(`${'<p>A line of text</p>'.repeat(30)}${partOf(part)}`),
    ]);
  const [source, target] = [
    ['/lost', '/new'],
    ['/new', '/lost'],
  ].map(([has, lacks]) =>
    Object.fromEntries([...pagesWith(has, (part) => part), ...pagesWith(lacks, () => '')]),
  );
  const routes = Object.keys(source);
  const { report } = await runSites({ source, target, routes, checks: { a11y: false } });
  for (const route of routes)
    expect(rulesOf(alarms(report, route)), route).toEqual([
      route.startsWith('/new')
        ? 'visual/extra'
        : /text|button/.test(route)
          ? 'content/text'
          : 'visual/missing',
    ]);
});
