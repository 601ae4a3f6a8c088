import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Gate } from '../model/index.js';
import type { ReportServer } from '../run/serve-report.js';
import { loadScenario } from '../scenario/load.js';
import { rejudge } from '../stored-run/judge-again.js';
import { InputError } from '../util/error.js';
import { EXIT_CODES } from './exit-code.js';
import { catchSignals } from './signals.js';
import { printOutcome } from './summary.js';
import { tuneV8 } from './v8-flags.js';

export interface ReportFlags {
  out?: string;
  open?: boolean;
  scenario?: string;
  failOn?: string;
  allowInconclusive?: boolean;
  json?: boolean;
  brief?: boolean;
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer' };

function gateOf(flags: ReportFlags): Partial<Gate> {
  const failOn = flags.failOn?.toLowerCase();
  if (failOn !== undefined && failOn !== 'block' && failOn !== 'warn')
    throw new InputError(`--fail-on: ${JSON.stringify(flags.failOn)} is not block or warn.`);
  return { ...(failOn && { failOn }), ...(flags.allowInconclusive && { allowInconclusive: true }) };
}

export async function serveUntilStopped(
  serve: () => Promise<ReportServer>,
  stream: NodeJS.WriteStream,
): Promise<void> {
  const { signal } = catchSignals();
  const server = await serve();
  stream.write(`Serving ${server.url} until Ctrl-C.\n`);
  // Where nothing can open it, the address above is enough.
  if (stream.isTTY && process.env['BROWSER'] !== 'none')
    spawn(OPENERS[process.platform] ?? 'xdg-open', [server.url], { stdio: 'ignore', detached: true })
      .on('error', () => undefined)
      .unref();
  if (!signal.aborted) await once(signal, 'abort');
  await server.close();
}

export async function reportCommand(dirs: string[], flags: ReportFlags): Promise<number> {
  tuneV8();
  const { report, settings } = await rejudge(dirs.length > 0 ? dirs : ['.uiv'], {
    out: flags.out,
    gate: gateOf(flags),
    scenario: flags.scenario === undefined ? undefined : await loadScenario(flags.scenario),
    html: flags.open,
  });
  printOutcome(report, { report: settings }, flags);
  if (flags.open)
    await serveUntilStopped(
      async () => (await import('../run/serve-report.js')).serveReport(settings.dir),
      flags.json ? process.stderr : process.stdout,
    );
  return EXIT_CODES[report.verdict];
}
