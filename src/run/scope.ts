// What a folder, or a change since a commit, leaves for a run to check.
import { join, relative } from 'node:path';
import { servedAmong } from '../apps/changes.js';
import { describeProject, describeRevision, type Route, type Scenario } from '../model/index.js';
import { changedFiles, mergeBase, realPath, repositoryRoot } from '../revision/repository.js';
import { addressKey } from '../routes/address.js';
import { readProjectRoutes } from '../routes/sources/seeds.js';
import { listSome, plural } from '../text/text.js';
import { InfraError } from '../util/error.js';

/** The run has nothing to check, which is no fault. */
export class NothingToCheck extends InfraError {}

/** Reads what `--changed-since` names, and puts the listed routes of changed files first. */
export async function withChanges(scenario: Scenario): Promise<Scenario> {
  const { changedSince: ref, target } = scenario;
  if (ref === undefined) return scenario;
  const dir = target.dir ?? target.static ?? process.cwd();
  const root = await repositoryRoot(dir, '--changed-since');
  const changed = await changedFiles(root, await mergeBase(root, ref, '--changed-since'));
  // Through `dir` as it was given, so that they equal the paths of routes' files where a link leads there.
  const files = changed.map((file) => join(dir, relative(realPath(dir), file)));
  const folder = target.static;
  // A folder that is served as it is serves its HTML wherever that is, and a changed scenario asks for a run itself.
  const isAsked = (file: string): boolean =>
    file === scenario.file ||
    (folder !== undefined && /\.html?$/.test(file) && !relative(folder, file).startsWith('..'));
  const served = new Set([...servedAmong(files, dir), ...files.filter(isAsked)]);
  // Discovery reports the files that do not parse.
  const declared = await readProjectRoutes(target, () => undefined);
  const paths = declared
    .filter((route) => route.files.some((file) => served.has(file)))
    .map(({ path }) => path);
  const keys = new Set(paths.map(addressKey));
  const rank = ({ path, pattern }: Route): number => (keys.has(addressKey(pattern ?? path)) ? 0 : 1);
  return {
    ...scenario,
    routes: scenario.routes.toSorted((a, b) => rank(a) - rank(b)),
    changes: { files: files.length, served: served.size, paths },
  };
}

/** Throws where the folder or the change leaves nothing to check. */
export function requireWork({ project, changes, changedSince, revision }: Scenario): void {
  if (project?.candidates) {
    throw new InfraError(
      'infra/start',
      `This folder holds ${describeProject(project)}.`,
      `Run uiv in one of them (${listSome(project.candidates, 5)}), or name one as \`target.dir\` in uiv.yaml.`,
    );
  }
  if (project?.kind === 'neither') {
    throw new NothingToCheck(
      'infra/no-app',
      `No web app is in this folder, which holds ${describeProject(project)}.`,
      'If there is one, give its folder and command as `target` in uiv.yaml, or pass --url.',
    );
  }
  if (revision?.changed.length === 0) {
    throw new NothingToCheck(
      'infra/no-change',
      `No file differs from ${describeRevision(revision)}, so there is nothing to compare.`,
      'To check what is already committed there, name an earlier revision, as in `uiv run --against HEAD~1`.',
    );
  }
  if (changes?.served !== 0) return;
  const message =
    changes.files === 0
      ? `Nothing has changed since ${changedSince}.`
      : `No change since ${changedSince} affects the app (${plural(changes.files, 'file')} changed).`;
  throw new NothingToCheck('infra/no-change', message, 'Remove --changed-since to run the checks anyway.');
}
