// Selecting findings, and what becomes of them: `uiv review` takes the decision, and a file gives the command.
import type { Decision, DecisionReply } from '../../model/report/review.js';
import { shellQuote } from '../../text/shell.js';
import { hasWords, plural } from '../../text/text.js';
import { chosen } from './address.js';
import { currentItem, moveTo, shownItems } from './cursor.js';
import { unpack } from './deferred.js';
import { all, on, one } from './dom.js';

const bar = one<HTMLFormElement>('#decisions');
const reason = one<HTMLInputElement>('#decisions [name=reason]');
const isServed = bar?.dataset.run !== undefined;

/** The ids of each acceptance made on this page, the latest last. */
const undoable: string[][] = [];
let onReplaced = (): void => {};

const idsIn = (list = ''): string[] => list.split(' ').filter(Boolean);
const picked = (): HTMLInputElement[] => all('.pick:checked');
const pickOf = (item: Element | undefined): HTMLInputElement | null =>
  item?.parentElement ? one(':scope > .pick', item.parentElement) : null;

function say(text: string, isError = false): void {
  one('#decisions [role=status]')?.replaceChildren(isError ? '' : text);
  one('#decisions [role=alert]')?.replaceChildren(isError ? text : '');
}

function showSelection(): void {
  if (!bar) return;
  const boxes = picked();
  bar.hidden = !isServed && boxes.length === 0;
  for (const part of all('.with-selection', bar)) part.hidden = boxes.length === 0;
  one('.selected', bar)?.replaceChildren(`${plural(boxes.length, 'finding')} selected`);
  const flags = boxes.flatMap(({ value }) => idsIn(value)).map((id) => `--finding ${id}`);
  const text = reason?.value.trim() || '...';
  // With a space, a reason that starts with a dash would be read as a flag.
  const given = `--reason${text.startsWith('-') ? '=' : ' '}${text === '...' ? '"..."' : shellQuote(text)}`;
  one('.command code', bar)?.replaceChildren([bar.dataset.command, ...flags, given].join(' '));
}

function select(boxes: (HTMLInputElement | null)[], checked: boolean): void {
  for (const box of boxes) if (box) box.checked = checked;
  showSelection();
}

export function toggleCurrent(): void {
  const box = pickOf(currentItem());
  select([box], !box?.checked);
}

export function toggleShown(root: ParentNode = document): void {
  const boxes = shownItems(root).flatMap((item) => pickOf(item) ?? []);
  select(boxes, !boxes.every(({ checked }) => checked));
}

/** The last reason stays in the field, selected: Enter takes it again, and typing replaces it. */
export function askForReason(): void {
  if (picked().length === 0) select([pickOf(currentItem())], true);
  if (picked().length === 0)
    return say(
      currentItem()?.matches('.finding') ? 'This finding cannot be accepted.' : 'Select a finding first.',
    );
  reason?.focus({ preventScroll: true });
  reason?.select();
}

/** Takes the new report's content, and keeps open and selected what was. */
function replaceContent(html: string): void {
  const next = document.createElement('div');
  next.innerHTML = html;
  const before = new Map(all<HTMLDetailsElement>('.item[id]').map((item) => [item.id, item]));
  for (const item of all<HTMLDetailsElement>('.item[id]', next)) {
    const [old, box] = [before.get(item.id), pickOf(item)];
    if (!old || (item.matches('.finding') && old.dataset.status !== item.dataset.status)) continue;
    if (old.open) unpack(item);
    item.open = old.open;
    item.classList.toggle('current', old.classList.contains('current'));
    if (box) box.checked = pickOf(old)?.checked ?? false;
  }
  for (const selector of ['title', '.top nav', 'main', '#decisions .standing']) {
    const part = one(selector, next);
    if (part) one(selector)?.replaceWith(part);
  }
  Object.assign(bar?.dataset ?? {}, { run: one('#decisions', next)?.dataset.run });
  onReplaced();
  showSelection();
}

