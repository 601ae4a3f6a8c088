// axe is the costliest part of a visit. A page is audited whole once; its twin on the other app, or at another
// viewport, runs only the rules that depend on what differs.
import { auditPage } from '../../capture/audit-page.js';
import type { Visit } from '../../capture/visit.js';
import {
  hashWithoutGeometry,
  RULES_OF_STYLE,
  rulesOfGeometry,
  showTheSame,
} from '../../compare/audit-likeness.js';
import type { A11ySettings, AxeViolation, Capture, Part } from '../../model/index.js';
import { ok, valueOf } from '../../model/index.js';

/** A route's pages are visited close together. */
const MAX_REMEMBERED = 64;

type Result = Part<AxeViolation[]>;

/** The target's page, for the audit of the source's. */
interface Audited {
  capture: Capture;
  result: Promise<Result>;
}

export type Audit = (
  page: { capture: Capture; visit: Visit },
  settings: A11ySettings,
  target?: Audited,
) => Promise<Result>;

/** Where only styles differ, the source keeps each rule of markup that the target keeps. Undefined stands for all rules. */
async function rulesInDoubt(source: Capture, target: Audited | undefined): Promise<string[] | undefined> {
  const [own, other] = [valueOf(source.parts.outline), valueOf(target?.capture.parts.outline)];
  const hasSameMarkup =
    valueOf(source.parts.page)?.markupHash === valueOf(target?.capture.parts.page)?.markupHash;
  if (!hasSameMarkup || !own || !other || !showTheSame(own, other)) return undefined;
  const violations = valueOf(await target?.result);
  return violations && [...new Set([...RULES_OF_STYLE, ...violations.map(({ id }) => id)])];
}

const inOrder = (violations: AxeViolation[]): Result =>
  ok(violations.toSorted((a, b) => (a.id < b.id ? -1 : 1)));

export function createAudit(): Audit {
  const wholes = new Map<string, { result: Promise<Result>; ownRules: string[] }>();

  return async ({ capture, visit }, settings, target) => {
    const audit = async (onlyRules?: string[]): Promise<Result> => {
      const result = await auditPage(visit, settings, onlyRules);
      return result.status === 'ok' ? inOrder(result.value) : result;
    };
    const [markupHash, outline] = [valueOf(capture.parts.page)?.markupHash, valueOf(capture.parts.outline)];
    if (markupHash === undefined || !outline || outline.truncated) return audit();

    const key = JSON.stringify([capture.place.browser, markupHash, hashWithoutGeometry(outline), settings]);
    const ownRules = rulesOfGeometry(outline, visit.settings.viewport.width);
    const twin = wholes.get(key);
    if (!twin) {
      const result = rulesInDoubt(capture, target).then(audit);
      wholes.set(key, { result, ownRules });
      if (wholes.size > MAX_REMEMBERED) wholes.delete(wholes.keys().next().value ?? '');
      return result;
    }

    const rules = [...new Set([...ownRules, ...twin.ownRules])];
    const [whole, own] = await Promise.all([twin.result, rules.length > 0 ? audit(rules) : ok([])]);
    if (own.status !== 'ok') return own;
    if (whole.status !== 'ok') return audit();
    return inOrder([...whole.value.filter(({ id }) => !rules.includes(id)), ...own.value]);
  };
}
