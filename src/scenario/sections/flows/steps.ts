import { statSync } from 'node:fs';
import type { Action, ElementState, Locator, Point, Route, Sided, Step } from '../../../model/index.js';
import { LOCATOR_KINDS, onBothSides } from '../../../model/index.js';
import { listSome } from '../../../text/text.js';
import { pageIdentity } from '../../../url/url.js';
import type { Field } from '../../field.js';
import type { ClickAtInput, LocatorInput, SidedPathInput, StepExpectInput, StepInput } from '../../input.js';
import { didYouMean, shown } from '../../problems.js';
import { readDuration } from '../limits.js';

const ACTIONS = [
  'goto',
  'go',
  'click',
  'dblclick',
  'hover',
  'focus',
  'drag',
  'check',
  'uncheck',
  'scroll',
  'waitFor',
  'press',
  'pause',
  'fill',
  'select',
  'upload',
  'expect',
  'snapshot',
  'dialog',
  'script',
] as const;
const ACTIONS_WITH_VALUE = new Set(['fill', 'select', 'upload']);
const MAX_UPLOAD_BYTES = 50 * 1024 * 1024;

const KEYS = [
  ...'Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown Shift Control Alt Meta'.split(' '),
  ...['Up', 'Down', 'Left', 'Right'].map((way) => `Arrow${way}`),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];
const KEY_SPELLINGS = new Map([
  ...KEYS.flatMap((key) =>
    [key, key.replace('Arrow', '')].map((name): [string, string] => [name.toLowerCase(), key]),
  ),
  ...Object.entries({
    space: ' ',
    return: 'Enter',
    esc: 'Escape',
    del: 'Delete',
    ctrl: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    option: 'Alt',
  }),
]);

const names = (keys: readonly string[]): string =>
  listSome(
    keys.map((key) => `\`${key}\``),
    keys.length,
  );

export const isKey = (name: string): boolean => KEY_SPELLINGS.has(name.toLowerCase()) || /^[ -~]$/.test(name);

function readKeys(text: string, field: Field): string[] {
  const keys = text.split(/(?<=[^+\s])\s*\+\s*/);
  return keys.map((name) => {
    const key = KEY_SPELLINGS.get(name.toLowerCase().replace(/[\s_-]/g, '')) ?? name;
    if (!KEYS.includes(key) && !/^[ -~]$/.test(key))
      field.refuse(
        'is not a key',
        didYouMean(name, KEYS) ?? 'Name one such as Enter or Control+a. For text, use `fill`.',
      );
    return keys.length > 1 && key.length === 1 && !keys.some((other) => /shift/i.test(other))
      ? key.toLowerCase()
      : key;
  });
}

function readOneLocator(input: Omit<LocatorInput, 'source' | 'target'>, field: Field): Locator {
  const kinds = LOCATOR_KINDS.filter((kind) => input[kind] !== undefined);
  const [by = 'css'] = kinds;
  if (kinds.length > 1) field.refuse(`has ${names(kinds)}`, 'Keep one. To narrow it, add `near` or `nth`.');
  if (kinds.length === 0 && !LOCATOR_KINDS.some((kind) => field.at(kind).refused))
    field.refuse(
      'does not specify an element',
      'Give it a CSS selector, or a key such as `text`, `label` or `button`.',
    );
  return { by, value: input[by] ?? '', nth: input.nth, near: input.near };
}

function readLocator({ source, target, at, ...shared }: LocatorInput, field: Field): Sided<Locator> {
  if (at) field.at('at').refuse('cannot be used here', 'Only `click` takes it.');
  if (!source && !target)
    return onBothSides(field.at('source').refused ? { by: 'css', value: '' } : readOneLocator(shared, field));
  if (!source || !target)
    field
      .at(source ? 'target' : 'source')
      .refuse(`has no \`${source ? 'target' : 'source'}\``, 'Give a locator for each app.');
  const read = (input: typeof source, side: string): Locator =>
    input ? readOneLocator({ ...shared, ...input }, field.at(side)) : { by: 'css', value: '' };
  return { source: read(source, 'source'), target: read(target, 'target') };
}

export function readPath(text: string, field: Field): string {
  if (/^([a-z]+:\/\/|localhost:\d)/i.test(text))
    field.refuse('is a URL, not a path', "Write only what follows the app's URL, such as /cart.");
  return text.startsWith('/') ? text : `/${text.replace(/^\.(\/|$)/, '')}`;
}

