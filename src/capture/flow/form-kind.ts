// Tells what a form is for, and finds the same form on another app.
import type { FillableField, FillableForm, FormKind, FormQuery } from '../../model/index.js';
import { endsSession, isDeletingAddress, isDestructiveControl } from '../../text/destructive.js';
import { readableUrl, withoutQuery } from '../../url/url.js';

const SIGN_UP = /sign.?up|regist|create.{0,10}account|\bjoin\b|new-password/i;
const SEARCH_FIELD = /^(q|s|query|search.*|keywords?|term)$/i;
const CARD_FIELD = /\bcc-(number|csc)\b|card.?number|\bcv[cv]\b/i;

export const isTextual = ({ type }: FillableField): boolean =>
  /^(text|search|email|tel|url|textarea)$/.test(type);

export function kindOf({ fields, hints, button = '', action }: FillableForm): FormKind {
  const passwords = fields.filter(({ type }) => type === 'password');
  const texts = fields.filter(isTextual);
  const about = `${hints} ${button} ${new URL(action).pathname}`;
  if (passwords.length > 0) {
    // With no name beside it, a password is being changed or confirmed.
    if (texts.length === 0) return 'generic';
    const says = `${button} ${passwords.map(({ autocomplete }) => autocomplete).join()}`;
    if (passwords.length > 1 || SIGN_UP.test(says)) return 'signup';
    return /log.?in|sign.?in|current-password/i.test(says) || !(SIGN_UP.test(about) || texts.length > 2)
      ? 'login'
      : 'signup';
  }
  const searches = ({ type, name, label }: FillableField): boolean =>
    type === 'search' || SEARCH_FIELD.test(name) || /search/i.test(label);
  if (texts.length > 0 && texts.length <= 2 && (texts.some(searches) || /search/i.test(`${hints} ${button}`)))
    return 'search';
  const asksForReply = fields.some(({ type, name, label }) => /e-?mail/i.test(`${type} ${name} ${label}`));
  const hasMessage = fields.some(({ type }) => type === 'textarea');
  return (asksForReply && hasMessage) || (texts.length > 0 && /contact|enquiry|inquiry|feedback/i.test(about))
    ? 'contact'
    : 'generic';
}

/** Why submitting it may do what cannot be undone, as a sentence. */
export function harmOf(form: FillableForm): string | undefined {
  const { action, button = '', fields } = form;
  if (isDestructiveControl(button)) return 'Its button may destroy or pay for something.';
  const kind = kindOf(form);
  // A login or a search only stands on such a page, as on the one that follows signing out.
  const isSentToHarm = isDeletingAddress(readableUrl(action)) || endsSession(withoutQuery(action));
  if (isSentToHarm && kind !== 'login' && kind !== 'search') return 'Its address may delete or sign out.';
  if (fields.some(({ autocomplete, name, label }) => CARD_FIELD.test(`${autocomplete} ${name} ${label}`)))
    return 'It asks for a payment card.';
  return kind === 'generic' && fields.some(({ type }) => type === 'password')
    ? 'It may change a password.'
    : undefined;
}

export const traitsOf = ({ fields, button }: FillableForm): string[] => [
  ...new Set(
    [...fields.flatMap(({ name, label }) => [name, label]), button ?? '']
      .filter(Boolean)
      .map((trait) => trait.toLowerCase()),
  ),
];

/** The index of the form that fits best, or -1. */
export function chooseForm(forms: FillableForm[], { kinds, traits }: FormQuery): number {
  const scores = forms.map((form) => {
    const [kind, own] = [kindOf(form), traitsOf(form)];
    const kindScore = kinds.includes(kind) ? 1 / (2 + kinds.indexOf(kind)) : 0;
    if (!traits) return kindScore && kindScore + Math.min(form.fields.length, 9) / 1000;
    const shared =
      own.filter((trait) => traits.includes(trait)).length / Math.max(own.length, traits.length, 1);
    // A form that shares no word is the same one only where its kind says so.
    return shared >= 0.5 || (kindScore > 0 && (shared > 0 || kind !== 'generic')) ? shared + kindScore : 0;
  });
  const best = Math.max(0, ...scores);
  return best > 0 ? scores.indexOf(best) : -1;
}
