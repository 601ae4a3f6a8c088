// The cache of a revision's pages must never change a result: each run with it is held against one with `--revisit`.
import { readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alarms, project, uiv } from '../support/cli.js';
import { repository, write } from './repository.js';

const page = (name, body = '') =>
  `<!doctype html><html lang="en"><title>${name}</title><main><h1>${name}</h1><p id="out">Some words</p>${body}</main></html>`;
const square = (colour) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><rect width="80" height="80" fill="${colour}"/></svg>`;

/** By page: its body, the files that it depends on, and those files after the edit. Null removes one. */
const CASES = {
  own: ['', {}, { 'own.html': page('own', '<p>A new line</p>') }],
  sheet: [
    '<link rel="stylesheet" href="a.css">',
    { 'a.css': 'h1{color:navy}' },
    { 'a.css': 'h1{color:teal}' },
  ],
  imported: [
    '<style>@import "b.css";</style>',
    { 'b.css': 'h1{font-size:30px}' },
    { 'b.css': 'h1{font-size:40px}' },
  ],
  background: [
    '<div style="height:80px;background:url(c.svg)"></div>',
    { 'c.svg': square('#f00') },
    { 'c.svg': square('#00f') },
  ],
  lazy: [
    '<img loading="lazy" alt="A square" src="d.svg" style="margin-top:4000px">',
    { 'd.svg': square('#f00') },
    { 'd.svg': square('#00f') },
  ],
  fetched: [
    '<script>fetch("e.txt").then((r) => r.text()).then((text) => (out.textContent = text))</script>',
    { 'e.txt': 'Costs $10' },
    { 'e.txt': 'Costs $90' },
  ],
  appeared: [
    '<script>fetch("f.txt").then((r) => r.ok && (out.textContent = "Closed today"))</script>',
    {},
    { 'f.txt': 'closed' },
  ],
  framed: [
    '<iframe title="Inner" src="g.htm"></iframe>',
    { 'g.htm': page('Inner', '<script src="g.js"></script>'), 'g.js': 'out.textContent = "Costs $10"' },
    { 'g.js': 'out.textContent = "Costs $90"' },
  ],
  worker: [
    '<script>new SharedWorker("h.js").port.onmessage = ({ data }) => (out.textContent = data)</script>',
    {
      'h.js': 'importScripts("i.js"); onconnect = ({ ports }) => ports[0].postMessage(price)',
      'i.js': 'price = "$10"',
    },
    { 'i.js': 'price = "$90"' },
  ],
  link: ['<a href="j.htm">More</a>', { 'j.htm': page('More') }, { 'j.htm': null }],
  fragment: [
    '<a href="k.htm#terms">Terms</a>',
    { 'k.htm': page('Terms', '<p id="terms">Terms</p>') },
    { 'k.htm': page('Terms', '<p id="other">Terms</p>') },
  ],
  icon: ['<link rel="icon" href="/l.svg">', { 'l.svg': square('#f00') }, { 'l.svg': null }],
  clicked: [
    '<button onclick="import(\'./m.js\')">Price</button>',
    { 'm.js': 'out.textContent = "Costs $10"' },
    { 'm.js': 'out.textContent = "Costs $90"' },
  ],
};
/** Their own files are unchanged, so what differs is found with no visit to them at rest. */
const FOUND_FROM_THE_CACHE = ['link', 'fragment', 'icon', 'clicked'];

const inSite = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`site/${name}`, text]));

function createSite(cases) {
  const bodies = { untouched: '<a href="#nowhere">Down</a>' };
  for (const [name, [body]] of Object.entries(cases)) bodies[name] = body;
  const dir = repository({
    ...inSite(
      Object.fromEntries(Object.entries(bodies).map(([name, body]) => [`${name}.html`, page(name, body)])),
    ),
    ...inSite(Object.assign({}, ...Object.values(cases).map(([, files]) => files))),
    'uiv.yaml': {
      source: { git: 'main' },
      target: { static: 'site' },
      viewports: ['800x600'],
      routes: Object.keys(bodies).map((name) => `/${name}.html`),
    },
  });
  write(dir, { 'site/notes.txt': 'No page loads this.' });
  const cache = realpathSync(project());
  const run = (...flags) => uiv(['run', ...flags], { cwd: dir, env: { UIV_CACHE_DIR: cache, UIV_SKIP: '' } });
  return { dir, cache, run };
}

const results = ({ report }) =>
  report.findings.map(({ id, severity, occurrences }) => [
    id,
    severity,
    occurrences.map(({ route }) => route),
  ]);

test('a change to anything that a page loads or points to is found as by a visit', async () => {
  const { dir, run } = createSite(CASES);
  const first = await run();
  expect([alarms(first.report), first.report.summary.cachedPages]).toEqual([[], undefined]);

  for (const [name, text] of Object.values(CASES).flatMap(([, , edits]) => Object.entries(edits))) {
    if (text === null) rmSync(join(dir, 'site', name));
    else write(dir, inSite({ [name]: text }));
  }
  const cached = await run();
  const missed = Object.keys(CASES).filter((name) => alarms(cached.report, `/${name}.html`).length === 0);
  expect(missed).toEqual([]);
  expect(cached.report.summary.cachedPages).toBe(FOUND_FROM_THE_CACHE.length + 1);
  expect(cached.stdout).toContain('5 of them unchanged and not visited again');

  const visited = await run('--revisit');
  expect(visited.report.summary.cachedPages).toBeUndefined();
  expect(results(cached)).toEqual(results(visited));
}, 240_000);

test('other settings and a damaged entry cost a visit', async () => {
  const { dir, cache, run } = createSite({});
  const cachedIn = async (...flags) => {
    const { code, report } = await run(...flags);
    expect(code).toBe(0);
    return report.summary.cachedPages;
  };
  await run('--skip', 'a11y');
  expect(await cachedIn()).toBeUndefined();

  const [entry] = readdirSync(join(cache, 'checkouts')).filter((name) => name.endsWith('-1'));
  const pages = join(cache, 'checkouts', entry, 'pages');
  for (const type of ['.png', '.json']) {
    const file = join(
      pages,
      readdirSync(pages).find((name) => name.endsWith(type)),
    );
    writeFileSync(file, readFileSync(file).subarray(0, 100));
    expect(await cachedIn()).toBeUndefined();
  }
  expect(await cachedIn()).toBe(1);
  expect((await uiv(['report'], { cwd: dir })).report.summary.cachedPages).toBe(1);
});
