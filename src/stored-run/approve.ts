// `uiv approve`: makes a stored run's captures the baseline, with no new visit.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loginFormOf, placeholderOf } from '../checks/load/placeholder.js';
import { hasRegressed, metricResults } from '../checks/perf/metrics.js';
import { budgetsFor } from '../judge/perf/perf.js';
import type { Capture, Finding, PerfRecord, Place, Route, Scenario, Where } from '../model/index.js';
import { METRIC_NAMES, placeKey, readingsOf, STATE_CHECKS, valueOf } from '../model/index.js';
import { type BaselineEdit, editBaseline } from '../store/baseline-write.js';
import {
  type BaselineEntry,
  baselineEntry,
  differInClockAlone,
  entryText,
  readBaseline,
  readEntry,
  sameRenderer,
} from '../store/baseline.js';
import { approvedPerf, perfFile, perfName, readCapture, readPerf } from '../store/captures.js';
import { fileNameOf } from '../store/file-name.js';
import { isInside } from '../store/folder-entries.js';
import { diffableJson } from '../store/json-file.js';
import { requireWholePicture } from '../store/picture-file.js';
import { listSome } from '../text/text.js';
import { globMatcher } from '../url/url-glob.js';
import { logDropped } from '../util/debug.js';
import { InputError } from '../util/error.js';
import { secretsOf } from './redact.js';
import type { StoredPage, StoredRun } from './run-file.js';

export interface Approval {
  added: Place[];
  changed: Place[];
  unchanged: Place[];
  removed: Place[];
  /** Those of them that were captured under the conditions of format 1, and keep it. */
  legacy: Place[];
  refused: { place: Place; reason: string }[];
}

/** Only such a run shows that an entry is stale. */
function isComplete(
  { terms, infraErrors, reached, plan, about, scenario: ran }: StoredRun,
  scenario: Scenario,
): boolean {
  // A link that proved to lead to no page is planned, and leaves no record.
  const absent = new Set(about.discovery?.absent.map(({ place }) => placeKey(place)));
  const done = new Set(reached);
  const isAllDone = plan.every(({ job }, index) => done.has(index) || absent.has(placeKey(job.place)));
  const isWhole = !terms.shard && !terms.narrowedBy && infraErrors.length === 0 && isAllDone;
  return isWhole && isDeepStrictEqual(ran.viewports, scenario.viewports);
}

/** A route that the scenario does not list, and that the target now reports as not found. */
const isRemovedRoute = ({ place, evidence }: StoredPage, { navigation }: Capture, routes: Route[]): boolean =>
  (evidence?.failure === 'load/soft-404' ||
    (evidence?.failure === 'load/status' && [404, 410].includes(navigation.status ?? 0))) &&
  !routes.some(({ path }) => path === place.route);

/** Nothing where the finding was about the reference alone. */
function shownInstead(capture: Capture, rule: string): string | undefined {
  if (capture.stillLoading !== undefined) return 'was still loading';
  const placeholder = placeholderOf(capture) ?? (rule === 'load/wall' ? loginFormOf(capture) : undefined);
  return placeholder && `shows ${placeholder.description}`;
}

export function unapprovableReason({ evidence, unseen }: StoredPage, capture: Capture): string | undefined {
  if (evidence?.failure) return `it failed to load (${evidence.failure})`;
  const shown = unseen && shownInstead(capture, unseen);
  if (shown)
    return `it ${shown} (${unseen}). If that is meant, ignore the rule under \`rules\` and run again`;
  const [name] = Object.entries(capture.parts).find(([, part]) => part.status === 'failed') ?? [];
  return name && `its capture lacks the ${name} part`;
}

const hasEveryState = (old: Capture, next: Capture): boolean =>
  STATE_CHECKS.every((check) => {
    const stored = new Set(readingsOf(old, check).map(({ state }) => state.key));
    return readingsOf(next, check).every(({ state }) => stored.has(state.key));
  });

/** A page with a clock or a random number never gives the same capture twice, so the run's own comparison counts too. */
const isUnchanged = (old: BaselineEntry, next: BaselineEntry, { evidence, differs }: StoredPage): boolean =>
  differInClockAlone(old, next) ||
  (evidence?.approved === old.checksum &&
    !differs &&
    old.format === next.format &&
    hasEveryState(old.capture, next.capture) &&
    sameRenderer(old.renderer, next.renderer) &&
    Object.keys(next.capture.parts).every(
      (part) => part in old.capture.parts || !next.capture.parts[part as keyof Capture['parts']],
    ));

async function pictureOf(dir: string, { parts }: Capture): Promise<Buffer | undefined> {
  const path = valueOf(parts.screenshot)?.path;
  if (path === undefined) return undefined;
  const picture = isInside(path) ? await readFile(join(dir, path)).catch(() => undefined) : undefined;
  const fix = 'Repeat the run. The baseline is unchanged.';
  if (!picture) throw new InputError(`The stored run ${dir} lacks ${path}.`, fix);
  await requireWholePicture(join(dir, path), { noun: 'screenshot', fix });
  return picture;
}

