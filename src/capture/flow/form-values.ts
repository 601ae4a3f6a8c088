// What uiv enters in a field that the scenario gives no value for.
import type { FillableField } from '../../model/index.js';

/** The first that fits a field's autocomplete, name or label. */
const BY_MEANING: [RegExp, string][] = [
  [/e-?mail/, 'uiv@example.com'],
  [/user.?name|\blogin\b|nickname|handle/, 'uivtester'],
  [/phone|\btel\b|mobile/, '2025550143'],
  [/zip|post.?(al)?.?code/, '10001'],
  [/cc-number|card.?number/, '4242424242424242'],
  [/cc-csc|cv[cv]/, '123'],
  [/cc-exp|expir/, '12/40'],
  [/first.?name|given/, 'Test'],
  [/last.?name|family|surname/, 'Visitor'],
  [/company|organi[sz]ation/, 'Example Ltd'],
  [/city|town|address-level2/, 'Springfield'],
  [/\bstate\b|region|address-level1/, 'NY'],
  [/country/, 'US'],
  [/street|address/, '1 Test Street'],
  [/website|\burl\b/, 'https://example.com/'],
  [/\bage\b/, '30'],
  [/quantity|\bqty\b|amount|price/, '1'],
  [/name/, 'Test Visitor'],
];

const MADE_UP_PASSWORD = 'Uiv-test-4821!';

const BY_TYPE: Record<string, string> = {
  email: 'uiv@example.com',
  password: MADE_UP_PASSWORD,
  tel: '2025550143',
  url: 'https://example.com/',
  search: 'test',
  textarea: 'This is a test message, sent by uiv.',
  date: '2040-01-16',
  time: '10:30',
  'datetime-local': '2040-01-16T10:30',
  month: '2040-01',
  week: '2040-W03',
  color: '#336699',
};

const plain = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** A key of `values` names a field by its name, its label, its autocomplete or its type, in that order. */
export function givenValue(field: FillableField, values: Record<string, string>): string | undefined {
  const byKey = new Map(Object.entries(values).map(([key, value]) => [plain(key), value]));
  // Of `user[email]`, the last part too.
  const names = [
    field.name,
    /\b(\w+)\]?$/.exec(field.name)?.[1] ?? '',
    field.label,
    field.autocomplete,
    field.type,
  ];
  return names.map((name) => byKey.get(plain(name))).find((value) => value !== undefined);
}

function withinRange(value: string, { type, min, max }: FillableField): string {
  const isBefore = (a: string, b: string): boolean =>
    /^(number|range)$/.test(type) ? Number(a) < Number(b) : a < b;
  return min && isBefore(value, min) ? min : max && isBefore(max, value) ? max : value;
}

export function madeUpValue(field: FillableField): string {
  const about = `${field.autocomplete} ${field.name} ${field.label}`
    .replace(/([a-z])([A-Z])|_/g, '$1 $2')
    .toLowerCase();
  const meant = BY_MEANING.find(([pattern]) => pattern.test(about))?.[1];
  if (/^(number|range)$/.test(field.type))
    return withinRange(meant && /^\d+$/.test(meant) ? meant : (field.min ?? '1'), field);
  if (field.type === 'date' && /birth|bday|\bdob\b/.test(about)) return withinRange('1990-01-15', field);
  const value = BY_TYPE[field.type] ?? meant ?? 'Test';
  if (/date|time|month|week/.test(field.type)) return withinRange(value, field);
  return value.padEnd(field.minLength ?? 0, 'x').slice(0, field.maxLength);
}
