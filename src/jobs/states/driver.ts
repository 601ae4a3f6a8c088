import type { CheckContext } from '../../checks/check.js';
import type { Diff } from '../../compare/compare.js';
import type { Comparison, Difference, Side, State, StateCheck, Viewport } from '../../model/index.js';
import type { LivePage } from '../pipeline/open.js';

/** What a check of states does with open pages. The rest is the same for all: see visit-states.ts. */
export interface StateDriver<Survey = unknown, Own extends State = State> {
  check: StateCheck;
  /** Why this page's browser cannot do it, as a clause. */
  unsupportedReason?(page: LivePage): string | undefined;
  /** Reads, from the page at rest, what tells which states it has. It is stored, so it is plain data. */
  survey(page: LivePage, context: CheckContext): Promise<Survey>;
  /** The states in which two live pages may differ. `rest` is their comparison at rest. */
  plan(surveys: Record<Side, Survey>, context: CheckContext, rest: Diff): Own[];
  /** The states that a baseline stores of a page. A later run enters these again, on a page that may have changed. */
  planAlone(survey: Survey, context: CheckContext): Own[];
  /** From rest, or from any of this check's states. The page is frozen before and after. */
  enter(page: LivePage, state: Own): Promise<void>;
  /** Back to rest, from the state that was entered `last`. */
  leave(page: LivePage, last?: Own): Promise<void>;
  /** Where a state has a viewport of its own. The `layout` check then runs in it. */
  viewportIn?(state: Own, atRest: Viewport): Viewport | undefined;
  /** Those of a state's differences that its check may tell. Left out, it is all. */
  ownDifferences?(inState: Comparison, atRest: Comparison, surveys: Record<Side, Survey>): Difference[];
  /** Whether a change that both states show is told once, with the earlier one's pictures. */
  continues?(state: Own, earlier: Own, context: CheckContext): boolean;
  /** Takes the state's pictures even where its outlines show no difference. */
  needsPictures?(state: Own, surveys: Record<Side, Survey>, rest: Diff, inState: Diff): boolean;
}
