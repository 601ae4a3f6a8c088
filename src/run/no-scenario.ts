// The scenario for a folder that has none.
import { basename } from 'node:path';
import { type Detection, detectProject } from '../apps/detect/detect.js';
import type { Scenario } from '../model/index.js';
import type { RunFlags } from '../scenario/flags.js';
import { loadScenario } from '../scenario/load.js';

function scenarioFor({ kind, dir, static: folder, openapi, routes }: Detection): object {
  return {
    target: folder ? { static: folder } : { dir },
    api: kind === 'api' || kind === 'both' ? { openapi } : undefined,
    routes,
    // With no `discover`, the running API is asked whether it has pages too.
    discover: kind === 'api' ? undefined : true,
    checks: { smoke: true, security: true },
    timeouts: { run: '5m' },
  };
}

export async function detectScenario(flags: RunFlags, cwd = process.cwd()): Promise<Scenario> {
  const detection = detectProject(cwd);
  const { kind, label, reasons, candidates } = detection;
  const generated = { name: basename(cwd) || cwd, ...scenarioFor(detection) };
  return {
    ...(await loadScenario(undefined, { flags, cwd, generated })),
    project: { kind, label, reasons, candidates },
  };
}
