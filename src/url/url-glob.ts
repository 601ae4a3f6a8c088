import picomatch from 'picomatch';
import { appRelative, readableUrl, withoutQuery } from './url.js';

/** Matches a text as it stands or by glob, with its query or without, and with a last slash or without. */
export function globMatcher(globs: string[]): (text: string) => boolean {
  const matches = picomatch(globs, { dot: true, windows: false, nonegate: true });
  return (text) => {
    const path = withoutQuery(text);
    return [text, path, path.replace(/(?<=.)\/$/, ''), readableUrl(path)].some(
      (form) => globs.includes(form) || matches(form),
    );
  };
}

/** A glob is tried on the whole URL, on its path, and on its route in the app. */
export function urlMatcher(globs: string[], appUrl: string): (url: string) => boolean {
  const matches = globMatcher(globs);
  return (url) =>
    matches(url) || matches(appRelative(appUrl, url)) || matches(url.replace(/^\w+:\/\/[^/]*/, ''));
}

/** As a route may, a glob over routes may leave out its first slash. */
export const withFirstSlash = (glob: string): string => (/^(\/|\*\*|\{\/)/.test(glob) ? glob : `/${glob}`);
