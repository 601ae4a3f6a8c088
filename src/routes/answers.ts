// What the apps' plain HTTP answers say of an address, before any browser is spent on it.
import { type DropReason, leadsToLogin, type Route, type Side } from '../model/index.js';
import { isHome, pageKey } from './address.js';

export interface HeadAnswer {
  side: Side;
  asked: string;
  /** Where its redirects end: a route, or a whole URL on another site. */
  landing: string;
  /** They end on the app's host, but outside its path. */
  besideApp?: boolean;
  /** Absent where no answer came. */
  status?: number;
  /** Of the first redirect. */
  redirectStatus?: number;
  isHtml: boolean;
}

export const isMissing = ({ status }: HeadAnswer): boolean => status === 404 || status === 410;
export const isPage = ({ status = 500, isHtml, landing, besideApp }: HeadAnswer): boolean =>
  status < 400 && isHtml && landing.startsWith('/') && !besideApp;
export const isRedirected = ({ asked, landing }: HeadAnswer): boolean => pageKey(landing) !== pageKey(asked);
const isFaulty = ({ status = 500 }: HeadAnswer): boolean => status >= 500;
export const wantsLogin = (answer: HeadAnswer): boolean =>
  answer.status === 401 ||
  answer.status === 403 ||
  (isRedirected(answer) && leadsToLogin(answer.asked, answer.landing));

/** Why an address is no route, if it is none. One app that serves a page there is enough to make it one. */
export function reasonAgainst(
  route: Route,
  isLinked: boolean,
  answers: HeadAnswer[],
): DropReason | undefined {
  if (answers.some((answer) => isPage(answer) && !wantsLogin(answer))) return undefined;
  if (isHome(route.path)) return answers.every(isMissing) ? 'not-found' : undefined;
  // The source keeps a page behind its login, and the target has none there. A 403 may only refuse to list a folder.
  const isLost =
    answers.some((answer) => answer.side === 'source' && wantsLogin(answer) && answer.status !== 403) &&
    answers.some(isMissing);
  if (answers.some(wantsLogin)) return isLost && !route.guessed ? undefined : 'needs-login';
  if (answers.some(({ status = 500 }) => status < 400)) return 'not-a-page';
  if (isLinked) return 'broken-link';
  // A page that is declared and crashes is a finding, and so is one that a plan demands.
  if (answers.some(isFaulty)) return undefined;
  if (route.guessed) return 'guess-not-found';
  return route.origin === 'artifacts' ? undefined : 'not-found';
}

/** The other route to which every app redirects, if there is one. */
export function commonLanding(answers: HeadAnswer[]): string | undefined {
  const landing = answers[0]?.landing ?? '';
  const agree = answers.every(
    (answer) => isPage(answer) && isRedirected(answer) && pageKey(answer.landing) === pageKey(landing),
  );
  return agree ? landing : undefined;
}
