// Makes random edits to a site's :hover, :focus and @media rules, and holds uiv's findings against plain screenshots
// taken with a real mouse, a real focus, or at each width. The site is also compared with itself, and with minified CSS.
// Usage: node bench/state-edits.mjs FOLDER CSS_FILE [--input 33] [--media 17] [--seed 1]. The page is the folder's index.html.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dirname } from 'node:path/posix';
import { parseArgs } from 'node:util';
import { transformSync } from 'esbuild';
import fc from 'fast-check';
import postcss from 'postcss';
import puppeteer from 'puppeteer-core';
import sirv from 'sirv';
import { uiv } from '../scripts/steps.mjs';
import { sharedBrowser, timed } from './peers.mjs';
import { ARGS } from './tools.mjs';

const STATE = /:(hover|focus)(-visible|-within)?\b/;
const QUERY = /width|print/;
const VIEWPORT = { width: 1280, height: 720 };
/** Of each selector. */
const MAX_PICTURED = 3;

const {
  values,
  positionals: [site, cssFile],
} = parseArgs({
  allowPositionals: true,
  options: {
    input: { type: 'string', default: '33' },
    media: { type: 'string', default: '17' },
    seed: { type: 'string', default: '1' },
  },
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
    if (declaration.parent.selector) found.push(declaration);
  });
  return found;
}

const queryOf = ({ parent: { parent: around } }) =>
  around.name === 'media' && QUERY.test(around.params) ? around.params : undefined;
const subjectOf = (selector) => selector.split(STATE)[0];
const inputSelectors = ({ parent }) => parent.selectors.filter((selector) => STATE.test(selector));

