// Runs the built command, as a user would.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Ajv } from 'ajv';
import { afterAll, expect } from 'vitest';
import { forEachFile } from './per-file.js';
import { serveSite } from './site.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const validateReport = new Ajv({ strict: false, validateFormats: false, code: { optimize: false } }).compile(
  JSON.parse(readFileSync(join(ROOT, 'schemas/report.schema.json'), 'utf8')),
);

/** The costly checks run only in a test whose scenario or flags name them, or that sets `UIV_SKIP: ''`. */
const UIV_SKIP = 'pointer,keyboard,media,explore';

const folders = [];
forEachFile(() =>
  afterAll(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true }))),
);

/** A temporary folder with these files, removed after the test file. */
export function project(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'uiv-test-'));
  folders.push(dir);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(
      join(dir, name),
      typeof content === 'string' || ArrayBuffer.isView(content) ? content : JSON.stringify(content),
    );
  }
  return dir;
}

/** `done` gives the exit code, the output, and the report if `out` holds one, which must fit its schema. */
export function startUiv(args, { cwd = project(), env = {}, out = '.uiv' } = {}) {
  const child = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], {
    cwd,
    env: { ...process.env, GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined, UIV_SKIP, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  const done = once(child, 'close').then(([code]) => {
    const file = join(cwd, out, 'report.json');
    const report = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
    if (report) expect(validateReport(report), JSON.stringify(validateReport.errors)).toBe(true);
    return { code, ...output, report, cwd, dir: join(cwd, out) };
  });
  return { child, output, done };
}

export const uiv = (args, options) => startUiv(args, options).done;

/** Runs a scenario, at one viewport unless it lists its own. */
export const runScenario = (scenario, { flags = [], files = {}, env = {} } = {}) =>
  uiv(['run', ...flags], {
    cwd: project({ ...files, 'uiv.yaml': { viewports: ['800x600'], ...scenario } }),
    env,
  });

/** Serves `target`, and `source` if given, for the length of one run. */
export async function runSites({ source, target, ...scenario }, options) {
  const sites = { target: await serveSite(target), source: source && (await serveSite(source)) };
  try {
    return {
      ...(await runScenario({ ...scenario, target: sites.target.url, source: sites.source?.url }, options)),
      sites,
    };
  } finally {
    sites.target.close();
    sites.source?.close();
  }
}

export const findingsOn = (report, route) =>
  report.findings.filter(
    ({ occurrences }) => route === undefined || occurrences.some((place) => place.route === route),
  );

/** The findings that warn or block, on one route or on all. */
export const alarms = (report, route) =>
  findingsOn(report, route).filter(({ severity }) => severity !== 'info');

export const rulesOf = (findings) => findings.map(({ rule }) => rule).sort((a, b) => a.localeCompare(b));

export const pageOf = (report, route) => report.pages.find((place) => place.route === route);
