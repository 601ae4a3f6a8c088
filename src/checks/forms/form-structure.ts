// Compares the forms of two pages, field by field.
import type { Comparison, Fact, FormField, FormRecord, Pair, RuleId } from '../../model/index.js';
import { endOf, valueOf, varies } from '../../model/index.js';
import { listSome, quote } from '../../text/text.js';
import { readableUrl } from '../../url/url.js';
import type { CheckContext, Rules } from '../check.js';
import { lossSubject, ofKind, refOf } from '../shared/differences.js';
import { leadsAlike } from '../shared/link-target.js';

/** Each framework names these its own way, and its server expects just that. */
const PLUMBING = /csrf|xsrf|token|nonce|^_method$|^utf8$|^__|^\$ACTION|^[:«_]r\w*[:»_]$/i;

export const FORM_STRUCTURE_RULES: Rules = {
  'forms/field-lost': {
    severity: 'block',
    priority: 'P2',
    summary: 'A field is gone.',
    fix: 'Restore the field, or make sure that the server no longer needs it.',
  },
  'forms/field-renamed': {
    severity: 'block',
    priority: 'P2',
    summary: 'A field is sent under another name, or under none.',
    fix: "Restore the field's `name`, or make the server read the new one.",
  },
  'forms/method': {
    severity: 'block',
    priority: 'P2',
    summary: "A form's method changed.",
    fix: "Restore the form's `method`, or make the server accept the new one.",
  },
  'forms/action': {
    severity: 'block',
    priority: 'P2',
    summary: 'A form is sent elsewhere.',
    fix: "Restore the form's `action`. If the route was renamed, list its new path with the old one as `source`.",
  },
  'forms/type': {
    severity: 'warn',
    priority: 'P2',
    summary: "A field's type changed.",
    fix: "Restore the field's `type`, which sets its keyboard and its validation.",
  },
  'forms/constraint': {
    severity: 'warn',
    priority: 'P2',
    summary: 'A constraint such as `required` or `maxlength` changed.',
    fix: 'Restore the attribute, or make sure that the server checks the same.',
  },
  'forms/state': {
    severity: 'warn',
    priority: 'P2',
    summary: "A field's disabled, read-only or checked state changed.",
    fix: 'Restore the attribute. A disabled field is not sent with its form.',
  },
  'forms/hint': {
    harm: 'content',
    severity: 'warn',
    priority: 'P3',
    summary: 'A placeholder, `autocomplete` or `inputmode` changed.',
    fix: 'Restore the attribute, or accept the change.',
  },
  'forms/choices': {
    harm: 'content',
    severity: 'warn',
    priority: 'P2',
    summary: 'The options of a select, or of a radio or checkbox group, changed.',
    fix: 'Restore the options, or make sure that the server accepts the new ones.',
  },
};

interface Placed extends FormField {
  form: FormRecord;
}

const fieldsOf = (forms: FormRecord[] = []): Placed[] =>
  forms.flatMap((form) =>
    form.fields
      .filter(({ name = '', type }) => type !== 'hidden' || !PLUMBING.test(name))
      .map((field) => ({ ...field, form })),
  );

const nameOf = ({ name, label, type }: FormField): string =>
  `${type === 'hidden' ? 'Hidden field' : 'Field'} ${label ? `${quote(label, 40)}${name ? ` (${name})` : ''}` : (name ?? `of type ${type}`)}`;

function pairFields(
  before: Placed[],
  after: Placed[],
  { toSource }: Comparison,
): Map<Placed, Placed | undefined> {
  const pairs = new Map<Placed, Placed | undefined>(before.map((field) => [field, undefined]));
  const free = new Set(after);
  const sameName = (a: Placed, b: Placed): boolean => a.name !== undefined && a.name === b.name;
  const sameNode = (a: Placed, b: Placed): boolean =>
    a.node !== undefined && toSource[b.node ?? -1] === a.node;
  const sameLabel = (a: Placed, b: Placed): boolean => a.label !== undefined && a.label === b.label;
  for (const fits of [
    (a: Placed, b: Placed) => sameName(a, b) && sameNode(a, b),
    sameName,
    sameNode,
    sameLabel,
  ]) {
    for (const field of before.filter((candidate) => !pairs.get(candidate))) {
      const partner = [...free].find((other) => fits(field, other));
      if (partner && free.delete(partner)) pairs.set(field, partner);
    }
  }
  return pairs;
}

function settingChanges(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).flatMap((name) => {
    const [from, to] = [before[name], after[name]];
    if (from === to) return [];
    if (to === undefined)
      return [from === '' ? `is no longer ${name}` : `lost ${name}=${quote(from ?? '', 40)}`];
    return [
      from === undefined
        ? to === ''
          ? `is now ${name}`
          : `gained ${name}=${quote(to, 40)}`
        : `has ${name} ${quote(from, 50)} → ${quote(to, 50)}`,
    ];
  });
}

function choiceChanges(before: string[] = [], after: string[] = []): string[] {
  const [lost, gained] = [
    before.filter((choice) => !after.includes(choice)),
    after.filter((choice) => !before.includes(choice)),
  ];
  const list = (choices: string[]): string => listSome(choices.map((choice) => quote(choice, 30)));
  return [
    ...(lost.length > 0 ? [`lost the choice ${list(lost)}`] : []),
    ...(gained.length > 0 ? [`gained the choice ${list(gained)}`] : []),
  ];
}

const keyOf = ({ name, label, type }: FormField): string => JSON.stringify([name, label, type]);

