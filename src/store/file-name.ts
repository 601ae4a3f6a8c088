import { type Place, placeKey, type Side, variantLabel } from '../model/index.js';
import { sha256 } from '../util/hash.js';

const slug = (text: string, length: number): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, length)
    .replace(/-$/, '');

const hashOf = (text: string, length: number): string => sha256(text).slice(0, length);

/**
 * A file name with no extension, such as `products-42_1280x720_chromium_5c1f0e7a93bd`. The words are for
 * people, and lose whatever some disk would not keep apart. The hash is what tells two places apart.
 */
export function fileNameOf(place: Place): string {
  const { route, viewport, browser, device, as, flow, step } = place;
  const page = slug(route, 32) || (route === '/' ? 'home' : 'page');
  const context = slug([flow, step, as].join(' '), 20);
  const hash = hashOf(placeKey(place), 12);
  return [page, context, slug(device ?? viewport, 14), slug(variantLabel(place), 12), browser, hash]
    .filter(Boolean)
    .join('_');
}

export const captureFile = (side: Side, place: Place): string => `captures/${side}/${fileNameOf(place)}.json`;

export function screenshotFile(folder: Side | 'diff', place: Place, state?: string): string {
  const suffix = state === undefined ? '' : `.${slug(state, 20)}-${hashOf(state, 6)}`;
  return `screenshots/${folder}/${fileNameOf(place)}${suffix}.png`;
}
