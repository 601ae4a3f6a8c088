// Addresses in a form that two apps can share.
import { appRelative } from '../../url/url.js';
import { hash } from './hash.js';

export function shortened(address: string): string {
  if (address.startsWith('blob:')) return 'blob:';
  return address.startsWith('data:') ? `data:${hash(address)}` : address;
}

/** A computed `url()` names the app's host and port, which no two apps share. */
export const withAppUrls = (value: string, appUrl: string): string =>
  !value.includes('url(')
    ? value
    : value.replace(
        /url\("((?:[^"\\]|\\.)*)"\)/g,
        (_, address: string) => `url("${appRelative(appUrl, shortened(address))}")`,
      );
