// Which controls are operated, in what order, and by which steps.
import type { ExploredAction, Control, Effect, Locator, Outline, Sided, Step } from '../../model/index.js';
import { closest, onBothSides, TEXT } from '../../model/index.js';
import { isDestructiveControl } from '../../text/destructive.js';
import { quote } from '../../text/text.js';
import { isDestructiveAddress } from '../../url/safe-request.js';
import { groupBy } from '../../util/group-by.js';

/** It does nothing, or submits a form, and so is no control. */
export const INERT = 'No script listens to it.';

/** Why a control is left out. */
export const REASONS = {
  destructive: 'It may sign out, delete or pay.',
  excluded: '`checks.explore` leaves it out.',
  alike: 'Two others like it stand for it.',
  limit: (limit: number): string =>
    `The page has more than the ${limit} controls of \`checks.explore.limit\`.`,
  unpaired: 'The target has no counterpart for it.',
  unusable: (failure: string): string => `It could not be operated: ${failure}.`,
  unapproved: 'The baseline does not have its effect. `uiv approve` adds it.',
} as const;

/** Every other kind is clicked. These do not act by themselves, whatever they are called. */
const VERBS: Partial<Record<string, string>> = {
  select: 'select',
  field: 'fill',
  suggest: 'fill',
  pane: 'scroll',
  hover: 'hover',
};

const optionOf = ({ options = [] }: Control): string | undefined =>
  options.find((label) => !isDestructiveControl(label));

/** `twin` is the other app's control of that name. */
export function reasonToLeave(control: Control, twin: Control | undefined): string | undefined {
  const { kind, words, href = '', options = [] } = control;
  if (control.excluded) return REASONS.excluded;
  if (![control, twin].some((one) => one?.isNative ?? one?.script !== undefined)) return INERT;
  const leadsToHarm =
    href.startsWith('/') && !href.includes('#') && isDestructiveAddress(`http://app${href}`);
  if (leadsToHarm || (!VERBS[kind] && isDestructiveControl(words))) return REASONS.destructive;
  if (kind === 'select' && optionOf(control) === undefined)
    return options.length > 0 ? REASONS.destructive : REASONS.unusable('it has no other option');
  return undefined;
}

/** One of each kind comes before a second, and the second sample of a row after all the first. */
export function inTurns<Item extends { control: Control }>(items: Item[]): Item[] {
  const turns = new Map(
    [...groupBy(items, ({ control }) => `${control.kind} ${control.isSecond}`).values()].flatMap((same) =>
      same.map((item, turn) => [item, turn + (item.control.isSecond ? items.length : 0)] as const),
    ),
  );
  return items.toSorted((a, b) => (turns.get(a) ?? 0) - (turns.get(b) ?? 0));
}

/** A word of the page's own rows, so that a filter keeps some of them. */
function searchWord(outline: Outline): string {
  const isIn = (index: number, roles: RegExp): boolean =>
    closest(outline, index, ({ role = '' }) => roles.test(role)) !== undefined;
  for (const [index, { tag, text = '' }] of outline.nodes.entries()) {
    const word = tag === TEXT ? /\p{L}{4,20}/u.exec(text)?.[0] : undefined;
    if (word && isIn(index, /^(cell|listitem)$/) && !isIn(index, /^(navigation|banner|contentinfo)$/))
      return word;
  }
  return 'test';
}

const ENTER: Step = { action: 'press', keys: ['Enter'] };
export const ESCAPE: Step = { action: 'press', keys: ['Escape'] };

function stepsFor(control: Control, locator: Sided<Locator>, outline: Outline): Step[] {
  const { kind } = control;
  if (kind === 'select') return [{ action: 'select', locator, options: [optionOf(control) ?? ''] }];
  if (kind === 'pane') return [{ action: 'scroll', locator }];
  if (kind === 'hover') return [{ action: 'hover', locator }];
  // Few suggestions hold a whole word of the page.
  if (kind === 'suggest') return [{ action: 'fill', locator, text: 'a' }];
  return kind === 'field'
    ? [{ action: 'fill', locator, text: searchWord(outline) }, ENTER]
    : [{ action: 'click', locator }];
}

/** It is the same in every run, and so names the action in a baseline. */
export function labelOf(control: Control): string {
  const { kind, name } = control;
  if (kind === 'select') return `select ${quote(optionOf(control) ?? '', 40)} in ${name}`;
  return `${VERBS[kind] ?? 'click'} ${name}`;
}

const after = (
  parent: ExploredAction | undefined,
  label: string,
  steps: Step[],
): Pick<ExploredAction, 'labels' | 'steps'> => ({
  labels: [...(parent?.labels ?? []), label],
  steps: [...(parent?.steps ?? []), steps],
});

export function actionOn(
  control: Control,
  locator: Sided<Locator>,
  outline: Outline,
  parent?: ExploredAction,
): ExploredAction {
  const [label, steps] = [labelOf(control), stepsFor(control, locator, outline)];
  return {
    // The pointer leaves the page after each action, so a hover and what it brings out are one.
    ...(parent?.hovers
      ? {
          labels: parent.labels.with(-1, label),
          steps: parent.steps.with(-1, [...(parent.steps.at(-1) ?? []), ...steps]),
        }
      : after(parent, label, steps)),
    subject: control.name,
    script: control.script,
    pane: control.kind === 'pane' ? locator : undefined,
    hovers: control.kind === 'hover' || undefined,
  };
}

/** Scrolls to the last row that both apps draw alike, so that the first one in which they differ is in view. */
export function toRow(
  action: ExploredAction,
  [rows = [], others = rows]: (string[] | undefined)[],
): ExploredAction {
  const differing = rows.findIndex((row, index) => row !== others[index]);
  const value = rows[(differing < 0 ? rows.length : differing) - 1];
  if (value === undefined) return action;
  const locator = onBothSides<Locator>({ by: 'text', value });
  return { ...action, steps: action.steps.with(-1, [{ action: 'scroll', locator }]) };
}

/** The ways in which a visitor leaves what an action led to. Escape follows the click, as the likelier to restore the page. */
export function dismissalsOf(
  parent: ExploredAction,
  { opensLayer, grewHistory, leaves }: Effect,
): ExploredAction[] {
  const dismissal = (subject: string, label: string, step: Step): ExploredAction => ({
    ...after(parent, label, [step]),
    subject,
    dismisses: true,
  });
  return [
    ...(opensLayer && !leaves
      ? [
          dismissal('A click outside', 'click outside', { action: 'clickOutside' }),
          dismissal('Escape', 'press Escape', ESCAPE),
        ]
      : []),
    ...(grewHistory ? [dismissal('Back', 'back', { action: 'back' })] : []),
  ];
}
