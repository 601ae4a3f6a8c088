// What a picture shows, in few bytes: the mean colours of a grid over it. Scaling and smoothing hardly change them.
export const LOOK_GRID = 6;
/** In a colour channel, of 255. */
const MAX_DRIFT = 8;
const PREFIX = 'colours ';

export const lookFrom = (channels: number[]): string => PREFIX + Buffer.from(channels).toString('base64');

/** Any other value is only like itself. */
export function looksAlike(a: string, b: string): boolean {
  if (!a.startsWith(PREFIX) || !b.startsWith(PREFIX)) return a === b;
  const channelsOf = (look: string): Buffer => Buffer.from(look.slice(PREFIX.length), 'base64');
  const [own, other] = [channelsOf(a), channelsOf(b)];
  return (
    own.length === other.length && own.every((value, at) => Math.abs(value - (other[at] ?? 0)) <= MAX_DRIFT)
  );
}