/** A route that the migration renamed is opened under its old name on the source. */
function readSided(
  { path, source, target = path }: SidedPathInput,
  field: Field,
  routes: Route[],
  read: typeof readPath,
): Sided<string> {
  if (target === undefined && !field.at('path').refused)
    field.at('target').refuse('has no `target`', 'Give a path for each app.');
  const own = read(target ?? '/', field.at(path === undefined ? 'target' : 'path'));
  const renamed = routes.find(
    (route) => route.sourcePath && pageIdentity(route.path) === pageIdentity(own),
  )?.sourcePath;
  const onSource =
    source === undefined
      ? renamed && `${renamed}${/\?.*/.exec(own)?.[0] ?? ''}`
      : read(source, field.at('source'));
  return { target: own, source: onSource ?? own };
}

function readFile(path: string, field: Field): string {
  const file = field.resolvePath(path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    field.refuse(
      `is not an existing file${field.fromEnvironment ? '' : ` (${shown(file, 200)})`}`,
      'Paths are relative to the scenario file.',
    );
  else if (stats.size > MAX_UPLOAD_BYTES) field.refuse('is larger than 50 MB', 'Upload a smaller file.');
  return file;
}

function readPoint(
  { x, y, position = [x, y] }: Omit<ClickAtInput, 'position'> & { position?: (number | undefined)[] },
  field: Field,
): Point {
  const [left, top] = position;
  const isRefused = ['x', 'y', 'position', 'side'].some((key) => field.at(key).refused);
  if (!isRefused && (left === undefined || top === undefined || position.length > 2))
    field.refuse('is not a position', 'Write it like `{ x: 10, y: 20 }` or `[10, 20]`, or as `outside`.');
  return { x: left ?? 0, y: top ?? 0 };
}

/** `value` and `count` are of the element under `of`. `checked` and `focused` name their own, or say true or false of that one. */
function readStates({ of, value, count, ...flags }: StepExpectInput, field: Field): ElementState[] {
  const subject = of && readLocator(of, field.at('of'));
  function subjectOf(key: string): Sided<Locator> {
    if (!subject && !field.at('of').refused)
      field
        .at(key)
        .refuse(
          'needs `of`',
          `Write it like \`{ ${key}: ${{ value: 'Ada', count: 3 }[key] ?? true}, of: { label: Name } }\`.`,
        );
    return subject ?? onBothSides({ by: 'css', value: '' });
  }
  const states: ElementState[] = [
    ...(value === undefined ? [] : [{ has: 'value' as const, wanted: value, locator: subjectOf('value') }]),
    ...(count === undefined ? [] : [{ has: 'count' as const, wanted: count, locator: subjectOf('count') }]),
    ...(['checked', 'focused'] as const).flatMap((has) =>
      (flags[has] ?? []).map((one, index) =>
        /^(true|false)$/i.test(one.css ?? '')
          ? { has, wanted: one.css?.toLowerCase() === 'true', locator: subjectOf(has) }
          : { has, wanted: true, locator: readLocator(one, field.at(has, index)) },
      ),
    ),
  ];
  if (
    subject &&
    !states.some(({ locator }) => locator === subject) &&
    !['value', 'count'].some((key) => field.at(key).refused)
  )
    field.at('of').refuse('has nothing to assert', 'Add `value`, `count`, `checked` or `focused`.');
  return states;
}

function readAction(
  action: (typeof ACTIONS)[number],
  input: StepInput,
  step: Field,
  routes: Route[],
): Action {
  const field = step.at(action);
  const values = input.with ?? [];
  switch (action) {
    case 'goto':
      return { action, path: readSided(input.goto ?? {}, field, routes, readPath) };
    case 'go':
      return { action: input.go ?? 'back' };
    case 'click': {
      const { at = input.at, ...element } = input.click ?? {};
      if (!at) return { action, locator: readLocator(element, field) };
      const locator = Object.keys(element).length > 0 ? readLocator(element, field) : undefined;
      if (at.side) return { action: 'clickOutside', of: locator };
      const point = readPoint(at, input.click?.at ? field.at('at') : step.at('at'));
      return locator ? { action, locator, at: point } : { action: 'clickAt', at: point };
    }
    case 'drag':
      if (!input.to)
        step.at('to').refuse('has no `to`', 'Write it like `{ drag: { text: Milk }, to: { text: Bread } }`.');
      return {
        action,
        locator: readLocator(input.drag ?? {}, field),
        to: readLocator(input.to ?? { css: '' }, step.at('to')),
      };
    case 'dialog': {
      const { answer = 'accept', text } = input.dialog ?? {};
      if (answer === 'dismiss' && text !== undefined)
        field.at('text').refuse('cannot be used with `dismiss`', 'Remove one of them.');
      return { action, answer: { accept: answer === 'accept', text } };
    }
    case 'script':
      return { action, file: readFile(input.script ?? '', field) };
    case 'press':
      return { action, keys: readKeys(input.press ?? '', field) };
    case 'pause':
      return { action, durationMs: readDuration(input.pause ?? '', field) };
    case 'snapshot':
      return { action, name: input.snapshot ?? '', of: input.of && readLocator(input.of, step.at('of')) };
    case 'expect': {
      const { url, title, text = [], visible = [], hidden = [], download } = input.expect ?? {};
      const states = readStates(input.expect ?? {}, field);
      const keys = [
        'url',
        'title',
        'text',
        'visible',
        'hidden',
        'value',
        'count',
        'checked',
        'focused',
        'download',
      ];
      if (
        !url &&
        title === undefined &&
        download === undefined &&
        text.length + visible.length + hidden.length + states.length === 0 &&
        ![...keys, 'of'].some((key) => field.at(key).refused)
      )
        field.refuse('has no assertion', `Give it one of ${names(keys)}.`);
      const locators = (inputs: LocatorInput[], key: string): Sided<Locator>[] =>
        inputs.map((one, index) => readLocator(one, field.at(key, index)));
      const readUrl: typeof readPath = (words, at) =>
        /^[a-z]+:\/\//i.test(words) ? readPath(words, at) : words;
      return {
        action,
        title,
        text,
        url: url && readSided(url, field.at('url'), routes, readUrl),
        visible: locators(visible, 'visible'),
        hidden: locators(hidden, 'hidden'),
        ...(states.length > 0 && { states }),
        download,
      };
    }
    default:
  }
  const locator = readLocator(input[action] ?? {}, field);
  const { by, value } = locator.target;
  if (action === 'scroll' && by === 'css' && (value === 'top' || value === 'bottom'))
    return { action: 'scrollPage', to: value };
  if (action === 'fill' && values.length > 1)
    step.at('with').refuse('is a list, not text', 'Quote a value that starts with [.');
  if (action === 'fill') return { action, locator, text: values[0] ?? '' };
  if (action === 'select') return { action, locator, options: values };
  if (action === 'upload')
    return { action, locator, files: values.map((path, index) => readFile(path, step.at('with', index))) };
  return { action, locator };
}

function readStep(input: StepInput, field: Field, routes: Route[]): Step[] {
  const actions = ACTIONS.filter((name) => input[name] !== undefined);
  const [action] = actions;
  if (actions.length > 1)
    field.refuse(`has ${names(actions)}`, 'Make each a separate step, starting with "- ".');
  if (!action) {
    if (!ACTIONS.some((name) => field.at(name).refused))
      field.refuse('has no action', `Give it one of ${names(ACTIONS)}.`);
    return [];
  }
  if (ACTIONS_WITH_VALUE.has(action) && !input.with)
    field
      .at('with')
      .refuse('has no `with`', `Write it like \`{ ${action}: { label: Name }, with: value }\`.`);
  if (!ACTIONS_WITH_VALUE.has(action) && input.with)
    field
      .at('with')
      .refuse(`cannot be used with \`${action}\``, 'Only `fill`, `select` and `upload` take it.');
  for (const [key, owner] of [
    ['at', 'click'],
    ['to', 'drag'],
    ['of', 'snapshot'],
  ] as const) {
    const fix =
      key === 'of' && action === 'expect' ? 'Put it inside `expect`.' : `Only \`${owner}\` takes it.`;
    if (input[key] && action !== owner) field.at(key).refuse(`cannot be used with \`${action}\``, fix);
  }
  return [{ ...readAction(action, input, field, routes), line: field.position()?.line }];
}

/** Steps that do not start with a `goto` start at the home page. */
export function readSteps(inputs: StepInput[] = [], field: Field, routes: Route[]): Step[] {
  const snapshots = new Set<string>();
  const steps = inputs.flatMap((input, index) => {
    if (input.snapshot !== undefined && snapshots.has(input.snapshot))
      field.at(index, 'snapshot').refuse('is the name of an earlier snapshot', 'Use a unique name.');
    if (input.snapshot !== undefined) snapshots.add(input.snapshot);
    return readStep(input, field.at(index), routes);
  });
  const [first] = steps;
  return !first || first.action === 'goto'
    ? steps
    : [{ action: 'goto', path: onBothSides('/'), line: first.line }, ...steps];
}
