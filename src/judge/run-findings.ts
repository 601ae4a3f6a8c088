// Findings about the gate and its settings, which no page gives.
import { closest, distance } from 'fastest-levenshtein';
import { RULES } from '../checks/index.js';
import { type Acceptance, checkOf, type Finding, type RuleEntry } from '../model/index.js';
import { quote } from '../text/text.js';
import { InfraError } from '../util/error.js';
import { infraFinding } from './findings.js';
import { rulePattern } from './waivers.js';

const MAX_TYPOS = 4;

const namesARule = (glob: string): boolean =>
  Object.keys(RULES).some(
    (id) => rulePattern(glob).test(id.replace(/^\*/, checkOf(glob))) || rulePattern(id).test(glob),
  );

function describe({ rule, routes, browser, match }: RuleEntry): string {
  const limits = [
    routes.length > 0 && `on ${routes.join(', ')}`,
    browser && `in ${browser}`,
    match !== undefined && `with ${quote(match)}`,
  ];
  return [rule, ...limits].filter(Boolean).join(' ');
}

function unusedFinding(key: string, message: string, fix: string, severity: 'warn' | 'info'): Finding {
  return { ...infraFinding(new InfraError('infra/unused-rule', message, fix), false, key), severity };
}

/** A known fault may come and go, so its entry gets a note, and only from a whole run. One that names no rule warns. */
export function unusedFindings(
  unused: (RuleEntry | Acceptance)[],
  isWholeRun: boolean,
  found: Finding[],
): Finding[] {
  const undone = new Set(found.map(({ details }) => details?.['accepted']));
  return unused.flatMap((entry) => {
    if ('id' in entry) {
      const message = `The accepted finding ${entry.id} was not seen again: ${entry.message}`;
      const fix = 'Remove it from the file of accepted findings.';
      const note = { ...unusedFinding(entry.id, message, fix, 'info'), details: { accepted: entry.id } };
      return isWholeRun && !undone.has(entry.id) ? [note] : [];
    }
    const what = describe(entry);
    const lead = `The \`rules\` entry for ${what}${entry.line ? ` (line ${entry.line})` : ''} matches nothing`;
    if (namesARule(entry.rule))
      return isWholeRun ? [unusedFinding(what, lead, 'Remove it if the fault is gone.', 'info')] : [];
    const meant = closest(entry.rule, Object.keys(RULES));
    const fix =
      distance(entry.rule, meant) <= MAX_TYPOS ? `Did you mean ${meant}?` : 'docs/rules.md lists the rules.';
    return [unusedFinding(what, `${lead}: there is no such rule`, fix, 'warn')];
  });
}

export const unusedMaskFinding = (selector: string): Finding =>
  infraFinding(
    new InfraError(
      'infra/unused-mask',
      `The mask ${quote(selector, 200)} matches nothing on any page.`,
      'Correct the selector, or remove it.',
    ),
    false,
    selector,
  );

export const passRateFinding = (percent: number, minPercent: number): Finding =>
  infraFinding(
    new InfraError(
      'infra/pass-rate',
      `The pass rate is ${percent}%, under the ${minPercent}% that \`gate.minPassRate\` asks for.`,
    ),
    true,
    '',
  );
