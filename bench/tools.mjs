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

function requireAll(tool, done, { routes }, viewports = VIEWPORTS) {
  const all = routes.length * viewports.length;
  if (done !== all) throw new Error(`${tool} checked ${done} of ${all} pages.`);
}

/** `nodeArgs` lets a caller watch the process. With `discover`, uiv must find the site's routes by itself. */
export function timeUiv(site, executablePath, { viewports, nodeArgs = [], discover } = {}) {
  const { source, target, routes } = site;
  const scenario = { source, target, viewports, ...(discover ? { discover } : { routes }) };
  return inFolder(tmpdir(), { 'uiv.yaml': scenario }, async (cwd) => {
    const { seconds, output } = await timed(process.execPath, [...nodeArgs, uiv, 'run'], {
      cwd,
      env: { UIV_CHROMIUM: executablePath },
      codes: [0, 1],
    });
    const { pages, findings } = JSON.parse(readFileSync(join(cwd, '.uiv/report.json'), 'utf8'));
    requireAll('uiv', pages.filter(({ status }) => status === 'checked').length, site, viewports);
    return { seconds, output, alarms: findings.filter(({ severity }) => severity !== 'info').length };
  });
}

const playwrightSpec = (routes) => `
import { AxeBuilder } from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
for (const route of ${JSON.stringify(routes)})
  test(route, async ({ page }, info) => {
    await page.goto(process.env.APP + route);
    await expect(page).toHaveScreenshot({ fullPage: true, timeout: 30000 });
    if (process.env.AUDIT) info.annotations.push({ type: 'violations', description: String((await new AxeBuilder({ page }).analyze()).violations.length) });
  });`;

/** Records the source, then compares the target and audits it. */
export async function timePlaywright(site, executablePath, workers) {
  const { dir, bin } = await installPeers('playwright', VERSIONS.playwright);
  const config = {
    workers,
    fullyParallel: true,
    timeout: 120_000,
    reporter: [['json', { outputFile: 'results.json' }]],
    use: { launchOptions: { executablePath, args: ARGS } },
    projects: VIEWPORTS.map((viewport) => ({ name: `w${viewport.width}`, use: { viewport } })),
  };
  const files = {
    'playwright.config.mjs': `export default ${JSON.stringify(config)};`,
    'pages.spec.mjs': playwrightSpec(site.routes),
  };
  return inFolder(dir, files, async (cwd) => {
    const test = (args, env) => timed(bin('playwright'), ['test', ...args], { cwd, env });
    const record = await test(['--update-snapshots'], { APP: site.source });
    const compare = await test([], { APP: site.target, AUDIT: '1' });
    requireAll(
      'Playwright',
      JSON.parse(readFileSync(join(cwd, 'results.json'), 'utf8')).stats.expected,
      site,
    );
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
