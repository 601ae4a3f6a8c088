// Regressions of other kinds than those in cases.mjs, in the same form.
import { randomInt, randomUUID } from 'node:crypto';
import { hashedClasses, spacer, webFont, wrappers } from './cases.mjs';
import {
  addCss,
  addJs,
  inCss,
  inHtml,
  inJs,
  insert,
  perRequest,
  png,
  put,
  remove,
  serveWith,
} from './site.mjs';

const icon = (path, more = '') =>
  `<svg role="img" aria-label="Rating" width="48" height="48" viewBox="0 0 24 24"${more}><path d="${path}"/></svg>`;
const sizes =
  '<p><label>Size <select name="size"><option>250 g</option><option>500 g</option><option>1 kg</option></select></label></p>';
const inForm = (markup) => inHtml('</form>', `${markup}</form>`);
const post = (body) =>
  addJs(
    `fetch('api/cart', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(${body}) });`,
  );
const cookie = (value) => serveWith('index.html', { headers: { 'set-cookie': value } });
const paint = (colour) =>
  addJs(
    `{ const pen = document.querySelector('canvas').getContext('2d'); pen.fillStyle = '${colour}'; pen.fillRect(20, 20, 150, 60); }`,
  );
const widget = (css) =>
  addJs(
    `document.getElementById('host').attachShadow({ mode: 'open' }).innerHTML = '<style>${css}</style><p class="offer">Two for one</p>';`,
  );

