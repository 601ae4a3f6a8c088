/** One argument of a command that a user will paste into a shell. */
export function shellQuote(text: string): string {
  if (/^[\w./:@+-]+$/.test(text)) return text;
  // Double quotes serve every shell, but leave these characters their meaning.
  return /["$`\\!%]/.test(text) ? `'${text.replaceAll("'", `'\\''`)}'` : `"${text}"`;
}
