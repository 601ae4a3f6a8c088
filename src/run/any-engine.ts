import { findBrowser } from '../browser/find.js';
import type { Engine } from '../model/scenario/scenario.js';
import type { RunContext } from '../jobs/context.js';
import { startTabs } from '../browser/tab-pool.js';

/** An engine that is running. A run with no pages has none yet, so one is started if it is installed. */
export async function anyEngine({ browsers, scenario, lifetime }: RunContext): Promise<Engine | undefined> {
  const [running] = browsers.keys();
  const [settings] = scenario.browsers;
  if (running || !settings) return running;
  const { name: engine, connect } = settings;
  const found = connect ? { engine, connect } : await findBrowser(settings, { headless: scenario.headless });
  if (found) browsers.set(settings.name, await startTabs(found, scenario, lifetime));
  return found && settings.name;
}
