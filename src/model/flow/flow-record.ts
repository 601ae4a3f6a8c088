// The record of one flow, login or form submission on one app: plain data, from which it is judged.
import { quote } from '../../text/text.js';
import type { Submission } from '../page/form.js';
import type { Interaction } from '../perf/perf-record.js';
import type { Picture, Place, Side, Viewport, Where } from '../place.js';
import type { Severity } from '../report/severity.js';
import type { Route } from '../scenario/scenario.js';

export type FlowKind = 'flow' | 'login' | 'form';

export interface StepTrace {
  /** Such as `click button "Save"`. */
  text: string;
  /** In the scenario file. A template's steps have their flow's. */
  line?: number;
  /** `skipped`: an earlier step failed, or a template found no use for it. */
  status: 'passed' | 'failed' | 'skipped';
  durationMs: number;
  /** Where the page was afterwards. Under the app's URL it is a route, else whole. */
  url?: string;
  /** The viewport afterwards, and more of the page where the step failed. */
  screenshot?: Picture;
  console: { level: 'error' | 'warning'; text: string }[];
  /** Documents and API calls, and whatever else failed. */
  requests: {
    method: string;
    url: string;
    status?: number;
    failure?: string;
    /** The names of what a write sent. No values, since a step may have typed them. */
    fields?: string[];
    /** The start of the JSON that came with a status of 400 or more. */
    reply?: string;
  }[];
  /** Why it failed. */
  reason?: string;
  /** What the page has that is nearest to what the step looked for. */
  candidates?: string[];
  /** Of a snapshot: the `step` of its page in the report. */
  snapshot?: string;
  submission?: Submission;
  /** Its slowest click or key, where performance is measured. */
  interaction?: Interaction;
}

export interface FlowRecord {
  format: 1;
  kind: FlowKind;
  side: Side;
  /** Its `flow` is the name, and its `route` the first page. */
  place: Place;
  covers: string[];
  /** Its app is a development server. */
  devServer?: true;
  /** uiv made it up unasked, so that a step which fails on every app shows no fault of theirs. */
  generated?: true;
  /** The target's path for each path of the source that its steps give another name. */
  renames: Record<string, string>;
  steps: StepTrace[];
  /** By step, what a baseline shows of it. */
  approved?: Record<number, Pick<StepTrace, 'url' | 'submission'>>;
  /** Its captures, in order. */
  checkpoints: Checkpoint[];
  /** Its failed step is the one at which it reached `timeouts.job`, which is no fault of the app. */
  overtime?: true;
  /** The index of the step after which a pop-up was open that the engine cannot follow. */
  unfollowedPopup?: number;
  /** Why it was not played. With `blocks`, that leaves the run without evidence that was asked for. */
  notRun?: { reason: string; blocks: boolean };
}

/** `end` holds what followed the last snapshot, and `failure` what led up to a failed step. */
export interface Checkpoint {
  kind: 'snapshot' | 'end' | 'failure';
  /** An end that shows the whole page, as a snapshot does, or a snapshot of one element. */
  shows?: 'page' | 'element';
  /** Why an end does not show the page, where it should. */
  unchecked?: string;
  /** Its `route` is the last `goto`, which is the same in every run. */
  place: Place;
  /** The page that the target was on, with the settings that apply to it. */
  route: Route;
  viewport: Viewport;
}

/** A flow in the report. */
export interface FlowResult extends Place {
  flow: string;
  kind: FlowKind;
  /** `passed`: every step did, on every app, whatever was found on the way. */
  status: 'passed' | 'failed' | 'skipped';
  /** The severity of its worst finding, those of its snapshots included. */
  worst?: Severity;
  covers: string[];
  /** The same steps on each side, in order. */
  trace: { source?: StepTrace[]; target: StepTrace[] };
}

export const loginFailed = (user: string): string => `The login of ${quote(user)} failed.`;

/** Forms of one name may stand on several routes. A flow's places are on whichever route it has opened. */
export const isInFlow = (
  place: Where,
  { flow, viewport, browser, device, kind, route, colorScheme, locale }: Place & { kind: FlowKind },
): boolean =>
  place.flow === flow &&
  place.viewport === viewport &&
  place.browser === browser &&
  place.device === device &&
  place.colorScheme === colorScheme &&
  place.locale === locale &&
  (kind !== 'form' || place.route === route);
