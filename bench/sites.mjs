// The pairs of apps that the benchmarks check. Each gives two URLs, its routes, and `close`.
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { serve } from '../test/corpus/serve.mjs';
import { inCss, inHtml, inJs } from '../test/corpus/site.mjs';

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

/** Pages at even steps through the PostgreSQL manual, or all of them. */
export async function docs(pages) {
  if (!existsSync(DOCS))
    throw new Error(
      `${DOCS} is missing. Install postgresql-doc-15, or set UIV_BENCH_DOCS to a folder of HTML.`,
    );
  const files = readdirSync(DOCS)
    .filter((name) => name.endsWith('.html'))
    .sort();
  pages ??= files.length;
  const servers = [0, 1].map(() => createServer(sirv(DOCS)).listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const [source, target] = servers.map((server) => `http://127.0.0.1:${server.address().port}`);
  return {
    source,
    target,
    routes: Array.from(
      { length: pages },
      (_, page) => `/${files[Math.floor((page * files.length) / pages)]}`,
    ),
    close: () => servers.forEach((server) => server.close().closeAllConnections()),
  };
}
