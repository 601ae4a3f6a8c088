// How the target's answer to a request differs from the source's.
import type { Answer, Fact, RequestFacts, RuleId, Severity, ValueChange } from '../../model/index.js';
import { requestLabel } from '../../model/index.js';
import { listSome } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import { describeShapeChange, shapeChanges } from '../../util/json-shape.js';
import { causeOf, evidenceOf } from './api.js';

function severityOfChange(before: number, after: number): Severity | undefined {
  if (before === 404 && after < 400) return 'info';
  return Math.floor(before / 100) === Math.floor(after / 100) ? 'warn' : undefined;
}

function describeValueChange({ kind, path, from = 'absent', to = 'absent' }: ValueChange): string {
  const what = path || 'the body';
  if (kind === 'changed') return `${what} is ${to}, was ${from}`;
  if (kind === 'reordered') return `${what} is in another order`;
  return kind === 'lost' ? `${what} lost the item ${from}` : `${what} gained the item ${to}`;
}

/** One for each field, however many items of a list show it. */
function valueFacts(request: RequestFacts, target: Answer): Fact[] {
  const { changes = [], count = 0 } = target.reply?.values ?? {};
  const rest = count > changes.length ? ` (${count} values differ in all)` : '';
  return [...groupBy(changes, ({ field }) => field)].map(([field, same]) => {
    const all = same.map(describeValueChange);
    return {
      rule: 'api/value-changed',
      cause: `${causeOf(request)} ${field}`,
      message: `${requestLabel(request)} differs from the source: ${listSome(all)}${rest}`,
      extent: all,
      list: { lead: `${requestLabel(request)} differs from the source: `, changes: all },
      severity: same.every(({ kind }) => kind === 'reordered') ? 'warn' : undefined,
      details: { ...evidenceOf(target), ...(all.length > 3 && { changes: all.join('\n') }) },
    };
  });
}

export function compareAnswers(request: RequestFacts, target: Answer, source: Answer): Fact[] {
  const [before, after] = [source.reply, target.reply];
  // A source that breaks down is told as a fixed fault.
  if (!before || !after || before.status >= 500 || [before.status, after.status].includes(429)) return [];
  const fact = (rule: RuleId, values: unknown[], what: string, severity?: Severity): Fact => ({
    rule,
    cause: `${causeOf(request)} ${JSON.stringify(values)}`,
    format1: { cause: `${causeOf(request)} ${what}` },
    message: `${requestLabel(request)} ${what}`,
    severity,
    details: evidenceOf(target),
  });
  if (before.status !== after.status) {
    const isStricter = request.purpose === 'invalid' && before.status < 400 && after.status >= 400;
    const severity = isStricter ? 'info' : severityOfChange(before.status, after.status);
    return [
      fact(
        'api/status-changed',
        [before.status, after.status],
        `answers ${after.status}, but ${before.status} on the source`,
        severity,
      ),
    ];
  }
  if (!before.shape || request.purpose === 'invalid' || after.unread) return [];
  const severity = after.status >= 400 ? 'warn' : undefined;
  if (!after.shape)
    return [
      fact(
        'api/shape-changed',
        [after.mediaType],
        `answers with ${after.mediaType || 'no body'}, but with JSON on the source`,
        severity,
      ),
    ];
  const changes = shapeChanges(before.shape, after.shape);
  const values = valueFacts(request, target);
  if (changes.length === 0) return values;
  const [lead, told] = ['differs from the source: ', changes.map(describeShapeChange)];
  const isBreaking = changes.some(({ from }) => from !== undefined);
  const rule = isBreaking ? 'api/shape-changed' : 'api/field-added';
  return [
    {
      ...fact(rule, changes, `${lead}${listSome(told, 5)}`, isBreaking ? severity : undefined),
      list: { lead: `${requestLabel(request)} ${lead}`, changes: told },
    },
    ...values,
  ];
}
