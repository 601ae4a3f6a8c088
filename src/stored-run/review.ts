// `uiv review`: takes decisions on a stored run, and judges it again after each, with no new visit.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { unitOf } from '../jobs/plan.js';
import type { RunOutcome } from '../judge/report.js';
import type { Decision, DecisionReply, Place, Report, Scenario } from '../model/index.js';
import { placeKey } from '../model/index.js';
import { renderHtml } from '../report/html.js';
import { checkTemplates } from '../report/templates.js';
import { reportFiles } from '../report/write.js';
import { readAccepted } from '../store/accepted.js';
import { acceptedFile, nearPath } from '../store/commands.js';
import { openRunFolder, type RunFolder } from '../store/run-folder.js';
import { hasWords, plural } from '../text/text.js';
import { InputError } from '../util/error.js';
import { groupBy } from '../util/group-by.js';
import { acceptFindings, takeBackFindings } from './accept.js';
import { approveRun } from './approve.js';
import { judgeAll, readWholeRun } from './judge-again.js';
import { provenanceWarnings } from './provenance.js';
import { secretsOf } from './redact.js';
import { RUN_FILE, readStoredRun, type StoredRun } from './run-file.js';
import { saveRun } from './save.js';

const RUN_FIRST = 'Run `uiv run`, or wait for it to finish.';

export interface Review {
  /** The report as it now stands, with the controls that decide. */
  page(): Promise<string>;
  /** `shownRun` is the start of the run that the reader has before them. */
  decide(decision: Decision, shownRun: string): Promise<DecisionReply>;
  report(): Report;
  /** A decision rewrites only report.json. This rewrites the other formats, which takes longer than the decision. */
  writeReports(): Promise<void>;
}

interface Judged {
  run: StoredRun;
  outcome: RunOutcome;
  report: Report;
  hasAllReports: boolean;
}

/** The folder is locked only for the moment, so that a new run can start while the review is open. */
async function judgeAndSave(
  dir: string,
  run: StoredRun,
  judge: (folder: RunFolder) => Promise<RunOutcome>,
  hasAllReports = false,
): Promise<Judged> {
  const kept = [RUN_FILE, ...run.files.evidence, ...run.files.reports];
  const folder = await openRunFolder(dir, [RUN_FILE, ...reportFiles(run.formats)], kept);
  try {
    const outcome = await judge(folder);
    const report = await saveRun(hasAllReports ? run : { ...run, formats: [] }, outcome, folder, run);
    return { run: await readStoredRun(dir, RUN_FIRST), outcome, report, hasAllReports };
  } finally {
    await folder.close();
  }
}

/** Compares only the routes and flows of these places again, which keeps a large run quick. */
async function judgePlaces(
  { run, outcome }: Judged,
  places: Place[],
  folder: RunFolder,
): Promise<RunOutcome> {
  const units = new Set(places.map(unitOf));
  const plan = run.plan.filter(
    ({ job }, index) => units.has(unitOf(job.place)) && run.reached.includes(index),
  );
  const fresh = await judgeAll({ ...run, plan, reached: [...plan.keys()] }, folder);
  const [before, after] = [outcome, fresh].map(({ pages }) => groupBy(pages, ({ place }) => unitOf(place)));
  const pages = [...(before ?? [])].flatMap(([unit, own]) => (units.has(unit) && after?.get(unit)) || own);
  return { ...outcome, pages };
}

/** For each of the report's pages, its place in the run: a flow's snapshot is reported on another route. */
function storedPlaces({ outcome, report }: Judged): (Place | undefined)[] {
  const places = new Map(
    outcome.pages.map(({ place, visited = place.route }) => [placeKey({ ...place, route: visited }), place]),
  );
  return report.pages.map((page) => places.get(placeKey(page)));
}

function approvableIn(judged: Judged): number[] {
  const wanted = new Set(
    judged.run.pages.flatMap(({ place, evidence, differs, unseen }) =>
      evidence && !evidence.failure && !unseen && (differs || !evidence.hasReference)
        ? [placeKey(place)]
        : [],
    ),
  );
  return storedPlaces(judged).flatMap((place, index) =>
    place && wanted.has(placeKey(place)) ? [index] : [],
  );
}

