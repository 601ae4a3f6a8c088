import { basename, extname, resolve } from 'node:path';
import type { Scenario } from '../model/index.js';
import { InputError } from '../util/error.js';
import { fieldOf } from './field.js';
import { applyFlags, readRouteFilter, type RunFlags } from './flags.js';
import { normalise } from './normalise.js';
import { inputError, type Problem, problemWith } from './problems.js';
import { withRegistries } from './registry.js';
import { SCENARIO_SCHEMA } from './schema.js';
import { secretsIn } from './secrets.js';
import { readApi } from './sections/api.js';
import { readSource, readTarget } from './sections/app.js';
import { readBaseline } from './sections/baseline.js';
import { readBrowsers, requireEnginesAndDevices } from './sections/browsers.js';
import { readChecks } from './sections/checks.js';
import { readDiscover } from './sections/discover.js';
import { readEmulation } from './sections/emulate.js';
import { assignUsers } from './sections/flows/auth.js';
import { readUsage } from './sections/flows/flows.js';
import { readGate } from './sections/gate.js';
import { defaultWorkers, readTimeouts } from './sections/limits.js';
import { readHarPath, readNetwork } from './sections/network.js';
import { readPerf } from './sections/perf.js';
import { readReport } from './sections/report.js';
import { readRoutes } from './sections/routes.js';
import { readRules } from './sections/rules.js';
import { readShare } from './sections/share.js';
import { settleSubjects } from './sections/subjects.js';
import { mediaSettings, readViewports } from './sections/viewports.js';
import { readSourceFile, type SourceFile } from './source-file.js';
import { childOf, emptyMap, type MapNode } from './tree.js';
import { validate } from './validate.js';
import { parseTree } from './yaml-tree.js';

export interface LoadOptions {
  flags?: RunFlags;
  /** Where `${NAME}` is looked up. Default: the process's environment. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** The absolute path of a registry that is about to be written anew, and so is not read. */
  unreadRegistry?: string;
  /** A scenario as data, in place of a file. */
  generated?: object;
}

const FORMAT_VERSION = 1;

/**
 * Reads a scenario file, or with no file the flags alone.
 * Throws an InputError that lists every problem, a line each.
 */
export async function loadScenario(name: string | undefined, options: LoadOptions = {}): Promise<Scenario> {
  const { flags = {}, env = process.env } = options;
  const cwd = resolve(options.cwd ?? '.');
  if (name === undefined && flags.targetUrl === undefined && !options.generated) {
    throw new InputError(
      'There is no app to check. Name a scenario file, or pass --target-url, as in `uiv run --target-url http://localhost:3000`.',
    );
  }

  const problems: Problem[] = [];
  const file = name === undefined ? undefined : await readSourceFile(name, cwd);
  const text = JSON.stringify(options.generated ?? {}).replaceAll('${', () => '$${');
  const written = file ?? (options.generated && { name: '', path: '', text, lineStarts: [0] });
  const root = written ? readRoot(written, env, problems) : emptyMap('--target-url');
  // `--routes` replaces the routes, whose secrets its registry holds too.
  const writtenSecrets = secretsIn(root, env);
  applyFlags(root, flags, problems);
  const input = validate(root, problems);
  const field = fieldOf({ file, cwd, problems }, root);

  const target = input.target && readTarget(input.target, field.at('target'));
  const { routes: listed, routeTemplates } = readRoutes(input.routes, field.at('routes'));
  const routes = await withRegistries(listed, input.routes, field.at('routes'), cwd, {
    unread: options.unreadRegistry,
    mayBeEmpty: input.api !== undefined,
  });
  const viewports = readViewports(input.viewports, field.at('viewports'));
  const emulate = readEmulation(input.emulate, field.at('emulate'));
  const media = mediaSettings(viewports, input.viewports !== undefined, emulate);
  const sections = {
    source: input.source && readSource(input.source, field.at('source'), target),
    baseline: readBaseline(input, field),
    ...readShare(flags, problems),
    routes,
    routeTemplates,
    discover: readDiscover(input.discover, field.at('discover'), routes.length + routeTemplates.length > 0),
    routeFilter: readRouteFilter(flags, problems),
    revisit: flags.revisit,
    renew: flags.renew,
    skipsChecks: (flags.only ?? flags.skip) === undefined ? undefined : (true as const),
    saveHar: readHarPath(flags.saveHar, cwd, problems),
    changedSince: flags.changedSince,
    api: input.api && (await readApi(input.api, field.at('api'))),
    viewports,
    browsers: readBrowsers(input.browsers, field.at('browsers')),
    devices: [...new Set(input.devices)],
    headless: flags.headless ?? true,
    emulate,
    network: readNetwork(input.network, field.at('network')),
    ...readUsage(input, field, routes),
    secrets: [...new Set([...writtenSecrets, ...secretsIn(root, env)])],
    checks: await readChecks(input.checks, field.at('checks'), { media, env }),
    rules: readRules(input.rules, field.at('rules')),
    gate: readGate(input.gate, field.at('gate'), flags.allowInconclusive),
    timeouts: readTimeouts(input.timeouts, field.at('timeouts')),
    workers: input.workers ?? defaultWorkers(),
    retries: input.retries ?? 1,
    report: readReport(input.report, field.at('report'), cwd),
  } satisfies Partial<Scenario>;
  sections.checks.perf = readPerf(input, sections, field);
  requireEnginesAndDevices(input, sections, field);
  if (!target || problems.length > 0) throw inputError(problems, file);

  const settings = { ...sections, ...assignUsers(input, sections) };
  const defaultName = (): string =>
    file ? basename(file.path, extname(file.path)) : new URL(target.url ?? '').host;
  return {
    name: input.name ?? defaultName(),
    file: file?.path,
    target,
    ...settings,
    ...settleSubjects(input, settings, flags),
  };
}

function readRoot(file: SourceFile, env: NodeJS.ProcessEnv, problems: Problem[]): MapNode {
  const root = normalise(parseTree(file, problems), SCENARIO_SCHEMA, env);
  if (root.kind !== 'map' || root.fault) {
    const fix = 'Write a colon and a space after each key, as in `target: http://localhost:3000`.';
    throw inputError([problemWith(root, { complaint: 'is not a mapping of keys to values', fix })], file);
  }
  // A newer format's keys would each be an error, and hide the one that matters.
  const version = childOf(root, 'version');
  if (version?.kind === 'scalar' && typeof version.value === 'number' && version.value > FORMAT_VERSION) {
    const complaint = `is newer than the scenario format that this uiv reads, version ${FORMAT_VERSION}`;
    throw inputError([problemWith(version, { complaint, fix: 'Upgrade uiv.' })], file);
  }
  return root;
}