function requireApprovable(run: StoredRun, scenario: Scenario, pages: StoredPage[]): void {
  const skipped = scenario.checks.enabled.filter((name) => !run.scenario.checks.enabled.includes(name));
  if (skipped.length > 0) {
    throw new InputError(
      `The last run skipped ${listSome(skipped)}, so its captures would make an incomplete baseline.`,
      'Run without --only and --skip, or turn those checks off in the scenario.',
    );
  }
  if (pages.length > 0) return;
  const routes = listSome([...new Set(run.pages.map(({ place }) => place.route))], 5);
  throw routes
    ? new InputError(
        `No page of the last run matches --route ${scenario.routeFilter.join(', ')}.`,
        `Its routes are ${routes}.`,
      )
    : new InputError(
        'The last run captured no page, so there is nothing to approve.',
        run.infraErrors[0]?.message,
      );
}

/** Takes the run in the scenario's run folder, or those of its pages that `routeFilter` matches, or `only` these. */
export async function approveRun(
  run: StoredRun,
  scenario: Scenario,
  baselineDir: string,
  only?: Place[],
): Promise<Approval> {
  const isWanted = scenario.routeFilter.length > 0 ? globMatcher(scenario.routeFilter) : () => true;
  const chosen = only && new Set(only.map(placeKey));
  const pages = run.pages.filter(
    ({ place, evidence }) => evidence && isWanted(place.route) && (chosen?.has(placeKey(place)) ?? true),
  );
  requireApprovable(run, scenario, pages);
  const versionOf = ({ browser }: Place): string =>
    `${browser} ${run.about.environment.browsers.flatMap(({ name, version }) => (name === browser ? [version] : [])).join(', ')}`;

  const secrets = secretsOf(scenario);
  const listed = secrets.inData(scenario.routes);

  return editBaseline(baselineDir, async (edit) => {
    const { dir, places } = await readBaseline(baselineDir);
    const approval: Approval = {
      added: [],
      changed: [],
      unchanged: [],
      removed: [],
      legacy: [],
      refused: [],
    };
    const seen = new Set(run.pages.map(({ place }) => fileNameOf(place)));
    const drop = (place: Place): void => {
      edit.remove(fileNameOf(place));
      edit.remove(perfName(place));
    };
    const remove = (place: Place): void => {
      drop(place);
      approval.removed.push(secrets.named({ place }).place);
    };
    // Entries whose routes hold a secret in clear, by the names that they have without it.
    const inClear = new Map(
      [...places].flatMap(([name, place]) => {
        const clean = fileNameOf(secrets.named({ place }).place);
        return clean === name ? [] : [[clean, place] as const];
      }),
    );
    for (const page of pages) {
      const { place } = page;
      const name = fileNameOf(place);
      const capture = await readCapture(scenario.report.dir, 'target', place);
      const reason = unapprovableReason(page, capture);
      if (reason) {
        if (places.has(name) && isRemovedRoute(page, capture, listed)) remove(place);
        else approval.refused.push({ place, reason });
        continue;
      }
      const next = baselineEntry(capture, { system: run.system, browser: versionOf(place) });
      const old = places.has(name) ? await readEntry(join(dir, `${name}.json`)) : undefined;
      const isKept = old && secrets.inData(old) === old && isUnchanged(old, next, page);
      const replaced = inClear.get(name);
      const outcome = isKept ? 'unchanged' : old || replaced ? 'changed' : 'added';
      if (replaced) drop(replaced);
      if (next.format === 1) approval.legacy.push(place);
      const remeasured = await approvePerf(run, place, { run: scenario.report.dir, entries: dir }, edit);
      approval[remeasured && outcome === 'unchanged' ? 'changed' : outcome].push(place);
      if (outcome !== 'unchanged')
        await edit.write(name, entryText(next), await pictureOf(scenario.report.dir, capture));
    }
    if (
      (approval.added.length + approval.changed.length + approval.unchanged.length === 0 &&
        scenario.routeFilter.length === 0) ||
      approval.refused.length === pages.length
    ) {
      throw new InputError(
        'No page of the last run can be approved, since none loaded.',
        [
          ...approval.refused.slice(0, 1).map(({ place, reason }) => `${place.route}: ${reason}.`),
          'The baseline is unchanged. The report says what went wrong.',
        ].join(' '),
      );
    }
    // One that was refused keeps its entry, under either name.
    for (const [name, place] of inClear) if (seen.has(name)) seen.add(fileNameOf(place));
    // A flow that stopped early has not shown that its later snapshots are gone.
    for (const [name, { flow }] of places)
      if (flow !== undefined && run.failed.some((place) => place.flow === flow)) seen.add(name);
    if (!only && isComplete(run, scenario))
      for (const [name, place] of places) if (!seen.has(name) && isWanted(place.route)) remove(place);
    return approval;
  });
}

/** A flow's findings are reported on the route that it was on, and at its end under no page. */
const approvalKey = (place: Where): string =>
  placeKey(place.flow === undefined ? place : { ...place, route: '' });

/** The findings that the baseline now holds, so that the next run will not tell them as new. */
export function findingsTakenIn(findings: Finding[], { added, changed }: Approval): Finding[] {
  const written = new Set([...added, ...changed].map(approvalKey));
  return findings.filter(
    ({ approve, occurrences }) => approve && occurrences.some((place) => written.has(approvalKey(place))),
  );
}

// Puts a run's performance records into the baseline.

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
async function approvePerf(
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
