// Keeps what a listed request or a login carries out of records, reports and curl commands.
import type { ListedRequest } from '../model/api.js';

export const REDACTED = '[redacted]';
const SECRET_NAME =
  /authorization|cookie|passw|secret|token|session|signature|credential|(^|api|access|[_-])key$/i;
/** A shorter one would turn up in all sorts of text. */
const SHORTEST_SECRET = 4;

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** The values of the fields and headers whose names say that they are secret. */
export function secretsIn({
  path,
  headers,
  body = '',
}: Pick<ListedRequest, 'path' | 'headers' | 'body'>): string[] {
  const pairs = `${path}&${body}`.matchAll(/[?&]([^=&?]{1,100})=([^&#]*)/g);
  const fields = body.matchAll(/"([^"]{1,100})"\s*:\s*"((?:[^"\\]|\\.)*)"/g);
  const named = [...pairs, ...fields].map(([, name = '', value = '']) => [name, value]);
  return [...named, ...Object.entries(headers)].flatMap(([name = '', value = '']) =>
    isSecretName(name) ? [value, value.replace(/^\w+ /, '')] : [],
  );
}

export function redactor(secrets: string[]): (text: string) => string {
  const known = [...new Set(secrets)]
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (text) => known.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
}
