// Literal captures, and their judgement by the real comparison and checks, with no browser.
//
//   await judge({ source: { body: [['h1', 'Tea']] }, target: { console: [thrown('TypeError: x')] } })
//   → [{ rule: 'console/uncaught', severity: 'block', change: 'new', message: 'Uncaught TypeError: x', … }]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import sharp from 'sharp';
import { RULES } from '../../src/checks/index.js';
import { changeBetween } from '../../src/compare/effect.js';
import { patchOf } from '../../src/compare/states/patch.js';
import * as engines from '../../src/jobs/engines/job.js';
import { judgeCaptures } from '../../src/jobs/pipeline/check-page.js';
import { judgeExchanges } from '../../src/judge/api/exchange.js';
import { checkContext } from '../../src/judge/context.js';
import { groupFindings } from '../../src/judge/findings.js';
import { judgeFlow } from '../../src/judge/flows/flow.js';
import { skippedPage } from '../../src/judge/judged-page.js';
import { judgePerf } from '../../src/judge/perf/perf.js';
import { buildReport } from '../../src/judge/report.js';
import { withSharedCauses } from '../../src/judge/shared-causes.js';
import { withStatesFolded } from '../../src/judge/states.js';
import { savePair } from '../../src/store/captures.js';
import { CHECK_NAMES } from '../../src/model/names.js';
import { loadScenario } from '../../src/scenario/load.js';
import { sha256 } from '../../src/util/hash.js';
import { outlineOf } from '../compare/outlines.js';
import { KB, record, sample } from '../perf/support.js';

export { changeBetween, CHECK_NAMES, KB, outlineOf, skippedPage };

export const RULE_IDS = Object.keys(RULES).filter((id) => !RULES[id].retired);

export const APP = { source: 'http://localhost:3000', target: 'http://localhost:3001' };
export const PLACE = { route: '/', viewport: '1280x720', browser: 'chromium' };
/** What a page shows unless a test says otherwise. */
export const BODY = [
  ['main', { role: 'main' }, ['h1', { role: 'heading' }, 'Tea shop'], ['p', 'Fresh leaves']],
];

export const logged = (text, more = {}) => ({
  origin: 'console',
  level: 'error',
  text,
  thirdParty: false,
  count: 1,
  ...more,
});

export const thrown = (text, more = {}) => logged(text, { origin: 'exception', ...more });

export const request = (url, more = {}) => ({
  method: 'GET',
  url,
  type: 'api',
  thirdParty: false,
  outcome: 'finished',
  status: 200,
  ...more,
});

const ok = (value) => ({ status: 'ok', value });

/**
 * A sound capture, but for what is given. `body` is markup for `outlineOf`. Parts go by their names, as bare
 * values, and `parts` takes those that failed. `navigation`, `page`, `layout`, `state` and `place` add to their
 * defaults. A `url` or `finalUrl` of a navigation, request or console entry may start with `/`, for the side's app.
 */
export function captureOf(side, given = {}) {
  const {
    body = BODY,
    outline = outlineOf(...body),
    console = [],
    requests = [],
    axe = [],
    forms = [],
    links = [],
    fragments = [],
    metadata,
    headers,
    page,
    layout,
    state,
    parts,
    navigation,
    place: ownPlace,
    secondVisit,
    ...rest
  } = given;
  const appUrl = rest.appUrl ?? `${APP[side]}/`;
  const place = { ...PLACE, ...ownPlace };
  const whole = (url) => (url?.startsWith('/') ? appUrl + url.slice(1) : url);
  const onApp = (entries = []) => entries.map((entry) => ({ ...entry, url: whole(entry.url) }));
  const url = whole(navigation?.url ?? place.route);
  return {
    format: 1,
    side,
    place,
    appUrl,
    clockMs: 0,
    navigation: {
      status: 200,
      loadMs: 100,
      ...navigation,
      url,
      finalUrl: whole(navigation?.finalUrl) ?? url,
    },
    dialogs: [],
    limits: [],
    ...(secondVisit && {
      secondVisit: { console: onApp(secondVisit.console), requests: onApp(secondVisit.requests) },
    }),
    ...rest,
    parts: {
      console: ok(onApp(console)),
      requests: ok(onApp(requests)),
      page: ok({
        links: [],
        title: 'Tea shop',
        meta: {},
        visible: [],
        isHtml: true,
        hasPasswordField: false,
        viewportMeta: 'width=device-width, initial-scale=1',
        ...page,
      }),
      outline: ok(outline),
      layout: ok({ cutOff: [], covered: [], overlapping: [], ...layout }),
      axe: ok(axe),
      forms: ok(forms),
      state: ok({ cookies: [], localStorage: [], sessionStorage: [], ...state }),
      links: ok(links),
      pointer: ok({ readings: [] }),
      keyboard: ok({ readings: [] }),
      controls: ok({ scripts: '', styles: '', list: [] }),
      media: ok({ readings: [] }),
      fragments: ok(fragments),
      metadata: ok({ sharing: {}, hreflang: {}, jsonLdTypes: [], icons: [], ...metadata }),
      headers: ok({ values: {}, redirects: [], ...headers }),
      ...parts,
    },
  };
}

