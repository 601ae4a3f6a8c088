import type { Consistency, ExploreRecord, FlowResult, PageResult, Place, Unchecked } from '../model/index.js';
import type { JudgedFact } from './policy.js';

/** What one app showed for a route. */
export interface Shown {
  /** Equal where two routes show one page. */
  view?: string;
  /** A hash of its styles, which tell apart routes that show the same words. */
  styles?: string;
  title?: string;
  /** Why it is not the page, as a sentence. */
  flaw?: string;
  /** It is a login form, which may be the page or a wall before it. */
  login?: string;
}

/** What is kept of a page for the questions that only all pages together answer. */
export interface PageSummary {
  target: Shown;
  source?: Shown;
  /** It tells nothing of whether an app shows its pages: a login page, or an error that the route expects. */
  isNeutral: boolean;
  /** The target shows the source's heading too, so the source shows at least this page. */
  isAlike: boolean;
  /** Whether each mask matched an element, on either app. */
  masks: [selector: string, matched: boolean][];
}

/** All that is kept of a page once its captures are on disk. */
export interface JudgedPage {
  place: Place;
  result: Omit<PageResult, keyof Place | 'worst'>;
  facts: JudgedFact[];
  /** The checks that reached a judgement on it. */
  checks: string[];
  /** The checks that ran, but on something that is not the page. */
  unseenBy?: string[];
  unchecked: Omit<Unchecked, 'places'>[];
  summary?: PageSummary;
  /** No page of the report: it holds what a flow showed outside its snapshots. */
  unlisted?: true;
  /** In a flow: the route that the target was on, by which the report names it. */
  visited?: string;
  /** On a flow's first entry. */
  flow?: Omit<FlowResult, 'worst'>;
  /** On the first entry of a page's exploring. */
  exploring?: ExploreRecord;
  /** On the first engine's page, of a route at a viewport. */
  consistency?: Consistency;
  /** Of a page that was captured. `failure` is the rule by which the target's capture does not show it. */
  evidence?: { failure?: string; hasReference: boolean; approved?: string; cached?: true };
}

export const skippedPage = (place: Place): JudgedPage => ({
  place,
  result: { status: 'skipped', measures: {}, screenshots: {} },
  facts: [],
  checks: [],
  unchecked: [{ what: 'every check', reason: 'The run ended before it reached the page.' }],
});

export const reportedPlace = ({ place, visited }: JudgedPage): Place => ({
  ...place,
  route: visited ?? place.route,
});
