// A baseline as the reference: its approved captures stand where a live app's would.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Capture, Engine, FlowKind, Place, Scenario } from '../model/index.js';
import { annotate, isExplored, isInFlow, ok, placeKey, valueOf } from '../model/index.js';
import {
  approvedPlace,
  atHost,
  type Baseline,
  type BaselineEntry,
  readEntry,
  type Renderer,
  sameRenderer,
} from '../store/baseline.js';
import { renewCommands } from '../store/commands.js';
import { fileNameOf, screenshotFile } from '../store/file-name.js';
import { approvedPerf } from '../store/captures.js';
import type { RunFolder } from '../store/run-folder.js';
import type { Secrets } from '../store/secrets.js';
import { systemName } from '../store/system.js';
import { isRedacted } from '../text/secret-names.js';
import type { Reference } from './reference.js';

interface BaselineOptions {
  scenario: Pick<Scenario, 'file' | 'renew'>;
  targetUrl: string;
  browserVersion(engine: Engine): string | undefined;
  folder: RunFolder;
  secrets: Secrets;
}

const describe = ({ system, browser }: Renderer): string => `${browser} on ${system}`;

export function baselineReference(baseline: Baseline, options: BaselineOptions): Reference {
  const { scenario, folder, secrets } = options;
  const entryNamed = (name: string): Promise<BaselineEntry> => readEntry(join(baseline.dir, `${name}.json`));
  const stored = (place: Place): Place => approvedPlace(baseline, place, secrets);
  const entriesOfFlow = (place: Place, kind: FlowKind): [string, Place][] =>
    [...baseline.places].filter(([, one]) => isInFlow(one, { ...place, kind }));

  async function storedPage(place: Place): Promise<Capture | undefined> {
    const name = fileNameOf(stored(place));
    if (!baseline.places.has(name)) return undefined;
    const entry = await entryNamed(name);
    // It may hold in clear what the target's capture has lost.
    const redacted = secrets.inData(atHost(entry.capture, new URL(options.targetUrl).host));
    const note = `An older uiv approved this page, so it is captured as it was then: with shorter waits, and in Chromium with no mouse. To upgrade it, run ${renewCommands(scenario.file)}.`;
    const capture = annotate(
      { ...redacted, place },
      { approved: entry.checksum, limits: entry.format === 1 && !scenario.renew ? [note] : [] },
    );
    const here = {
      system: systemName(),
      browser: `${place.browser} ${options.browserVersion(place.browser)}`,
    };
    const screenshot = valueOf(capture.parts.screenshot);

    if (!sameRenderer(entry.renderer, here)) {
      const reason = `the baseline is from ${describe(entry.renderer)} and this is ${describe(here)}, so pixels are skipped`;
      return annotate(capture, {
        foreign: true,
        parts: screenshot && { screenshot: { status: 'unsupported', reason } },
      });
    }
    if (!screenshot) return capture;
    const path = screenshotFile('source', place);
    await copyFile(join(baseline.dir, `${name}.png`), folder.claim(path));
    return annotate(capture, { parts: { screenshot: ok({ ...screenshot, path }) } });
  }

  return {
    kind: 'baseline',
    sides: ['target'],
    storedPage,
    async storedFlow(place, kind) {
      const [name] = entriesOfFlow(stored(place), kind)[0] ?? [];
      return name === undefined ? undefined : (await entryNamed(name)).capture;
    },
    async storedActions(place) {
      const page = placeKey(stored(place));
      const own = [...baseline.places].filter(
        ([, one]) => isExplored(one) && placeKey({ ...one, step: undefined }) === page,
      );
      const entries = await Promise.all(own.map(([name]) => entryNamed(name)));
      return entries.flatMap(({ capture }) => capture.effect?.action ?? []);
    },
    storedRoutes: () => [
      ...new Map(
        [...baseline.places.values()]
          .filter(({ route, flow }) => !flow && !isRedacted(route))
          .map(({ route, as }) => [`${as} ${route}`, { path: route, as }]),
      ).values(),
    ],
    async perf(place) {
      const record = await approvedPerf(baseline.dir, stored(place));
      return record
        ? { ...secrets.inData(record), place, approved: true }
        : { skipped: 'The baseline has no measurements of it. `uiv approve` adds them.' };
    },
    isLegacy(planned) {
      if (scenario.renew) return false;
      const place = stored(planned);
      if (place.flow === undefined) return baseline.legacy.has(fileNameOf(place));
      const entries = entriesOfFlow(place, 'flow');
      // Forms of one name may stand on several routes.
      const onRoute = entries.filter(([, { route }]) => route === place.route);
      return (onRoute.length > 0 ? onRoute : entries).some(([name]) => baseline.legacy.has(name));
    },
  };
}