export const moreRegressions = {
  // Looks
  'line-height': {
    finding: 'visual/style warn',
    names: ['line-height'],
    target: [inCss('16px/1.5', '16px/1.8')],
  },
  'letter-spacing': {
    finding: 'visual/style warn',
    names: ['letter-spacing'],
    target: [addCss('h2 { letter-spacing: 2px; }')],
  },
  'font-family': {
    finding: 'visual/style warn',
    names: ['font-family', 'serif'],
    target: [inCss('1.5 sans-serif', '1.5 serif')],
  },
  capitals: {
    finding: 'visual/style warn',
    names: ['text-transform'],
    target: [addCss('h3 { text-transform: uppercase; }')],
  },
  centred: {
    finding: 'visual/layout-shift warn',
    names: ['text-align'],
    target: [addCss('.intro { text-align: center; }')],
  },
  'underline-lost': {
    finding: 'visual/style warn',
    names: ['text-decoration'],
    target: [addCss('nav a { text-decoration: none; }')],
  },
  'border-colour': {
    finding: 'visual/style warn',
    names: ['border'],
    target: [inCss('1px solid #d1d5db', '1px solid #dc2626')],
  },
  'shadow-lost': {
    finding: 'visual/style warn',
    names: ['box-shadow'],
    source: [addCss('.card { box-shadow: 0 4px 12px #0006; }')],
  },
  faded: { finding: 'visual/style warn', names: ['opacity'], target: [addCss('.card img { opacity: .5; }')] },
  'gap-lost': { finding: 'visual/layout-shift warn', names: ['gap'], target: [inCss('gap: 16px', 'gap: 0')] },
  'narrower-page': {
    finding: 'visual/size warn',
    names: ['max-width'],
    target: [inCss('max-width: 960px', 'max-width: 820px')],
  },
  'grid-columns': {
    finding: 'visual/layout-shift warn',
    names: ['grid-template-columns'],
    both: [addCss('.cards { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); }')],
    target: [inCss('repeat(3', 'repeat(2')],
  },
  justified: {
    finding: 'visual/layout-shift warn',
    names: ['justify-content'],
    target: [inCss('space-between', 'flex-start')],
  },
  'bullets-back': {
    finding: 'visual/style warn',
    names: ['list-style'],
    target: [inCss('list-style: none; ', '')],
  },
  'bullets-lost': {
    finding: 'visual/style warn',
    names: ['list-style'],
    target: [addCss('#reviews { list-style: none; }')],
  },
  'page-background': {
    finding: 'visual/colour block',
    names: ['background'],
    target: [inCss('background: #fff;', 'background: #fef9c3;')],
  },
  'gradient-changed': {
    finding: 'visual/image warn',
    names: ['background'],
    both: [addCss('footer { background: linear-gradient(#fff, #fde68a); }')],
    target: [inCss('#fff, #fde68a', '#fff, #93c5fd')],
  },
  'background-picture-swapped': {
    finding: 'visual/image warn',
    names: ['hero'],
    both: [
      put('hero.png', png(2, 132, 199)),
      insert('top', '<div class="hero"></div>'),
      addCss('.hero { height: 60px; background: url(hero.png); }'),
    ],
    target: [put('hero.png', png(190, 18, 60))],
  },
  'icon-swapped': {
    finding: 'visual/image warn',
    names: ['Rating'],
    source: [insert('top', icon('M2 2h20v20H2z'))],
    target: [insert('top', icon('M12 2 22 22H2z'))],
  },
  'icon-recoloured': {
    finding: 'visual/colour warn',
    names: ['fill'],
    source: [insert('top', icon('M2 2h20v20H2z', ' fill="green"'))],
    target: [insert('top', icon('M2 2h20v20H2z', ' fill="red"'))],
  },
  'pseudo-text': {
    finding: 'visual/style warn',
    names: ['incl', 'excl'],
    both: [addCss('.price::after { content: " incl. VAT"; }')],
    target: [inCss('incl.', 'excl.')],
  },
  'image-squashed': {
    finding: 'visual/size warn',
    names: ['Noon'],
    target: [inHtml('Noon in its box" width="240" height="120"', 'Noon in its box" width="240" height="60"')],
  },
  'canvas-redrawn': {
    finding: 'visual/image warn',
    names: ['canvas'],
    both: [insert('top', '<canvas width="200" height="100"></canvas>')],
    source: [paint('green')],
    target: [paint('red')],
  },
  nudged: {
    finding: 'visual/layout-shift warn',
    names: ['transform|translate'],
    target: [addCss('.send { transform: translateX(30px); }')],
  },
  'stacking-order': {
    finding: 'visual/style warn',
    names: ['z-index'],
    both: [
      insert('top', '<div class="pile"><div class="one"></div><div class="two"></div></div>'),
      addCss(
        '.pile { position: relative; height: 80px; } .pile div { position: absolute; width: 80px; height: 80px; } .one { background: teal; z-index: 2; } .two { left: 40px; background: orange; z-index: 1; }',
      ),
    ],
    target: [inCss('z-index: 2', 'z-index: 0')],
  },
  'header-unstuck': {
    finding: 'visual/layout-shift warn',
    names: ['position'],
    source: [addCss('.top { position: sticky; top: 0; }')],
  },
  'text-clipped': {
    finding: 'layout/cut-off warn',
    names: ['intro'],
    target: [addCss('.intro { height: 12px; overflow: hidden; }')],
  },
  'hidden-on-phones': {
    finding: 'content/navigation block',
    names: ['nav|Shop'],
    target: [addCss('@media (max-width: 600px) { nav { display: none; } }')],
  },
  'stylesheet-gone': { finding: 'visual/style-sheet block', names: ['app.css'], target: [remove('app.css')] },
  'stylesheet-unlinked': {
    finding: 'visual/style-sheet block',
    names: ['app.css'],
    target: [inHtml('<link rel="stylesheet" href="app.css">', '')],
  },
  'reset-added': {
    finding: 'visual/layout-shift warn',
    names: ['margin'],
    target: [addCss('h2, h3, p { margin: 0; }')],
  },
  'box-sizing-lost': {
    finding: 'visual/style warn',
    names: ['box-sizing'],
    both: [addCss('input { width: 200px; padding: 10px; }')],
    target: [inCss('* { box-sizing: border-box; }', '')],
  },
  'class-dropped': {
    finding: 'visual/invisible-text block',
    names: ['background'],
    target: [inHtml('class="send" ', '')],
  },
  'style-in-shadow-root': {
    finding: 'visual/colour warn',
    names: ['color'],
    both: [insert('top', '<div id="host"></div>')],
    source: [widget('.offer { color: #14532d; }')],
    target: [widget('.offer { color: #7f1d1d; }')],
  },
  'colour-under-new-markup': {
    finding: 'visual/colour warn',
    names: ['background'],
    target: [inCss('#fde68a', '#bfdbfe'), hashedClasses, ...wrappers],
  },
  'web-font-undeclared': {
    finding: 'visual/font warn',
    names: ['font'],
    both: webFont,
    target: [inCss(/@font-face \{[^}]*\}/, '')],
  },
  'placeholder-colour': {
    finding: 'visual/style warn',
    names: ['Email', 'color'],
    both: [inHtml(' required>', ' required placeholder="you@example.test">')],
    target: [addCss('::placeholder { color: #b91c1c; }')],
  },
  'marker-colour': {
    finding: 'visual/style warn',
    names: ['color'],
    target: [addCss('#reviews li::marker { color: #dc2626; }')],
  },
  'underline-moved': {
    finding: 'visual/style warn',
    names: ['text-underline-offset'],
    target: [addCss('nav a { text-underline-offset: 6px; }')],
  },
  'blend-mode': {
    finding: 'visual/style warn',
    names: ['mix-blend-mode'],
    target: [addCss('#dusk img { mix-blend-mode: difference; }')],
  },
  'contrast-on-phones': {
    finding: 'a11y/color-contrast block',
    names: ['contrast'],
    target: [addCss('@media (max-width: 600px) { .intro { color: #ccc; } }')],
  },
  'small-targets-on-phones': {
    finding: 'a11y/target-size block',
    names: ['target'],
    both: [
      insert(
        'top',
        '<div class="steps"><button aria-label="Less"></button><button aria-label="More"></button></div>',
      ),
      addCss(
        '.steps { display: flex; } .steps button { min-height: 0; height: 6vw; width: 7vw; padding: 0; background: teal; }',
      ),
    ],
    target: [inCss('height: 6vw; width: 7vw', 'height: min(6vw, 6vw - 8px); width: 4vw')],
  },
  'colour-in-scroll-container': {
    finding: 'visual/colour warn',
    names: ['color'],
    both: [
      insert('bottom', `<div class="pane" tabindex="0">${spacer(600)}<p class="fine">Fine print</p></div>`),
      addCss('.pane { height: 150px; overflow: auto; }'),
    ],
    target: [addCss('.fine { color: #7f1d1d; }')],
  },

  // Content
  'card-lost': {
    finding: 'visual/missing block',
    names: ['Dusk'],
    target: [inHtml(/<li class="card" id="dusk">.*?<\/li>/s, '')],
  },
  'card-twice': {
    finding: 'visual/extra warn',
    names: ['Dusk'],
    target: [inHtml(/<li class="card" id="dusk">.*?<\/li>/s, (card) => card + card.replace('id="dusk"', ''))],
  },
  'row-lost': {
    finding: 'content/text block',
    names: ['South'],
    target: [inHtml('<tr><td>South</td><td>3</td></tr>', '')],
  },
  'column-lost': {
    finding: 'content/text block',
    names: ['Days'],
    target: [inHtml(/<th>Days<\/th>|<td>\d<\/td>/g, '')],
  },
  'footer-lost': {
    finding: 'content/text block',
    names: ['footer|Quay'],
    target: [inHtml(/<footer>.*<\/footer>/, '')],
  },
  'list-reversed': {
    finding: 'visual/layout-shift warn',
    names: ['order|moved'],
    target: [inJs('of reviews', 'of reviews.reverse()')],
  },
  'prices-swapped': {
    finding: 'content/text block',
    names: ['19.00', '24.00'],
    target: [inHtml(/\$19\.00|\$24\.00/g, (price) => (price === '$19.00' ? '$24.00' : '$19.00'))],
  },
  'translation-key': {
    finding: 'content/heading block',
    names: ['newsletter.title'],
    target: [inHtml('<h2>Newsletter', '<h2>newsletter.title')],
  },
  'markup-escaped': {
    finding: 'content/text block',
    names: ['<b>'],
    source: [inHtml('We roast', 'We <b>roast</b>')],
    target: [inHtml('We roast', 'We &lt;b&gt;roast&lt;/b&gt;')],
  },
  'space-lost': {
    finding: 'content/text warn',
    names: ['onMonday'],
    target: [inHtml('on Monday', 'on<span>Monday</span>')],
  },
  'full-stop-lost': {
    finding: 'content/text block',
    names: ['ours'],
    target: [inHtml('like ours.', 'like ours')],
  },
  'heading-level': {
    finding: 'content/heading block',
    names: ['Reviews'],
    target: [inHtml('<h2>Reviews</h2>', '<h3 style="font-size:1.5em;margin:.83em 0">Reviews</h3>')],
  },
  'button-became-div': {
    finding: 'content/role warn',
    names: ['Add Dawn', 'button'],
    target: [
      inHtml(
        '<button class="buy" type="button">Add Dawn</button>',
        '<div class="buy" style="display:inline-block;padding:10px 16px;color:#fff">Add Dawn</div>',
      ),
    ],
  },
  'aria-label-changed': {
    finding: 'content/name warn',
    names: ['Main'],
    target: [inHtml('aria-label="Main"', 'aria-label="nav-1"')],
  },
  'canonical-changed': {
    finding: 'content/canonical warn',
    names: ['canonical'],
    source: [insert('head', '<link rel="canonical" href="https://shop.example.test/">')],
    target: [insert('head', '<link rel="canonical" href="https://staging.example.test/">')],
  },
  'lang-changed': {
    finding: 'content/lang warn',
    names: ['lang'],
    target: [inHtml('lang="en"', 'lang="de"')],
  },
  'noindex-header': {
    finding: 'content/noindex block',
    names: ['noindex'],
    target: [serveWith('index.html', { headers: { 'x-robots-tag': 'noindex' } })],
  },
  'text-in-closed-details': {
    finding: 'content/text block',
    names: ['48', '72'],
    both: [
      insert('bottom', '<details><summary>Refunds</summary><p>We refund within 48 hours.</p></details>'),
    ],
    target: [inHtml('48 hours', '72 hours')],
  },
  'word-beside-noise': {
    finding: 'content/text block',
    names: ['shipped', 'lost'],
    both: [insert('top', '<p>Order VALUE was shipped today</p>')],
    source: [perRequest(randomUUID)],
    target: [inHtml('was shipped', 'was lost'), perRequest(randomUUID)],
  },
  'colour-of-noise': {
    finding: 'visual/colour warn',
    names: ['color'],
    both: [insert('top', '<p class="seen">VALUE people looked</p>')],
    source: [perRequest(() => randomInt(1e5, 1e6))],
    target: [addCss('.seen { color: #7f1d1d; }'), perRequest(() => randomInt(1e5, 1e6))],
  },
  'date-format': {
    finding: 'content/text block',
    names: ['/'],
    both: [
      insert('top', '<p id="day">Day</p>'),
      addJs(
        "document.getElementById('day').textContent = 'Today is ' + new Date().toLocaleDateString('en-GB', { dateStyle: 'long' });",
      ),
    ],
    target: [inJs("'long'", "'short'")],
  },
  'spinner-stays': {
    finding: 'visual/extra warn',
    names: ['Loading'],
    both: [insert('top', '<p id="wait">Loading…</p>')],
    source: [addJs("setTimeout(() => document.getElementById('wait').remove(), 400);")],
  },

  // Forms, requests and state
  'field-lost': { finding: 'forms/field-lost block', names: ['Size|size'], source: [inForm(sizes)] },
  'choice-lost': {
    finding: 'forms/choices warn',
    names: ['1 kg'],
    both: [inForm(sizes)],
    target: [inHtml('<option>1 kg</option>', '')],
  },
  'field-type': {
    finding: 'forms/type warn',
    names: ['type', 'text'],
    target: [inHtml('type="email"', 'type="text"')],
  },
  'hidden-field-lost': {
    finding: 'forms/field-lost block',
    names: ['list_id'],
    source: [inForm('<input type="hidden" name="list_id" value="4">')],
  },
  'form-action': {
    finding: 'forms/action block',
    names: ['action'],
    target: [inHtml('action="subscribe"', 'action="login"')],
  },
  'box-ticked': {
    finding: 'forms/state warn',
    names: ['checked'],
    both: [inForm('<p><label><input type="checkbox" name="offers"> Offers</label></p>')],
    target: [inHtml('name="offers"', 'name="offers" checked')],
  },
  'button-disabled': {
    finding: 'content/disabled warn',
    names: ['disabled'],
    target: [inHtml('type="submit"', 'type="submit" disabled')],
  },
  'call-twice': {
    finding: 'requests/repeated warn',
    names: ['api/stock'],
    both: [put('api/stock', '{}'), addJs("fetch('api/stock');")],
    target: [addJs("fetch('api/stock');")],
  },
  'call-method': {
    finding: 'requests/method warn',
    names: ['POST', 'GET'],
    both: [put('api/cart', '{}')],
    source: [post('{}')],
    target: [addJs("fetch('api/cart');")],
  },
  'payload-field': {
    finding: 'requests/payload warn',
    names: ['quantity'],
    both: [put('api/cart', '{}')],
    source: [post("{ sku: 'dawn', quantity: 1 }")],
    target: [post("{ sku: 'dawn', qty: 1 }")],
  },
  'query-changed': {
    finding: 'requests/payload warn',
    names: ['limit'],
    source: [inJs("'api/reviews'", "'api/reviews?limit=10'")],
    target: [inJs("'api/reviews'", "'api/reviews?limit=2'")],
  },
  'graphql-operation-lost': {
    finding: 'requests/missing warn',
    names: ['Basket'],
    both: [put('api/cart', '{}'), post("{ query: 'query Menu { menu }' }")],
    source: [post("{ query: 'query Basket { basket }' }")],
  },
  'api-401': {
    finding: 'requests/status block',
    names: ['401'],
    both: [put('api/me', '{}'), addJs("fetch('api/me');")],
    target: [serveWith('api/me', { status: 401 })],
  },
  'cookie-flag-lost': {
    finding: 'state/cookie-flag warn',
    names: ['HttpOnly'],
    source: [cookie('sid=1; HttpOnly')],
    target: [cookie('sid=1')],
  },
  'script-gone': { finding: 'network/404 warn', names: ['app.js'], target: [remove('app.js')] },
  'late-error': {
    finding: 'console/uncaught block',
    names: ['renewal'],
    target: [addJs("setTimeout(() => { throw new Error('renewal failed'); }, 1500);")],
  },
  'zoom-forbidden': {
    finding: 'a11y/meta-viewport warn',
    names: ['zoom|scal'],
    target: [inHtml('initial-scale=1', 'initial-scale=1, user-scalable=no')],
  },
  'viewport-tag-lost': {
    finding: 'content/viewport warn',
    names: ['viewport'],
    target: [inHtml(/<meta name="viewport"[^>]*>/, '')],
  },
};
