// Has each tool compare a site's target with its source, and gives the seconds. Each must show that it did all the work.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { uiv } from '../scripts/steps.mjs';
import { installPeers, timed } from './peers.mjs';

export const VERSIONS = {
  playwright: { '@playwright/test': '1.66.1', '@axe-core/playwright': '4.14.1' },
  backstop: { backstopjs: '6.3.25', 'pa11y-ci': '4.1.1' },
};
/** uiv's defaults. */
const VIEWPORTS = [
  { width: 1280, height: 720 },
  { width: 375, height: 667 },
];
export const ARGS = [
  '--disable-background-networking',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];

export async function inFolder(parent, files, work) {
  const cwd = mkdtempSync(join(parent, 'uiv-bench-run-'));
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content));
  return work(cwd).finally(() => rmSync(cwd, { recursive: true, force: true }));
}

function requireAll(tool, done, { routes, viewports = VIEWPORTS }) {
  const all = routes.length * viewports.length;
  if (done !== all) throw new Error(`${tool} checked ${done} of ${all} pages.`);
}

export const NOT_AT_REST = ['pointer', 'keyboard', 'media', 'headers', 'explore'];

/** With `discover`, uiv must find the site's routes by itself. */
export const scenarioOf = ({ source, target, routes, viewports, localStorage }, discover) => ({
  source,
  target,
  viewports: viewports?.map(({ width, height }) => `${width}x${height}`),
  ...(localStorage && { auth: { user: { localStorage } }, as: 'user' }),
  ...(discover ? { discover } : { routes }),
});

/** `nodeArgs` lets a caller watch the process. */
export function timeUiv(site, executablePath, { skip = [], nodeArgs = [], discover } = {}) {
  const args = [...nodeArgs, uiv, 'run', ...(skip.length > 0 ? ['--skip', skip.join()] : [])];
  return inFolder(tmpdir(), { 'uiv.yaml': scenarioOf(site, discover) }, async (cwd) => {
    const { seconds, output } = await timed(process.execPath, args, {
      cwd,
      env: { UIV_CHROMIUM: executablePath },
      codes: [0, 1],
    });
    const { pages, findings } = JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8'));
    const atRest = pages.filter(({ status, step }) => status === 'checked' && step === undefined);
    requireAll('uiv', atRest.length, site);
    const alarms = findings.filter(({ severity }) => severity !== 'info').length;
    if (site.differs && alarms === 0) throw new Error('uiv found no difference.');
    return { seconds, output, alarms };
  });
}

/** It waits for the network only where the app fetches its content. `toHaveScreenshot` then waits for two equal pictures. */
const playwrightSpec = ({ routes, localStorage = {}, fetches }) => `
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
for (const route of ${JSON.stringify(routes)})
  test(route, async ({ page }, info) => {
    await page.addInitScript((values) => Object.assign(localStorage, values), ${JSON.stringify(localStorage)});
    await page.goto(process.env.APP + route, { waitUntil: '${fetches ? 'networkidle' : 'load'}' });
    await expect.soft(page).toHaveScreenshot({ fullPage: true, timeout: 60000 });
    if (process.env.AUDIT) info.annotations.push({ type: 'violations', description: String((await new AxeBuilder({ page }).analyze()).violations.length) });
  });`;

/** Records the source, then compares the target and audits it. */
export async function timePlaywright(site, executablePath, workers) {
  const { dir, bin } = await installPeers('playwright', VERSIONS.playwright);
  const { viewports = VIEWPORTS } = site;
  const config = {
    workers,
    fullyParallel: true,
    timeout: 240_000,
    reporter: [['json', { outputFile: 'results.json' }]],
    use: { launchOptions: { executablePath, args: ARGS } },
    projects: viewports.map((viewport) => ({ name: `w${viewport.width}`, use: { viewport } })),
  };
  const files = {
    'playwright.config.mjs': `export default ${JSON.stringify(config)};`,
    'pages.spec.mjs': playwrightSpec(site),
  };
  return inFolder(dir, files, async (cwd) => {
    const test = (args, env, codes) => timed(bin('playwright'), ['test', ...args], { cwd, env, codes });
    const record = await test(['--update-snapshots'], { APP: site.source }, [0]);
    const compare = await test([], { APP: site.target, AUDIT: '1' }, [site.differs ? 1 : 0]);
    const [{ specs }] = JSON.parse(readFileSync(join(cwd, 'results.json'), 'utf8')).suites;
    const audited = specs.flatMap(({ tests }) => tests).filter(({ annotations }) => annotations.length > 0);
    requireAll('Playwright', audited.length, site);
    return { seconds: record.seconds + compare.seconds };
  });
}

/** BackstopJS records and compares; pa11y-ci then audits the target with axe. */
export async function timeBackstop(site, executablePath, workers) {
  const { dir, bin } = await installPeers('backstop', VERSIONS.backstop);
  const files = {
    'backstop.json': {
      id: 'bench',
      viewports: VIEWPORTS.map((viewport) => ({ label: `w${viewport.width}`, ...viewport })),
      scenarios: site.routes.map((route) => ({
        label: route,
        referenceUrl: site.source + route,
        url: site.target + route,
      })),
      paths: { bitmaps_reference: 'reference', bitmaps_test: 'test' },
      report: ['CI'],
      engine: 'puppeteer',
      engineOptions: { executablePath, headless: 'shell', args: ARGS },
      asyncCaptureLimit: workers,
    },
    'pa11y.json': {
      defaults: {
        runners: ['axe'],
        concurrency: workers,
        chromeLaunchConfig: { executablePath, headless: 'shell', args: ARGS },
      },
      urls: site.routes.flatMap((route) =>
        VIEWPORTS.map((viewport) => ({ url: site.target + route, viewport })),
      ),
    },
  };
  return inFolder(dir, files, async (cwd) => {
    const record = await timed(bin('backstop'), ['reference'], { cwd });
    const compare = await timed(bin('backstop'), ['test'], { cwd, codes: [0, 1] });
    const audit = await timed(bin('pa11y-ci'), ['--config', 'pa11y.json'], { cwd, codes: [0, 2] });
    requireAll('BackstopJS', readdirSync(join(cwd, 'reference')).length, site);
    requireAll('pa11y-ci', audit.output.match(/^ > .* - \d+ errors?$/gm)?.length, site);
    return { seconds: record.seconds + compare.seconds + audit.seconds };
  });
}
