// How ids were left out of a finding's cause when accepted files had format 1. Their entries match by it, so it never changes.
import { withoutQuery } from './url.js';

export const format1Path = (url: string): string =>
  withoutQuery(url)
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, '*')
    .replace(/[.-](?=[\w-]{0,19}\d)[\w-]{8,20}(?=\.\w+$)/, '')
    .replace(/(?<=\/)(\d{5,}|[\da-f]{16,})(?=\/|$)/gi, '*');

export const format1Endpoint = (url: string): string => format1Path(url).replace(/(?<=\/)\d+(?=\/|$)/g, '*');

/** In a text that quotes a style. */
export const format1Urls = (text: string): string => text.replace(/(?<=url\()[^)]*(?=\))/g, format1Path);

export const format1Key = (key: string): string =>
  key.replace(/\d{4,}|(?<![a-f-])(?=[\da-f-]*\d)[\da-f-]{12,}/gi, '#');

export const format1Error = (text: string, route: string): string =>
  (route.length > 1 ? text.replaceAll(route, '/') : text)
    .replace(/\n\s+at [^]*/, '')
    .replace(/\d{4}-\d\d-\d\d[T ]?[\d:.]*Z?|\d+:\d\d(:\d\d)?|\d*\.\d+|\d+ ?ms\b/g, '#')
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|(?<![\w+/])(?=[\w+/=]*\d)[\w+/=]{6,}|\d{4,}/gi, '#')
    .replace(/\s+/g, ' ')
    .slice(0, 300);

/** Of an error that two visits worded differently. */
export function format1SharedError(first: string, second: string): string {
  const other = second.split(/(#|\d+)/);
  return first
    .split(/(#|\d+)/)
    .map((part, index) => (index % 2 === 0 || part === other[index] ? part : '#'))
    .join('');
}
