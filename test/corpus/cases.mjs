// Source/target pairs with a known right answer.
// `both`, `source` and `target` list edits to the shop. A case with `names` is a regression:
// it must be reported, in a message that holds every one of them (a|b: either). One without is harmless.
// `finding` is the rule and severity of that message. Where the changed share is near the threshold, it depends on
// the viewport and the fonts whether a cause blocks, so such a case says `warn`, and may block by its share.
import { randomUUID } from 'node:crypto';
import {
  addCss,
  addJs,
  blinkingGif,
  fontFile,
  inCss,
  inHtml,
  inJs,
  insert,
  png,
  put,
  remove,
  send,
  serveWith,
} from './site.mjs';

export const spacer = (height) => `<div style="height:${height}px"></div>`;
export const webFont = [
  put('brand.ttf', fontFile()),
  addCss(
    '@font-face { font-family: Brand; src: url(brand.ttf); font-display: swap; } h1, h2 { font-family: Brand, serif; }',
  ),
];
const shadow = (text) =>
  addJs(`document.getElementById('host').attachShadow({ mode: 'open' }).innerHTML = '<p>${text}</p>';`);
const frame = (text) =>
  put('frame.html', `<!doctype html><html lang="en"><title>Hours</title><p>${text}</p>`);
export const hashedClasses = (site) => {
  site['index.html'] = site['index.html'].replace(/class="(\w+)"/g, 'class="css-$1x9f"');
  site['app.css'] = site['app.css'].replace(
    /\.(top|brand|intro|cards|card|badge|price|buy|send)\b/g,
    '.css-$1x9f',
  );
};
export const wrappers = [
  inHtml('<main>', '<div id="__next"><div><main><div>'),
  inHtml('</main>', '</div></main></div></div>'),
];
const serverNoise = [
  insert('top', '<p>Request <span>REQUEST_ID</span></p>'),
  serveWith('index.html', { rewrite: (body) => body.replace('REQUEST_ID', randomUUID().slice(0, 18)) }),
];
const unlabelledImage = (id) => `<img id="${id}" src="dawn.png" width="40" height="20">`;

