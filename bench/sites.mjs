// The pairs of apps that the benchmarks check. Each gives two URLs, its routes, and `close`.
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import { serve } from '../test/corpus/serve.mjs';
import { inCss, inHtml, inJs } from '../test/corpus/site.mjs';
import { installPeers, timed } from './peers.mjs';

const DOCS = process.env.UIV_BENCH_DOCS ?? '/usr/share/doc/postgresql-doc-15/html';
const CHANGES = [
  inCss('margin-top: 16px', 'margin-top: 40px'),
  inHtml('$24.00', '$42.00'),
  inCss('#1e3a8a', '#7f1d1d'),
];

/** No two pages share a text or a file. With `changed`, every tenth page of the target has a regression. */
export async function shop(pages, { changed = false } = {}) {
  const names = Array.from({ length: pages }, (_, page) => `page-${page}`);
  const cases = names.map((name, page) => [
    name,
    {
      both: [
        inHtml('Fresh beans', `Fresh beans, lot ${page}`),
        inHtml('$19.00', `$${100 + page}.00`),
        inJs("' stars)'", `' stars, lot ${page})'`),
      ],
      target: changed && page % 10 === 0 ? [CHANGES[(page / 10) % CHANGES.length]] : [],
    },
  ]);
  return { ...(await serve(Object.fromEntries(cases))), routes: names.map((name) => `/${name}/`) };
}

const WIDGETS = `<p><button type="button" onclick="sizes.showModal()">Sizes</button>
<button type="button" onclick="gifts.hidden = !gifts.hidden">Gifts</button>
<label><input type="checkbox" onchange="noon.hidden = this.checked"> In stock</label></p>
<ul id="gifts" hidden><li>A tin</li><li>A mug</li></ul>
<dialog id="sizes"><button type="button" onclick="this.after('From $19')">Show prices</button></dialog>
<details><summary>Roasting</summary>Every Monday</details>`;

/** Equal shop pages with a dialog, a menu, a filter and a disclosure. Each has files of its own, so all are explored. */
export async function widgets(pages = 6) {
  const names = Array.from({ length: pages }, (_, page) => `widgets-${page}`);
  const cases = names.map((name) => [name, { both: [inHtml('<h2>Blends', `${WIDGETS}<h2>Blends`)] }]);
  return { ...(await serve(Object.fromEntries(cases))), routes: names.map((name) => `/${name}/`) };
}

async function listen(handlers, rest) {
  const servers = handlers.map((handler) => createServer(handler).listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [source, target] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  return {
    source,
    target,
    ...rest,
    close: () => servers.forEach((one) => one.close().closeAllConnections()),
  };
}

const send = (response, type, body) => response.writeHead(200, { 'content-type': type }).end(body);

/** Pages at even steps through the PostgreSQL manual, or all of them. `changed` gives it another font and link colour. */
export function docs(pages, { changed = false } = {}) {
  if (!existsSync(DOCS))
    throw new Error(
      `${DOCS} is missing. Install postgresql-doc-15, or set UIV_BENCH_DOCS to a folder of HTML.`,
    );
  const files = readdirSync(DOCS)
    .filter((name) => name.endsWith('.html'))
    .sort();
  pages ??= files.length;
  const manual = sirv(DOCS);
  const css = readFileSync(join(DOCS, 'stylesheet.css'), 'utf8')
    .replace('verdana, sans-serif', 'georgia, serif')
    .replace('#0066A2', '#7A1FA2');
  const edited = (request, response) =>
    request.url === '/stylesheet.css' ? send(response, 'text/css', css) : manual(request, response);
  return listen([manual, changed ? edited : manual], {
    routes: Array.from({ length: pages }, (_, at) => `/${files[Math.floor((at * files.length) / pages)]}`),
    differs: changed,
  });
}

const UPGRADES = {
  mui: {
    build: [
      'esbuild',
      'pages/App.jsx',
      '--bundle',
      '--minify',
      '--sourcemap',
      '--outfile=pages/app.js',
    ].concat(['woff', 'woff2'].map((type) => `--loader:.${type}=file`)),
    routes: ['/login', '/', '/users', '/settings'],
    fetches: true,
    localStorage: { token: 'made-up-token-1' },
  },
  tailwind: {
    build: ['tailwindcss', '-i', 'in.css', '-o', 'pages/app.css'],
    routes: ['/', '/account.html', '/invoices.html'],
  },
};

/** One app before and after an upgrade of its library: `mui` from 4 to 5, or `tailwind` from 3 to 4. */
export async function upgrade(name) {
  const { build, ...rest } = UPGRADES[name];
  const files = fileURLToPath(new URL(`upgrades/${name}`, import.meta.url));
  const handlers = [];
  for (const side of ['source', 'target']) {
    const { dependencies } = JSON.parse(readFileSync(join(files, side, 'package.json'), 'utf8'));
    const { dir, bin } = await installPeers(`${name}-${side}`, dependencies);
    cpSync(join(files, side), dir, { recursive: true });
    cpSync(join(files, 'pages'), join(dir, 'pages'), { recursive: true });
    await timed(bin(build[0]), build.slice(1), { cwd: dir });
    handlers.push(sirv(join(dir, 'pages'), { single: name === 'mui', etag: true }));
  }
  return listen(handlers, { ...rest, differs: true });
}

const BOOTSTRAP = ['4.6.2', '5.3.8'];

function longPage(page, rows) {
  const row = (_, at) =>
    `<tr><th scope="row">${page}-${at}</th><td><a href="/${page}">Order of lot ${at}</a></td><td><span class="badge bg-dark text-white">${at % 3 ? 'Paid' : 'Open'}</span></td><td class="text-muted">$${at + 10}.00</td><td><button type="button" class="btn btn-sm btn-outline-dark">Edit</button></td></tr>`;
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Orders ${page}</title><link rel="stylesheet" href="/app.css">
<main class="container"><h1>Orders ${page}</h1><div class="alert alert-info">All orders of week ${page}.</div>
<table class="table table-sm"><tbody>${Array.from({ length: rows }, row).join('')}</tbody></table></main></html>`;
}

/** Long tables on Bootstrap 4 and on 5. The sheet holds it many times over, as when each component imports it. */
export async function longPages({ pages = 6, rows = 200, megabytes = 4 } = {}) {
  const handlers = [];
  for (const version of BOOTSTRAP) {
    const { dir } = await installPeers(`bootstrap-${version}`, { bootstrap: version });
    const one = readFileSync(join(dir, 'node_modules/bootstrap/dist/css/bootstrap.min.css'), 'utf8')
      .replace('@charset "UTF-8";', '')
      .replace(/\/\*# sourceMappingURL.*/, '\n');
    const css = Buffer.from(one.repeat(Math.ceil((megabytes * 1e6) / one.length)));
    handlers.push(({ url }, response) => {
      if (url === '/app.css') send(response, 'text/css', css);
      else if (/^\/\d+$/.test(url)) send(response, 'text/html', longPage(url.slice(1), rows));
      else response.writeHead(404).end();
    });
  }
  const routes = Array.from({ length: pages }, (_, page) => `/${page + 1}`);
  return listen(handlers, { routes, viewports: [{ width: 1280, height: 720 }], differs: true });
}
