import { truncate } from '../../text/text.js';

const hex = (channel: string): string => Number(channel).toString(16).padStart(2, '0');

/** A computed value as a person would write it. */
export const readable = (value: string): string =>
  truncate(
    value
      .replace(/url\(data:[^)]*\)/g, 'an inline picture')
      .replace(/url\([^)]*\/([^/)]+\/[^/)]+)\)/g, 'url(…/$1)')
      .replace(/rgba\(\d+, \d+, \d+, 0\)/g, 'transparent')
      .replace(
        /rgb\((\d+), (\d+), (\d+)\)/g,
        (_, red: string, green: string, blue: string) => `#${hex(red)}${hex(green)}${hex(blue)}`,
      )
      .replace(/(\.\d\d)\d+/g, '$1')
      .replace(/[\ue000-\uf8ff]/g, (icon) => `\\${icon.charCodeAt(0).toString(16)}`),
    48,
  ) || 'none';