/**
 * A check's part, for `parts`. `rest` is the page's markup at rest, and each of `states` is `{ state, body, layout }`,
 * with the markup in that state.
 */
export const statesOf = (rest, survey, states) =>
  ok({
    survey,
    readings: states.map(({ body = rest, ...reading }) => ({
      ...reading,
      outline: patchOf(outlineOf(...rest), outlineOf(...body)),
    })),
  });

/** `both` is what the two sides share. With `source: null` there is no reference. */
export const pairOf = ({ both, source, target, route } = {}) => {
  const sideOf = (side, own) =>
    captureOf(side, { ...both, ...own, place: { route: route?.path ?? '/', ...both?.place, ...own?.place } });
  return {
    target: sideOf('target', target),
    reference: source === null ? undefined : sideOf('source', source),
  };
};

/** What a scenario file with the two URLs and these keys loads as. */
export const scenarioOf = (keys = {}, flags = {}) =>
  loadScenario(undefined, { generated: { ...APP, ...keys }, flags, env: {} });

export function contextOf(scenario, { route, viewport } = PLACE, ownRoute = {}) {
  const [width, height] = viewport.split('x').map(Number);
  return checkContext(scenario, { path: route, priority: 'medium', ...ownRoute }, { width, height });
}

function pixelOf(colour) {
  const [red, green, blue] = colour.match(/\d+/g).map(Number);
  return (255 << 24) | (blue << 16) | (green << 8) | red;
}

/** Backgrounds are filled, and a letter is a bar as high as its code says. `marks` are `{ box, color }` on top. */
function paint({ nodes, styles }, marks) {
  const [width, height] = [800, Math.max(200, ...nodes.map(({ box }) => Math.ceil(box.y + box.height)))];
  const pixels = new Uint32Array(width * height).fill(0xffffffff);
  const fill = (box, colour) => {
    const [x, y, across, down] = [box.x, box.y, box.width, box.height].map(Math.round);
    for (let row = Math.max(0, y); row < y + down; row++)
      pixels.fill(pixelOf(colour), row * width + Math.max(0, x), row * width + Math.min(width, x + across));
  };
  for (const { box, style, text, hiddenBy } of nodes) {
    const { color, 'background-color': background } = styles[style];
    if (text === undefined && background && !hiddenBy) fill(box, background);
    for (const [at, letter] of Buffer.from(text ?? '').entries())
      fill({ x: box.x + 8 * at, y: box.y + 2, width: 6, height: letter % 16 }, color);
  }
  for (const { box, color } of marks) fill(box, color);
  return { width, height, pixels };
}

