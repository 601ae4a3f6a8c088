import { truncate } from '../../text/text.js';
import { memoize } from '../../util/memoize.js';

const MAX_LENGTH = 48;
/** Room for two shadows. */
const MAX_LIST_LENGTH = 80;

const hex = (channel: string): string => Number(channel).toString(16).padStart(2, '0');

export const inHex = (value: string): string =>
  value
    .replace(/rgba\(\d+, \d+, \d+, 0\)/g, 'transparent')
    .replace(
      /rgb\((\d+), (\d+), (\d+)\)/g,
      (_, red: string, green: string, blue: string) => `#${hex(red)}${hex(green)}${hex(blue)}`,
    );

const written = memoize((value): string =>
  inHex(value)
    .replace(/url\(data:[^)]*\)/g, 'an inline picture')
    .replace(/url\([^)]*\/([^/)]+\/[^/)]+)\)/g, 'url(…/$1)')
    .replace(/(\.\d\d)\d+/g, '$1')
    .replace(/[\ue000-\uf8ff]/g, (icon) => `\\${icon.charCodeAt(0).toString(16)}`),
);

/** A computed value as a person would write it. */
export const readable = (value: string): string => truncate(written(value), MAX_LENGTH) || 'none';

/** Two lists of shadows, less those that both begin and end with. */
function differingItems(from: string, to: string): string {
  const [before = [], after = []] = [from, to].map((value) => written(value).split(/, (?![^(]*\))/));
  const most = Math.min(before.length, after.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const cut = (items: string[]): string =>
    `${head > 0 ? '…, ' : ''}${items.slice(head, items.length - tail).join(', ')}${tail > 0 ? ', …' : ''}`;
  return [before, after].map((items) => truncate(cut(items), MAX_LIST_LENGTH) || 'none').join(' → ');
}

/** `from → to`. Two long values that start alike are shown from where they part. */
export function readableChange(from: string, to: string): string {
  if ([from, to].some((value) => written(value).length > MAX_LENGTH && /px( inset)?, /.test(value)))
    return differingItems(from, to);
  if (readable(from) !== readable(to)) return `${readable(from)} → ${readable(to)}`;
  const [before, after] = [written(from).split(' '), written(to).split(' ')];
  const start = before.findIndex((word, at) => word !== after[at]);
  const rest = (words: string[]): string =>
    `…${words.slice(start < 0 ? before.length - 1 : start).join(' ')}`;
  return before.join() === after.join()
    ? `${readable(from)} → ${readable(to)}`
    : `${readable(rest(before))} → ${readable(rest(after))}`;
}
