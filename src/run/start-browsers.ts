// Starts the engines that a run needs. One that is missing or broken is an obstacle, and the others go on.
import { untilAborted } from '../util/deadline.js';
import { DEVICES, type DeviceName } from '../model/scenario/devices.js';
import { InfraError } from '../util/error.js';
import type { EmulatedDevice } from '../model/report/report.js';
import { type Engine, enginesOf, viewportLabel } from '../model/scenario/scenario.js';
import type { RunContext } from '../jobs/context.js';
import type { Gathering } from './stages.js';
import { reachBrowser } from '../browser/install/obtain.js';
import type { Stage } from './progress.js';
import { requireValidSelectors } from './selectors.js';
import { startTabs, type Tabs } from '../browser/tab-pool.js';

function emulatedDevice(name: DeviceName, { product, playsDevices }: Tabs): EmulatedDevice {
  const { label, viewport, engine } = DEVICES[name];
  const emulated = `${product} at ${label} size, ${playsDevices}`;
  return { name, browser: engine, viewport: viewportLabel(viewport), emulated };
}

/** May ask whether to install a browser, so no task list may be showing. Rejects where no engine is left. */
export async function browserStages(
  { scenario, options, lifetime, outcome, routesOnly }: Gathering,
  browsers: RunContext['browsers'],
): Promise<Stage[]> {
  const wanted = routesOnly ? scenario.browsers.slice(0, 1) : enginesOf(scenario);
  const lost: InfraError[] = [];
  function goWithout(error: unknown): undefined {
    if (!(error instanceof InfraError) || error.rule !== 'infra/browser') throw error;
    if (lost.push(error) === wanted.length) throw error;
    outcome.infraErrors.push(error);
    return undefined;
  }

  const reached = [];
  for (const settings of wanted)
    reached.push(await reachBrowser(settings, scenario, options, lifetime.signal).catch(goWithout));
  const found = reached.filter((one) => one !== undefined);

  async function start(): Promise<string> {
    const starting = found.map(async (one): Promise<[Engine, Tabs][]> => {
      const tabs = await startTabs(one, scenario, lifetime).catch(goWithout);
      return tabs ? [[one.engine, tabs]] : [];
    });
    const started = (await untilAborted(Promise.all(starting), lifetime.signal)).flat();
    for (const [name, tabs] of started) {
      browsers.set(name, tabs);
      outcome.environment.browsers.push({ name, version: tabs.version });
    }
    const devices = scenario.devices.flatMap((name) => {
      const tabs = browsers.get(DEVICES[name].engine);
      return tabs ? [emulatedDevice(name, tabs)] : [];
    });
    if (devices.length > 0) outcome.environment.devices = devices;
    // A selector that one engine lacks would fail there on every page.
    for (const [, tabs] of started) await requireValidSelectors(scenario, tabs);
    return started.map(([name, { version }]) => `${name} ${version}`).join(', ');
  }
  return [{ title: wanted.length > 1 ? 'Browsers' : 'Browser', run: start }];
}