/** A folder that stands in for a run's, for as long as `use` takes. */
export async function withFolder(use) {
  const dir = mkdtempSync(join(tmpdir(), 'uiv-captures-'));
  const claim = (name) => {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    return join(dir, name);
  };
  try {
    return await use({ dir, claim, write: async (name, data) => writeFileSync(claim(name), data) });
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

async function draw(outline, marks) {
  const { width, height, pixels } = paint(outline, marks);
  const png = await sharp(new Uint8Array(pixels.buffer), { raw: { width, height, channels: 4 } })
    .png({ compressionLevel: 1 })
    .toBuffer();
  return { png, width, height, hash: sha256(png) };
}

/** Most pages of the tests look the same, and drawing one takes longer than judging it. */
const drawings = new Map();

/** The capture with a screenshot drawn from its outline and its `marks`, unless it has that part. */
export async function withScreenshot({ marks = [], ...capture }, folder) {
  const outline = capture.parts.outline?.value;
  if ('screenshot' in capture.parts || !outline) return capture;
  const key = JSON.stringify([outline, marks]);
  if (!drawings.has(key)) drawings.set(key, draw(outline, marks));
  const { png, ...picture } = await drawings.get(key);
  const path = `screenshots/${capture.side}/${picture.hash}.png`;
  writeFileSync(folder.claim(path), png);
  return { ...capture, parts: { ...capture.parts, screenshot: ok({ path, ...picture }) } };
}

async function judgeIn(folder, scenario, given) {
  const { target, reference } = pairOf(given);
  const pair = {
    target: await withScreenshot(target, folder),
    reference: reference && (await withScreenshot(reference, folder)),
  };
  await savePair(folder, pair);
  return judgeCaptures({ scenario, folder }, pair, contextOf(scenario, target.place, given.route));
}

/** Takes `both`, `source` and `target` as `pairOf` does, a loaded `route`'s settings, and a `scenario`'s keys. */
export async function judgedPage(given = {}) {
  const scenario = await scenarioOf(given.scenario);
  return withFolder((folder) => judgeIn(folder, scenario, given));
}

/** The findings of one page, as the report lists them. */
export const judge = (given = {}) => judgeRoutes([given]);

/** The findings of several pages of one run. */
export const judgeRoutes = async (pages) =>
  groupFindings(withSharedCauses(withStatesFolded(await Promise.all(pages.map((one) => judgedPage(one))))));

/** Each side is `{ chromium, firefox }`, with what is given of that engine's capture. */
export async function judgeEngines({ source = {}, target = {}, scenario: keys }) {
  const browsers = ['chromium', 'firefox'];
  const scenario = await scenarioOf({ browsers, ...keys });
  return withFolder(async (folder) => {
    const pages = [];
    for (const browser of browsers) {
      const sides = { source: source && { ...source[browser] }, target: target[browser] };
      pages.push(await judgeIn(folder, scenario, { ...sides, both: { place: { browser } } }));
    }
    const { route, viewport } = contextOf(scenario);
    const plan = pages.map(({ place }) => ({ kind: 'page', job: { place, route, viewport } }));
    return groupFindings(await engines.judge(engines.plan(pages, plan)[0], { scenario, folder }));
  });
}

/** Each side is the reply to `request`, or `{ failure }` where there is none. */
export async function judgeRequest({ request: own, source = {}, target = {} }) {
  const answerOf = (given) => ({
    curl: 'curl http://localhost/users',
    ...(given.failure
      ? given
      : { reply: { status: 200, durationMs: 10, mediaType: 'application/json', ...given } }),
  });
  const exchange = {
    request: { purpose: 'valid', method: 'GET', path: '/users', operation: 'GET /users', ...own },
    target: answerOf(target),
    source: source ? answerOf(source) : undefined,
  };
  return groupFindings(judgeExchanges([exchange], (await scenarioOf()).gate));
}

/** Each side is what came of the one step of a flow. `flow` adds to both records. */
export async function judgeStep({ flow, source = {}, target = {} }) {
  const step = { text: 'click button "Pay"', status: 'passed', durationMs: 10, url: '/paid' };
  const recordOf = (side, given) => ({
    format: 1,
    kind: 'flow',
    side,
    place: { ...PLACE, flow: 'checkout' },
    covers: [],
    renames: {},
    checkpoints: [],
    steps: [{ ...step, console: [], requests: [], ...given }],
    ...flow,
  });
  const pair = {
    target: recordOf('target', target),
    reference: source ? recordOf('source', source) : undefined,
  };
  return groupFindings(judgeFlow(pair, [], await scenarioOf()));
}

/** Each side is a perf record's fields, with `values` for the metrics of three equal loads. */
export async function judgeLoads({ source = {}, target = {}, perf = true }) {
  const scenario = await scenarioOf({ checks: { perf } });
  const recordOf = (side, { values, ...more }) => record(side, Array(3).fill(sample(values)), more);
  const { route, viewport } = contextOf(scenario);
  const pair = { target: recordOf('target', target), reference: recordOf('source', source) };
  return groupFindings([judgePerf({ place: PLACE, route, viewport }, pair, scenario)]);
}

/** The report of a run with the one page that `judgedPage` makes. `outcome` and `terms` add to the run's. */
export async function reportOf({ outcome, terms, ...given } = {}) {
  return buildReport(
    await scenarioOf(given.scenario),
    {
      startedAt: '2026-01-05T10:00:00.000Z',
      durationMs: 1000,
      environment: { browsers: [{ name: 'chromium', version: '156.0' }] },
      apps: [],
      pages: [await judgedPage(given)],
      infraErrors: [],
      skipped: false,
      ...outcome,
    },
    { reference: 'source', accepted: [], approveCommand: 'uiv approve', ...terms },
  );
}

/** A real run, which must be one that needs no browser. `loaded` adds to the scenario once it is loaded. */
export async function judgeRun({ scenario: keys, flags, loaded, options }) {
  const { run } = await import('../../src/index.js');
  return withFolder(async ({ dir }) => {
    const scenario = await scenarioOf(
      { source: undefined, report: { dir, formats: ['json'] }, ...keys },
      flags,
    );
    return (await run({ ...scenario, ...loaded }, options)).findings;
  });
}

/** A finding as one line to compare: `console/uncaught block new`. */
export const brief = ({ rule, severity, change }) => `${rule} ${severity} ${change}`;
