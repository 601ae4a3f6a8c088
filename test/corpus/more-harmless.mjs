// Harmless pairs of other kinds than those in cases.mjs, in the same form.
import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { hashedClasses, spacer, wrappers } from './cases.mjs';
import {
  addCss,
  addJs,
  blinkingGif,
  inCss,
  inHtml,
  inJs,
  insert,
  perRequest,
  png,
  put,
  remove,
  send,
  serveWith,
} from './site.mjs';

const shuffled = (items) =>
  items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
const BEANS = [
  'Brazil Santos',
  'Kenya Peaberry',
  'Sumatra Mandheling',
  'Java Estate',
  'Yemen Mocha',
  'Peru Organic',
];
const inTurn =
  (values, turn = 0) =>
  () =>
    values[turn++ % values.length];

export const moreHarmless = {
  // The same look, written another way
  'rem-units': { target: [inCss(/\b16px(?!\/)/g, '1rem')] },
  'colour-notation': {
    target: [
      inCss('#1e3a8a', 'color(srgb 0.11765 0.22745 0.54118)'),
      inCss('#f3f4f6', 'hsl(220 14.3% 95.9%)'),
    ],
  },
  'flex-to-grid': {
    target: [
      addCss(
        '@media (min-width: 601px) { .cards { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); } }',
      ),
    ],
  },
  'gap-to-margins': {
    target: [
      inCss('gap: 16px', 'gap: 0'),
      addCss(
        '@media (min-width: 601px) { .card + .card { margin-left: 16px; } } @media (max-width: 600px) { .card + .card { margin-top: 16px; } }',
      ),
    ],
  },
  'padding-on-wrapper': {
    target: [
      inCss('footer { padding: 16px;', 'footer { padding: 0;'),
      inHtml(/<footer>(.*)<\/footer>/, '<footer><div style="padding:16px">$1</div></footer>'),
    ],
  },
  'inline-styles': {
    target: [
      inCss('.intro { color: #374151; }', ''),
      inHtml('<p class="intro">', '<p style="color:#374151">'),
    ],
  },
  'inlined-stylesheet': {
    target: [
      (site) => inHtml('<link rel="stylesheet" href="app.css">', `<style>${site['app.css']}</style>`)(site),
      remove('app.css'),
    ],
  },
  'longer-font-stack': { target: [inCss('1.5 sans-serif', '1.5 "No Such Font", sans-serif')] },
  'background-picture-kept': {
    both: [
      put('hero.png', png(2, 132, 199)),
      addCss(
        'footer { background-image: url(hero.png); color: #fff; } footer p::before { content: url(hero.png); }',
      ),
    ],
    target: [hashedClasses],
  },
  'sticky-on-wrapper': {
    source: [addCss('.top { position: sticky; top: 0; }')],
    target: [inHtml(/<header.*<\/header>/s, '<div style="position:sticky;top:0">$&</div>')],
  },
  'unused-styles': {
    target: [
      addCss(
        '.unused { color: red; } a:hover { color: red; } .card { position: relative; transition: all 1s; cursor: pointer; z-index: 3; }',
      ),
    ],
  },
  'border-reset': {
    target: [addCss(':where(div, p, h1, h2, main, span), ::before, ::after { border: 0 solid #e5e7eb; }')],
  },
  'bold-as-strong': {
    source: [inHtml('We roast', 'We <b>roast</b>')],
    target: [inHtml('We roast', 'We <strong>roast</strong>')],
  },
  'words-in-spans': {
    target: [
      inHtml(
        'Fresh beans, every week',
        '<span>Fresh</span> <span>beans,</span> <span>every</span> <span>week</span>',
      ),
    ],
  },
  'custom-elements': {
    target: [inHtml(/<footer>.*<\/footer>/, '<app-footer style="display:block">$&</app-footer>')],
  },
  'moved-into-shadow-root': {
    both: [insert('top', '<div id="host"><p>Two for one</p></div>')],
    target: [inHtml('<p>Two for one</p>', '<template shadowrootmode="open"><p>Two for one</p></template>')],
  },
  'picture-element': {
    target: [inHtml(/<img src="dawn.png"[^>]*>/, (image) => `<picture>${image}</picture>`)],
  },
  'image-service': {
    target: [
      put('_image', (_, response) => send(response, 'a.png', png(217, 119, 6))),
      inHtml('src="dawn.png"', 'src="_image?url=dawn.png&w=240"'),
    ],
  },
  'inlined-image': {
    target: [inHtml('src="dawn.png"', `src="data:image/png;base64,${png(217, 119, 6).toString('base64')}"`)],
  },
  'label-wraps-field': {
    target: [
      inHtml('<label for="email">Email</label>', '<label>Email'),
      inHtml(' required>', ' required></label>'),
    ],
  },
  'code-fetched-by-script': { source: [put('view.jsx', '<p />'), addJs("fetch('view.jsx');")] },
  'xhr-for-fetch': {
    target: [
      inJs(
        "fetch('api/reviews').then((reply) => reply.json())",
        "new Promise((done) => { const call = new XMLHttpRequest(); call.open('GET', 'api/reviews'); call.onload = () => done(JSON.parse(call.response)); call.send(); })",
      ),
    ],
  },
  'trailing-slash-links': {
    target: [inHtml('href="about"', 'href="about/"'), (site) => void (site['about/'] = site.about)],
  },
  'framework-extras': {
    target: [
      inHtml(
        '</body>',
        '<div aria-live="assertive" style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)"></div><div id="portal"></div><script type="application/json">{"page":"/"}</script></body>',
      ),
      hashedClasses,
      ...wrappers,
    ],
  },
  'closed-dialog-added': { target: [insert('bottom', '<dialog><p>Sign up today</p></dialog>')] },
  rerendered: {
    target: [
      addJs(
        "setTimeout(() => { const old = document.querySelector('.cards'); old.replaceWith(old.cloneNode(true)); }, 200);",
      ),
    ],
  },

  // Pages that never look the same twice
  'server-time': {
    both: [insert('bottom', '<p>Built at VALUE by the shop</p>'), perRequest(() => new Date().toISOString())],
  },
  'visitor-counter': {
    both: [
      insert('top', '<p>You are visitor VALUE</p>'),
      perRequest(
        (
          (count = 990) =>
          () =>
            count++
        )(),
      ),
    ],
  },
  'one-of-two-greetings': {
    both: [
      insert('top', '<p>VALUE</p>'),
      perRequest(inTurn(['Good to see you', 'Welcome back, friend of beans'])),
    ],
  },
  'random-picks': {
    both: [
      insert('top', '<ul>VALUE</ul>'),
      perRequest(() =>
        shuffled(BEANS)
          .slice(0, 3)
          .map((bean) => `<li>${bean}</li>`)
          .join(''),
      ),
    ],
  },
  'shuffled-list': {
    both: [
      insert('top', '<ul>VALUE</ul>'),
      perRequest(() =>
        shuffled(BEANS)
          .map((bean) => `<li>${bean}</li>`)
          .join(''),
      ),
    ],
  },
  'feed-of-any-length': {
    both: [
      insert('top', '<ul>VALUE</ul>'),
      perRequest(() =>
        Array.from({ length: randomInt(2, 9) }, () => `<li>Order ${randomUUID().slice(0, 8)}</li>`).join(''),
      ),
    ],
  },
  'random-advert': {
    both: [
      put('ad.png', (_, response) =>
        send(response, 'ad.png', png(...randomBytes(3)), 200, { 'cache-control': 'no-store' }),
      ),
      insert('top', '<img src="ad.png" alt="Advert" width="240" height="120">'),
    ],
  },
  'random-bar': {
    both: [
      insert('top', '<div style="height:20px;background:teal;width:VALUEpx"></div>'),
      perRequest(() => randomInt(20, 300)),
    ],
  },
  'random-api-value': {
    both: [
      put('api/rate', (_, response) => send(response, 'api/rate', JSON.stringify({ rate: Math.random() }))),
      insert('top', '<p id="rate">Rate</p>'),
      addJs(
        "fetch('api/rate').then((reply) => reply.json()).then(({ rate }) => { document.getElementById('rate').textContent = 'One euro is ' + rate + ' dollars'; });",
      ),
    ],
  },
  'session-in-links': { both: [inHtml('href="shop"', 'href="shop?sid=VALUE"'), perRequest(randomUUID)] },
  'request-id-in-payload': {
    both: [
      put('api/seen', '{}'),
      addJs(
        "fetch('api/seen', { method: 'POST', body: JSON.stringify({ visit: crypto.randomUUID(), when: Date.now(), took: performance.now() }) });",
      ),
    ],
  },
  'random-storage-key': { both: [addJs("localStorage.setItem('draft-' + crypto.randomUUID(), '1');")] },
  countdown: {
    both: [
      insert('top', '<p id="left">Soon</p>'),
      addJs(
        "const end = Date.now() + 6e5; setInterval(() => { document.getElementById('left').textContent = 'Ends in ' + Math.round((end - Date.now()) / 10); }, 50);",
      ),
    ],
  },
  typewriter: {
    both: [
      insert('top', '<p id="typed">&nbsp;</p>'),
      addJs(
        "let at = 0; setInterval(() => { document.getElementById('typed').textContent = '>' + 'Beans from near and far'.slice(0, at++ % 23); }, 70);",
      ),
    ],
  },
  'sliding-carousel': {
    both: [
      insert(
        'top',
        '<div style="overflow:hidden"><div id="track" style="display:flex;transition:transform .4s"><img src="dawn.png" alt="One" width="300" height="100"><img src="noon.png" alt="Two" width="300" height="100"><img src="dusk.png" alt="Three" width="300" height="100"></div></div>',
      ),
      addJs(
        "let shown = 0; setInterval(() => { document.getElementById('track').style.transform = 'translateX(-' + (++shown % 3) * 300 + 'px)'; }, 500);",
      ),
    ],
  },
  'animated-drawing': {
    both: [
      insert(
        'top',
        '<svg aria-hidden="true" width="200" height="60"><circle cy="30" r="25"><animate attributeName="cx" from="0" to="200" dur="0.7s" repeatCount="indefinite"/></circle></svg>',
      ),
    ],
  },
  'gif-with-no-extension': {
    both: [
      put('media', (_, response) => send(response, 'a.gif', blinkingGif)),
      insert('top', '<img src="media" alt="Sale" width="200" height="100">'),
    ],
  },
  'gif-as-background': {
    both: [
      put('blink.gif', blinkingGif),
      insert('top', '<div style="height:80px;background:url(blink.gif)"></div>'),
    ],
  },
  'animation-in-shadow-root': {
    both: [
      insert(
        'top',
        '<div><template shadowrootmode="open"><style>div { width: 80px; height: 80px; background: teal; animation: slide .8s linear infinite; } @keyframes slide { to { translate: 200px; } }</style><div></div></template></div>',
      ),
    ],
  },
  marquee: {
    both: [
      insert('top', '<div style="overflow:hidden"><p class="ticker">Fresh today</p></div>'),
      addCss(
        '.ticker { animation: run 3s linear infinite; } @keyframes run { to { transform: translateX(200px); } }',
      ),
    ],
  },
  'toast-that-leaves': {
    both: [
      addJs(
        "document.querySelector('main').insertAdjacentHTML('beforeend', '<p id=toast>Saved</p>'); setTimeout(() => document.getElementById('toast').remove(), 1200);",
      ),
    ],
    target: [serveWith('app.js', { delay: 500 })],
  },

  // The same page, arriving at another pace
  'slow-stylesheet': { target: [serveWith('app.css', { delay: 700 })] },
  'skeleton-first': {
    target: [
      inHtml('<ul id="reviews"></ul>', '<ul id="reviews"><li class="wait">Loading</li></ul>'),
      inJs('  for (const', "  document.querySelector('.wait').remove();\n  for (const"),
      serveWith('api/reviews', { delay: 500 }),
    ],
  },
  'fades-in-on-scroll': {
    both: [insert('bottom', `${spacer(2500)}<p id="late">Gift cards</p>`)],
    target: [
      addCss('#late { opacity: 0; transition: opacity 1s; } #late.in { opacity: 1; }'),
      addJs(
        "new IntersectionObserver(([seen]) => seen.target.classList.toggle('in', seen.isIntersecting)).observe(document.getElementById('late'));",
      ),
    ],
  },
  'rendered-when-idle': {
    source: [insert('bottom', '<p id="gift">Gift cards</p>')],
    target: [
      insert('bottom', '<p id="gift"></p>'),
      addJs(
        "(window.requestIdleCallback ?? setTimeout)(() => { document.getElementById('gift').textContent = 'Gift cards'; });",
      ),
    ],
  },
  'chained-calls': {
    both: [put('api/token', '{}')],
    source: [addJs("fetch('api/token');")],
    target: [
      inJs(
        "fetch('api/reviews')",
        "fetch('api/token').then(() => new Promise((done) => setTimeout(done, 300))).then(() => fetch('api/reviews'))",
      ),
    ],
  },

  // Old faults, and gains
  'old-broken-link': { both: [remove('about')], target: [hashedClasses] },
  'old-broken-image': { both: [remove('dusk.png')], target: wrappers },
  'old-overflow': { both: [addCss('table { min-width: 520px; }')], target: [hashedClasses, ...wrappers] },
  'old-low-contrast': { both: [inCss('#374151', '#c4c4c4')], target: [hashedClasses, ...wrappers] },
  'alt-gained': { source: [inHtml(' alt="Dawn in its box"', '')] },
  'analytics-dropped': {
    both: [put('analytics/collect', '')],
    source: [addJs("fetch('analytics/collect?page=1');")],
  },
};
