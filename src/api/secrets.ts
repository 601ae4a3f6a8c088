// Tells which parts of a listed request are secret.
import type { ListedRequest } from '../model/index.js';

const SECRET_NAME =
  /authorization|cookie|passw|secret|token|session|signature|credential|(^|api|access|[_-])key$/i;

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
