// The record of one visit: plain data, from which every check judges.
import type { Shape } from '../../util/json-shape.js';
import type { Controls, Effect } from '../explore/explore.js';
import type { Picture, Place, Side } from '../place.js';
import type { Noise, StyleSource } from './difference.js';
import type { Submission } from './form.js';
import type { InputState, KeyboardSurvey, PointerSurvey } from './input-states.js';
import type { MediaState, MediaSurvey } from './media.js';
import type { Outline, Style } from './outline.js';
import type {
  LayoutFaults,
  DocumentHeaders,
  FormRecord,
  LinkStatus,
  Metadata,
  PageMeta,
  ScrollPosition,
  StoredState,
} from './page-parts.js';
import type { StateCheck, StateReading, StateRecord } from './states.js';

/** Tells "clean" from "not checked". `unsupported` is a declared limit of the engine. */
export type Part<T> = { status: 'ok'; value: T } | { status: 'unsupported' | 'failed'; reason: string };

export const ok = <T>(value: T): Part<T> => ({ status: 'ok', value });

export const valueOf = <T>(part: Part<T> | undefined): T | undefined =>
  part?.status === 'ok' ? part.value : undefined;

export interface Navigation {
  url: string;
  /** Where the visit ended, after redirects by the server or by script. */
  finalUrl: string;
  status?: number;
  loadMs?: number;
  /** Why the page could not be loaded or read. */
  failure?: string;
}

export interface ConsoleEntry {
  /** `browser` is the engine's own complaint, such as a policy violation. */
  origin: 'exception' | 'rejection' | 'console' | 'browser';
  level: 'error' | 'warning';
  text: string;
  url?: string;
  line?: number;
  stack?: string;
  /** Through source maps: the app's own topmost `file:line`, and the stack. */
  authored?: { location?: string; stack: string };
  thirdParty: boolean;
  count: number;
}

/** Where an error was thrown. Only the stack has the column, and a bundle may be one line. */
export const siteOf = ({ url, line, stack }: Pick<ConsoleEntry, 'url' | 'line' | 'stack'>): string =>
  `${url}:${line}:${/:\d+:(\d+)/.exec(stack ?? '')?.[1]}`;

export type ResourceType =
  'document' | 'frame' | 'script' | 'stylesheet' | 'image' | 'font' | 'media' | 'api' | 'stream' | 'other';

export interface RequestRecord {
  method: string;
  url: string;
  type: ResourceType;
  thirdParty: boolean;
  /** `aborted`: the page gave it up. `blocked`: the scenario did. `pending`: still open at the capture. */
  outcome: 'finished' | 'failed' | 'aborted' | 'blocked' | 'pending';
  status?: number;
  failure?: string;
  /** Of an API call: its parameters and body by name. Of a value that may be secret or made up, only the type. */
  payload?: Record<string, string>;
  /** Of a GraphQL call. */
  operation?: string;
  responseShape?: Shape;
  /** The recording of `network.replay` lacks it, so it went to the network. */
  notReplayed?: true;
  /** A document's X-Robots-Tag header. */
  robots?: string;
}

export interface StoryState {
  isMissing?: true;
  /** As a clause: `it threw: no theme given`. */
  failure?: string;
}

export interface Link {
  /** Under the app's URL it is a route, else whole. */
  url: string;
  text: string;
  /** It leads to the app's host, but beside the app's path. */
  besideApp?: true;
}

export interface PageFacts {
  /** Every distinct link, hidden ones too, in the page's order. */
  links: Link[];
  title: string;
  meta: PageMeta;
  /** Selectors of the route's `expect.visible` that match a visible element. */
  visible: string[];
  /** False for plain text, JSON, a picture or the browser's own error page. */
  isHtml: boolean;
  hasPasswordField: boolean;
  /** It asks for a password to be chosen, as a sign-up form does. */
  hasNewPasswordField?: true;
  /** Each mask of the visit, and whether it matches an element. */
  masks?: [selector: string, matched: boolean][];
  /** Error messages that showed and went again before the page was read. */
  passingErrors?: string[];
  /** A timer that was due soon after the page was read left it blank. */
  turnsBlank?: true;
  /** The outline's node that has the focus, or -1. Absent in an older capture. */
  focus?: number;
  /** The content of the viewport meta tag. */
  viewportMeta?: string;
  /** Equal where two pages have the same markup. Absent where part of it cannot be read. */
  markupHash?: string;
  /** Equal where only the content of their style sheet files can make two pages look different, pictures aside. */
  styledMarkupHash?: string;
}

export type Impact = 'critical' | 'serious' | 'moderate' | 'minor';