/** Calls must not overlap. The run keeps its own rules and gate; the scenario gives the accepted file and the baseline. */
export async function openReview(dir: string, scenario: Scenario | undefined): Promise<Review> {
  const file = acceptedFile(scenario?.file);
  const secrets = scenario && secretsOf(scenario);
  const redacted = <Data>(data: Data): Data => secrets?.inData(data) ?? data;

  const isInFolder = async ({ run }: Judged): Promise<boolean> =>
    (await readStoredRun(dir, RUN_FIRST)).about.startedAt === run.about.startedAt;

  /** Follows what has happened outside too: a new run, or an edit of the accepted file. */
  async function upToDate(last?: Judged): Promise<Judged> {
    const accepted = JSON.parse(
      JSON.stringify(redacted(await readAccepted(file))),
    ) as StoredRun['terms']['accepted'];
    const isSameRun = last && (await isInFolder(last));
    if (isSameRun && isDeepStrictEqual(accepted, last.run.terms.accepted)) return last;
    const stored = isSameRun ? last.run : await readWholeRun(dir);
    if (stored.terms.shard)
      throw new InputError(
        `${dir} holds one shard of a run.`,
        'Merge the shards with `uiv report`, and review that.',
      );
    if (scenario && stored.scenario.name !== scenario.name)
      throw new InputError(
        `The run in ${dir} is of "${stored.scenario.name}", not of "${scenario.name}".`,
        'Start `uiv review` with its scenario.',
      );
    const templates = stored.templates && existsSync(stored.templates) ? stored.templates : undefined;
    checkTemplates(templates);
    const run = { ...stored, templates, terms: { ...stored.terms, accepted } };
    return judgeAndSave(dir, run, async (folder) => (isSameRun ? last.outcome : judgeAll(run, folder)));
  }

  let now = await upToDate();
  const baseline = (): string | undefined =>
    now.report.reference === 'baseline' ? scenario?.baseline : undefined;
  const html = (): string =>
    renderHtml(now.report, now.run.templates, {
      accepted: now.run.terms.accepted,
      approvable: baseline() ? approvableIn(now) : [],
    });

  async function approve(indexes: number[] | undefined): Promise<string> {
    const into = baseline();
    if (!scenario || !into) throw new InputError('This run has no baseline to approve pages into.');
    const places = storedPlaces(now);
    const only = indexes?.flatMap((index) => places[index] ?? []);
    if (only && (only.length === 0 || only.length !== indexes?.length))
      throw new InputError('The run has no such page.');
    const { added, changed, unchanged, refused } = await approveRun(now.run, scenario, into, only);
    const taken = [...added, ...changed, ...unchanged];
    const run = { ...now.run, approved: [...new Set([...(now.run.approved ?? []), ...taken.map(placeKey)])] };
    now = await judgeAndSave(dir, run, (folder) => judgePlaces({ ...now, run }, taken, folder));
    const left = refused[0]
      ? ` Not approved: ${plural(refused.length, 'page')}, such as ${refused[0].place.route}, since ${refused[0].reason}.`
      : '';
    return `Approved ${plural(taken.length, 'page')} into ${nearPath(into)}.${left}`;
  }

  async function write(decision: Decision): Promise<string> {
    if (decision.action === 'approve') return approve(decision.pages);
    if (decision.action === 'take-back') {
      const removed = await takeBackFindings(decision.ids, file);
      return `Took ${plural(removed.length, 'finding')} out of ${nearPath(file)}.`;
    }
    if (!hasWords(decision.reason)) throw new InputError('Say why this is intended.');
    const added = await acceptFindings(now.run, decision.ids, redacted(decision.reason.trim()), file);
    return `Accepted ${plural(added.length, 'finding')} in ${nearPath(file)}.`;
  }

  /** One yes holds for the same warnings from then on. */
  const confirmed = new Set<string>();

  async function questionFor(decision: Decision): Promise<string | undefined> {
    if (decision.action === 'take-back') return undefined;
    const warnings = await provenanceWarnings(
      now.run,
      scenario?.file,
      decision.action === 'approve' ? baseline() : undefined,
    );
    if (decision.confirmed) for (const warning of warnings) confirmed.add(warning);
    return warnings.every((warning) => confirmed.has(warning)) ? undefined : `${warnings.join(' ')} Go on?`;
  }

  return {
    report: () => now.report,
    async writeReports() {
      if (now.hasAllReports || !(await isInFolder(now))) return;
      const { run, outcome } = now;
      now = await judgeAndSave(dir, run, () => Promise.resolve(outcome), true);
    },
    async page() {
      now = await upToDate(now);
      return html();
    },
    async decide(decision, shownRun) {
      now = await upToDate(now);
      if (shownRun !== now.run.about.startedAt)
        return {
          error:
            'A newer run has replaced the one that you saw, so nothing was changed. This is the new one.',
          html: html(),
        };
      const question = await questionFor(decision);
      if (question) return { question };
      const done = await write(decision);
      now = await upToDate(now);
      return { done, html: html() };
    },
  };
}
