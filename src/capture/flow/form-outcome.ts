// Reads how a submission went from what the page showed and sent.
import type { FormSignals, RequestRecord, Submission } from '../../model/index.js';
import { listSome, quote } from '../../text/text.js';
import { parseJson } from '../../util/json.js';
import { leavesOf } from '../payload.js';

const COMPLAINT =
  /error|fail|wrong|invalid|incorrect|unable|denied|(can|could|do|does|did|is)( ?no|n.)t|try again|required|must |too (short|long)|already|fill (in|out)|please (enter|fill|choose|select|provide|accept)/i;
const ABOUT_INPUT =
  /required|must |too (short|long)|fill (in|out)|please (enter|fill|choose|select|provide|accept)|(valid|invalid) (e-?mail|phone|format|date|number|url)\b(?! or)/i;

export const validationErrorsIn = ({ alerts }: FormSignals): string[] =>
  alerts.filter(({ text, styledAsError }) => styledAsError || COMPLAINT.test(text)).map(({ text }) => text);

export interface Observed {
  before: FormSignals;
  after: FormSignals;
  /** The request that carried the form. */
  request?: RequestRecord;
  /** The status of the page that it led to. */
  pageStatus?: number;
  navigated: boolean;
  /** The first error that a script threw meanwhile. */
  thrown?: string;
}

export function outcomeOf({
  before,
  after,
  request,
  pageStatus = 0,
  navigated,
  thrown,
}: Observed): Pick<Submission, 'outcome' | 'evidence'> {
  const complaints = validationErrorsIn(after).filter(
    (text) => !before.alerts.some((old) => old.text === text),
  );
  const [complaint] = complaints;
  const invalid = after.invalidFields.filter((field) => !before.invalidFields.includes(field));
  const status = Math.max(request?.status ?? 0, pageStatus);

  if (request?.outcome === 'failed')
    return { outcome: 'error', evidence: `its request failed (${request.failure})` };
  if (status >= 500) return { outcome: 'error', evidence: `the server answers ${status}` };
  if (invalid.length > 0)
    return {
      outcome: 'validation-shown',
      evidence: `${listSome(invalid.map((field) => quote(field)))} ${invalid.length > 1 ? 'are' : 'is'} marked invalid`,
    };
  if (complaint) {
    const aboutInput =
      !request || status === 400 || status === 422 || complaints.some((text) => ABOUT_INPUT.test(text));
    return {
      outcome: aboutInput && !thrown ? 'validation-shown' : 'error',
      evidence: `the page says ${quote(complaint, 100)}`,
    };
  }
  if (status >= 400) return { outcome: 'error', evidence: `the server answers ${status}` };
  const news = after.lines.find((line) => !before.lines.includes(line));
  if (thrown && !navigated && !news)
    return { outcome: 'error', evidence: `a script throws ${quote(thrown, 100)}` };
  if (navigated) return { outcome: 'success', evidence: 'it leads to another page' };
  if (news) return { outcome: 'success', evidence: `the page says ${quote(news, 100)}` };
  if (after.lines.length !== before.lines.length) return { outcome: 'success', evidence: 'the page changes' };
  return {
    outcome: 'no-response',
    evidence: request
      ? 'it is sent, but the page shows nothing new'
      : 'nothing is sent, and the page shows nothing new',
  };
}

/** The keys and values of a body, however it is encoded. `user[name]` and `{ user: { name } }` give the same key. */
export function entriesSent({ url, body }: { url: string; body?: string }): [string, string][] {
  const dotted = (entries: Iterable<[string, string]>): [string, string][] =>
    [...entries].map(([key, value]) => [key.replace(/\[\]$/, '').replace(/\[(\w+)\]/g, '.$1'), value]);
  if (!body) return dotted(new URL(url).searchParams);
  if (body.startsWith('--')) {
    const parts = body.matchAll(/; name="([^"]*)"(?:; filename="([^"]*)")?[^]*?\r\n\r\n([^]*?)\r\n--/g);
    return dotted([...parts].map(([, name = '', file, value = '']) => [name, file ?? value]));
  }
  const json = parseJson(body);
  if (json === undefined) return dotted(new URLSearchParams(body));
  return Array.from(leavesOf(json), ([path, value]) => [path, String(value)]);
}