async function post(decision: Decision): Promise<DecisionReply> {
  try {
    const response = await fetch('decisions', {
      method: 'POST',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${chosen('token')}` },
      body: JSON.stringify({ ...decision, run: bar?.dataset.run }),
    });
    return (await response.json()) as DecisionReply;
  } catch {
    return {
      error: '`uiv review` does not answer, so this was not saved. Start it again, and open its new address.',
    };
  }
}

/** A key that is pressed ahead for the next finding must not land in the reason. */
function setBusy(isBusy: boolean): void {
  bar?.setAttribute('aria-busy', String(isBusy));
  reason?.toggleAttribute('readonly', isBusy);
}

/** After a failure the selection and the reason stay, for another try. */
async function decide(decision: Decision): Promise<boolean> {
  if (bar?.ariaBusy === 'true') return false;
  setBusy(true);
  say('Saving…');
  let reply = await post(decision);
  if (reply.question && confirm(reply.question)) reply = await post({ ...decision, confirmed: true });
  if (reply.html) replaceContent(reply.html);
  say(reply.error ?? reply.done ?? 'Nothing was changed.', reply.error !== undefined);
  setBusy(false);
  return reply.done !== undefined;
}

const itemsWith = (ids: string[]): HTMLElement[] =>
  ids.flatMap((id) => document.getElementById(id) ?? []).filter(({ hidden }) => !hidden);

async function acceptPicked(): Promise<void> {
  const text = reason?.value.trim() ?? '';
  if (!hasWords(text)) return say('Say why this is intended.', true);
  const ids = picked().flatMap(({ value }) => idsIn(value));
  const open = shownItems().filter(pickOf);
  const at = open.findIndex((item) => pickOf(item)?.checked);
  const onwards = [...open.slice(at), ...open.slice(0, at)].map(({ id }) => id);
  if (!(await decide({ action: 'accept', ids, reason: text }))) return;
  undoable.push(ids);
  const next = itemsWith(onwards).find(pickOf);
  if (next) moveTo(next);
  else scrollTo(0, 0);
}

async function takeBack(ids: string[] | undefined, item?: Element | null): Promise<void> {
  if (!ids) return say('There is nothing to take back.');
  if (!(await decide({ action: 'take-back', ids }))) return;
  undoable.splice(
    0,
    Infinity,
    ...undoable.map((some) => some.filter((id) => !ids.includes(id))).filter((some) => some.length > 0),
  );
  moveTo(itemsWith([item?.id ?? '', ...ids.map((id) => `finding-${id}`)])[0]);
}

/** The current finding's acceptance, or else the last one made here. */
export function undo(): void {
  const item = currentItem();
  const own = item && one('[data-take-back]', item)?.dataset.takeBack;
  if (isServed) void (own ? takeBack(idsIn(own), item) : takeBack(undoable.at(-1)));
}

async function approve({ dataset }: HTMLElement): Promise<void> {
  const id = dataset.approve && currentItem()?.id;
  const pages = dataset.approve ? [Number(dataset.approve)] : undefined;
  if (!pages && !confirm('Make every page of this run the baseline?')) return;
  if (await decide({ action: 'approve', pages })) return id ? moveTo(itemsWith([id])[0]) : scrollTo(0, 0);
}

export function approveCurrent(): void {
  const item = currentItem();
  const button = item && one('[data-approve]', item);
  if (button) void approve(button);
  else if (isServed) say('Move to a page that differs from its baseline first.');
}

/** `prepare` readies new content, as it did the first. */
export function enableDecisions(prepare: () => void): void {
  onReplaced = prepare;
  on('input', '.pick, #decisions', showSelection);
  on('click', '[data-select-shown]', (button) => toggleShown(button.closest('.group') ?? document));
  on('click', '[data-unselect]', () => {
    select(picked(), false);
    one('.item.current summary')?.focus({ preventScroll: true });
  });
  on('click', '[data-accept]', (button) => {
    select([pickOf(button.closest('.item') ?? undefined)], true);
    askForReason();
  });
  on(
    'click',
    '[data-take-back]',
    (button) => void takeBack(idsIn(button.dataset.takeBack), button.closest('.item')),
  );
  on('click', '[data-approve]', (button) => void approve(button));
  on('submit', '#decisions', (form, event) => {
    event.preventDefault();
    if (isServed) void acceptPicked();
    else one('.command button', form)?.click();
  });
  showSelection();
}
