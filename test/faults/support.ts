// A run whose leftovers can be told from those of every other test.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, vi } from 'vitest';
import { listProcesses } from '../../src/apps/process/process-table.js';
import { watchLeftovers } from '../browser/leftovers.js';
import { project, startUiv } from '../support/cli.js';
import { forEachFile } from '../support/per-file.js';
import { serveSite } from '../support/site.js';

/** Asks for no browser. */
export const API_ONLY = ['--only', 'api'];
export const never = () => undefined;
export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 20 });

const sites = [];
forEachFile(() => afterAll(() => sites.splice(0).forEach((site) => site.close())));
export async function serve(files) {
  const site = await serveSite(files);
  sites.push(site);
  return site;
}

export const projectWith = (scenario, files = {}) =>
  project({ ...files, 'uiv.yaml': { viewports: '400x300', workers: 1, ...scenario } });

/** The environment that preloads a module of this folder into uiv. */
export const preloading = (name) => ({
  NODE_OPTIONS: `--import=${pathToFileURL(join(import.meta.dirname, name)).href}`,
});

export function descendantsOf(pid) {
  const table = listProcesses();
  const below = (parent) =>
    table.filter((row) => row.parentPid === parent).flatMap((row) => [row.pid, ...below(row.pid)]);
  return below(pid);
}

function commandOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}

/** The main process of the browser that this uiv started. */
export const browserOf = (child) =>
  descendantsOf(child.pid).find((pid) => /^(?!.*--type=).*--remote-debugging-pipe/s.test(commandOf(pid)));

/** `done` also asserts that no stack trace was printed, and that no process and no temporary file is left. */
export function startRun(cwd, { flags = [], env = {}, out = '.uiv' } = {}) {
  const leftovers = watchLeftovers();
  const run = startUiv(['run', '--out', out, ...flags], { cwd, out, env: { ...env, ...leftovers.env } });
  const done = run.done.then(async (result) => {
    expect(result.stderr).not.toMatch(/^\s+at /m);
    // The system takes a moment to clear away what was killed.
    const left = () => [...leftovers.processes(), ...readdirSync(leftovers.env.TMPDIR)];
    await vi.waitFor(() => expect(left()).toEqual([]), { timeout: 20_000 });
    return result;
  });
  return { ...run, done };
}

export const statusesOf = ({ pages }) => pages.map(({ status }) => status);
