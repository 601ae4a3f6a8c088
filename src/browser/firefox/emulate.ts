import type { Emulation } from '../../model/index.js';
import { logAndReturn } from '../../util/debug.js';
import type { Bidi } from './bidi.js';

/** Sets what the start of the browser has not, and returns a sentence for each thing that cannot be set. */
export async function emulate(
  bidi: Bidi,
  userContext: string,
  { colorScheme, locale, timezone }: Emulation,
  launchedWith: Emulation = {},
): Promise<string[]> {
  const userContexts: [string] = [userContext];
  const works = (setting: Promise<unknown>): Promise<boolean> =>
    setting.then(() => true, logAndReturn('emulating a setting', false));
  // Where an older Firefox refuses the locale, the recorder stands in.
  if (locale) await works(bidi.send('emulation.setLocaleOverride', { locale, userContexts }));
  const hasTimezone =
    !timezone ||
    (await works(bidi.send('emulation.setTimezoneOverride', { timezone, userContexts }))) ||
    timezone === launchedWith.timezone;
  return [
    ...(hasTimezone ? [] : ['This Firefox kept its own time zone.']),
    ...(colorScheme && colorScheme !== launchedWith.colorScheme
      ? ['A Firefox that uiv did not start keeps its own colour scheme.']
      : []),
  ];
}
