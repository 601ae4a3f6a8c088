// Route patterns as the frameworks spell them: `:id`, `:id?`, `$id`, `[id]`, `[...slug]`, `[[opt]]`, `[[...slug]]`.

export interface RouteParameter {
  name: string;
  /** Without a value, its segment is left out. */
  optional: boolean;
  /** Its value may span several segments. */
  catchAll: boolean;
}

/** Literal text and parameters, in order. */
export type RoutePattern = (string | RouteParameter)[];

const BRACKETED = String.raw`(?:\.\.\.)?[\p{L}_][\p{L}\d_-]*(?:=\w+)?`;
const PREFIXED = String.raw`(?<=/)[:$][\p{L}_][\p{L}\d_]*(?:\?(?=/|$))?`;
// The query is matched only to be passed over: `?filter[size]=m` has no parameter.
const QUERY = String.raw`\?[^#]*`;
const TOKEN = new RegExp(String.raw`(\[\[${BRACKETED}\]\]|\[${BRACKETED}\]|${PREFIXED}|${QUERY})`, 'u');

export function parseRoutePattern(path: string): RoutePattern {
  return path
    .split(TOKEN)
    .map((part, index) => (index % 2 === 0 || part.startsWith('?') ? part : parseParameter(part)))
    .filter((part) => part !== '');
}

function parseParameter(token: string): RouteParameter {
  return {
    name: token.replace(/=\w+|[[\].:$?]/g, ''),
    optional: token.startsWith('[[') || token.endsWith('?'),
    catchAll: token.includes('...'),
  };
}

export const parametersOf = (pattern: RoutePattern): RouteParameter[] =>
  pattern.filter((part) => typeof part !== 'string');

/** The path with its parameters filled in, or undefined when one that is required has no value. */
export function fillRoutePattern(
  pattern: RoutePattern,
  values: ReadonlyMap<string, string>,
): string | undefined {
  let path = '';
  for (const [index, part] of pattern.entries()) {
    if (typeof part === 'string') {
      path += part;
      continue;
    }
    const value = values.get(part.name);
    if (value) path += escapeValue(value, part);
    else if (!part.optional) return undefined;
    else if (endsSegment(pattern[index + 1])) path = path.replace(/\/$/, '');
  }
  return path.startsWith('/') ? path : `/${path}`;
}

const endsSegment = (next: RoutePattern[number] | undefined): boolean =>
  next === undefined || (typeof next === 'string' && /^[/?#]/.test(next));

/** Escapes only what would change the URL's structure, so that reports show the value as it was written. */
function escapeValue(value: string, { catchAll }: RouteParameter): string {
  const escaped = value.replace(/[?#\\]|%(?![\da-f]{2})/gi, encodeURIComponent);
  return catchAll ? escaped.replace(/^\//, '') : escaped.replaceAll('/', '%2F');
}
