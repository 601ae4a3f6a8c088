// How the target's answer to a request differs from the source's.
import type { Answer, Fact, RequestFacts, RuleId, Severity } from '../../model/index.js';
import { requestLabel } from '../../model/index.js';
import { listSome } from '../../text/text.js';
import { describeShapeChange, shapeChanges } from '../../util/json-shape.js';
import { causeOf, evidenceOf } from './api.js';

function severityOfChange(before: number, after: number): Severity | undefined {
  if (before === 404 && after < 400) return 'info';
  return Math.floor(before / 100) === Math.floor(after / 100) ? 'warn' : undefined;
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
  if (changes.length === 0) return [];
  const [lead, told] = ['differs from the source: ', changes.map(describeShapeChange)];
  const isBreaking = changes.some(({ from }) => from !== undefined);
  const rule = isBreaking ? 'api/shape-changed' : 'api/field-added';
  return [
    {
      ...fact(rule, changes, `${lead}${listSome(told, 5)}`, isBreaking ? severity : undefined),
      list: { lead: `${requestLabel(request)} ${lead}`, changes: told },
    },
  ];
}
