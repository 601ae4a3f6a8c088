// How the target's answer to a request differs from the source's.
import type { Answer, Fact, RequestFacts, RuleId, Severity } from '../../model/index.js';
import { requestLabel } from '../../model/index.js';
import { listSome } from '../../text/text.js';
import { describeShapeChange, type ShapeChange, shapeChanges } from '../../util/json-shape.js';
import { causeOf, evidenceOf } from './api.js';

function severityOfChange(before: number, after: number): Severity | undefined {
  if (before === 404 && after < 400) return 'info';
  return Math.floor(before / 100) === Math.floor(after / 100) ? 'warn' : undefined;
}

export function compareAnswers(request: RequestFacts, target: Answer, source: Answer): Fact[] {
  const [before, after] = [source.reply, target.reply];
  // A source that breaks down is told as a fixed fault.
  if (!before || !after || before.status >= 500 || [before.status, after.status].includes(429)) return [];
  const fact = (rule: RuleId, what: string, severity?: Severity): Fact => ({
    rule,
    cause: `${causeOf(request)} ${what}`,
    message: `${requestLabel(request)} ${what}`,
    severity,
    details: evidenceOf(target),
  });
  if (before.status !== after.status) {
    const isStricter = request.purpose === 'invalid' && before.status < 400 && after.status >= 400;
    const severity = isStricter ? 'info' : severityOfChange(before.status, after.status);
    return [
      fact('api/status-changed', `answers ${after.status}, but ${before.status} on the source`, severity),
    ];
  }
  if (!before.shape || request.purpose === 'invalid' || after.unread) return [];
  const severity = after.status >= 400 ? 'warn' : undefined;
  if (!after.shape)
    return [
      fact(
        'api/shape-changed',
        `answers with ${after.mediaType || 'no body'}, but with JSON on the source`,
        severity,
      ),
    ];
  const changes = shapeChanges(before.shape, after.shape);
  const told = (some: ShapeChange[]): string =>
    `differs from the source: ${listSome(some.map(describeShapeChange), 5)}`;
  const breaking = changes.filter(({ from }) => from !== undefined);
  if (breaking.length > 0) return [fact('api/shape-changed', told(changes), severity)];
  return changes.length > 0 ? [fact('api/field-added', told(changes))] : [];
}
