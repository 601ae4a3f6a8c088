// Flows, their steps and the users they run as, after validation.
import { formatDuration, quote } from '../../text/text.js';
import type { FormQuery } from '../page/form.js';
import type { Point, Side, Viewport } from '../place.js';
import type { NetworkMock } from '../scenario/mock.js';
import type { VisualSettings } from '../scenario/visual.js';
import type { SavedState, WebStorage } from './user.js';

/** One for each app. They are equal unless the scenario tells the two apart. */
export type Sided<T> = Record<Side, T>;

export const onBothSides = <T>(value: T): Sided<T> => ({ source: value, target: value });

/** Those of ARIA 1.3, but for `none` and `presentation`, which take a role away. */
// prettier-ignore
const LOCATOR_ROLES = [
  'alert', 'alertdialog', 'application', 'article', 'banner', 'blockquote', 'button', 'caption',
  'cell', 'checkbox', 'code', 'columnheader', 'combobox', 'comment', 'complementary', 'contentinfo',
  'definition', 'deletion', 'dialog', 'directory', 'document', 'emphasis', 'feed', 'figure',
  'form', 'generic', 'grid', 'gridcell', 'group', 'heading', 'image', 'img',
  'insertion', 'link', 'list', 'listbox', 'listitem', 'log', 'main', 'mark',
  'marquee', 'math', 'menu', 'menubar', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'meter',
  'navigation', 'note', 'option', 'paragraph', 'progressbar', 'radio', 'radiogroup', 'region',
  'row', 'rowgroup', 'rowheader', 'scrollbar', 'search', 'searchbox', 'separator', 'slider',
  'spinbutton', 'status', 'strong', 'subscript', 'suggestion', 'superscript', 'switch', 'tab',
  'table', 'tablist', 'tabpanel', 'term', 'textbox', 'time', 'timer', 'toolbar',
  'tooltip', 'tree', 'treegrid', 'treeitem',
] as const;

export const LOCATOR_KINDS = [
  'css',
  'text',
  'label',
  'placeholder',
  'testid',
  'role',
  ...LOCATOR_ROLES,
] as const;

/** What a control is for, where a template cannot know what it is called. */
export type Purpose = 'edit' | 'delete' | 'confirm' | 'next' | 'previous';

export interface Locator {
  /** The last three are uiv's own: a `Purpose`, the field that shows a value, and a part of a listed form. */
  by: (typeof LOCATOR_KINDS)[number] | 'purpose' | 'value' | 'formPart';
  value: string;
  /** From 1. */
  nth?: number;
  /** Text in the same row, card or item. */
  near?: string;
}

export interface Expectation {
  url?: Sided<string>;
  title?: string;
  text: string[];
  visible: Sided<Locator>[];
  hidden: Sided<Locator>[];
  states?: ElementState[];
  /** A part of a file's name, or a glob. */
  download?: string;
}

export type ElementState = { locator: Sided<Locator> } & (
  | { has: 'value'; wanted: string }
  | { has: 'count'; wanted: number }
  | { has: 'checked' | 'focused'; wanted: boolean }
);

export interface DialogAnswer {
  accept: boolean;
  /** What a prompt is given. */
  text?: string;
}

export type Action =
  | { action: 'goto'; path: Sided<string> }
  | {
      action: 'click';
      locator: Sided<Locator>;
      mustChangePage?: true;
      /** From its top left corner. */ at?: Point;
    }
  | { action: 'clickAt'; /** In the viewport. */ at: Point }
  | { action: 'drag'; locator: Sided<Locator>; to: Sided<Locator> }
  | { action: 'dialog'; answer: DialogAnswer }
  | { action: 'script'; file: string }
  | {
      action: 'dblclick' | 'hover' | 'focus' | 'check' | 'uncheck' | 'scroll' | 'waitFor';
      locator: Sided<Locator>;
    }
  | { action: 'clickOutside'; /** Left out, it is whatever is open. */ of?: Sided<Locator> }
  | { action: 'back' | 'forward' | 'reload' }
  | { action: 'scrollPage'; to: 'top' | 'bottom' }
  | { action: 'fill'; locator: Sided<Locator>; text: string }
  | { action: 'select'; locator: Sided<Locator>; options: string[] }
  | { action: 'upload'; locator: Sided<Locator>; files: string[] }
  | { action: 'press'; keys: string[] }
  | { action: 'pause'; durationMs: number }
  | ({ action: 'expect' } & Expectation)
  | { action: 'snapshot'; name: string; of?: Sided<Locator> }
  | { action: 'submit'; form: FormQuery; values: Record<string, string>; mustSucceed?: true };

