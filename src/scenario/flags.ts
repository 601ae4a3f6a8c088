// Flags are written into the scenario's tree, so that one validation serves both and its errors name the flag.
import { CHECK_NAMES, DEVICE_NAMES, ENGINES } from '../model/index.js';
import { normalise } from './normalise.js';
import { didYouMean, type Problem, problemAt, shown } from './problems.js';
import { SCENARIO_SCHEMA, schemaOfKey } from './schema.js';
import { childOf, emptyMap, type MapNode, type ScalarNode, type TreeNode } from './tree.js';

/** The flags of `uiv run`, as they were typed. They beat the file. */
export interface RunFlags {
  targetUrl?: string;
  sourceUrl?: string;
  /** A git revision to compare with. */
  against?: string;
  port?: string | number;
  sourcePort?: string | number;
  remote?: boolean;
  out?: string;
  route?: string[];
  /** A registry, which replaces the scenario's routes and its discovery. */
  routes?: string;
  depth?: string | number;
  /** Check names; an item may be a comma list. */
  only?: string | string[];
  skip?: string | string[];
  visual?: boolean;
  a11y?: boolean;
  perf?: boolean;
  explore?: boolean;
  crossBrowser?: boolean;
  full?: boolean;
  threshold?: string | number;
  headless?: boolean;
  failOn?: string;
  allowInconclusive?: boolean;
  workers?: string | number;
  /** `I/N`. */
  shard?: string;
  lastFailed?: boolean;
  revisit?: boolean;
  renew?: boolean;
  /** A file for the reference's API calls. */
  saveHar?: string;
  /** A git commit or branch. */
  changedSince?: string;
  json?: boolean;
  brief?: boolean;
  yes?: boolean;
}

type Flag = `--${string}`;
type FlagValue = string | number | boolean | string[] | undefined;

/** What still holds for an app once a flag says that it is already up elsewhere. */
const KEYS_OF_A_RUNNING_APP = new Set(['remote', 'insecure']);

const KEYS_OF_A_STARTED_APP = ['dir', 'static', 'framework', 'install', 'build', 'start'];

/** These checks have nothing to run without their section. */
const SECTION_OF: Record<string, string> = { flow: 'flows', api: 'api' };

export function applyFlags(root: MapNode, flags: RunFlags, problems: Problem[]): void {
  applyAppFlags(root, flags, problems);
  applyCheckFlags(root, flags, problems);
  applyRouteFlags(root, flags, problems);
  set(root, '--out', 'report.dir', flags.out);
  set(root, '--threshold', 'checks.visual.threshold', flags.threshold);
  set(root, '--fail-on', 'gate.failOn', flags.failOn);
  set(root, '--workers', 'workers', flags.workers);
  if (flags.visual) set(root, '--visual', 'viewports', ['desktop', 'tablet', 'mobile']);
  if (flags.full) set(root, '--full', 'viewports', ['desktop', 'laptop', 'tablet', 'mobile', 'mobile-small']);
  if (flags.full) widen(root, '--full', DEVICE_NAMES);
  else if (flags.crossBrowser) widen(root, '--cross-browser', ['iphone-14-pro', 'pixel-7']);
}

/** The file's own entries stay before the three engines, since they may say where a browser is. */
function widen(root: MapNode, flag: Flag, devices: string[]): void {
  const listed = childOf(root, 'browsers');
  set(root, flag, 'browsers', ENGINES);
  const all = childOf(root, 'browsers');
  if (listed?.kind === 'list' && all?.kind === 'list') all.items.unshift(...listed.items);
  set(root, flag, 'devices', devices);
}