export const regressions = {
  // Looks
  'heading-margin': {
    finding: 'visual/layout-shift warn',
    names: ['margin'],
    target: [inCss('margin-top: 16px', 'margin-top: 40px')],
  },
  'button-colour': {
    finding: 'visual/colour warn',
    names: ['background', 'Subscribe|.send'],
    target: [inCss('#1e3a8a', '#7f1d1d')],
  },
  'theme-variable': {
    finding: 'visual/colour warn',
    names: ['color'],
    target: [inCss('#14532d', '#581c87')],
  },
  'font-size': {
    finding: 'visual/style warn',
    names: ['font-size'],
    target: [inCss('font-size: 32px', 'font-size: 28px')],
  },
  'font-weight': {
    finding: 'visual/style warn',
    names: ['font-weight'],
    target: [inCss('.price { font-weight: 700', '.price { font-weight: 400')],
  },
  'card-padding': {
    finding: 'visual/layout-shift warn',
    names: ['padding'],
    target: [inCss('flex: 1; padding: 12px', 'flex: 1; padding: 20px')],
  },
  'card-corners': {
    finding: 'visual/style warn',
    names: ['radius'],
    target: [inCss('border-radius: 12px', 'border-radius: 0')],
  },
  'mobile-rule-lost': {
    finding: 'visual/layout-shift block',
    names: ['flex-direction'],
    target: [inCss('max-width: 600px', 'max-width: 60px')],
  },
  'badge-missing': {
    finding: 'visual/missing block',
    names: ['New|badge'],
    target: [inHtml('<span class="badge">New</span>', '')],
  },
  'button-invisible': {
    finding: 'visual/missing block',
    names: ['Subscribe|.send'],
    target: [addCss('.send { visibility: hidden; }')],
  },
  'banner-added': {
    finding: 'visual/extra warn',
    names: ['Debug build'],
    target: [insert('top', '<p>Debug build</p>')],
  },
  'image-swapped': {
    finding: 'visual/image warn',
    names: ['noon'],
    target: [put('noon.png', png(14, 116, 144))],
  },
  'image-gone': { finding: 'network/404 warn', names: ['dusk.png'], target: [remove('dusk.png')] },
  'web-font-gone': {
    finding: 'network/404 warn',
    names: ['brand'],
    both: webFont,
    target: [remove('brand.ttf')],
  },
  'cards-reordered': {
    finding: 'visual/layout-shift warn',
    names: ['order|moved'],
    target: [addCss('#dawn { order: 3; }')],
  },
  'button-covered': {
    finding: 'layout/covered warn',
    names: ['Subscribe|.send|.veil'],
    target: [
      inHtml('</form>', '<div class="veil"></div></form>'),
      addCss('form { position: relative; } .veil { position: absolute; inset: 0; }'),
    ],
  },
  'mobile-overflow': {
    finding: 'layout/sideways-scroll block',
    names: ['table'],
    target: [addCss('table { min-width: 520px; }')],
  },
  'margin-under-new-markup': {
    finding: 'visual/layout-shift warn',
    names: ['margin'],
    target: [inCss('margin-top: 16px', 'margin-top: 40px'), hashedClasses, ...wrappers],
  },

  // Content
  'price-digits': {
    finding: 'content/text block',
    names: ['19.00', '91.00'],
    target: [inHtml('$19.00', '$91.00')],
  },
  'price-under-new-markup': {
    finding: 'content/text block',
    names: ['24.00', '24.90'],
    target: [inHtml('$24.00', '$24.90'), hashedClasses, ...wrappers],
  },
  'price-beside-noise': {
    finding: 'content/text block',
    names: ['21.50', '27.50'],
    both: [serverNoise[0]],
    source: [serverNoise[1]],
    target: [inHtml('$21.50', '$27.50'), serverNoise[1]],
  },
  'table-cell': {
    finding: 'content/text block',
    names: ['South', 'West'],
    target: [inHtml('<td>South</td>', '<td>West</td>')],
  },
  'garbled-accent': { finding: 'content/text block', names: ['café'], target: [inHtml('café', 'cafÃ©')] },
  'undefined-in-text': {
    finding: 'content/text block',
    names: ['undefined'],
    target: [inJs('review.stars', 'review.rating')],
  },
  'nav-link-missing': {
    finding: 'content/navigation block',
    names: ['Pricing'],
    target: [inHtml('<a href="pricing">Pricing</a>', '')],
  },
  'link-retargeted': {
    finding: 'content/navigation block',
    names: ['Pricing'],
    target: [inHtml('href="pricing"', 'href="about"')],
  },
  'link-broken': { finding: 'links/broken warn', names: ['about', '404'], target: [remove('about')] },
  'heading-demoted': {
    finding: 'content/heading block',
    names: ['Delivery'],
    target: [
      inHtml('<h2>Delivery</h2>', '<div class="h2">Delivery</div>'),
      addCss('.h2 { margin: .83em 0; font-size: 1.5em; font-weight: 700; }'),
    ],
  },
  'title-changed': {
    finding: 'content/title warn',
    names: ['Vite App'],
    target: [inHtml('<title>Harbour Coffee', '<title>Vite App')],
  },
  'description-lost': {
    finding: 'content/description warn',
    names: ['description'],
    target: [inHtml(/<meta name="description"[^>]*>/, '')],
  },
  'noindex-added': {
    finding: 'content/noindex block',
    names: ['noindex'],
    target: [insert('head', '<meta name="robots" content="noindex">')],
  },
  'field-renamed': {
    finding: 'forms/field-renamed block',
    names: ['user_email'],
    target: [inHtml('name="email"', 'name="user_email"')],
  },
  'required-lost': {
    finding: 'forms/constraint warn',
    names: ['required'],
    target: [inHtml(' required>', '>')],
  },
  'form-method': {
    finding: 'forms/method block',
    names: ['post', 'get'],
    target: [inHtml('method="post"', 'method="get"')],
  },

  // Errors and requests
  'console-error': {
    finding: 'console/error block',
    names: ['cart failed'],
    target: [addJs("console.error('cart failed to load');")],
  },
  'uncaught-exception': {
    finding: 'console/uncaught block',
    names: ['analyticsQueue'],
    target: [addJs('analyticsQueue.push(1);')],
  },
  'unhandled-rejection': {
    finding: 'console/unhandled-rejection block',
    names: ['token expired'],
    target: [addJs("Promise.reject(new Error('token expired'));")],
  },
  'api-500': {
    finding: 'network/5xx block',
    names: ['500', 'reviews'],
    target: [serveWith('api/reviews', { status: 500 })],
  },
  'api-call-dropped': {
    finding: 'requests/missing warn',
    names: ['api/stock'],
    both: [put('api/stock', '{}')],
    source: [addJs("fetch('api/stock');")],
  },
  'api-shape': {
    finding: 'requests/response warn',
    names: ['total'],
    target: [(site) => void (site['api/reviews'] = site['api/reviews'].replace('"total":2', '"total":"2"'))],
  },
  'blank-page': {
    finding: 'load/blank block',
    names: ['blank|empty'],
    target: [inHtml(/<body>.*<\/body>/s, '<body><div id="root"></div></body>')],
  },
  'route-gone': { finding: 'load/status block', names: ['404'], target: [remove('index.html')] },
  // The route's own name holds "login", so it is not told as `load/login`.
  'redirect-to-login': {
    finding: 'load/login block',
    names: ['login'],
    target: [serveWith('index.html', { status: 302, headers: { location: 'login' } })],
  },
  'storage-key-lost': {
    finding: 'state/key-lost warn',
    names: ['cart_id'],
    source: [addJs("localStorage.setItem('cart_id', '7');")],
  },

  // Accessibility
  'alt-lost': {
    finding: 'a11y/image-alt block',
    names: ['alt'],
    target: [inHtml(' alt="Dawn in its box"', '')],
  },
  'label-unlinked': {
    finding: 'a11y/label block',
    names: ['label'],
    target: [inHtml('for="email"', 'for="mail"')],
  },
  'low-contrast': {
    finding: 'a11y/color-contrast block',
    names: ['contrast'],
    target: [inCss('#374151', '#c4c4c4')],
  },
  'second-violation-of-a-kind': {
    finding: 'a11y/image-alt block',
    names: ['alt'],
    both: [insert('top', unlabelledImage('old'))],
    target: [inHtml(' alt="Dusk in its box"', '')],
  },
  'violation-under-csp': {
    finding: 'a11y/image-alt block',
    names: ['alt'],
    target: [
      inHtml(' alt="Noon in its box"', ''),
      serveWith('index.html', {
        headers: { 'content-security-policy': "default-src 'self'; img-src 'self' data:" },
      }),
    ],
  },

  // Places that tools overlook
  'in-shadow-dom': {
    finding: 'content/text block',
    names: ['$50', '$80'],
    both: [insert('top', '<div id="host"></div>')],
    source: [shadow('Free post over $50')],
    target: [shadow('Free post over $80')],
  },
  'in-iframe': {
    finding: 'content/text block',
    names: ['18:00', '16:00'],
    both: [insert('top', '<iframe title="Hours" src="frame.html"></iframe>')],
    source: [frame('Open until 18:00')],
    target: [frame('Open until 16:00')],
  },
  'in-scroll-container': {
    finding: 'content/text block',
    names: ['30 days', '14 days'],
    both: [
      insert('bottom', `${spacer(1500)}<p>Returns within 30 days</p>`),
      addCss('html, body { height: 100%; overflow: hidden; } main { height: 70vh; overflow: auto; }'),
    ],
    target: [inHtml('30 days', '14 days')],
  },
  'revealed-on-scroll': {
    finding: 'content/text block',
    names: ['Gift cards'],
    both: [
      insert('bottom', `${spacer(4000)}<p id="late">&nbsp;</p>`),
      addJs(
        "new IntersectionObserver(([seen]) => { if (seen.isIntersecting) seen.target.textContent = 'Gift cards'; }).observe(document.getElementById('late'));",
      ),
    ],
    target: [inJs('Gift cards', 'Lorem ipsum')],
  },
  'foot-of-tall-page': {
    finding: 'visual/colour warn',
    names: ['background'],
    both: [
      insert('bottom', `${spacer(24000)}<div class="end"></div>`),
      addCss('.end { height: 200px; background-color: #14532d; }'),
    ],
    target: [inCss('height: 200px; background-color: #14532d', 'height: 200px; background-color: #b91c1c')],
  },
  'after-slow-api': {
    finding: 'content/text block',
    names: ['Bright', 'Bitter'],
    source: [serveWith('api/reviews', { delay: 1200 })],
    target: [serveWith('api/reviews', { delay: 1200, rewrite: (body) => body.replace('Bright', 'Bitter') })],
  },
};

