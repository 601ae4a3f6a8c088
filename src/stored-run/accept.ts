// `uiv approve --finding`: accepts single findings of a stored run, with the reason.
import { type Acceptance, scopeOfAll } from '../model/index.js';
import { readAccepted, writeAccepted } from '../store/accepted.js';
import { InputError } from '../util/error.js';
import type { StoredRun } from './run-file.js';

export async function acceptFindings(
  run: StoredRun,
  ids: string[],
  reason: string,
  file: string,
): Promise<Acceptance[]> {
  const all = new Map((await readAccepted(file)).map((acceptance) => [acceptance.id, acceptance]));
  const accepted = [...new Set(ids.map((id) => id.trim().replace(/-\d+$/, '')))].map((id): Acceptance => {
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
    return { id, rule: finding.rule, message: finding.message, reason, covers, scope };
  });
  for (const acceptance of accepted) all.set(acceptance.id, acceptance);
  await writeAccepted(file, [...all.values()]);
  return accepted;
}
