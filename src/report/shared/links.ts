/** An address to link to, if it is a web address: a page can have a `javascript:` URL reported. */
export function webLink(url: string | undefined): string | undefined {
  if (url === undefined || !URL.canParse(url)) return undefined;
  const { protocol, href } = new URL(url);
  return protocol === 'http:' || protocol === 'https:' ? href : undefined;
}

/** A link to a file of the run folder. Whatever the path holds, it names no other host or scheme. */
export const fileLink = (path: string): string =>
  path.split('/').filter(Boolean).map(encodeURIComponent).join('/');