export interface AxeElement {
  /** The outline's node, where the element is in it. */
  node?: number;
  selector: string;
  html: string;
  impact: Impact;
  /** What axe asks for on this element. */
  advice: string;
  contrast?: { ratio: number; required: string; foreground: string; background: string };
}

export interface AxeViolation {
  id: string;
  help: string;
  helpUrl: string;
  tags: string[];
  elements: AxeElement[];
}

export interface Screenshot extends Picture {
  hash: string;
  /** The page's whole height, where the picture had to stop short of it. */
  pageHeight?: number;
}

export interface Parts {
  console: ConsoleEntry[];
  requests: RequestRecord[];
  page: PageFacts;
  outline: Outline;
  layout: LayoutFaults;
  axe: AxeViolation[];
  screenshot: Screenshot;
  forms: FormRecord[];
  state: StoredState;
  links: LinkStatus[];
  pointer: StateRecord<PointerSurvey, InputState>;
  keyboard: StateRecord<KeyboardSurvey, InputState>;
  media: StateRecord<MediaSurvey, MediaState>;
  controls: Controls;
  /** The links whose `#fragment` has no target. */
  fragments: string[];
  metadata: Metadata;
  headers: DocumentHeaders;
}

export type PartName = keyof Parts;

export interface Dialog {
  type: string;
  message: string;
}

/** What one visit read. */
interface PageReading {
  format: 1;
  side: Side;
  place: Place;
  /** The app's URL, which differs between sides and runs, and is taken out before comparing. */
  appUrl: string;
  /** The time at which the page's clock started. */
  clockMs: number;
  /** The baseline format whose conditions it was taken under. Absent for those of format 1. */
  conditions?: 2;
  navigation: Navigation;
  dialogs: Dialog[];
  /** What uiv stopped waiting for or stopped recording, each as a sentence. */
  limits: readonly string[];
  /** The route's `waitFor`, where it never appeared. */
  missingSelector?: string;
  /** What on the page still said that it was loading when the wait for it ended, such as `a progress bar "Loading"`. */
  stillLoading?: string;
  /** Of an explored action, which led to the page as it is here. */
  effect?: Effect;
  /** Present where the page is one of Storybook's stories. */
  story?: StoryState;
  /** Of a flow's snapshot. */
  scroll?: ScrollPosition;
  /** The names of the files since the flow's last capture. Absent in an engine that cannot tell. */
  downloads?: string[];
  /** Only those that the enabled checks need. */
  parts: { readonly [Name in PartName]?: Part<Parts[Name]> };
}

/** What later steps learn of a page. It is stored with the capture, so that a run can be judged again. */
interface Learned {
  /** A path that cannot exist, for which the app shows just this page: the route is missing. */
  sameAsMadeUpPath?: string;
  /** The target redirects to a page that the source lacks: the route has a new name. */
  hasMoved?: true;
  /** The app lacks the page, but has one under this other spelling of its address. */
  respelledAs?: string;
  /** Of a reference that comes from a baseline: the checksum of its entry there. */
  approved?: string;
  /** It is from an earlier run, since all that the page loads is unchanged. */
  cached?: true;
  /** A baseline's capture from another system or browser version. Its pixels are no evidence. */
  foreign?: true;
  /** The rules behind the styles that differ from the other app's, by `styleSourceKey`. */
  styleSources?: Record<string, StyleSource>;
  /** By node, where the pictures differ and the outlines do not say why: the styles that an outline leaves out. */
  rareStyles?: Record<number, Style>;
  /** Equal where two pages load the same styles, scripts and markup. Absent where no state was to be compared. */
  codeHash?: string;
  /** Of a page that was visited again. */
  noise?: Noise;
  secondVisit?: { console: ConsoleEntry[]; requests: RequestRecord[] };
  /** In a flow: what came of the last form that uiv submitted. */
  submission?: Submission;
}

export type Capture = Readonly<PageReading & Learned>;

/** `parts` and `limits` add to the capture's own. */
export type Annotations = Learned & Partial<Pick<PageReading, 'parts' | 'limits'>>;

export const annotate = (capture: Capture, { parts, limits = [], ...learned }: Annotations): Capture => ({
  ...capture,
  ...learned,
  parts: { ...capture.parts, ...parts },
  limits: [...capture.limits, ...limits],
});

export const stateRecordOf = (capture: Capture | undefined, check: StateCheck): StateRecord | undefined =>
  valueOf<StateRecord>(capture?.parts[check]);

export const readingsOf = (capture: Capture | undefined, check: StateCheck): StateReading[] =>
  stateRecordOf(capture, check)?.readings ?? [];

export function pictureOf(capture: Capture | undefined): Picture | undefined {
  const screenshot = valueOf(capture?.parts.screenshot);
  return screenshot && { path: screenshot.path, width: screenshot.width, height: screenshot.height };
}
