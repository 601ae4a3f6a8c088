// The words that every format shares, so that they all say the same of one run.
import { behaviourOf, harmOf, ruleName } from '../../checks/index.js';
import type {
  CheckResult,
  Finding,
  Harm,
  Priority,
  Report,
  Severity,
  Verdict,
  Where,
} from '../../model/index.js';
import { describeRevision, describeTried } from '../../model/index.js';
import { CHECK_NAMES, checkOf } from '../../model/index.js';
import { capitalise, formatDuration, listSome, plural, truncate } from '../../text/text.js';
import { withoutQuery } from '../../url/url.js';
import { groupBy } from '../../util/group-by.js';

const VERDICT_LABELS: Record<Verdict, string> = {
  pass: 'Passed',
  warn: 'Passed with warnings',
  fail: 'Failed',
  inconclusive: 'Inconclusive',
  skipped: 'Skipped',
};

export const SEVERITY_LABELS: Record<Severity, string> = { block: 'Blocks', warn: 'Warning', info: 'Note' };

export const PRIORITY_LABELS: Record<Priority, string> = {
  P0: 'Security',
  P1: 'Crash, server error or cannot start',
  P2: 'Wrong behaviour or broken contract',
  P3: 'Minor',
};

export const isInfra = ({ rule }: Finding): boolean => behaviourOf(rule).aboutRun === true;

const HARM_LABELS: Record<Harm, string> = {
  broken: 'Does not work',
  numbers: 'Wrong number',
  content: 'Different content',
  access: 'Hard to read or reach',
  looks: 'Looks and speed',
};

export const harmLabel = (finding: Finding): string =>
  isInfra(finding)
    ? 'Missing evidence'
    : finding.priority === 'P0'
      ? PRIORITY_LABELS.P0
      : HARM_LABELS[harmOf(finding)];

export const priorityLabel = (finding: Finding): string =>
  isInfra(finding) ? `${finding.priority}/INFRA` : finding.priority;

/** A run that only warns of its own faults, as --allow-inconclusive has it, did not pass anything. */
export const verdictLabel = ({ verdict, summary }: Report): string =>
  verdict === 'warn' && summary.pages.checked === (summary.unseenPages ?? 0) && !summary.requests?.checked
    ? 'Warnings'
    : VERDICT_LABELS[verdict];

/** `2 blocking, 1 warning, 3 notes`, and nothing for none. */
export const describeCounts = ({ block, warn, info }: Record<Severity, number>): string =>
  [block && `${block} blocking`, warn && plural(warn, 'warning'), info && plural(info, 'note')]
    .filter(Boolean)
    .join(', ');

/** `12 pages checked, 2 not reached (8 s).` */
export function describePages({ summary, explore, flows = [], durationMs }: Report): string {
  const { checked, failed, skipped } = summary.pages;
  const { requests } = summary;
  const pages = [
    checked ? `${plural(checked, 'page')} checked` : (!requests || failed + skipped > 0) && 'No page checked',
    summary.unseenPages && `${summary.unseenPages} of them not seen`,
    summary.cachedPages && `${summary.cachedPages} of them unchanged and not visited again`,
    failed && `${failed} failed to load`,
    skipped && `${skipped} not reached`,
    explore && explore.controls > 0 && describeTried(explore),
    flows.length > 0 &&
      `${flows.filter(({ status }) => status === 'passed').length} of ${plural(flows.length, 'flow')} finished`,
    requests && `${plural(requests.checked, 'request')} checked`,
    requests?.failed && `${requests.failed} unanswered`,
    requests?.unchecked && `${requests.unchecked} unchecked`,
    requests?.skipped && `${requests.skipped} not reached`,
  ];
  return `${pages.filter(Boolean).join(', ')} (${formatDuration(durationMs)}).`;
}

/** What a run against a git revision compared with, as sentences. */
export const describeSourceRevision = ({ apps }: Report): string[] =>
  apps.flatMap(({ revision }) => {
    if (!revision) return [];
    const { sharedDatabase } = revision;
    const shared = sharedDatabase ? [`Both apps share the database that ${sharedDatabase} names.`] : [];
    return [`Compared with ${truncate(describeRevision(revision), 100)}.`, ...shared];
  });

