// Puts values into fields, where keys and clicks cannot.
import type { Obstacle, UploadedFile, Widget } from '../../model/flow/flow-agent.js';
import { oneLine, quote } from '../../text/text.js';
import { describeElement, FIELDS, wordRanker } from './names.js';
import { isDisabled, scrollToElement } from './pointer.js';
import { allElements } from './visible-text.js';

/** How these take keys depends on the engine and the locale. */
const PICKED = /^(date|time|datetime-local|month|week|color|range)$/;
const MAX_TYPED = 300;
const WIDGETS = '[role=combobox], [role=listbox], [aria-haspopup=listbox]';
const CHECKABLE = 'input[type=checkbox], input[type=radio], [aria-checked]';

/** The field that is meant, where a locator names its label or a wrapper. */
function fieldOf(element: Element, selector: string): Element | undefined {
  const control = element.closest('label')?.control;
  if (element.matches(selector)) return element;
  if (control?.matches(selector)) return control;
  const inside = allElements(element).filter((inner) => inner.matches(selector));
  return inside.length === 1 ? inside[0] : undefined;
}

const isNo = (element: Element, what: string): Obstacle => ({
  obstacle: `is ${describeElement(element)}, not ${what}`,
  lasting: true,
});

function announce(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

export function isChecked(element: Element): boolean | Obstacle {
  const box = fieldOf(element, CHECKABLE);
  if (!box) return isNo(element, 'a checkbox or a radio button');
  return box instanceof HTMLInputElement ? box.checked : box.getAttribute('aria-checked') === 'true';
}

/** A wrapper or a label stands for its field. */
export function hasFocus(element: Element): boolean {
  const { activeElement } = element.getRootNode() as Document;
  return activeElement !== null && (activeElement === element || activeElement === fieldOf(element, FIELDS));
}

export function focus(element: Element): true | Obstacle {
  scrollToElement(element, 'nearest');
  for (const one of [element, fieldOf(element, FIELDS)]) {
    (one as HTMLElement | undefined)?.focus();
    if (hasFocus(element)) return true;
  }
  return { obstacle: isDisabled(element) ? 'is disabled' : 'does not take the focus' };
}

export function valuesOf(element: Element): { values: string[]; isPassword: boolean } | Obstacle {
  const field = fieldOf(element, `${FIELDS}, output, progress, meter, [aria-valuenow], ${WIDGETS}`);
  if (!field) return isNo(element, 'a field');
  const options = field instanceof HTMLSelectElement ? [...field.selectedOptions] : undefined;
  const values = options
    ? [options.map(({ label }) => label).join(', '), options.map(({ value }) => value).join(', ')]
    : 'value' in field && field.localName !== 'button'
      ? [String(field.value)]
      : [field.getAttribute('aria-valuenow') ?? oneLine(field.textContent)];
  return { values, isPassword: field.matches('[type=password]') };
}

export function beginFill(
  element: Element,
  text: string,
  secret: boolean,
): { entered: boolean; password: boolean } | Obstacle {
  const field = fieldOf(element, FIELDS) as HTMLInputElement | undefined;
  // Other tools' recordings set a select as they set any field.
  if (field?.matches('select')) {
    const chosen = select(field, [text]);
    return chosen === true ? { entered: true, password: false } : (chosen as Obstacle);
  }
  if (!field || field.matches('[type=checkbox], [type=radio], [type=file], [type=submit], [type=button]'))
    return isNo(field ?? element, 'a field that takes text');
  if (isDisabled(field)) return { obstacle: 'is disabled' };
  scrollToElement(field, 'nearest');
  field.focus();
  if (field.readOnly) return { obstacle: 'is read-only' };
  if ((field.getRootNode() as Document).activeElement !== field)
    return { obstacle: 'does not take the focus' };
  const password = field.type === 'password';
  if (secret && !password) field.style.setProperty('-webkit-text-security', 'disc');

  if (PICKED.test(field.type)) {
    // Through the prototype, since React ignores a value that is set on the element.
    Reflect.set(HTMLInputElement.prototype, 'value', text, field);
    if (field.value !== text.toLowerCase() && field.value !== text)
      return { obstacle: `is a ${field.type} field, which refuses the value`, lasting: true };
    announce(field);
    return { entered: true, password };
  }
  if (field.isContentEditable) getSelection()?.selectAllChildren(field);
  else field.select();
  // As keys, a line break would submit the form and a tab would leave the field.
  const entered = text.length > MAX_TYPED || /[\t\r\n]/.test(text);
  if (entered) document.execCommand('insertText', false, text);
  return { entered, password };
}

function widgetOf(element: Element): Widget | Obstacle {
  const widget = fieldOf(element, WIDGETS) ?? element.closest(WIDGETS);
  if (!widget) return isNo(element, 'a select element, a combobox or a listbox');
  if (isDisabled(widget)) return { obstacle: 'is disabled' };
  return {
    isOpen: widget.matches('[role=listbox], [aria-expanded=true]'),
    takesText: fieldOf(element, 'input:read-write:not([aria-hidden=true])') !== undefined,
  };
}

export function select(element: Element, wanted: string[]): true | Widget | Obstacle {
  const field = fieldOf(element, 'select') as HTMLSelectElement | undefined;
  if (!field) return widgetOf(element);
  if (isDisabled(field)) return { obstacle: 'is disabled' };
  if (wanted.length > 1 && !field.multiple) return { obstacle: 'takes one option alone', lasting: true };
  const options = [...field.options].filter((option) => !option.disabled);
  const chosen: HTMLOptionElement[] = [];
  for (const words of wanted) {
    const rank = wordRanker(words, 'words');
    const option =
      options.find(({ label }) => rank(label) === 0) ??
      options.find(({ value }) => value === words) ??
      options.find(({ label }) => rank(label) === 1);
    if (!option)
      return {
        obstacle: `has no option ${quote(words)}`,
        candidates: options.slice(0, 8).map(({ label }) => quote(label)),
      };
    chosen.push(option);
  }
  scrollToElement(field, 'nearest');
  field.focus();
  for (const option of field.options) option.selected = chosen.includes(option);
  announce(field);
  return true;
}

export function upload(element: Element, files: UploadedFile[]): true | Obstacle {
  const field = fieldOf(element, 'input[type=file]') as HTMLInputElement | undefined;
  if (!field) return isNo(element, 'a file input');
  if (isDisabled(field)) return { obstacle: 'is disabled' };
  if (files.length > 1 && !field.multiple) return { obstacle: 'takes one file alone', lasting: true };
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    transfer.items.add(new File([bytes], name, { type }));
  }
  field.files = transfer.files;
  announce(field);
  return true;
}
