// Lists the forms that a visitor could fill in, and reads how the page took one.
import type { FillableField, FillableForm, FormSignals } from '../../model/page/form.js';
import { oneLine, truncate } from '../../text/text.js';
import { native } from '../natives.js';
import { namesOf } from './names.js';
import { allElements, ancestorsOf, isDrawn, isFaded, linesOf, textReader } from './visible-text.js';

const FILLABLE =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea';
const BUTTONS = 'button, input[type=submit], input[type=image], input[type=button], [role=button]';
const NOT_SUBMIT = /^(cancel|reset|clear|back|close|show|hide)\b/i;
const STYLED_AS_ERROR = '[class*=error i], [class*=invalid i], [class*=danger i], [id*=error i]';
/** How far above a field with no form its button may be. */
const LOOSE_LEVELS = 3;

interface Group {
  box: Element;
  fields: HTMLInputElement[];
  button?: Element;
}

let listed: Group[] = [];
let refused: Element[] = [];

function canFill(field: HTMLInputElement): boolean {
  if (field.matches(':disabled') || field.readOnly || field.closest('[aria-hidden=true]')) return false;
  // A trap for robots stands off the page.
  const shown = [field, ...(field.labels ?? [])].filter(
    (part) => isDrawn(part) && part.getBoundingClientRect().right > 0,
  );
  return /^(checkbox|radio|file)$/.test(field.type)
    ? shown.length > 0
    : shown.includes(field) && !isFaded(field);
}

function buttonOf(box: Element): Element | undefined {
  const all = box instanceof HTMLFormElement ? [...allElements(box), ...box.elements] : allElements(box);
  const buttons = all.filter((element) => element.matches(BUTTONS) && isDrawn(element));
  const forward = buttons.filter((button) => !NOT_SUBMIT.test(namesOf(button)[0] ?? ''));
  return (
    forward.find((button) => /^(submit|image)$/.test((button as HTMLButtonElement).type)) ?? forward.at(-1)
  );
}

function boxOf(field: HTMLInputElement): Element {
  const ancestors = ancestorsOf(field);
  const near = ancestors.slice(1, LOOSE_LEVELS + 1);
  // The buttons of a list beside a field belong to its items.
  const end = near.findIndex((box) => box.matches('body, :has(li, tr, form)'));
  return (
    field.form ??
    ancestors.find((box) => box.matches('form, search, [role=form], [role=search]')) ??
    near.slice(0, end < 0 ? undefined : end).find(buttonOf) ??
    field
  );
}

function describeField(field: HTMLInputElement): FillableField {
  const options = field instanceof HTMLSelectElement ? [...(field as HTMLSelectElement).options] : undefined;
  const length = (name: string): number | undefined => Number(field.getAttribute(name)) || undefined;
  return {
    type: field.localName === 'input' ? field.type : field.localName,
    name: field.name || field.id,
    label: truncate(namesOf(field)[0] ?? '', 80),
    autocomplete: field.getAttribute('autocomplete') ?? '',
    required: field.required || field.getAttribute('aria-required') === 'true',
    filled: /^(checkbox|radio)$/.test(field.type) ? field.checked : field.value !== '',
    min: field.min || undefined,
    max: field.max || undefined,
    minLength: length('minlength'),
    maxLength: length('maxlength'),
    options: options?.filter(({ value, disabled }) => value !== '' && !disabled).map(({ label }) => label),
  };
}

function describeForm({ box, fields, button }: Group): FillableForm {
  // By attribute, since a field named `action` or `id` takes the place of the form's own property.
  const attribute = (name: string): string =>
    button?.getAttribute(`form${name}`) ?? box.getAttribute(name) ?? '';
  const heading = box.querySelector('h1, h2, h3, legend')?.textContent ?? '';
  return {
    method: attribute('method').toUpperCase() || 'GET',
    action: URL.canParse(attribute('action'), document.baseURI)
      ? new URL(attribute('action'), document.baseURI).href
      : location.href,
    hints: oneLine(
      [
        box.localName,
        ...['id', 'class', 'name', 'role', 'aria-label'].map((name) => box.getAttribute(name) ?? ''),
        heading,
      ].join(' '),
    ),
    loose: !(box instanceof HTMLFormElement),
    fields: fields.map(describeField),
    button: button && (namesOf(button)[0] ?? ''),
    buttonDisabled: button?.matches(':disabled, [aria-disabled=true]') ?? false,
  };
}

const noteRefusal = ({ target }: Event): void => void refused.push(target as Element);

export function listForms(): FillableForm[] {
  native.addEventListener('invalid', noteRefusal, true);
  refused = [];
  const groups = new Map<Element, Group>();
  for (const field of allElements() as HTMLInputElement[]) {
    if (!field.matches(FILLABLE) || !canFill(field)) continue;
    const box = boxOf(field);
    if (!groups.has(box)) groups.set(box, { box, fields: [], button: buttonOf(box) });
    groups.get(box)?.fields.push(field);
  }
  listed = [...groups.values()];
  return listed.map(describeForm);
}

/** `0.2` is the third field of the first form that was listed, and `0.button` its button. */
export function formPart(address: string): Element | undefined {
  const [form, part] = address.split('.');
  const group = listed[Number(form)];
  return part === 'button' ? group?.button : group?.fields[Number(part)];
}

export function formSignals(): FormSignals {
  const read = textReader();
  const shown = (selector: string): Element[] =>
    allElements().filter((element) => element.matches(selector) && isDrawn(element) && !isFaded(element));
  const marked = shown(`:is(${FILLABLE}):is([aria-invalid=true], .is-invalid, .invalid, .error)`);
  return {
    lines: linesOf(read(document.documentElement)),
    alerts: shown(
      `:is([role=alert], [role=status], [aria-live], ${STYLED_AS_ERROR}):not(:has(input, select, textarea))`,
    )
      .map((element) => ({
        text: truncate(oneLine(read(element)), 200),
        styledAsError: element.matches(STYLED_AS_ERROR),
      }))
      .filter(({ text }) => text !== ''),
    invalidFields: [...new Set([...refused, ...marked])].map(
      (field) => namesOf(field)[0] ?? field.getAttribute('name') ?? field.localName,
    ),
  };
}
