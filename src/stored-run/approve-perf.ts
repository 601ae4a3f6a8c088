// Puts a run's performance records into the baseline.
import { hasRegressed, metricResults } from '../checks/perf/metrics.js';
import { budgetsFor } from '../judge/perf/perf.js';
import { METRIC_NAMES, type PerfRecord, type Place } from '../model/index.js';
import type { BaselineEdit } from '../store/baseline-write.js';
import { diffableJson } from '../store/json-file.js';
import { approvedPerf, perfFile, perfName, readPerf } from '../store/perf-records.js';
import { logDropped } from '../util/debug.js';
import type { StoredRun } from './run-file.js';

/** No two runs give the same times. Old figures stay unless the run told of a change, so slow creep adds up and shows. */
function differs(old: PerfRecord, next: PerfRecord, { scenario }: StoredRun): boolean {
  if (
    old.machine !== next.machine ||
    old.devServer !== next.devServer ||
    !old.lighthouse !== !next.lighthouse
  )
    return true;
  const route = scenario.routes.find(({ path }) => path === next.place.route);
  const results = metricResults({ target: next, reference: old }, budgetsFor(scenario, route));
  return METRIC_NAMES.some(
    (name) => results[name].status === 'improved' || hasRegressed(name, results[name]),
  );
}

/** True where it wrote something. */
export async function approvePerf(
  run: StoredRun,
  place: Place,
  dirs: { run: string; entries: string },
  edit: BaselineEdit,
): Promise<boolean> {
  if (!run.files.evidence.includes(perfFile('target', place))) return false;
  const measured = await readPerf(dirs.run, 'target', place);
  const old = await approvedPerf(dirs.entries, place).catch(logDropped('reading the approved performance'));
  if (measured.samples.length === 0 || (old && !differs(old, measured, run))) return false;
  const lighthouse = measured.lighthouse && { ...measured.lighthouse, report: undefined, trace: undefined };
  const approved: PerfRecord = {
    ...measured,
    side: 'source',
    lighthouse,
    failures: [],
    lighthouseFailures: [],
  };
  await edit.write(perfName(place), `${diffableJson(approved)}\n`);
  return true;
}
