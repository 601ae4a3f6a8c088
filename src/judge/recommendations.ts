// Turns findings into a short list of work: one item for each kind of job, most urgent first.
import type { Finding, Recommendation } from '../model/report/report.js';
import { listSome, truncate } from '../text/text.js';
import { withoutQuery } from '../url/url.js';
import { groupBy } from '../util/group-by.js';
import { worstFirst } from './findings.js';

/** Tried in order, on the rule. */
const ACTIONS: [rule: RegExp, action: string][] = [
  [/^infra\/unused-mask$|^load\/masked$/, 'Correct the masks'],
  [/^infra\/no-reference$|^load\/(same-app|source-file)$/, 'Give uiv two separate, working apps to compare'],
  [/^infra\//, 'Get the run to finish, since it lacks evidence until then'],
  [/\/(not-run|lighthouse-failed)$|^load\/no-reference$/, 'Find out why some checks could not run'],
  [/^security\//, 'Close the security gaps'],
  [/^load\/expect$/, 'Make the pages show what the scenario expects'],
  [/^load\//, 'Bring back the pages that do not load'],
  [/^console\//, 'Fix the script errors'],
  [/^network\/|^api\/(5xx|no-answer|timeout)$/, 'Fix the requests that fail'],
  [/^flow\//, 'Repair the flows that do not finish'],
  [/^api\/slow$/, 'Speed up the slow requests'],
  [/^api\//, 'Make the API keep its contract'],
  [/^visual\/.*missing/, 'Put back the missing elements'],
  [/^visual\//, 'Review the changes in appearance'],
  [/^content\//, 'Review the changed content'],
  [/^layout\//, 'Repair the layout'],
  [/^links\//, 'Repair the broken links'],
  [/^forms\//, 'Review the changed forms'],
  [/^requests\//, 'Review the changed API calls'],
  [/^state\//, 'Review the changed cookies and storage'],
  [/^a11y\//, 'Improve accessibility'],
  [/^perf\//, 'Speed up the slow pages'],
  [/^(browsers|mobile)\//, 'Fix what differs between browsers and devices'],
];

function actionFor({ rule, details }: Finding): string {
  const action = ACTIONS.find(([pattern]) => pattern.test(rule))?.[1] ?? 'Review the other findings';
  return rule.startsWith('a11y/') && details?.category ? `${action}: ${details.category}` : action;
}

const isInfraError = ({ rule }: Finding): boolean => rule.startsWith('infra/');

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
