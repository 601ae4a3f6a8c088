// Where a stored run is from. A decision made on another branch's run, or another system's, is mostly a slip.
import { dirname } from 'node:path';
import { readBaseline } from '../store/baseline.js';
import { git } from '../util/git.js';
import type { StoredRun } from './run-file.js';

/** Nothing outside a repository, or where HEAD is detached. */
export const checkedOutBranch = (scenarioFile: string | undefined): Promise<string | undefined> =>
  git(scenarioFile ? dirname(scenarioFile) : '.', ['symbolic-ref', '--quiet', '--short', 'HEAD']).catch(
    () => undefined,
  );

/** CI systems check out a commit, and name its branch in a variable. */
export const branchInCi = ({ env } = process): string | undefined =>
  env['GITHUB_HEAD_REF'] || env['GITHUB_REF_NAME'] || env['CI_COMMIT_REF_NAME'];

/** As sentences. `baselineDir` is given where pages are about to be approved. */
export async function provenanceWarnings(
  { branch, system }: StoredRun,
  scenarioFile: string | undefined,
  baselineDir?: string,
): Promise<string[]> {
  const here = branch && (await checkedOutBranch(scenarioFile));
  const systems = baselineDir ? (await readBaseline(baselineDir)).systems : new Set<string>();
  return [
    ...(here && here !== branch ? [`The run is from the branch ${branch}, and ${here} is checked out.`] : []),
    ...(systems.size > 0 && !systems.has(system)
      ? [
          `The run is from ${system}, and the baseline from ${[...systems].join(' and ')}. Runs there will skip the pixels of the pages that you approve.`,
        ]
      : []),
  ];
}
