import { getDomain } from 'tldts';

const LOOPBACK = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;

function partyOf(hostname: string): string {
  // An app on 127.0.0.1 that calls its API as localhost is calling itself.
  if (LOOPBACK.test(hostname)) return 'localhost';
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** Whether an address is on another site than the app. Ports and subdomains do not make another site. */
export function isThirdParty(appUrl: string, url: string | undefined): boolean {
  if (!url || !/^(https?|wss?):/.test(url) || !URL.canParse(url)) return false;
  return partyOf(new URL(url).hostname) !== partyOf(new URL(appUrl).hostname);
}
