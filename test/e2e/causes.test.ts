// Beside a real change, neither its side effects nor what was rebuilt to the same effect is named as a cause.
import { beforeAll, describe, expect, test } from 'vitest';
import { alarms, runSites } from '../support/cli.js';
import { page } from '../support/site.js';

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
