// Turns findings into a short list of work: one item for each kind of job, most urgent first.
import { ruleOf } from '../checks/index.js';
import type { Finding, Recommendation } from '../model/index.js';
import { listSome, truncate } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import { groupBy } from '../util/group-by.js';
import { worstFirst } from './findings.js';

function actionFor({ rule, details }: Finding): string {
  const { advice = '' } = ruleOf(rule);
  return details?.category ? `${advice}: ${details.category}` : advice;
}

const isInfraError = ({ rule }: Finding): boolean => ruleOf(rule).aboutRun === true;

export function recommend(findings: Finding[]): Recommendation[] {
  const open = findings
    .filter(({ severity }) => severity !== 'info')
    // A fault of the run leads, since it may explain the others.
    .sort((a, b) => Number(isInfraError(b)) - Number(isInfraError(a)) || worstFirst(a, b));
  return [...groupBy(open, actionFor)].map(([action, group]) => {
    const [{ priority, severity }] = group;
    const routes = new Set(
      group.flatMap(({ occurrences }) =>
        occurrences.map(({ route, method }) => (method ? withoutQuery(route) : route)),
      ),
    );
    return {
      priority,
      severity,
      action,
      where: listSome([...routes].map((route) => truncate(route, 60))) || undefined,
      findings: group.map(({ id }) => id),
    };
  });
}
