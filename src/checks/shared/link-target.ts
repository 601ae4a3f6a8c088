import { pageIdentity, queryOf } from '../../url/url.js';
import type { CheckContext } from '../check.js';

/** Anchors and parameters that a framework or a session makes up. */
const MADE_UP = /^[:«]|\d{5}|\b(?=\w*\d)\w{12}/;

function identityOf(url: string, page: string): string {
  const query = [...queryOf(url)].map(([name, value]) => `${name}=${MADE_UP.test(value) ? '' : value}`);
  const anchor = /#(?![!/])(.+)/.exec(url)?.[1] ?? '';
  return `${pageIdentity(page)} ${query.sort().join('&')} ${MADE_UP.test(anchor) ? '' : anchor}`;
}

/** Whether an address of the source and one of the target lead to the same place, renamed routes considered. */
export function leadsAlike(before: string, after: string, { renamed }: CheckContext): boolean {
  if (before === after || (before.startsWith('javascript:') && after.startsWith('javascript:'))) return true;
  return [before, renamed(before)].some((page) => identityOf(before, page) === identityOf(after, after));
}
