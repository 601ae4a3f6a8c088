// The stages of a run, from starting the apps to the last judged page.
import { startApps } from '../apps/start.js';
import { skippedPage } from '../judge/page.js';
import type { RunOutcome } from '../judge/report.js';
import type { Lifetime } from '../util/lifetime.js';
import type { Scenario } from '../model/scenario/scenario.js';
import { secretsInEnvironment } from '../text/secret-names.js';
import type { Baseline } from '../store/baseline.js';
import type { RunFolder } from '../store/run-folder.js';
import { createSecrets, type Secrets } from '../store/secrets.js';
import { compareEngines } from '../jobs/engines/job.js';
import { browserStages } from './start-browsers.js';
import { createAudit } from '../jobs/pipeline/audits.js';
import type { Apps, RunContext } from '../jobs/context.js';
import { planFlowStages } from '../jobs/flows/job.js';
import type { Ledger } from '../jobs/plan.js';
import type { RunOptions } from './options.js';
import { checkPages } from '../jobs/discovery/job.js';
import { perfStages } from '../jobs/perf/job.js';
import { planPages } from '../jobs/pages/plan.js';
import { runStages, type Stage } from './progress.js';
import { requestStages } from '../jobs/api/job.js';
import { servesPages } from './serves-pages.js';

export interface Gathering {
  scenario: Scenario;
  options: RunOptions;
  lifetime: Lifetime;
  folder: RunFolder;
  baseline?: Baseline;
  secrets: Secrets;
  /** Every job goes through it, and only those that it gives back are run. */
  ledger: Ledger;
  /** Filled in as the stages go, so that a run which ends early reports what it has. */
  outcome: RunOutcome;
  /** For `uiv routes`, whose ledger gives back no job. */
  routesOnly?: true;
  notePage?: RunContext['notePage'];
}

/** Begins to start the apps, and resolves once no question is left to ask: the task list would draw over it. */
async function appsStage(
  { scenario, options, lifetime, folder, outcome, secrets }: Gathering,
  onReady: (apps: Apps) => void,
): Promise<Stage> {
  const unsaid: string[] = [];
  let say = (status: string): void => void unsaid.push(status);
  let begun: () => void;
  const planned = new Promise<void>((resolve) => (begun = resolve));
  const given = [process.env, scenario.source?.env ?? {}, scenario.target.env];
  const starting = startApps(scenario, {
    lifetime,
    startTimeoutMs: scenario.timeouts.startMs,
    logFile: (side) => ({ name: `logs/${side}.log`, path: folder.claim(`logs/${side}.log`) }),
    redact: createSecrets(given.flatMap(secretsInEnvironment)).inText,
    confirm: async (question) => options.yes === true || (await options.confirm?.(question)) === true,
    onProgress(side, message) {
      begun();
      say(secrets.inText(`${side}: ${message}`));
    },
  });
  await Promise.race([planned, starting]);
  return {
    title: scenario.source ? 'Apps' : 'App',
    async run(show) {
      say = show;
      for (const status of unsaid) show(status);
      const apps = await starting;
      onReady(apps);
      outcome.apps = [apps.source?.info, apps.target.info].filter((info) => info !== undefined);
      return outcome.apps
        .map(({ side, url, command }) => `${side} at ${url}${command ? ` (${command})` : ''}`)
        .map((line) => secrets.inText(line))
        .join(', ');
    },
  };
}

export async function gather(gathering: Gathering): Promise<void> {
  const { scenario, options, lifetime, folder, outcome } = gathering;
  const jobs = gathering.ledger.take('page', planPages(scenario));
  outcome.pages = jobs.map(({ place }) => skippedPage(place));
  const flows = planFlowStages(gathering, () => run);

  const requests = requestStages(gathering, () => run);

  const browsers: RunContext['browsers'] = new Map();
  const early = scenario.pages ? [] : await browserStages(gathering, browsers);

  let run: RunContext;
  const apps = await appsStage(gathering, (ready) => {
    run = {
      scenario,
      lifetime,
      folder,
      baseline: gathering.baseline,
      apps: ready,
      browsers,
      audit: createAudit(),
      sessions: flows.sessions,
      notePage: gathering.notePage ?? flows.notePage,
      secrets: gathering.secrets,
      calls: { source: new Map(), target: new Map() },
    };
  });
  const pages: Stage = {
    title: gathering.routesOnly ? 'Routes' : 'Pages',
    run: (say) =>
      checkPages(run, outcome, {
        listedJobs: jobs,
        take: (found) => gathering.ledger.take('page', found),
        say,
      }),
  };
  const acrossEngines: Stage = {
    title: 'Across browsers',
    async run() {
      outcome.pages = await compareEngines(outcome.pages, gathering.ledger.plan, run, lifetime.signal);
      lifetime.signal.throwIfAborted();
    },
  };
  const comparesEngines = scenario.checks.enabled.includes('browsers') && !gathering.routesOnly;
  const ofPages = [pages, ...(comparesEngines ? [acrossEngines] : []), ...flows.stages];
  const shown = options.progress === true;
  await runStages([[apps, ...early]], shown);
  const hasPages = !scenario.pages || (scenario.pages === 'ifAny' && (await servesPages(run!)));
  const late = scenario.pages && hasPages ? await browserStages(gathering, browsers) : [];
  const perf = hasPages ? perfStages(gathering, () => run) : [];
  await runStages([...late, ...(hasPages ? ofPages : []), ...requests, ...perf], shown);
}