/** Lighthouse's savings stand with their routes, since nothing calls for them. */
export const stepsOf = ({ recommendations }: Report): Report['recommendations'] =>
  recommendations.filter(({ findings }) => findings.length > 0);

export const describeFindings = ({ summary }: Report): string =>
  `Findings: ${describeCounts(summary.findings) || 'none'}.`;

const describeJudged = (pages: number, requests = 0): string =>
  [(pages > 0 || requests === 0) && plural(pages, 'page'), requests && plural(requests, 'request')]
    .filter(Boolean)
    .join(' and ');

export function describeCheck({
  status,
  reason,
  gaps,
  pages,
  flows,
  requests,
  findings,
}: CheckResult): string {
  if (status === 'skipped') return gaps ?? truncate(reason ?? 'No page was checked.', 200);
  const result =
    describeCounts(findings) ||
    `${flows ? plural(flows, 'flow') : describeJudged(pages, requests)}, no findings`;
  return gaps ? `${result}; ${gaps}` : result;
}

/** `/cart` for a page, `GET /api/cart` for a request. */
export const describeRoute = ({ method, route }: Where): string => (method ? `${method} ${route}` : route);

/** All of a place but its route: `375x667, firefox, as shopper`. The default engine goes unsaid. */
export const describeSetting = ({
  viewport,
  browser,
  device,
  colorScheme,
  locale,
  as,
  flow,
  step,
}: Where): string =>
  [
    device ?? viewport,
    colorScheme,
    locale,
    browser !== 'chromium' && browser,
    as && `as ${as}`,
    flow && `flow ${flow}`,
    step && `step ${step}`,
  ]
    .filter(Boolean)
    .join(', ');

/** `/cart and /pricing (375x667)`, in a bounded length however many places there are. */
export function describePlaces(places: Where[], mostRoutes = 3): string {
  const routes = [...new Set(places.map(describeRoute))].map((route) => truncate(route, 100));
  const settings = [...new Set(places.map(describeSetting).filter(Boolean))].map((setting) =>
    truncate(setting, 100),
  );
  if (routes.length === 0) return '';
  if (settings.length === 0) return listSome(routes, mostRoutes);
  const more = settings.length > 3 ? ` and ${settings.length - 3} more` : '';
  return `${listSome(routes, mostRoutes)} (${settings.slice(0, 3).join('; ')}${more})`;
}

const isCheckName = (what: string): boolean => (CHECK_NAMES as readonly string[]).includes(what);

const MAX_NAMED_CHECKS = 3;

/** A whole flow's route is only where it starts. */
const wholeFlowOf = ({ flow, step }: Where): string | undefined => (step === undefined ? flow : undefined);

/** `Not checked: pixels (3 routes) and a11y (/cart)`, for the first screen. */
export function describeUnchecked({ unchecked }: Report): string | undefined {
  const gaps = unchecked.flatMap((gap) => gap.what.split(', ').map((what) => ({ ...gap, what })));
  const subjects = [...groupBy(gaps, ({ what }) => what)].map(([what, same]) => ({
    what,
    routes: [
      ...new Set(
        same.flatMap(({ places }) => places.map((place) => wholeFlowOf(place) ?? describeRoute(place))),
      ),
    ].sort(),
    unit: same.every(({ places }) => places.every(wholeFlowOf)) ? 'flow' : 'route',
  }));
  const phrases = [...groupBy(subjects, ({ routes }) => routes.join('\n')).values()].map((same) => {
    const [{ routes, unit }, whats] = [same[0], same.map(({ what }) => what)];
    const checks = whats.filter(isCheckName);
    const named =
      checks.length > MAX_NAMED_CHECKS
        ? [plural(checks.length, 'check'), ...whats.filter((what) => !isCheckName(what))]
        : whats;
    // With no place beside it, a check that missed one page would read as one that never ran.
    const where = routes.length > 1 ? plural(routes.length, unit) : routes[0];
    return truncate(named.join(', '), 120) + (where ? ` (${truncate(where, 40)})` : '');
  });
  return phrases.length > 0 ? `Not checked: ${listSome(phrases)}` : undefined;
}

