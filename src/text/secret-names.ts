// Tells a secret by its name or its look: in an address, a request or the environment.

export const REDACTED = '[redacted]';

const MIN_TOKEN_LENGTH = 8;

export const looksLikeToken = (value: string): boolean =>
  value.length >= MIN_TOKEN_LENGTH &&
  !/^\d{4}-\d\d-\d\d/.test(value) &&
  ((/\d/.test(value) && /[a-z]/i.test(value)) || value.length >= 20);

export function percentDecoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

/** `accessToken`, `X-Amz-Signature` and `user[password]` become `access_token`, `x_amz_signature` and `user_password`. */
const snakeCase = (name: string): string =>
  (name.replace(/([a-z])([A-Z])/g, '$1_$2').match(/[a-z]+/gi) ?? []).join('_').toLowerCase();

const SECRET_PARAMETER =
  /(secret|token|passw(or)?d|passphrase|passcode|pwd|signature|credentials?|authorization|jwt|(api|access|secret|private|auth|license|subscription)_?key|sess(ion)?_?id|protection_bypass)$/;
/** `?key=price` and `?session=morning` choose a page, so these are secret only where the value looks it. */
const MAYBE_SECRET_PARAMETER = /^(key|code|sid|session|ticket|pass|otp)$|(^|_)(sig|auth|hmac)$/;

export function isSecretParameter(name: string, value: string): boolean {
  const words = snakeCase(percentDecoded(name));
  return SECRET_PARAMETER.test(words) || (MAYBE_SECRET_PARAMETER.test(words) && looksLikeToken(value));
}

/** JSON in which the value of each key with a secret's name is left out. */
export const jsonWithoutSecrets = (data: unknown): string =>
  JSON.stringify(data, (name, value: unknown) =>
    isSecretParameter(name, typeof value === 'string' ? value : '') ? REDACTED : value,
  );

/** A parameter's name: as written, in JSON that escapes `&`, or in an address that is the value of another. */
const PARAMETER_NAME = /(?:[?&#;]|\\u0026|%3F|%26)((?:[\w.[\]-]|%5[BD]){1,60})(=|%3D)/gi;
const VALUE = /[^&#\s"<>\\]*/y;
const NESTED_VALUE = /(?:(?!%2[36])[^&#\s"<>\\])*/y;
/** What a sentence or a stack trace puts after an address. */
const AFTER_ADDRESS = /(:\d{1,9}){0,2}[.,:;)'`]{0,3}$/;
/** Enough of a value to tell whether it looks like a token. */
const PEEK_LENGTH = 40;

/** Calls `replace` for the value of each secret parameter, in all the addresses of a text. */
function replaceSecretParameters(text: string, replace: (value: string) => string): string {
  let [result, done] = ['', 0];
  for (const { 0: head, 1: name = '', 2: equals, index } of text.matchAll(PARAMETER_NAME)) {
    if (index < done) continue;
    const [start, pattern] = [index + head.length, equals === '=' ? VALUE : NESTED_VALUE];
    const valueIn = (rest: string, at: number): string => {
      pattern.lastIndex = at;
      return pattern.exec(rest)?.[0] ?? '';
    };
    if (!isSecretParameter(name, valueIn(text.slice(start, start + PEEK_LENGTH), 0))) continue;
    const value = valueIn(text, start).replace(AFTER_ADDRESS, '');
    result += text.slice(done, start) + (value && replace(value));
    done = start + value.length;
  }
  return result + text.slice(done);
}

/** A number tells apart two routes that differ in their secrets alone. */
const ALREADY_REDACTED = /^\[redacted(-\d+)?\](?![\w.%-])/;

export const withoutSecretParameters = (text: string): string =>
  replaceSecretParameters(text, (value) => (ALREADY_REDACTED.test(value) ? value : REDACTED));

/** Such an address leads nowhere, so it is never asked for. */
export const isRedacted = (address: string): boolean => /\[redacted(-\d+)?\]/.test(address);

/** The password and the secret parameters of an address or a connection string, as written and decoded. */
export function secretsInAddress(address: string): string[] {
  const values = /:\/\/[^\s/:]{0,200}:([^\s/]{1,500})@/.exec(address)?.slice(1) ?? [];
  replaceSecretParameters(address, (value) => (values.push(value), value));
  return [...new Set([...values, ...values.map(percentDecoded)])];
}

const SECRET_VARIABLE = /secret|token|passw|passphrase|credential|.pwd$|(^|_)(pass|salt|auth)$|key(_base)?$/;
/** These tell where a secret is or how it is used. */
const ABOUT_A_SECRET = /_(url|uri|path|file|dir|name|id|type|header|ttl|expiry|expires_in|length|enabled)$/;

export const isSecretVariable = (name: string): boolean =>
  SECRET_VARIABLE.test(snakeCase(name)) && !ABOUT_A_SECRET.test(snakeCase(name));

/** Keys and passwords, also those inside a database's address. A key of many lines is printed line by line. */
export const secretsInEnvironment = (env: Record<string, string | undefined>): string[] =>
  Object.entries(env).flatMap(([name, value = '']) => [
    ...secretsInAddress(value),
    ...(isSecretVariable(name) && !/^(true|false|null|none|\d{1,5})$/i.test(value)
      ? [value, ...value.split('\n').filter(looksLikeToken)]
      : []),
  ]);
