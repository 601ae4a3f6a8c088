// Makes random edits to a site's :hover and :focus rules, and holds uiv's findings against plain screenshots taken with
// a real mouse and focus. The site is also compared with itself, and with a copy whose CSS is minified.
// Usage: node bench/hover-edits.mjs FOLDER CSS_FILE [--edits 30] [--seed 1]. The page is the folder's index.html.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import postcss from 'postcss';
import puppeteer from 'puppeteer-core';
import sirv from 'sirv';
import { uiv } from '../scripts/steps.mjs';
import { sharedBrowser, timed } from './peers.mjs';

const STATE = /:(hover|focus)(-visible|-within)?\b/;
const VIEWPORT = { width: 1280, height: 720 };
/** Of each selector. */
const MAX_PICTURED = 3;

const {
  values,
  positionals: [site, cssFile],
} = parseArgs({
  allowPositionals: true,
  options: { edits: { type: 'string', default: '30' }, seed: { type: 'string', default: '1' } },
});
const css = readFileSync(join(site, cssFile), 'utf8');

/** Serves the site under `/NAME/`, with the style sheet that `sheets` has for that name. */
async function serve(sheets) {
  const files = sirv(site, { dev: true });
  const server = createServer((request, response) => {
    const [, name, path] = /^\/([^/]*)\/?(.*)/.exec(request.url);
    request.url = `/${path}`;
    if (path === cssFile) response.writeHead(200, { 'content-type': 'text/css' }).end(sheets[name] ?? css);
    else files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}

function declarationsIn(root) {
  const found = [];
  root.walkDecls((declaration) => {
    if (STATE.test(declaration.parent.selector ?? '')) found.push(declaration);
  });
  return found;
}

/** A colour or a number becomes another. Anything else is removed. */
function edited(index, removes) {
  const root = postcss.parse(css);
  const declaration = declarationsIn(root)[index];
  const { prop, value, parent } = declaration;
  const coloured = value.replace(/#[\da-f]{3,8}\b|rgba?\([^()]*\)|^var\([^()]*(color|bg)\)$/i, '#d6249f');
  const next =
    coloured === value ? value.replace(/\d*\.?\d+/, (number) => Number(number) / 2 || 3) : coloured;
  const isRemoved = removes || next === value;
  if (isRemoved) declaration.remove();
  else declaration.value = next;
  const name = `${parent.selectors[0]} { ${prop}: ${value} → ${isRemoved ? 'removed' : next} }`;
  return {
    name,
    selectors: parent.selectors.filter((selector) => STATE.test(selector)),
    css: root.toString(),
  };
}

const subjectOf = (selector) => selector.slice(0, selector.search(STATE));

/** Whether the sheets draw any of the selectors' elements differently, with the mouse on it or the focus in it. */
async function isShown(page, { selectors, css: other }) {
  const pictureWith = async (text) => {
    await page.evaluate((rules) => document.adoptedStyleSheets[0].replaceSync(rules), text);
    return Buffer.from(await page.screenshot({ optimizeForSpeed: true }));
  };
  for (const selector of selectors) {
    const elements = await page.$$(subjectOf(selector)).catch(() => []);
    const drawn = await Promise.all(elements.map((element) => element.isVisible()));
    for (const element of elements.filter((_, index) => drawn[index]).slice(0, MAX_PICTURED)) {
      if (STATE.exec(selector)[1] === 'hover') await element.hover();
      else await element.focus();
      const differs = !(await pictureWith(other)).equals(await pictureWith(css));
      await page.mouse.move(0, 0);
      await page.evaluate(() => document.activeElement.blur());
      if (differs) return true;
    }
  }
  return false;
}

async function plannedEdits(executablePath, url) {
  const args = ['--disable-background-networking', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const browser = await puppeteer.launch({
    executablePath,
    headless: 'shell',
    args,
    defaultViewport: VIEWPORT,
  });
  try {
    const page = await browser.newPage();
    await page.setRequestInterception(true);
    page.on(
      'request',
      (request) => void (request.url().startsWith(url) ? request.continue() : request.abort()),
    );
    await page.goto(`${url}/plain/`);
    await page.evaluate(
      (rules, file) => {
        document.querySelector(`link[href$="${file}"]`).remove();
        document.adoptedStyleSheets = [new CSSStyleSheet(), new CSSStyleSheet()];
        document.adoptedStyleSheets[0].replaceSync(rules);
        document.adoptedStyleSheets[1].replaceSync(
          '*, :root { transition: none !important; caret-color: transparent !important; scroll-behavior: auto !important }',
        );
      },
      css,
      cssFile,
    );
    // Most rules of a framework match nothing on a page, and would make the score a trivial one.
    const subjects = declarationsIn(postcss.parse(css)).map(({ parent }) =>
      parent.selectors.filter((selector) => STATE.test(selector)).map(subjectOf),
    );
    const used = await page.evaluate(
      (lists) =>
        lists.flatMap((list, index) =>
          list.some((one) => CSS.supports(`selector(${one})`) && document.querySelector(one)) ? index : [],
        ),
      subjects,
    );
    const draw = fc.uniqueArray(fc.tuple(fc.constantFrom(...used), fc.boolean()), {
      minLength: Number(values.edits),
      maxLength: Number(values.edits),
      selector: String,
    });
    const edits = [];
    for (const [index, removes] of fc.sample(fc.noBias(draw), { seed: Number(values.seed), numRuns: 1 })[0]) {
      const edit = edited(index, removes);
      edits.push({ ...edit, isShown: await isShown(page, edit) });
    }
    return edits;
  } finally {
    await browser.close();
  }
}

const { executablePath, machine } = await sharedBrowser();
const sheets = {};
const [source, target] = [await serve({}), await serve(sheets)];
const cwd = mkdtempSync(join(tmpdir(), 'uiv-bench-edits-'));
try {
  const cases = [
    { name: 'the same CSS', css, isShown: false },
    { name: 'minified', css: transformSync(css, { loader: 'css', minify: true }).code, isShown: false },
    ...(await plannedEdits(executablePath, source.url)),
  ];
  Object.assign(
    sheets,
    cases.map((one) => one.css),
  );
  const scenario = {
    source: source.url,
    target: target.url,
    routes: cases.map((_, index) => `/${index}/`),
    viewports: [`${VIEWPORT.width}x${VIEWPORT.height}`],
    network: { thirdParty: 'block' },
  };
  writeFileSync(join(cwd, 'uiv.yaml'), JSON.stringify(scenario));
  await timed(process.execPath, [uiv, 'run', '--only', 'pointer,keyboard'], {
    cwd,
    env: { UIV_CHROMIUM: executablePath },
    codes: [0, 1],
  });
  const { findings } = JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8'));
  console.log(machine);
  const counts = { named: 0, missed: 0, quiet: 0, 'false alarm': 0 };
  for (const [index, one] of cases.entries()) {
    const alarms = findings.filter(
      ({ rule, severity, occurrences }) =>
        severity !== 'info' &&
        !rule.startsWith('load/') &&
        occurrences.some(({ route }) => route === `/${index}/`),
    );
    const outcome =
      alarms.length > 0 ? (one.isShown ? 'named' : 'false alarm') : one.isShown ? 'missed' : 'quiet';
    counts[outcome]++;
    console.log(
      `${outcome.padEnd(12)}${one.name}${alarms.map(({ message }) => `\n              ${message}`).join('')}`,
    );
  }
  console.log(counts);
  if (counts.missed + counts['false alarm'] > 0) process.exitCode = 1;
} finally {
  source.close();
  target.close();
  rmSync(cwd, { recursive: true, force: true });
}
