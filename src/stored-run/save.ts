// The end of every run, live or stored: its reports, and the record by which it can be judged again.
import { rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { behaviourOf, ruleOf } from '../checks/index.js';
import { REQUESTS_FILE, REQUESTS_PLACE } from '../jobs/api/job.js';
import { withExplored } from '../judge/explore/results.js';
import { findingId } from '../judge/findings.js';
import { reportedPlace } from '../judge/judged-page.js';
import type { JudgedFact } from '../judge/policy.js';
import { buildReport, type RunOutcome } from '../judge/report.js';
import { withSharedCauses } from '../judge/shared-causes.js';
import { withStatesFolded } from '../judge/states.js';
import { approvedVersionOf } from '../judge/undone.js';
import { extentOf, scopeOf } from '../judge/waivers.js';
import type { Gate, Place, Report, Scenario, Where } from '../model/index.js';
import { baseId, partsOf, placeKey, scopeOfAll } from '../model/index.js';
import { reportFiles, writeReports } from '../report/write.js';
import { readAccepted } from '../store/accepted.js';
import { acceptedFile, approveCommand, nearPath } from '../store/commands.js';
import { type RunFolder, WriteError } from '../store/run-folder.js';
import { systemName } from '../store/system.js';
import { allOrLog, logDropped } from '../util/debug.js';
import { InfraError } from '../util/error.js';
import { groupBy, uniqueBy } from '../util/group-by.js';
import { sha256 } from '../util/hash.js';
import { branchInCi, checkedOutBranch } from './provenance.js';
import { judgingOf, RUN_FILE, type RunRecord, type StoredRun } from './run-file.js';

/** On so many pages an accepted change is watched for being undone. All of a large site's would swamp the accepted file. */
const MAX_WATCHED_PAGES = 20;

export async function recordOf(scenario: Scenario, plan: RunRecord['plan']): Promise<RunRecord> {
  const { file, report, emulate, network } = scenario;
  return {
    scenario: judgingOf(scenario),
    file: file && nearPath(file),
    templates: report.templates && nearPath(report.templates),
    formats: report.formats,
    terms: {
      reference: scenario.source ? 'source' : scenario.baseline ? 'baseline' : undefined,
      accepted: await readAccepted(acceptedFile(file)),
      shard: scenario.shard,
      skipsChecks: scenario.skipsChecks,
      narrowedBy: scenario.routeFilter.length > 0 ? '--route' : undefined,
    },
    conditions: sha256(JSON.stringify([emulate, network])).slice(0, 8),
    system: systemName(),
    branch: (await checkedOutBranch(file)) ?? branchInCi(),
    commit: process.env['GITHUB_SHA'] ?? process.env['CI_COMMIT_SHA'],
    plan,
  };
}

/** Remarks that appear on every visit, or at random, do not indicate a change. */
const showsChange = ({ rule, change, severity }: JudgedFact): boolean =>
  change !== 'existing' && !(severity === 'info' && ruleOf(rule).incidental);

function failedPlaces({ pages, flows = [], findings }: Report, { failOn }: Gate): Where[] {
  const places: Where[] = [
    ...pages.filter(({ status }) => status === 'skipped'),
    ...flows.filter(({ status }) => status !== 'passed'),
    ...findings
      .filter(({ severity }) => severity === 'block' || severity === failOn)
      .flatMap(({ occurrences }) => occurrences),
  ];
  const bare = places.map(({ route, flow, method }) => ({ route, flow, method }));
  return uniqueBy(bare, (place) => JSON.stringify(place));
}

function acceptable(
  { findings }: Report,
  { requests = [], perf = [], pages }: RunOutcome,
): StoredRun['acceptable'] {
  const factsById = groupBy(
    [...withSharedCauses(withExplored(withStatesFolded(pages))), ...requests, ...perf].flatMap((item) =>
      item.facts.map((fact) => ({
        ...fact,
        scope: scopeOf(fact, item.place),
        against: 'evidence' in item && ruleOf(fact.rule).compares ? approvedVersionOf(item) : undefined,
      })),
    ),
    findingId,
  );
  return findings
    .filter(({ approve }) => approve)
    .flatMap(partsOf)
    .map(({ id: partId, rule, message }) => {
      const id = baseId(partId);
      const facts = factsById.get(id) ?? [];
      const against = [...new Set(facts.flatMap((fact) => fact.against ?? []))].slice(0, MAX_WATCHED_PAGES);
      const baseline = against.length > 0 ? against : undefined;
      return {
        id,
        rule,
        message,
        covers: [...new Set(facts.flatMap(extentOf))],
        scope: scopeOfAll(facts),
        baseline,
      };
    });
}

function unseenPlaces({ findings }: Report): Map<string, string> {
  return new Map(
    findings
      .filter(({ rule, severity }) => behaviourOf(rule).hidesPage && severity !== 'info')
      .flatMap(({ rule, occurrences }) =>
        occurrences.map((place) => [placeKey(place as Place), rule] as const),
      ),
  );
}

const reportOn = ({ scenario, terms, file }: RunRecord, outcome: RunOutcome, dir: string): Report =>
  buildReport(scenario, outcome, { ...terms, approveCommand: approveCommand(file, dir) });

/** `original` is the same run as the folder holds it already. Its settings stay the stored ones. */
export async function saveRun(
  record: RunRecord,
  outcome: RunOutcome,
  folder: RunFolder,
  original?: StoredRun,
): Promise<Report> {
  const earlierReports = original?.files.reports ?? [];
  const { scenario, file, templates, formats, plan } = record;
  const report = reportOn(record, outcome, folder.dir);
  const evidence = folder.names().filter((name) => name !== RUN_FILE && !earlierReports.includes(name));
  const settings = { dir: folder.dir, formats, templates: templates && resolve(templates) };
  const reports = await writeReports(
    report,
    { file: file && resolve(file), gate: scenario.gate, report: settings },
    folder,
  );

  const { pages, requests, perf = [], infraErrors, ...about } = outcome;
  const captured = pages.filter(({ result }) => result.status !== 'skipped');
  const reached = new Set(captured.map(({ place }) => placeKey(place)));
  const sentRequests = evidence.includes(REQUESTS_FILE);
  if (sentRequests) reached.add(placeKey(REQUESTS_PLACE));
  const leftRequests =
    requests && (!sentRequests || requests.some(({ result }) => result.status === 'skipped'));
  // A route is measured at its page's place.
  const measured = new Set(perf.filter((one) => one.reached).map(({ place }) => placeKey(place)));
  const leftToMeasure = perf.filter((one) => !one.reached).map(({ place: { route } }) => ({ route }));
  const unseen = unseenPlaces(report);
  const stored: StoredRun = {
    ...(original ?? record),
    format: 2,
    about,
    infraErrors: infraErrors.map(({ rule, message, fix, output }) => ({ rule, message, fix, output })),
    reached: plan.flatMap(({ kind, job }, index) =>
      (kind === 'perf' ? measured : reached).has(placeKey(job.place)) ? [index] : [],
    ),
    failed: [
      ...failedPlaces(report, scenario.gate),
      ...leftToMeasure,
      ...(leftRequests ? [REQUESTS_PLACE] : []),
    ],
    pages: captured.map((page) => ({
      place: page.place,
      evidence: page.evidence,
      differs: page.facts.some(showsChange),
      unseen: unseen.get(placeKey(reportedPlace(page))),
    })),
    acceptable: acceptable(report, outcome),
    files: { evidence, reports: [...new Set([...earlierReports, ...reports])] },
  };
  // `uiv report` may be replacing the only copy.
  const draft = `${RUN_FILE}.tmp`;
  await folder.write(draft, JSON.stringify(stored));
  await rename(join(folder.dir, draft), folder.claim(RUN_FILE));
  return report;
}

/** A live run keeps its findings if a report cannot be written. The other reports mention the write error. */
export async function saveLiveRun(
  record: RunRecord,
  outcome: RunOutcome,
  folder: RunFolder,
): Promise<Report> {
  try {
    return await saveRun(record, outcome, folder);
  } catch (error) {
    if (!(error instanceof WriteError)) throw error;
    const others = outcome.infraErrors.filter(({ message }) => message !== error.message);
    const infraErrors = [...others, new InfraError('infra/internal', error.message, error.fix)];
    const told = { ...outcome, infraErrors, skipped: false };
    await allOrLog(
      'removing a report',
      reportFiles(record.formats).map((name) => rm(join(folder.dir, name))),
    );
    return (
      (await saveRun(record, told, folder).catch(logDropped('saving the run again'))) ??
      reportOn(record, told, folder.dir)
    );
  }
}
