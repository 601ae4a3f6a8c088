import type { FormField, FormRecord } from '../../model/page/page-parts.js';
import { oneLine, truncate } from '../../text/text.js';
import { appRelative } from '../../url/url.js';
import { frameDocument, queryAll } from '../roots.js';
import { type LiveOutline, nodeIndexes } from './outline.js';
import { givenName } from './semantics.js';

const FIELDS = 'input, select, textarea';
const MAX_FIELDS = 1000;
const MAX_CHOICES = 300;
const FLAGS = /^(required|multiple|disabled|readonly)$/;

function attributes(element: Element, names: string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) =>
      element.hasAttribute(name)
        ? [[name, FLAGS.test(name) ? '' : truncate(element.getAttribute(name) ?? '', 200)]]
        : [],
    ),
  );
}

function readField(field: HTMLInputElement, node: number | undefined): FormField {
  const isBox = field.type === 'checkbox' || field.type === 'radio';
  const options =
    field.localName === 'select'
      ? [...(field as Element as HTMLSelectElement).options].slice(0, MAX_CHOICES)
      : undefined;
  return {
    node,
    name: field.getAttribute('name') || undefined,
    type: field.localName === 'input' ? field.type : field.localName,
    label: truncate(givenName(field) ?? field.placeholder ?? '', 60) || undefined,
    constraints: attributes(field, [
      'required',
      'pattern',
      'min',
      'max',
      'step',
      'minlength',
      'maxlength',
      'accept',
      'multiple',
    ]),
    state: {
      ...attributes(field, ['readonly']),
      ...(field.matches(':disabled') && { disabled: '' }),
      ...(isBox && field.checked && { checked: field.type === 'radio' ? field.value : '' }),
    },
    hints: attributes(field, ['placeholder', 'autocomplete', 'inputmode']),
    choices:
      options?.map(({ value, label }) => (oneLine(label) === value ? value : `${oneLine(label)}=${value}`)) ??
      (isBox && field.name ? [field.value] : undefined),
  };
}

/** Boxes that share a name are one field with several choices. */
function addField(form: FormRecord, field: FormField): void {
  const group =
    field.name && /radio|checkbox/.test(field.type)
      ? form.fields.find(({ name, type }) => name === field.name && type === field.type)
      : undefined;
  if (!group) return void form.fields.push(field);
  group.choices?.push(...(field.choices ?? []));
  Object.assign(group.state, field.state);
}

export function readForms(outline: LiveOutline, appUrl: string): FormRecord[] {
  const framed = queryAll('iframe').flatMap((frame) => [
    ...(frameDocument(frame)?.querySelectorAll<HTMLInputElement>(FIELDS) ?? []),
  ]);
  const fields = [...queryAll<HTMLInputElement>(FIELDS), ...framed].filter(
    ({ type }) => !/^(submit|button|reset|image)$/.test(type),
  );
  const forms = new Map<HTMLFormElement | null, FormRecord>();
  for (const field of fields.slice(0, MAX_FIELDS)) {
    const { form } = field;
    // Read as attributes, since a field named `action` or `method` hides the form's property.
    const action = form?.getAttribute('action');
    const record = forms.get(form) ?? {
      node: form ? nodeIndexes(outline).get(form) : undefined,
      method: form ? form.getAttribute('method')?.toLowerCase() || 'get' : undefined,
      action:
        action && !/^(#|javascript:)/.test(action) && URL.canParse(action, field.baseURI)
          ? appRelative(appUrl, new URL(action, field.baseURI).href)
          : undefined,
      fields: [],
    };
    forms.set(form, record);
    addField(record, readField(field, nodeIndexes(outline).get(field)));
  }
  return [...forms.values()];
}
