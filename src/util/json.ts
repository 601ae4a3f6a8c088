export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** As JSON Schema names it. */
export const jsonTypeOf = (value: unknown): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;

/** The line at which `JSON.parse` failed, where its error tells. Its message quotes the text, which may hold secrets. */
export function lineOfJsonError(text: string, error: unknown): number | undefined {
  const offset = /at position (\d+)/.exec(String(error))?.[1];
  return offset === undefined ? undefined : text.slice(0, Number(offset)).split('\n').length;
}

/** Undefined for a text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
