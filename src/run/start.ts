// Starts a run's apps and browsers, and then builds the context that its jobs share.
import { dirname } from 'node:path';
import type { StartOptions } from '../apps/options.js';
import { startApps } from '../apps/start.js';
import { findBrowser } from '../browser/find.js';
import { reachBrowser } from '../browser/install/obtain.js';
import { startTabPool, type TabPool } from '../browser/tab-pool.js';
import { createHarRecorder } from '../capture/har/record.js';
import { endVisit } from '../capture/visit.js';
import type { HttpResponse } from '../http/request.js';
import { createAsk, getFrom, sourcesOf } from '../jobs/ask-app.js';
import { appOf, type Apps, type AppsContext, type PageContext, type UserContext } from '../jobs/context.js';
import { findStories } from '../jobs/discovery/stories.js';
import { createSessions } from '../jobs/flows/sessions.js';
import { createAudit } from '../jobs/pipeline/audits.js';
import type { Planning } from '../jobs/plan.js';
import type { DeviceName, EmulatedDevice, Engine } from '../model/index.js';
import { describeRevision, DEVICES, enginesOf, viewportLabel } from '../model/index.js';
import { baselineReference } from '../reference/baseline.js';
import { LIVE_APP, NO_REFERENCE } from '../reference/reference.js';
import { type CheckedOutSource, checkOutSource } from '../revision/source.js';
import type { Baseline } from '../store/baseline.js';
import type { RunFolder } from '../store/run-folder.js';
import { createSecrets } from '../store/secrets.js';
import { secretsInEnvironment } from '../text/secret-names.js';
import { untilAborted } from '../util/deadline.js';
import { InfraError } from '../util/error.js';
import type { Lifetime } from '../util/lifetime.js';
import { pathFrom } from '../util/path.js';
import type { RunOptions } from './options.js';
import { runStages, type Stage } from './progress.js';
import { requireValidSelectors } from './selectors.js';

/** What exists before anything is started. */
export interface RunSetup extends Planning, Pick<StartOptions, 'untimed'> {
  options: RunOptions;
  lifetime: Lifetime;
  folder: RunFolder;
  baseline?: Baseline;
  /** For `uiv routes`, which needs one engine. */
  routesOnly?: true;
}

/** Begins to start the apps, and resolves once no question is left to ask: the task list would draw over it. */
async function appsStage(
  { scenario, options, lifetime, folder, results, secrets, untimed }: RunSetup,
  checkout?: CheckedOutSource,
): Promise<{ stage: Stage; ready: Promise<Apps> }> {
  const unsaid: string[] = [];
  let say = (status: string): void => void unsaid.push(status);
  let begun: () => void;
  const planned = new Promise<void>((resolve) => (begun = resolve));
  const given = [process.env, scenario.source?.env ?? {}, scenario.target.env];
  const starting = startApps(scenario, {
    lifetime,
    untimed,
    sourceSteps: checkout?.steps,
    startTimeoutMs: scenario.timeouts.startMs,
    busyStartTimeoutMs: scenario.timeouts.busyStartMs,
    logFile: (side) => ({ name: `logs/${side}.log`, path: folder.claim(`logs/${side}.log`) }),
    redact: createSecrets(given.flatMap(secretsInEnvironment)).inText,
    confirm: async (question) => options.yes === true || (await options.confirm?.(question)) === true,
    onProgress(side, message) {
      begun();
      say(secrets.inText(`${side}: ${message}`));
    },
  });
  await Promise.race([planned, starting]);
  const stage: Stage = {
    title: scenario.source ? 'Apps' : 'App',
    async run(progress) {
      say = (status) => progress.say(status);
      unsaid.forEach(say);
      const apps = await starting;
      const source = apps.source && { ...apps.source.info, revision: checkout?.info };
      const home = scenario.target.dir ?? scenario.target.static;
      const dir = home && (pathFrom(dirname(scenario.file ?? '.'), home) || '.');
      const infos = [source, { ...apps.target.info, dir }].filter((info) => info !== undefined);
      results.about({ apps: infos });
      return infos
        .map(({ side, url, command }) => `${side} at ${url}${command ? ` (${command})` : ''}`)
        .map((line) => secrets.inText(line))
        .join(', ');
    },
  };
  return { stage, ready: starting };
}

function emulatedDevice(name: DeviceName, { product, playsDevices }: TabPool): EmulatedDevice {
  const { label, viewport, engine } = DEVICES[name];
  const emulated = `${product} at ${label} size, ${playsDevices}`;
  return { name, browser: engine, viewport: viewportLabel(viewport), emulated };
}

