// Whether a capture shows the page that was asked for. If not, nothing else about it is evidence.
import type { Capture, DropReason, Fact, Outline, Pair, Route, StoryState } from '../../model/index.js';
import { endOf, isContent, isLoginRoute, leadsToLogin, TEXT, textOf, valueOf } from '../../model/index.js';
import { quote } from '../../text/text.js';
import { withoutIds } from '../../url/identity.js';
import {
  appRelative,
  pageIdentity,
  readableUrl,
  withoutApp,
  withoutQuery,
  withoutSearch,
} from '../../url/url.js';
import { asksForNewPassword, FRAME_ROLE, loginFormOf, MAX_NOTICE_LENGTH } from './placeholder.js';

const NOT_FOUND =
  /^\W*(error\W*)?404\b|\b(page|route|url|file) (was |is |could )?not (be )?found|^\W*not found\W*$|(page|route) .{0,30}(does ?n.t|does not) exist|(could ?n.t|could not|can.?t|cannot) find (that|this|the) page/i;
const RECORD_NOT_FOUND = /\b(not (be )?found|no such|does ?n.?t exist|does not exist)\b/i;

/** Where the visit ended, as a route. Another site stays a whole URL. */
export const landingOf = ({ appUrl, navigation }: Capture): string =>
  appRelative(appUrl, navigation.finalUrl);

export const wasRedirected = (capture: Capture): boolean =>
  pageIdentity(landingOf(capture)) !== pageIdentity(appRelative(capture.appUrl, capture.navigation.url));

export const shownLanding = (capture: Capture): string => readableUrl(withoutSearch(landingOf(capture)));

/** Plain text and JSON get their markup from the browser, and of an expected error only the status matters. */
export const isAppMarkup = ({ parts, navigation }: Capture): boolean =>
  valueOf(parts.page)?.isHtml === true && (navigation.status ?? 0) < 400;

function isBlank({ nodes, styles }: Outline): boolean {
  return !nodes.some((node) => {
    const drawsPicture = styles[node.style]?.['background-image']?.includes('url(') ?? false;
    return (
      (isContent(node) || node.role === 'button' || drawsPicture) && node.box.width > 1 && node.box.height > 1
    );
  });
}

/** The words that say "not found", on a page that says little else outside its frame of navigation. */
function notFoundNotice(outline: Outline, title: string, notice = NOT_FOUND): string | undefined {
  const headings: string[] = [];
  let text = '';
  for (let index = 0; index < outline.nodes.length && text.length <= MAX_NOTICE_LENGTH; index++) {
    const node = outline.nodes[index];
    if (FRAME_ROLE.test(node?.role ?? '')) index = endOf(outline, index) - 1;
    else if (node?.role === 'heading') headings.push(textOf(outline, index, 100));
    else if (node?.tag === TEXT) text += node.text;
  }
  if (text.length > MAX_NOTICE_LENGTH) return undefined;
  return [headings[0] ?? text.trim(), title].find((words) => notice.test(words));
}

function isLoginPage(capture: Capture): boolean {
  const asked = appRelative(capture.appUrl, capture.navigation.url);
  if (isLoginRoute(asked)) return false;
  return leadsToLogin(asked, landingOf(capture))
    ? !asksForNewPassword(capture)
    : loginFormOf(capture) !== undefined;
}

function storyFailure({ isMissing, failure }: StoryState, { path }: Route): Fact | undefined {
  if (isMissing)
    return {
      rule: 'load/story-lost',
      cause: path,
      message: `${readableUrl(path)} is missing: Storybook has no such story`,
    };
  // One broken component is one cause, in all of its stories.
  return failure
    ? { rule: 'load/story-error', cause: withoutIds(failure), message: `The story failed: ${failure}` }
    : undefined;
}

export function loadFailure(capture: Capture, route: Route): Fact | undefined {
  const { failure, status } = capture.navigation;
  const page = readableUrl(route.path);
  if (failure) {
    const reason = withoutApp(capture.appUrl, failure);
    return {
      rule: 'load/navigation-failed',
      cause: route.path,
      message: `${page} could not be loaded: ${reason}`,
    };
  }
  const expected = route.expect?.status;
  if (status !== undefined && status >= 400 && status !== expected) {
    // One broken server is one cause; each page that is gone is its own.
    return status >= 500
      ? {
          rule: 'load/server-error',
          cause: String(status),
          message: `The server answers ${status} instead of the page`,
          details: { status },
        }
      : {
          rule: 'load/status',
          cause: `${status} ${route.path}`,
          message: `${page} answers ${status}`,
          details: { status },
        };
  }
  // A story may be empty, or be the one that says "not found".
  if (capture.story) return storyFailure(capture.story, route);
  if (wasRedirected(capture) && isLoginPage(capture)) {
    const login = shownLanding(capture);
    return {
      rule: 'load/login',
      cause: withoutQuery(login),
      message: `The visit was sent to the login page ${login}, so the page itself went unchecked`,
    };
  }
  const outline = valueOf(capture.parts.outline);
  if (!outline || (expected ?? 0) >= 400) return undefined;
  if (isBlank(outline))
    return {
      rule: 'load/blank',
      cause: '',
      message: 'The page is blank: it shows no text, picture or control',
    };
  const notice = notFoundNotice(outline, valueOf(capture.parts.page)?.title ?? '');
  const twin = capture.sameAsMadeUpPath;
  const shown = notice ? quote(notice) : twin && `the same as the made-up path ${twin}`;
  if (!shown || /404|not-?found/i.test(route.path)) return undefined;
  return {
    rule: 'load/soft-404',
    cause: route.path,
    message: `${page} is missing: it answers ${status ?? 200}, but shows ${shown} (a soft 404)`,
  };
}

/** Whether the app has no page for the route, as opposed to a page that is broken. */
export function lacksPage(capture: Capture, route: Route): boolean {
  const { rule, details } = loadFailure(capture, route) ?? {};
  return (
    rule === 'load/soft-404' ||
    rule === 'load/story-lost' ||
    details?.['status'] === 404 ||
    details?.['status'] === 410
  );
}

/** A single-page app answers 200 for a record that it lacks. Its API, or its words, tell. */
function lacksRecord({ parts }: Capture, { path, pattern = '' }: Route): boolean {
  const fixed = new Set(pattern.split('/'));
  const guesses = path.split('/').filter((segment) => !fixed.has(segment));
  const outline = valueOf(parts.outline);
  return (
    (valueOf(parts.requests) ?? []).some(
      ({ type, status, url }) =>
        type === 'api' && status === 404 && url.split(/[/?&=.]/).some((part) => guesses.includes(part)),
    ) ||
    (outline !== undefined && notFoundNotice(outline, '', RECORD_NOT_FOUND) !== undefined)
  );
}

/** Why an address that nobody listed is no route after all. It is one if any app shows a page there. */
export function absenceOf({ target, reference }: Pair, route: Route): DropReason | undefined {
  const isDemanded = !route.guessed && (route.origin === undefined || route.origin === 'artifacts');
  if (isDemanded || route.path === '/') return undefined;
  const captures = reference ? [target, reference] : [target];
  if (
    captures.every((capture) => lacksPage(capture, route) || (route.guessed && lacksRecord(capture, route)))
  )
    return route.guessed ? 'guess-not-found' : 'not-found';
  const asksForLogin = captures.every((capture) => loadFailure(capture, route)?.rule === 'load/login');
  return asksForLogin && route.origin ? 'needs-login' : undefined;
}