export type Step = Action & {
  /** In the scenario file. */
  line?: number;
  /** A template's steps with one name here are all left out where the reference lacks the first one's element. */
  optional?: string;
};

export const TEMPLATE_NAMES = ['login', 'navigation', 'search', 'form', 'crud', 'pagination'] as const;
export type TemplateName = (typeof TEMPLATE_NAMES)[number];

export interface Template {
  name: TemplateName;
  /** Where it starts. Left out, it is the first route that fits. */
  path?: string;
  values: Record<string, string>;
  /** It is left out, with a note, where no page fits. */
  ifItFits?: true;
}

export interface Flow {
  name: string;
  line?: number;
  as?: string;
  covers: string[];
  /** Empty for the scenario's first. */
  viewports: Viewport[];
  repeatable: boolean;
  visual: Partial<VisualSettings>;
  /** They come before the scenario's own. */
  mock?: NetworkMock[];
  /** Empty with a template. */
  steps: Step[];
  template?: Template;
}

export interface User {
  name: string;
  steps: Step[];
  cookies: Record<string, string>;
  /** By their names in lower case. `basic` is among them, as `authorization`. */
  headers: Record<string, string>;
  storage: WebStorage;
  saved?: SavedState;
}

export function describeLocator({ by, value, nth, near }: Locator): string {
  const what =
    by === 'css'
      ? value
      : by === 'purpose'
        ? `the ${value} control`
        : by === 'value'
          ? `the field with ${quote(value)}`
          : `${by} ${quote(value)}`;
  return `${what}${near === undefined ? '' : ` near ${quote(near)}`}${nth ? ` (number ${nth})` : ''}`;
}

/** A value is not told, since it may be a secret. */
function describeState({ has, wanted, locator }: ElementState, side: Side): string {
  const what =
    has === 'value' ? 'value of' : has === 'count' ? `count ${wanted} of` : wanted ? has : `un${has}`;
  return `${what} ${describeLocator(locator[side])}`;
}

function describeExpectation(
  { url, title, text, visible, hidden, states = [], download }: Expectation,
  side: Side,
): string {
  return [
    ...(url ? [`url ${url[side]}`] : []),
    ...(title === undefined ? [] : [`title ${quote(title)}`]),
    ...text.map((words) => `text ${quote(words)}`),
    ...visible.map((locator) => `visible ${describeLocator(locator[side])}`),
    ...hidden.map((locator) => `hidden ${describeLocator(locator[side])}`),
    ...states.map((state) => describeState(state, side)),
    ...(download === undefined ? [] : [`download ${quote(download)}`]),
  ].join(', ');
}

/** What a step types is never told: it may be a secret that is too short to be found and redacted. */
export function describeStep(step: Step, side: Side): string {
  switch (step.action) {
    case 'goto':
      return `goto ${step.path[side]}`;
    case 'back':
    case 'forward':
    case 'reload':
      return step.action;
    case 'click':
      return `click ${describeLocator(step.locator[side])}${step.at ? ` at ${step.at.x}, ${step.at.y}` : ''}`;
    case 'clickAt':
      return `click at ${step.at.x}, ${step.at.y}`;
    case 'drag':
      return `drag ${describeLocator(step.locator[side])} to ${describeLocator(step.to[side])}`;
    case 'dialog':
      return `dialog ${step.answer.accept ? 'accept' : 'dismiss'}`;
    case 'script':
      return `script ${step.file.replace(/.*[\\/]/, '')}`;
    case 'clickOutside':
      return `click outside${step.of ? ` ${describeLocator(step.of[side])}` : ''}`;
    case 'scrollPage':
      return `scroll ${step.to}`;
    case 'press':
      return `press ${step.keys.map((key) => (key === ' ' ? 'Space' : key)).join('+')}`;
    case 'pause':
      return `pause ${formatDuration(step.durationMs)}`;
    case 'expect':
      return `expect ${describeExpectation(step, side)}`;
    case 'snapshot':
      return `snapshot ${step.name}`;
    case 'submit':
      return `submit the ${step.form.kinds.length === 1 ? `${step.form.kinds.join()} ` : ''}form`;
    default:
      return `${step.action} ${describeLocator(step.locator[side])}`;
  }
}

export function locatorsOf(step: Step): Locator[] {
  const sided = [
    ...('locator' in step ? [step.locator] : []),
    ...('of' in step && step.of ? [step.of] : []),
    ...(step.action === 'drag' ? [step.to] : []),
    ...(step.action === 'expect'
      ? [...step.visible, ...step.hidden, ...(step.states ?? []).map(({ locator }) => locator)]
      : []),
  ];
  return sided.flatMap(({ source, target }) => [source, target]);
}
