// What the target is compared with: a live app, a baseline, or nothing.
import type { ExploredAction, Capture, FlowKind, PerfRecord, Place, Side, Route } from '../model/index.js';

export interface Reference {
  kind?: 'source' | 'baseline';
  /** The apps that are visited, the reference's first. */
  sides: Side[];
  /** The capture that stands in for a visit. */
  storedPage(place: Place): Promise<Capture | undefined>;
  /** Any stored capture of a flow. It shows that the flow once worked, and when. */
  storedFlow(place: Place, kind: FlowKind): Promise<Capture | undefined>;
  /** What was explored on a page when it was approved. */
  storedActions(place: Place): Promise<ExploredAction[]>;
  /** Routes that are checked even where nothing leads to them any more. */
  storedRoutes(): Pick<Route, 'path' | 'as'>[];
  /** What is known of a route's speed before anything is measured. Absent where there is nothing to compare with. */
  perf(place: Place, showsPage: boolean): Promise<Partial<PerfRecord> | undefined>;
  /** Whether a page, or a whole flow, is captured under the conditions of baseline format 1. */
  isLegacy(place: Place): boolean;
}

const nothing = (): Promise<undefined> => Promise.resolve(undefined);

export const NO_REFERENCE: Reference = {
  sides: ['target'],
  storedPage: nothing,
  storedFlow: nothing,
  storedActions: () => Promise.resolve([]),
  storedRoutes: () => [],
  perf: nothing,
  isLegacy: () => false,
};

export const LIVE_APP: Reference = {
  ...NO_REFERENCE,
  kind: 'source',
  sides: ['source', 'target'],
  perf: (_place, showsPage) =>
    Promise.resolve(showsPage ? {} : { skipped: 'The source does not show the page.' }),
};
