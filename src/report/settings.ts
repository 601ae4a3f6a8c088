import { isAbsolute, relative, sep } from 'node:path';
import type { Scenario } from '../model/index.js';

/** What the formats take from a scenario. */
export interface ReportSettings extends Pick<Scenario, 'file' | 'report'> {
  gate: Pick<Scenario['gate'], 'failOn'>;
}

/** A path as CI systems want it: from the checkout's root, with forward slashes. Nothing for one outside it. */
export function checkoutPath(path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const root = process.env['GITHUB_WORKSPACE'] ?? process.env['CI_PROJECT_DIR'] ?? process.cwd();
  const near = relative(root, path);
  return near.split(sep)[0] === '..' || isAbsolute(near) ? undefined : near.replaceAll(sep, '/');
}
