import { harmless, regressions } from './cases.mjs';
import { moreHarmless } from './more-harmless.mjs';
import { moreRegressions } from './more-regressions.mjs';

export const CORE_CASES = { ...regressions, ...harmless };
export const MORE_CASES = { ...moreRegressions, ...moreHarmless };

// An explanation is one that a person can read: short, and not buried among others.
const MAX_MESSAGE_LENGTH = 300;
const MAX_FINDINGS = 4;

export const routeOf = (name) => `/${name}/`;

/** How a report did on one case: `right`, `missed`, `unexplained`, `misjudged`, `false alarm` or `not checked`. */
export function outcomeOf(report, name, { names, finding: pinned }) {
  const route = routeOf(name);
  const findings = report.findings.filter(
    ({ severity, occurrences }) => severity !== 'info' && occurrences.some((place) => place.route === route),
  );
  const messages = findings.map(({ rule, severity, message }) => `${rule} ${severity}: ${message}`);
  const wasChecked = report.pages.some((page) => page.route === route && page.status === 'checked');
  if (!names)
    return { messages, outcome: messages.length > 0 ? 'false alarm' : wasChecked ? 'right' : 'not checked' };
  if (messages.length === 0) return { messages, outcome: 'missed' };

  const explaining = findings.filter(
    ({ message }) =>
      message.length <= MAX_MESSAGE_LENGTH &&
      names.every((wanted) =>
        wanted.split('|').some((word) => message.toLowerCase().includes(word.toLowerCase())),
      ),
  );
  if (findings.length > MAX_FINDINGS || explaining.length === 0) return { messages, outcome: 'unexplained' };
  const isAsPinned = ({ rule, severity, details }) =>
    pinned === `${rule} ${severity}` || (pinned === `${rule} warn` && details?.share !== undefined);
  return { messages, outcome: explaining.some(isAsPinned) ? 'right' : 'misjudged' };
}
