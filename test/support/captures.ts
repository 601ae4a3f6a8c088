// Literal captures, and their judgement by the real comparison and checks, with no browser.
//
//   await judge({ source: { body: [['h1', 'Tea']] }, target: { console: [thrown('TypeError: x')] } })
//   → [{ rule: 'console/uncaught', severity: 'block', change: 'new', message: 'Uncaught TypeError: x', … }]
import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeRaster } from '../../src/compare/raster.js';
import { checkContext } from '../../src/judge/context.js';
import { groupFindings } from '../../src/judge/findings.js';
import { judgeCaptures } from '../../src/run/judge-captures.js';
import { loadScenario } from '../../src/scenario/load.js';
import { outlineOf } from '../compare/outlines.js';

export { outlineOf };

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
      ...parts,
    },
  };
}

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
export const scenarioOf = (keys = {}) => loadScenario(undefined, { generated: { ...APP, ...keys }, env: {} });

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
  const fill = ({ x, y, width: across, height: down }, colour) => {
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

/** The capture with a screenshot drawn from its outline and its `marks`, unless it has that part. */
export async function withScreenshot({ marks = [], ...capture }, folder) {
  const outline = capture.parts.outline?.value;
  if ('screenshot' in capture.parts || !outline) return capture;
  const raster = paint(outline, marks);
  const hash = createHash('sha256').update(raster.pixels).digest('hex');
  const path = `screenshots/${capture.side}/${hash}.png`;
  await writeRaster(raster, folder.claim(path));
  const screenshot = ok({ path, hash, width: raster.width, height: raster.height });
  return { ...capture, parts: { ...capture.parts, screenshot } };
}

/** Takes `both`, `source` and `target` as `pairOf` does, a loaded `route`'s settings, and a `scenario`'s keys. */
export async function judgedPage(given = {}) {
  const scenario = await scenarioOf(given.scenario);
  const { target, reference } = pairOf(given);
  return withFolder(async (folder) => {
    const pair = {
      target: await withScreenshot(target, folder),
      reference: reference && (await withScreenshot(reference, folder)),
    };
    return judgeCaptures({ scenario, folder }, pair, contextOf(scenario, target.place, given.route));
  });
}

/** The findings of one page, as the report lists them. */
export const judge = async (given = {}) => groupFindings([await judgedPage(given)]);

/** A finding as one line to compare: `console/uncaught block new`. */
export const brief = ({ rule, severity, change }) => `${rule} ${severity} ${change}`;
