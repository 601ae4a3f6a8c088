// What a reader can decide in the HTML report. Served by `uiv review` it has buttons; from a file it gives commands.
import { baseId, type Finding, partsOf } from '../../model/index.js';
import { describeCounts } from '../shared/wording.js';
import type { Context } from './context.js';

export function decisionsView({ report, reviewing }: Context): object | undefined {
  const approve = report.findings.find((finding) => finding.approve)?.approve;
  if (!reviewing && approve === undefined) return undefined;
  return {
    served: reviewing !== undefined,
    run: report.startedAt,
    command: approve?.slice(0, approve.indexOf(' --finding ')),
    left: describeCounts({ ...report.summary.findings, info: 0 }) || 'Nothing is left to decide',
  };
}

/** The entries of the accepted file that a finding stands for. One made by an older uiv may have another id. */
function entriesOf(finding: Finding, { reviewing }: Context): string[] {
  const { ignored, details, rule, message } = finding;
  const named = details?.['accepted'];
  if (!reviewing || (ignored === undefined && named === undefined)) return [];
  const ids = [named, ...partsOf(finding).map(({ id }) => baseId(id))];
  const own = reviewing.accepted.filter(({ id }) => ids.includes(id));
  const alike = reviewing.accepted.filter((entry) => entry.rule === rule && entry.reason === ignored);
  const found =
    own.length > 0 ? own : alike.length === 1 ? alike : alike.filter((entry) => entry.message === message);
  return found.map(({ id }) => id);
}

export const decisionView = (finding: Finding, context: Context): object => ({
  acceptIds:
    finding.approve &&
    partsOf(finding)
      .map(({ id }) => id)
      .join(' '),
  takeBackIds: entriesOf(finding, context).join(' '),
});
