function toMarkup(value) {
  if (Array.isArray(value)) return value.map(toMarkup).join('');
  return value.markup ?? String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template that escapes its values, other templates excepted. */
export const html = (strings, ...values) => ({
  markup: String.raw({ raw: strings }, ...values.map(toMarkup)),
});

export const price = (cents) => `$${(cents / 100).toFixed(2)}`;
