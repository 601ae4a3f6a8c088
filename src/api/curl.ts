// A command that repeats a request. It is one line of printable ASCII, and all that is not uiv's own is quoted.

export interface Sent {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
  insecure: boolean;
}

const quoted = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** Reports fold runs of spaces, and a terminal acts on control characters. */
const isPlain = (text: string): boolean => /^[ -~]*$/.test(text) && !text.includes('  ');

/** A command that prints the text, byte for byte. */
function printing(text: string): string {
  const bytes = Buffer.from(text).toString('latin1');
  const escaped = bytes.replace(
    /[^ -~]|\\| (?= )/g,
    (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return `printf %b ${quoted(escaped)}`;
}

const argument = (text: string): string => (isPlain(text) ? quoted(text) : `"$(${printing(text)})"`);

export function curlFor({ method, url, headers, body, insecure }: Sent): string {
  const isPiped = body !== undefined && !isPlain(body);
  return [
    isPiped && `${printing(body)} |`,
    'curl -i',
    insecure && '-k',
    // Brackets and braces would be expanded to several URLs.
    /[[\]{}]/.test(url) && '-g',
    method === 'HEAD' ? '-I' : (method !== 'GET' || body !== undefined) && `-X ${method}`,
    argument(url),
    ...Object.entries(headers).map(
      ([name, value]) => `-H ${argument(value ? `${name}: ${value}` : `${name};`)}`,
    ),
    body !== undefined && (isPiped ? '--data-binary @-' : `--data-raw ${quoted(body)}`),
  ]
    .filter(Boolean)
    .join(' ');
}
