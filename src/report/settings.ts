import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Finding, Report, Scenario } from '../model/index.js';
import { pathInside } from '../util/path.js';

/** What the formats take from a scenario. */
export interface ReportSettings extends Pick<Scenario, 'file' | 'report'> {
  gate: Pick<Scenario['gate'], 'failOn'>;
}

const checkoutRoot = (): string =>
  process.env['GITHUB_WORKSPACE'] ?? process.env['CI_PROJECT_DIR'] ?? process.cwd();

/** A path as CI systems want it: from the checkout's root, with forward slashes. Nothing for one outside it. */
export function checkoutPath(path: string | undefined, root = checkoutRoot()): string | undefined {
  return path === undefined ? undefined : pathInside(root, path);
}

/** Where apps keep the files that they serve as they are. */
const SERVED_FOLDERS = ['', 'public', 'static', 'src'];

function candidatesIn(dir: string, path: string): string[] {
  // Each of a Django site's apps has a `static` folder of its own.
  const djangoApps = path.startsWith('/static/') && existsSync(dir) ? readdirSync(dir) : [];
  return [resolve(dir, path), ...[...SERVED_FOLDERS, ...djangoApps].map((folder) => join(dir, folder, path))];
}

/** The file and line of a finding's cause, where that file is in the checkout. */
export function sourceLineOf(
  { details }: Finding,
  { apps }: Report,
  scenarioFile: string | undefined,
  root = checkoutRoot(),
): { file: string; line: number } | undefined {
  const [, path, line] = /^(.{1,500}?):(\d+)(?::\d+)?$/.exec(String(details?.['location'] ?? '')) ?? [];
  if (path === undefined) return undefined;
  const home = scenarioFile ? dirname(scenarioFile) : process.cwd();
  const app = resolve(home, apps.find(({ side }) => side === 'target')?.dir ?? '');
  // A static folder is often a build, whose source maps name the files of the project around it.
  const file = [...new Set([app, dirname(app), home])]
    .flatMap((dir) => candidatesIn(dir, path))
    .filter((candidate) => existsSync(candidate) && statSync(candidate).isFile())
    .map((candidate) => checkoutPath(candidate, root))
    .find(Boolean);
  return file === undefined ? undefined : { file, line: Math.max(1, Number(line)) };
}