/** A finding on one request begins with that request. */
export const namesItsPlace = ({ occurrences, message }: Finding): boolean =>
  occurrences.every(
    (place) => place.method && !place.as && message.startsWith(`${withoutQuery(describeRoute(place))} `),
  );

export const describeOccurrences = (finding: Finding, mostRoutes?: number): string =>
  namesItsPlace(finding) ? '' : describePlaces(finding.occurrences, mostRoutes);

const CHECK_LABELS: Record<string, string> = {
  load: 'Page loading',
  console: 'Script errors',
  network: 'Network',
  a11y: 'Accessibility',
  visual: 'Appearance',
  requests: 'API calls by pages',
  state: 'Cookies and storage',
  pointer: 'Hover and cursor',
  media: 'Widths, dark mode and print',
  explore: 'Exploring',
  flow: 'Flows',
  perf: 'Performance',
  api: 'API',
  infra: 'The run',
};

/** The check of a rule, or a check's name, in words for somebody who has never run uiv. */
export function checkLabel(rule: string): string {
  const name = checkOf(rule);
  return CHECK_LABELS[name] ?? capitalise(name);
}

/** Checks by their names become checks in words. Anything else stays as it is. */
export const describeGap = (what: string): string =>
  what
    .split(', ')
    .map((part) => (isCheckName(part) ? checkLabel(part) : part))
    .join(', ');

/** A message, less the rule's name at its end, for formats that show the rule beside it. */
export function headline({ message, rule }: Finding): string {
  const suffix = ` (${ruleName(rule)})`;
  return message.endsWith(suffix) ? message.slice(0, -suffix.length) : message;
}

/** A changed word is a tiny share of a page, and must not read as none. */
export const percent = (share: number): string =>
  share > 0 && share < 0.01 ? '<0.01%' : `${+share.toFixed(2)}%`;

/** What the verdict means for the change, in a sentence or two. */
export function explainVerdict({
  verdict,
  summary: { findings: counts, unseenPages },
  findings,
}: Report): string {
  const warnings = `${plural(counts.warn, 'warning')} ${counts.warn === 1 ? 'is' : 'are'} worth a look.`;
  const incomplete = findings.some(
    (finding) => isInfra(finding) && finding.severity !== 'info' && finding.rule !== 'infra/unused-mask',
  );
  if (verdict === 'skipped')
    return 'Nothing was checked, so this run cannot tell whether the change is safe.';
  if (verdict === 'inconclusive' || (verdict === 'warn' && incomplete))
    return 'The run lacks evidence, so it cannot say that the change is safe.';
  if (verdict === 'pass') return 'No blocking findings or warnings in what was checked.';
  if (verdict === 'warn' && unseenPages)
    return `${plural(unseenPages, 'page')} gave no evidence, so the run cannot say that the change is safe there.`;
  if (verdict === 'warn') return `Nothing blocks this change. ${warnings}`;
  if (counts.block === 0) return `This run fails on warnings, and has ${counts.warn}.`;
  const blockers = `${plural(counts.block, 'finding')} ${counts.block === 1 ? 'blocks' : 'block'} this change.`;
  return counts.warn > 0 ? `${blockers} ${warnings}` : blockers;
}

/** A finding's fix. axe-core's begins "Fix any of the following:", even above a single line. */
export function adviceOf({ fix }: Finding): string | undefined {
  const [lead = '', ...items] = (fix ?? '').trim().split(/(?<!\s)\s*\n\s*/);
  if (!/^Fix (any|all) of the following:$/.test(lead)) return fix?.trim() || undefined;
  if (items.length === 1) return items[0];
  return [lead, ...items]
    .map((line) =>
      line.startsWith('Fix ')
        ? line.replace('the following', 'these').replace('Fix', 'Resolve')
        : `• ${line}`,
    )
    .join('\n');
}