/** May ask whether to install a browser, so no task list may be showing. Rejects where no engine is left. */
async function browserStages(
  { scenario, options, lifetime, results, routesOnly }: RunSetup,
  browsers: Map<Engine, TabPool>,
): Promise<Stage[]> {
  const wanted = routesOnly ? scenario.browsers.slice(0, 1) : enginesOf(scenario);
  const lost: InfraError[] = [];
  function continueWithout(error: unknown): undefined {
    if (!(error instanceof InfraError) || error.rule !== 'infra/browser') throw error;
    if (lost.push(error) === wanted.length) throw error;
    results.infraError(error);
    return undefined;
  }

  const reached = [];
  for (const settings of wanted)
    reached.push(await reachBrowser(settings, scenario, options, lifetime.signal).catch(continueWithout));
  const found = reached.filter((one) => one !== undefined);

  async function start(): Promise<string> {
    const starting = found.map(async (one): Promise<[Engine, TabPool][]> => {
      const tabs = await startTabPool(one, scenario, lifetime, endVisit).catch(continueWithout);
      return tabs ? [[one.engine, tabs]] : [];
    });
    const started = (await untilAborted(Promise.all(starting), lifetime.signal)).flat();
    for (const [name, tabs] of started) browsers.set(name, tabs);
    const devices = scenario.devices.flatMap((name) => {
      const tabs = browsers.get(DEVICES[name].engine);
      return tabs ? [emulatedDevice(name, tabs)] : [];
    });
    const environment = {
      ...results.outcome().environment,
      browsers: started.map(([name, { version }]) => ({ name, version })),
      devices: devices.length > 0 ? devices : undefined,
    };
    results.about({ environment });
    // A selector that one engine lacks would fail there on every page.
    for (const [, tabs] of started) await requireValidSelectors(scenario, tabs);
    return started.map(([name, { version }]) => `${name} ${version}`).join(', ');
  }
  return [{ title: wanted.length > 1 ? 'Browsers' : 'Browser', run: start }];
}

/** For a run with no pages, which may still have to look at one. */
async function startAnyEngine(
  { scenario, lifetime }: RunSetup,
  browsers: Map<Engine, TabPool>,
): Promise<Engine | undefined> {
  const [running] = browsers.keys();
  const [settings] = scenario.browsers;
  if (running || !settings) return running;
  const { name: engine, connect } = settings;
  const found = connect ? { engine, connect } : await findBrowser(settings, { headless: scenario.headless });
  if (found) browsers.set(engine, await startTabPool(found, scenario, lifetime, endVisit));
  return found && engine;
}

export interface Started {
  context: UserContext & RunSetup;
  /** False if only an HTTP API is checked. */
  hasPages: boolean;
}

async function checkOutRevision({
  scenario,
  lifetime,
  options,
}: RunSetup): Promise<CheckedOutSource | undefined> {
  let checkout: CheckedOutSource | undefined;
  const stage: Stage = {
    title: 'Revision',
    async run(progress) {
      checkout = await checkOutSource(scenario, lifetime, (status) => progress.say(status));
      return checkout && describeRevision(checkout.info);
    },
  };
  if (scenario.revision) await runStages([stage], options.progress === true);
  return checkout;
}

export async function start(given: RunSetup): Promise<Started> {
  const checkout = await checkOutRevision(given);
  // From here on, a revision is a live app like any other.
  const setup = checkout ? { ...given, scenario: { ...given.scenario, source: checkout.settings } } : given;
  const { scenario, lifetime, baseline, folder, secrets } = setup;
  const shown = setup.options.progress === true;
  const browsers = new Map<Engine, TabPool>();
  const early = scenario.pages ? [] : await browserStages(setup, browsers);
  const { stage, ready } = await appsStage(setup, checkout);
  await runStages([[stage, ...early]], shown);

  const running: AppsContext = { scenario, signal: lifetime.signal, apps: await ready };
  const hasPages = !scenario.pages || (scenario.pages === 'ifAny' && (await servesPages(running)));
  if (scenario.pages && hasPages) await runStages(await browserStages(setup, browsers), shown);

  const { source, target } = running.apps;
  const browserVersion = (engine: Engine): string | undefined => browsers.get(engine)?.version;
  const stored =
    baseline &&
    baselineReference(baseline, { scenario, folder, secrets, targetUrl: target.info.url, browserVersion });
  const pageContext: PageContext = {
    ...running,
    reference: source ? LIVE_APP : (stored ?? NO_REFERENCE),
    browsers,
    anyEngine: () => startAnyEngine(setup, browsers),
    folder,
    secrets,
    pageCacheDir: checkout?.pageCacheDir,
    calls: { source: new Map(), target: new Map() },
    fileHashes: new Map(),
    tracedStyles: new Map(),
    confirmed: new Map(),
    audit: createAudit(),
    ask: createAsk(running),
    sources: sourcesOf(running),
    stories: hasPages ? await findStories(running) : undefined,
    har: scenario.saveHar === undefined ? undefined : createHarRecorder(),
    linked: { anchors: new Map(), icons: new Map() },
  };
  return {
    hasPages,
    context: { ...setup, ...pageContext, sessions: createSessions(pageContext, setup.results) },
  };
}

// Whether an app that has an API has pages too, where its scenario does not say.

const MAX_BYTES = 100_000;
const API_MANUAL = /swagger-ui|redoc|rapidoc|api-reference|graphiql/i;
const API_PATH = /\/(api|docs?|swagger|openapi|redoc|health|v\d)/i;

function isPage({ status, headers, body }: HttpResponse): boolean {
  if (status >= 300 && status < 400) return !API_PATH.test(headers.location ?? '');
  const text = body.toString();
  return status < 300 && /<(!doctype html|html|body)\b/i.test(text) && !API_MANUAL.test(text);
}

/** Either app counts: a home page that the target has lost is a finding. */
async function servesPages(run: AppsContext): Promise<boolean> {
  const sides = (['target', 'source'] as const).filter((side) => run.apps[side]);
  const answers = sides.map((side) =>
    getFrom(run, side, appOf(run, side).info.url, MAX_BYTES).then(isPage, () => false),
  );
  return (await Promise.all(answers)).includes(true);
}
