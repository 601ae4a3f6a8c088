// What a user has decided about findings: in the scenario's `rules`, or with `uiv approve --finding`.
import type { Engine } from '../place.js';
import type { Severity } from '../report/severity.js';

export interface RuleEntry {
  /** A rule's id, in which `*` stands for anything. */
  rule: string;
  /** Globs. With none, every route. */
  routes: string[];
  browser?: Engine;
  /** Text that the message, an element or a detail holds. */
  match?: string;
  severity?: Severity;
  /** Why it is ignored. */
  ignore?: string;
  line?: number;
}

/** By name, such as `routes` or `pictures`, the values that were seen. */
export type Scope = Record<string, string[]>;

export interface Acceptance {
  id: string;
  rule: string;
  message: string;
  reason: string;
  /** What was seen when it was accepted. Anything else under the same id is reported again. */
  covers: string[];
  /** An entry that was made in format 1 has none, and matches as it did then. */
  scope?: Scope;
  /** Of a change from a baseline: the versions of the approved pages that it was seen against. */
  baseline?: string[];
}

export function baselineOfAll(acceptances: Pick<Acceptance, 'baseline'>[]): Acceptance['baseline'] {
  const versions = [...new Set(acceptances.flatMap(({ baseline = [] }) => baseline))];
  return versions.length > 0 ? versions : undefined;
}
