// `uiv approve --finding`: accepts single findings of a stored run, with the reason, and takes them back.
import { type Acceptance, baseId, baselineOfAll, scopeOfAll } from '../model/index.js';
import { readAccepted, writeAccepted } from '../store/accepted.js';
import { nearPath } from '../store/commands.js';
import { InputError } from '../util/error.js';
import type { StoredRun } from './run-file.js';

const entryId = (findingId: string): string => baseId(findingId.trim());

export async function acceptFindings(
  run: StoredRun,
  ids: string[],
  reason: string,
  file: string,
): Promise<Acceptance[]> {
  const all = new Map((await readAccepted(file)).map((acceptance) => [acceptance.id, acceptance]));
  const accepted = [...new Set(ids.map(entryId))].map((id): Acceptance => {
    const earlier = all.get(id);
    const finding = run.acceptable.find((candidate) => candidate.id === id) ?? earlier;
    if (!finding) {
      throw new InputError(
        `The last run has no finding ${JSON.stringify(id)} that can be accepted.`,
        "Copy a finding's command from the report. Notes and missing evidence, such as a page that did not load, cannot be accepted.",
      );
    }
    // The run may have held only some of the pages on which it was accepted before.
    const covers = [...new Set([...(earlier?.covers ?? []), ...finding.covers])];
    // An entry of format 1 has no limits, and keeps covering what it covered.
    const both = earlier ? [earlier, finding] : [finding];
    const scope = both[0]?.scope && scopeOfAll(both);
    return {
      id,
      rule: finding.rule,
      message: finding.message,
      reason,
      covers,
      scope,
      baseline: baselineOfAll(both),
    };
  });
  for (const acceptance of accepted) all.set(acceptance.id, acceptance);
  await writeAccepted(file, [...all.values()]);
  return accepted;
}

/** Gives the entries that it took out. The file is left alone where it has none of them. */
export async function takeBackFindings(ids: string[], file: string): Promise<Acceptance[]> {
  const wanted = new Set(ids.map(entryId));
  const all = await readAccepted(file);
  const removed = all.filter(({ id }) => wanted.has(id));
  if (removed.length === 0) throw new InputError(`${nearPath(file)} has no such entry.`);
  await writeAccepted(
    file,
    all.filter(({ id }) => !wanted.has(id)),
  );
  return removed;
}
