// Fills in the templates of ci-templates/.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Handlebars from 'handlebars';
import { findPackageManager } from '../apps/detect/package-manager.js';
import { readText } from '../util/project-files.js';
import { foldersUpFrom, type Project, readProject } from '../apps/detect/project.js';
import { expectedBuild } from '../browser/install/install.js';
import type { Scenario } from '../model/index.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import { loadScenario } from '../scenario/load.js';
import { readBaseline, readEntry } from '../store/baseline.js';
import { shellWord } from '../store/commands.js';
import { logDropped } from '../util/debug.js';
import { packageFile } from '../util/package-file.js';
import { pathFrom } from '../util/path.js';
import { ciSetup, nodeVersion, toolchainsOf } from './ci-setup.js';

export const CI_SYSTEMS = ['github', 'gitlab'] as const;
export type CiSystem = (typeof CI_SYSTEMS)[number];

export interface CiOptions {
  system: CiSystem;
  shards?: number;
  /** Compare with the branch that a change is for, whatever the scenario says. */
  against: boolean;
}

const DEFAULT_SHARDS = 3;
/** Outside the checkout, and with no hidden folder in it. */
const CACHE_DIR = '/tmp/uiv-cache';
/** That depth is git's word for the whole history. Unlike `--unshallow`, it suits any clone. */
const FETCH = 'git fetch --no-tags --depth=2147483647 origin "+refs/heads/$BASE:refs/remotes/origin/$BASE"';

/** The templates write Handlebars' braces as `<% %>`, since GitHub's expressions have the same ones. */
function render(system: CiSystem, data: object): string {
  const template = readFileSync(packageFile(`ci-templates/${system}.yml.hbs`), 'utf8')
    .replaceAll('{{', '\\{{')
    .replace(/<%(.*?)%>/g, '{{$1}}');
  return Handlebars.compile(template, { noEscape: true })(data);
}

/** The command that downloads the Chromium of a baseline and prints its path. Another version would not be compared by pixels. */
async function pinnedBrowser({ baseline }: Scenario): Promise<string | undefined> {
  if (baseline === undefined) return undefined;
  const { dir, places } = await readBaseline(baseline);
  const [name] = [...places].find(([, { browser }]) => browser === 'chromium') ?? [];
  const drawnBy = name && (await readEntry(join(dir, `${name}.json`))).renderer.browser;
  const version = /\d+(\.\d+){3}/.exec(drawnBy ?? '')?.[0] ?? (await expectedBuild('chrome-headless-shell'));
  return `cd /tmp && npx --yes @puppeteer/browsers@2 install chrome-headless-shell@${version} --format '{{path}}' | tail -n 1`;
}

/** Where uiv and the package managers keep what a later run can use. */
const cacheVariables = (app: Project): Record<string, string> => ({
  UIV_CACHE_DIR: `${CACHE_DIR}/uiv`,
  UIV_CACHE_LIMIT: '1',
  XDG_CACHE_HOME: `${CACHE_DIR}/tools`,
  npm_config_cache: `${CACHE_DIR}/npm`,
  ...(findPackageManager(app).name === 'pnpm' && { XDG_DATA_HOME: `${CACHE_DIR}/pnpm` }),
});

function summaryOf(against: boolean, shards: number): string {
  const what = against
    ? 'Compares a change with the commit at which it left its base branch.'
    : 'Checks the app.';
  return shards > 1
    ? `${what} It finds the routes once, checks them on several machines, and merges the results.`
    : what;
}

/** `path` is absolute, and below the repository's root, where alone CI reads it. */
export async function ciFile(
  project: Project,
  options: CiOptions,
): Promise<{ path: string; text: string; notes: string[] }> {
  const { system } = options;
  const { dir } = project;
  const root = foldersUpFrom(dir).find((folder) => existsSync(join(folder, '.git'))) ?? dir;
  // A scenario with faults, or with variables that only CI sets, still gets its pipeline.
  const scenario = await loadScenario(defaultScenarioIn(dir), { cwd: dir }).catch(
    logDropped('reading the scenario'),
  );
  const app = readProject(scenario?.target.dir ?? dir);
  const against = options.against || scenario?.source?.git !== undefined;
  const shards = options.shards ?? (against ? 1 : DEFAULT_SHARDS);
  const setup = ciSetup(project, app);
  const toolchains = toolchainsOf(app, root);
  const folder = pathFrom(root, dir);
  const ownPipeline = system === 'gitlab' ? readText(join(root, '.gitlab-ci.yml')) : '';
  const isWholePipeline = ownPipeline === '' || /^\.uiv:/m.test(ownPipeline);
  const text = render(system, {
    ...setup,
    summary: summaryOf(against, shards),
    node: nodeVersion(app.dir, root),
    toolchains,
    aptPackages: toolchains.map(({ apt }) => apt).join(' '),
    folder,
    shellFolder: shellWord(folder),
    prefix: folder && `${folder}/`,
    against: against ? ' --against "origin/$BASE"' : '',
    fetch: FETCH,
    cacheDir: CACHE_DIR,
    variables: against && cacheVariables(app),
    hasVariables: against || setup.needsPackage,
    pinnedBrowser: scenario && !against && (await pinnedBrowser(scenario)),
    shards: shards > 1 && shards,
    shardList: Array.from({ length: shards }, (_, index) => index + 1).join(', '),
    isWholePipeline,
  });

  const hasUiv = [project, readProject(findPackageManager(project).root)].some((one) =>
    one.dependsOn('uiv-cli'),
  );
  const notes = [
    !isWholePipeline &&
      `Add \`include: .gitlab/uiv.yml\` to .gitlab-ci.yml. Its jobs use the stage \`test\`${against ? '' : ', and one named `pages` uses `deploy`'}.`,
    setup.needsPackage
      ? "It installs uiv from UIV_PACKAGE: add that to the repository's CI variables, with uiv's git URL or the address of its tarball."
      : !hasUiv &&
        'It runs the uiv that the project installs: add uiv-cli to the devDependencies of package.json.',
  ].filter((note) => note !== false);
  const name =
    system === 'github'
      ? '.github/workflows/uiv.yml'
      : isWholePipeline
        ? '.gitlab-ci.yml'
        : '.gitlab/uiv.yml';
  return { path: join(root, name), text, notes };
}