/** What differs between two sets of attributes or of choices. */
function delta(before: object = {}, after: object = {}): string[] {
  const [from = [], to = []] = [before, after].map((set): string[] =>
    Array.isArray(set) ? set : Object.entries(set).map((entry) => entry.join('=')),
  );
  return [
    ...from.filter((one) => !to.includes(one)).map((one) => `-${one}`),
    ...to.filter((one) => !from.includes(one)).map((one) => `+${one}`),
  ];
}

function fieldFacts(before: Placed, after: Placed, pair: Pair, comparison: Comparison): Fact[] {
  const steady = !varies(pair, `field ${before.name} settings`);
  const isRenamed =
    before.name !== undefined &&
    before.name !== after.name &&
    !PLUMBING.test(before.name) &&
    !varies(pair, `field ${before.name}`);
  const changes = {
    'field-renamed': isRenamed
      ? [after.name ? `is now named ${after.name}` : 'lost its name, so the form does not send it']
      : [],
    type: before.type === after.type ? [] : [`has type ${before.type} → ${after.type}`],
    constraint: settingChanges(before.constraints, after.constraints),
    state: steady ? settingChanges(before.state, after.state) : [],
    hint: steady ? settingChanges(before.hints, after.hints) : [],
    choices: steady && before.type === after.type ? choiceChanges(before.choices, after.choices) : [],
  };
  const values: typeof changes = {
    'field-renamed': [after.name ?? ''],
    type: [before.type, after.type],
    constraint: delta(before.constraints, after.constraints),
    state: delta(before.state, after.state),
    hint: delta(before.hints, after.hints),
    choices: delta(before.choices, after.choices),
  };
  const elements =
    after.node === undefined
      ? undefined
      : [{ ...refOf(comparison, { source: before.node, target: after.node }), name: nameOf(before) }];
  return (Object.keys(changes) as (keyof typeof changes)[]).flatMap((name): Fact[] => {
    const said = changes[name];
    const message = `${nameOf(before)} ${said.join(' and ')}`;
    return said.length === 0
      ? []
      : [
          {
            rule: `forms/${name}`,
            cause: `${keyOf(before)} ${values[name].join()}`,
            message,
            list: { lead: `${nameOf(before)} `, changes: said },
            elements,
            family: elements && {
              cause: values[name].join(),
              format1Cause: said.join(),
              lead: `Each of these ${said.join(' and ')}:`,
            },
            partOf: /choices|constraint/.test(name) ? [{ key: values[name].join() }] : undefined,
            subject: /type|state|hint/.test(name) ? `looks ${after.node}` : undefined,
          },
        ];
  });
}

function formFacts(before: Placed, after: Placed, pair: Pair, context: CheckContext): Fact[] {
  const [from, to] = [before.form, after.form];
  if (!from.method) return [];
  const name = `The form with ${nameOf(before).replace(/^\w/, (letter) => letter.toLowerCase())}`;
  const fact = (rule: RuleId, values: (string | undefined)[], what: string): Fact => ({
    rule,
    cause: `${keyOf(before)} ${values.join()}`,
    message: `${name} ${what}`,
  });
  if (!to.method) {
    const gone = fact(
      'forms/method',
      [from.method],
      `is gone: its fields are in no form, and were sent by ${from.method}`,
    );
    // A form that names no action and no method is most likely a script's, which can do without it.
    return [from.action === undefined && from.method === 'get' ? { ...gone, severity: 'warn' } : gone];
  }
  const [was, is] = [
    from.action ?? context.route.sourcePath ?? context.route.path,
    to.action ?? context.route.path,
  ];
  const index = valueOf(pair.reference?.parts.forms)?.indexOf(from);
  return [
    ...(from.method === to.method
      ? []
      : [fact('forms/method', [from.method, to.method], `has method ${from.method} → ${to.method}`)]),
    ...(leadsAlike(was, is, context) || varies(pair, `form ${index} action`)
      ? []
      : [fact('forms/action', [was, is], `has action ${readableUrl(was)} → ${readableUrl(is)}`)]),
  ];
}

function lostFact(field: Placed, comparison: Comparison): Fact[] {
  const node = comparison.source.nodes[field.node ?? -1];
  const holds = ({ source = 0 }: { source?: number }): boolean =>
    field.node !== undefined && source <= field.node && field.node < endOf(comparison.source, source);
  // One in a closed dialog may be rendered only once that opens.
  if (
    node?.masked ||
    (field.type !== 'hidden' && (!node || node.hiddenBy)) ||
    comparison.noisy.some((noise) => noise.kind === 'missing' && holds(noise))
  )
    return [];
  const loss = ofKind(comparison, 'missing').find(holds);
  const elements = node && [refOf(comparison, { source: field.node })];
  return [
    {
      rule: 'forms/field-lost',
      cause: keyOf(field),
      format1: { cause: nameOf(field), message: `${nameOf(field)} is lost` },
      message: `${nameOf(field)} is missing`,
      elements,
      subject: loss && lossSubject(loss.source ?? 0),
      family: { cause: '', lead: 'Fields are missing:' },
    },
  ];
}

export function formStructureFacts(pair: Pair, context: CheckContext): Fact[] {
  const { comparison } = pair;
  if (!comparison) return [];
  const compared = new Set<FormRecord>();
  return [
    ...pairFields(
      fieldsOf(valueOf(pair.reference?.parts.forms)),
      fieldsOf(valueOf(pair.target.parts.forms)),
      comparison,
    ),
  ].flatMap(([before, after]) => {
    if (!after) return varies(pair, `field ${before.name}`) ? [] : lostFact(before, comparison);
    const isFirst = !compared.has(before.form) && before.type !== 'hidden';
    if (isFirst) compared.add(before.form);
    return [
      ...(isFirst ? formFacts(before, after, pair, context) : []),
      ...fieldFacts(before, after, pair, comparison),
    ];
  });
}
