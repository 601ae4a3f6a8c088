// Judges what came of submitting a form.
import type { Fact, ReferenceWords, Submission } from '../../model/index.js';
import { listSome, quote } from '../../text/text.js';
import type { Rules } from '../check.js';

export const submissionRules: Rules = {
  'forms/outcome': {
    severity: 'block',
    priority: 'P2',
    summary:
      'Submitting a form has a different result than on the reference. Warns if the reference does not succeed.',
    fix: "Open the form's trace, and compare the request and its response on both apps.",
  },
  'forms/payload': {
    severity: 'warn',
    priority: 'P2',
    summary: 'A submitted form sends other keys or values than on the reference.',
    fix: 'Send the old names and values, or make sure that the server reads the new ones.',
  },
  'forms/not-accepted': {
    severity: 'warn',
    priority: 'P2',
    summary:
      'A submitted form shows an error, or nothing. Info if the values were refused, or the reference does the same.',
    fix: 'If the form needs other values, give them in `checks.forms.values`.',
  },
};

function payloadChanges(after: Submission['payload'], before: Submission['payload']): string[] {
  if (!after || !before) return before ? ['nothing is sent'] : [];
  const lost = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  const added = Object.keys(after).filter((key) => !Object.hasOwn(before, key));
  const shown = (value: string | null | undefined): string =>
    typeof value === 'string' ? quote(value, 30) : 'another value';
  return [
    ...(lost.length > 0 ? [`${listSome(lost.map((key) => quote(key)))} no longer sent`] : []),
    ...(added.length > 0 ? [`${listSome(added.map((key) => quote(key)))} newly sent`] : []),
    ...Object.keys(before)
      .filter((key) => Object.hasOwn(after, key) && after[key] !== before[key])
      .map((key) => `${quote(key)} ${shown(before[key])} → ${shown(after[key])}`),
  ];
}

/** Each key that differs, with both its values. One that only one side sends has none. */
function changedValues(after: Submission['payload'] = {}, before: Submission['payload'] = {}): unknown[] {
  return Object.keys({ ...before, ...after })
    .filter((key) => before[key] !== after[key])
    .map((key) =>
      Object.hasOwn(before, key) && Object.hasOwn(after, key)
        ? [key, before[key], after[key]]
        : `${Object.hasOwn(after, key) ? '+' : '-'}${key}`,
    );
}

interface Form {
  title: string;
  /** What tells it from other forms. */
  key: string;
  reference: ReferenceWords;
}

export function submissionFacts(
  { title, key, reference }: Form,
  after: Submission,
  before?: Submission,
): Fact[] {
  const { outcome, evidence, kind } = after;
  if (before && before.outcome !== outcome) {
    return [
      {
        rule: 'forms/outcome',
        cause: `${key} ${before.outcome} ${outcome}`,
        format1: { cause: `${title} ${before.outcome} ${outcome}` },
        severity: before.outcome === 'success' ? undefined : 'warn',
        message: `${title} ends in ${outcome} (${evidence}), but in ${before.outcome} ${reference.on} (${before.evidence})`,
      },
    ];
  }
  const facts: Fact[] = [];
  // A login with a made-up name is meant to be refused.
  if (outcome !== 'success' && !(kind === 'login' && outcome !== 'no-response')) {
    facts.push({
      rule: 'forms/not-accepted',
      cause: `${key} ${outcome}`,
      format1: { cause: `${title} ${outcome}` },
      severity: before || outcome === 'validation-shown' ? 'info' : undefined,
      message: `${title} ends in ${outcome}${before ? ' on both apps' : ''}: ${evidence}`,
    });
  }
  const changes = payloadChanges(after.payload, before?.payload);
  if (changes.length > 0) {
    const lead = `${title} sends different data than ${reference.on}: `;
    facts.push({
      rule: 'forms/payload',
      cause: `${key} ${JSON.stringify(changedValues(after.payload, before?.payload))}`,
      format1: {
        cause: `${title} ${changes.join()}`,
        message: `${title} sends another payload than on the source: ${changes.join('; ')}`,
      },
      message: `${lead}${changes.join('; ')}`,
      list: { lead, changes },
      details: {
        source: JSON.stringify(before?.payload ?? null),
        target: JSON.stringify(after.payload ?? null),
      },
    });
  }
  return facts;
}