export const harmless = {
  identical: {},

  // The same page, built another way
  'hashed-classes': { target: [hashedClasses] },
  'wrapper-elements': { target: wrappers },
  minified: { target: [inHtml(/>\n<(?!input)/g, '><'), inCss(/\s*([{};])\s*/g, '$1')] },
  'hashed-assets': {
    target: [
      put('dawn.8c1f2e.png', png(217, 119, 6, 1)),
      inHtml('dawn.png', 'dawn.8c1f2e.png'),
      remove('dawn.png'),
    ],
  },
  'generated-ids': { target: [inHtml('for="email"', 'for=":r1:"'), inHtml('id="email"', 'id=":r1:"')] },
  'split-text-nodes': { target: [inHtml('Fresh beans, every', 'Fresh <!-- -->beans<!-- -->, every')] },
  'client-rendered': {
    target: [
      (site) => {
        const body = site['index.html'].match(/<body>(.*)<script/s)[1];
        site['index.html'] = site['index.html'].replace(body, '<div id="root"></div>');
        site['app.js'] =
          `setTimeout(() => { document.getElementById('root').innerHTML = ${JSON.stringify(body)};\n${site['app.js']} }, 300);`;
      },
    ],
  },
  'own-origin-links': {
    both: [
      serveWith('index.html', {
        rewrite: (body, request) =>
          body.replace('href="shop"', `href="http://${request.headers.host}${request.url}shop"`),
      }),
    ],
  },

  // Pages that never look the same twice
  clock: {
    both: [
      insert('top', '<h2 id="now">Now</h2>'),
      addJs("document.getElementById('now').textContent = new Date().toISOString();"),
    ],
  },
  'random-tip': {
    both: [
      insert('top', '<h2 id="tip">Tip</h2>'),
      addJs(
        "document.getElementById('tip').textContent = 'Tip ' + Math.random() + crypto.randomUUID().slice(0, 8);",
      ),
    ],
  },
  'server-request-id': { both: serverNoise },
  'csrf-token': {
    both: [
      serveWith('index.html', {
        rewrite: (body) =>
          body.replace('</form>', `<input type="hidden" name="csrf" value="${randomUUID()}"></form>`),
      }),
    ],
  },
  'cache-buster': { both: [inJs("'api/reviews'", "'api/reviews?_=' + performance.timeOrigin")] },
  'css-spinner': {
    both: [
      insert('top', '<div class="spin"></div>'),
      addCss(
        '.spin { width: 120px; height: 120px; background: linear-gradient(red, blue); animation: spin .9s linear infinite; } @keyframes spin { to { rotate: 360deg; } }',
      ),
    ],
  },
  'fade-in': { both: [addJs("document.querySelector('main').animate({ opacity: [0, 1] }, 2500);")] },
  'animated-gif': {
    both: [
      put('blink.gif', blinkingGif),
      insert('top', '<img src="blink.gif" alt="Sale" width="200" height="100">'),
    ],
  },
  'canvas-animation': {
    both: [
      insert('top', '<canvas width="300" height="100"></canvas>'),
      addJs(
        "const pen = document.querySelector('canvas').getContext('2d'); (function draw(time = 0) { pen.clearRect(0, 0, 300, 100); pen.fillRect(time / 3 % 240, 0, 60, 100); requestAnimationFrame(draw); })();",
      ),
    ],
  },
  carousel: {
    both: [
      insert('top', '<h2 id="slide">Slide 0</h2>'),
      addJs(
        "let slide = 0; setInterval(() => { document.getElementById('slide').textContent = 'Slide ' + ++slide; }, 130);",
      ),
    ],
  },
  'blinking-caret': { both: [inHtml(' required>', ' required autofocus>')] },

  // The same page, arriving at another pace
  'slow-font': { both: webFont, target: [serveWith('brand.ttf', { delay: 900 })] },
  'slow-api': { target: [serveWith('api/reviews', { delay: 1200 })] },
  'slow-lazy-image': {
    both: [
      put('map.png', png(2, 132, 199)),
      insert('bottom', `${spacer(5000)}<img loading="lazy" src="map.png" alt="Map">`),
    ],
    target: [serveWith('map.png', { delay: 600 })],
  },
  'event-stream': {
    both: [
      put('events', (_, response) =>
        response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: hello\n\n'),
      ),
      addJs("new EventSource('events');"),
    ],
  },
  polling: { both: [put('api/ping', '{}'), addJs("setInterval(() => fetch('api/ping'), 150);")] },

  // Old faults, and pages that trip tools
  'old-violation': { both: [insert('top', unlabelledImage('old'))], target: [hashedClasses, ...wrappers] },
  'old-console-error': { both: [addJs("console.error('legacy widget missing at ' + location.href);")] },
  'violation-fixed': { source: [inHtml('<html lang="en">', '<html>')] },
  'full-height-hero': {
    both: [
      insert('top', '<div style="height:100vh;background:#fde68a"></div>'),
      addCss('.top { position: sticky; top: 0; }'),
    ],
  },
  dialogs: {
    both: [addJs("alert('Welcome'); addEventListener('beforeunload', (event) => event.preventDefault());")],
  },
  'download-link': {
    both: [
      put('menu.pdf', (_, response) =>
        send(response, 'menu.pdf', '%PDF-1.4', 200, {
          'content-type': 'application/pdf',
          'content-disposition': 'attachment',
        }),
      ),
      insert('bottom', '<p><a href="menu.pdf">Menu</a></p>'),
    ],
  },
};
