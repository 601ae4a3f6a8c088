// Fills in the templates of ci-templates/.
import { readFileSync } from 'node:fs';
import { findPackageManager, type PackageManagerName } from '../apps/detect/package-manager.js';
import type { Project } from '../apps/detect/project.js';
import { packageFile } from '../util/package-file.js';

export const CI_SYSTEMS = ['github', 'gitlab'] as const;
export type CiSystem = (typeof CI_SYSTEMS)[number];

const LOCKED_INSTALL: Record<PackageManagerName, string> = {
  npm: 'npm ci',
  pnpm: 'corepack enable && pnpm install --frozen-lockfile',
  yarn: 'corepack enable && yarn install --frozen-lockfile',
  bun: 'npm install --global bun && bun install --frozen-lockfile',
};

function installCommand(project: Project): string {
  const { name, hasLockfile } = findPackageManager(project);
  const command = LOCKED_INSTALL[name];
  if (!hasLockfile) return command.replace('npm ci', 'npm install').replace(' --frozen-lockfile', '');
  return name === 'yarn' && project.has('.yarnrc.yml')
    ? command.replace('--frozen-lockfile', '--immutable')
    : command;
}

export function ciFile(system: CiSystem, project: Project): { name: string; text: string; note?: string } {
  const isPlugAndPlay = project.has('.pnp.cjs');
  const text = readFileSync(packageFile(`ci-templates/${system}.yml`), 'utf8')
    .replaceAll('__INSTALL__', installCommand(project))
    // The npm package named uiv is another project, so npx must never fetch it.
    .replaceAll('__UIV__', isPlugAndPlay ? 'yarn run -B uiv' : 'npx --no-install uiv');
  if (system === 'github') return { name: '.github/workflows/uiv.yml', text };
  const own = project.read('.gitlab-ci.yml');
  if (own === '' || own.includes('uiv-shard:')) return { name: '.gitlab-ci.yml', text };
  const note =
    'Add `include: .gitlab/uiv.yml` to .gitlab-ci.yml. Its jobs use the stages `test` and `deploy`, and one is named `pages`.';
  return { name: '.gitlab/uiv.yml', text, note };
}
