import type { StoredState } from '../model/index.js';
import { isThirdParty } from './third-party.js';
import type { Visit } from './visit.js';

/** The app's own cookies, without their values. */
export async function readCookies({ tab, settings, ...visit }: Visit): Promise<StoredState['cookies']> {
  const hostOf = (domain: string): string =>
    /^[\da-f]*:/.test(domain) ? `[${domain}]` : domain.replace(/^\./, '');
  return (await visit.guard(tab.cookies()))
    .filter(({ domain }) => !isThirdParty(settings.appUrl, `http://${hostOf(domain)}`))
    .map(({ name, httpOnly, secure, sameSite }) => ({ name, httpOnly, secure, sameSite }))
    .sort((a, b) => a.name.localeCompare(b.name));
}