/** The globs of `--route`, which may leave out the leading slash as routes may. */
export function readRouteFilter({ route = [] }: RunFlags, problems: Problem[]): string[] {
  const globs = route.map((glob) => glob.trim());
  if (globs.includes(''))
    problems.push(problemAt('--route', '--route is empty', 'Give it a glob, such as "/docs/**".'));
  return globs.map((glob) => (/^([/!]|\*\*|\{\/)/.test(glob) ? glob : `/${glob}`));
}

function applyRouteFlags(root: MapNode, { routes, depth }: RunFlags, problems: Problem[]): void {
  if (routes !== undefined && depth !== undefined) {
    problems.push(
      problemAt('--depth', '--depth is for discovery, which --routes replaces', 'Remove one of them.'),
    );
  } else if (routes !== undefined) {
    set(root, '--routes', 'routes', [routes]);
    root.entries.delete('discover');
  } else if (depth !== undefined) {
    set(root, '--depth', 'discover.enabled', true);
    set(root, '--depth', 'discover.depth', depth);
  }
}

/** The file's source stays where it is a revision, or says how to start one for a target that is only a URL. */
function applyAgainst(root: MapNode, { against, sourceUrl }: RunFlags, problems: Problem[]): void {
  if (against === undefined) return;
  if (sourceUrl !== undefined) {
    problems.push(
      problemAt('--against', '--against and --source-url both name a source', 'Remove one of them.'),
    );
    return;
  }
  const [source, target] = [childOf(root, 'source'), childOf(root, 'target')];
  const startsTarget = !childOf(target, 'url') || KEYS_OF_A_STARTED_APP.some((key) => childOf(target, key));
  if (!childOf(source, 'git') && (startsTarget || childOf(source, 'url'))) root.entries.delete('source');
  set(root, '--against', 'source.git', against);
}

/** `--target-url` is about to drop the keys that say how to start the target, which a revision still needs. */
function handStartKeysToRevision(root: MapNode): void {
  const [source, target] = [childOf(root, 'source'), childOf(root, 'target')];
  if (source?.kind !== 'map' || target?.kind !== 'map' || !childOf(source, 'git')) return;
  if (childOf(source, 'start') || childOf(source, 'static')) return;
  for (const key of [...KEYS_OF_A_STARTED_APP, 'spa', 'env']) {
    const entry = target.entries.get(key);
    if (entry && !source.entries.has(key)) source.entries.set(key, entry);
  }
}

function applyAppFlags(root: MapNode, flags: RunFlags, problems: Problem[]): void {
  applyAgainst(root, flags, problems);
  if (flags.targetUrl !== undefined) handStartKeysToRevision(root);
  const sides = [
    ['target', '--target-url', flags.targetUrl, '--port', flags.port],
    ['source', '--source-url', flags.sourceUrl, '--source-port', flags.sourcePort],
  ] as const;
  for (const [side, urlFlag, url, portFlag, port] of sides) {
    const app = childOf(root, side);
    if (url !== undefined && app?.kind === 'map') {
      app.entries = new Map([...app.entries].filter(([key]) => KEYS_OF_A_RUNNING_APP.has(key)));
    }
    set(root, urlFlag, `${side}.url`, url);
    if (childOf(root, side)) {
      set(root, portFlag, `${side}.port`, port);
      if (flags.remote) set(root, '--remote', `${side}.remote`, true);
    } else if (port !== undefined) {
      const fix = `Add \`${side}\` to the scenario, or pass ${urlFlag} instead.`;
      problems.push(problemAt(portFlag, `${portFlag} is given, but there is no ${side} app`, fix));
    }
  }
}

function applyCheckFlags(root: MapNode, flags: RunFlags, problems: Problem[]): void {
  const only = checkNames('--only', flags.only, problems);
  const skip = checkNames('--skip', flags.skip, problems);
  const needs: [Flag, string[]][] = [
    ['--only', only],
    ['--visual', flags.visual ? ['visual'] : []],
    ['--threshold', flags.threshold === undefined ? [] : ['visual']],
    ['--a11y', flags.a11y ? ['a11y'] : []],
    ['--perf', flags.perf ? ['perf'] : []],
    ['--explore', flags.explore ? ['explore'] : []],
    ['--cross-browser', flags.crossBrowser ? ['browsers'] : []],
  ];
  for (const name of CHECK_NAMES) {
    const neededBy = needs.find(([, names]) => names.includes(name))?.[0];
    const enabled = `checks.${name}.enabled`;
    if (!skip.includes(name)) {
      if (neededBy) set(root, neededBy, enabled, true);
      else if (flags.only !== undefined && name !== 'load') set(root, '--only', enabled, false);
      // Turning it on by name would let it operate a remote app.
      else if (flags.full && name !== 'explore' && childOf(root, SECTION_OF[name] ?? 'target'))
        set(root, '--full', enabled, true);
    } else if (name === 'load') {
      const fix = 'Only this check verifies that a page loaded.';
      problems.push(problemAt('--skip', '--skip: the load check cannot be turned off', fix));
    } else if (neededBy) {
      const statement = `${neededBy} needs the ${name} check, which --skip turns off`;
      problems.push(problemAt('--skip', statement, 'Remove one of them.'));
    } else set(root, '--skip', enabled, false);
  }
}

function checkNames(flag: Flag, value: RunFlags['only'], problems: Problem[]): string[] {
  if (value === undefined) return [];
  const known: readonly string[] = CHECK_NAMES;
  const usualFix = `The checks are ${known.join(', ')}.`;
  const names = String(value)
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (names.length === 0) problems.push(problemAt(flag, `${flag} names no check`, usualFix));
  for (const name of names.filter((candidate) => !known.includes(candidate))) {
    problems.push(
      problemAt(flag, `${flag}: "${shown(name)}" is not a check`, didYouMean(name, known) ?? usualFix),
    );
  }
  return names;
}

function set(root: MapNode, flag: Flag, path: string, value: FlagValue): void {
  if (value === undefined) return;
  const scalar = (item: string | number | boolean): ScalarNode => ({
    kind: 'scalar',
    origin: flag,
    text: String(item),
    quoted: typeof item === 'string',
  });
  const keys = path.split('.');
  let [parent, schema]: [TreeNode, typeof SCENARIO_SCHEMA] = [root, SCENARIO_SCHEMA];
  for (const [index, key] of keys.entries()) {
    // The file has something else here, which validation reports.
    if (parent.kind !== 'map') return;
    schema = schemaOfKey(schema, key) ?? {};
    let node: TreeNode = childOf(parent, key) ?? emptyMap(flag);
    if (index === keys.length - 1) {
      node = normalise(
        Array.isArray(value) ? { kind: 'list', origin: flag, items: value.map(scalar) } : scalar(value),
        schema,
        {},
      );
    }
    parent.entries.set(key, { keyOrigin: flag, node });
    parent = node;
  }
}