/** A colour or a number becomes another. Anything else is removed. */
function edited(index, removes) {
  const root = postcss.parse(css);
  const declaration = declarationsIn(root)[index];
  const { prop, value, parent } = declaration;
  const [selectors, query] = [inputSelectors(declaration), queryOf(declaration)];
  const coloured = value.replace(/#[\da-f]{3,8}\b|rgba?\([^()]*\)|^var\([^()]*(color|bg)\)$/i, '#d6249f');
  const next =
    coloured === value ? value.replace(/\d*\.?\d+/, (number) => Number(number) / 2 || 3) : coloured;
  const isRemoved = removes || next === value;
  if (isRemoved) declaration.remove();
  else declaration.value = next;
  const rule = `${parent.selectors[0]} { ${prop}: ${value} → ${isRemoved ? 'removed' : next} }`;
  return { name: query ? `@media ${query} ${rule}` : rule, selectors, query, css: root.toString() };
}

async function pictureWith(page, rules, fullPage = false) {
  // An adopted sheet's addresses start from the page, and not from the file.
  const text = rules.replace(/url\((["']?)(?!["']|data:|https?:|\/)/g, `$&${dirname(cssFile)}/`);
  await page.evaluate((own) => document.adoptedStyleSheets[0].replaceSync(own), text);
  // New rules ask for their background pictures anew.
  await page.waitForNetworkIdle({ idleTime: 30 });
  return Buffer.from(await page.screenshot({ optimizeForSpeed: true, fullPage }));
}

/** Whether the sheets draw any of the selectors' elements differently, with the mouse on it or the focus in it. */
async function showsOnInput(page, { selectors, css: other }) {
  await page.setViewport(VIEWPORT);
  for (const selector of selectors) {
    const elements = await page.$$(subjectOf(selector)).catch(() => []);
    const drawn = await Promise.all(elements.map((element) => element.isVisible()));
    for (const element of elements.filter((_, index) => drawn[index]).slice(0, MAX_PICTURED)) {
      if (STATE.exec(selector)[1] === 'hover') await element.hover();
      else await element.focus();
      const differs = !(await pictureWith(page, other)).equals(await pictureWith(page, css));
      await page.mouse.move(0, 0);
      await page.evaluate(() => document.activeElement.blur());
      if (differs) return true;
    }
  }
  return false;
}

/** One in each range that the sheet's queries mark out. */
const WIDTHS = [
  ...new Set([320, ...[...css.matchAll(/@media \(min-width: ?(\d+)px/g)].map(([, px]) => Number(px))]),
];
const unedited = new Map();

/** Whether the sheets draw the page differently at any width, or in print, where the edited rule's query holds. */
async function showsInMedia(page, { query, css: other }) {
  const type = query.includes('print') ? 'print' : 'screen';
  await page.emulateMediaType(type);
  for (const width of type === 'print' ? [VIEWPORT.width] : WIDTHS) {
    await page.setViewport({ ...VIEWPORT, width });
    if (!(await page.evaluate((text) => matchMedia(text).matches, query))) continue;
    const key = `${type} ${width}`;
    if (!unedited.has(key)) unedited.set(key, await pictureWith(page, css, true));
    if (!(await pictureWith(page, other, true)).equals(unedited.get(key))) return true;
  }
  return false;
}

/** Each kind of edit is one run, with the checks that are to find it. What shows at rest too is `visual`'s. */
const KINDS = {
  input: {
    subjects: (declaration) => inputSelectors(declaration).map(subjectOf),
    shows: showsOnInput,
    checks: 'pointer,keyboard,visual',
    viewports: [`${VIEWPORT.width}x${VIEWPORT.height}`],
  },
  media: {
    subjects: (declaration) => (queryOf(declaration) ? declaration.parent.selectors : []),
    shows: showsInMedia,
    checks: 'media,visual',
  },
};

async function plannedEdits(executablePath, url, kind) {
  const browser = await puppeteer.launch({
    executablePath,
    headless: 'shell',
    args: ARGS,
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
    const subjects = declarationsIn(postcss.parse(css)).map(KINDS[kind].subjects);
    const used = await page.evaluate(
      (lists) =>
        lists.flatMap((list, index) =>
          list.some((one) => CSS.supports(`selector(${one})`) && document.querySelector(one)) ? index : [],
        ),
      subjects,
    );
    const draw = fc.uniqueArray(fc.tuple(fc.constantFrom(...used), fc.boolean()), {
      minLength: Number(values[kind]),
      maxLength: Number(values[kind]),
      selector: String,
    });
    const edits = [];
    for (const [index, removes] of fc.sample(fc.noBias(draw), { seed: Number(values.seed), numRuns: 1 })[0]) {
      const edit = edited(index, removes);
      edits.push({ ...edit, isShown: await KINDS[kind].shows(page, edit) });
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
const counts = { named: 0, missed: 0, quiet: 0, 'false alarm': 0 };

async function findingsOn(routes, kind) {
  const { viewports, checks } = KINDS[kind];
  const scenario = {
    source: source.url,
    target: target.url,
    routes,
    viewports,
    network: { thirdParty: 'block' },
  };
  writeFileSync(join(cwd, 'uiv.yaml'), JSON.stringify(scenario));
  await timed(process.execPath, [uiv, 'run', '--only', checks], {
    cwd,
    env: { UIV_CHROMIUM: executablePath },
    codes: [0, 1],
  });
  return JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8')).findings;
}

const alarmsOn = (route, findings) =>
  findings.filter(
    ({ rule, severity, occurrences }) =>
      severity !== 'info' && !rule.startsWith('load/') && occurrences.some((one) => one.route === route),
  );

async function score(kind) {
  const cases = [
    { name: 'the same CSS', css, isShown: false },
    { name: 'minified', css: transformSync(css, { loader: 'css', minify: true }).code, isShown: false },
    ...(await plannedEdits(executablePath, source.url, kind)),
  ];
  Object.assign(
    sheets,
    cases.map((one) => one.css),
  );
  const routes = cases.map((_, index) => `/${index}/`);
  const together = await findingsOn(routes, kind);
  for (const [index, one] of cases.entries()) {
    let alarms = alarmsOn(routes[index], together);
    // A state does not tell again what another edit's page shows at rest.
    if (one.isShown && alarms.length === 0)
      alarms = alarmsOn(routes[index], await findingsOn([routes[index]], kind));
    const outcome =
      alarms.length > 0 ? (one.isShown ? 'named' : 'false alarm') : one.isShown ? 'missed' : 'quiet';
    counts[outcome]++;
    console.log(
      `${outcome.padEnd(12)}${one.name}${alarms.map(({ message }) => `\n              ${message}`).join('')}`,
    );
  }
}

try {
  console.log(machine);
  for (const kind of Object.keys(KINDS)) if (Number(values[kind]) > 0) await score(kind);
  console.log(counts);
  if (counts.missed + counts['false alarm'] > 0) process.exitCode = 1;
} finally {
  source.close();
  target.close();
  if (!process.env.KEEP) rmSync(cwd, { recursive: true, force: true });
}
