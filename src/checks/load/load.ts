import {
  type Capture,
  type Fact,
  type Pair,
  referenceOf,
  type Route,
  textOf,
  valueOf,
} from '../../model/index.js';
import { formatDuration, oneLine, quote } from '../../text/text.js';
import { pageIdentity, readableUrl } from '../../url/url.js';
import type { Check, CheckContext } from '../check.js';
import { ADVICE_FOR } from '../shared/advice.js';
import { landingOf, loadFailure, shownLanding, wasRedirected } from './load-failure.js';

const SLOW_MS = 2000;

function unmetExpectations(capture: Capture, { path, expect }: Route): Fact[] {
  const page = valueOf(capture.parts.page);
  const outline = valueOf(capture.parts.outline);
  const text = outline && expect?.text.length ? textOf(outline, 0) : '';
  const { status } = capture.navigation;
  const unmet = [
    capture.missingSelector !== undefined &&
      `never shows ${capture.missingSelector}, which \`waitFor\` names`,
    expect?.status !== undefined &&
      expect.status !== status &&
      `answers ${status}, but ${expect.status} is expected`,
    expect?.title !== undefined &&
      !page?.title.includes(oneLine(expect.title)) &&
      `has the title ${quote(page?.title ?? '')}, but ${quote(expect.title)} is expected`,
    ...(expect?.text ?? []).map(
      (words) => !text.includes(oneLine(words)) && `does not show the expected text ${quote(words)}`,
    ),
    ...(expect?.visible ?? []).map(
      (selector) => !page?.visible.includes(selector) && `does not show the expected element ${selector}`,
    ),
  ];
  return unmet.flatMap((what) =>
    what ? [{ rule: 'load/expect', cause: `${path} ${what}`, message: `${readableUrl(path)} ${what}` }] : [],
  );
}

function otherRoute({ target, reference }: Pair, { route, renamed }: CheckContext): Fact | undefined {
  if (!reference || reference.navigation.failure || (reference.navigation.status ?? 0) >= 400)
    return undefined;
  if (target.hasMoved || (!wasRedirected(target) && !wasRedirected(reference))) return undefined;
  const wanted = [landingOf(reference), renamed(landingOf(reference))].map(pageIdentity);
  if (wanted.includes(pageIdentity(landingOf(target)))) return undefined;
  const message = `${readableUrl(route.path)} ends at ${shownLanding(target)}, but at ${shownLanding(reference)} ${referenceOf({ reference }).on}`;
  return { rule: 'load/other-route', cause: route.path, message };
}

/** How the target failed to load, or that it ended at another route. */
export function targetFailure(pair: Pair, context: CheckContext): Fact | undefined {
  const failure = loadFailure(pair.target, context.route);
  if (!failure) return otherRoute(pair, context);
  const sourceIsSound = pair.reference && !loadFailure(pair.reference, context.route);
  if (!sourceIsSound) return failure;
  const message = `${failure.message}; ${referenceOf(pair).name} shows the page`;
  const { respelledAs } = pair.target;
  if (respelledAs === undefined) return { ...failure, message };
  const { path, sourcePath = path } = context.route;
  const entry = `{ path: ${JSON.stringify(respelledAs)}, source: ${JSON.stringify(sourcePath)} }`;
  return {
    ...failure,
    message: `${message}, and the target has ${readableUrl(respelledAs)}`,
    fix: `Redirect the old address, so that links to it keep working. Or list \`${entry}\` under \`routes\`, and keep \`discover: true\`.`,
  };
}

function remarks(capture: Capture, { path }: Route): Fact[] {
  const { loadMs = 0 } = capture.navigation;
  const landing = shownLanding(capture);
  return [
    ...(wasRedirected(capture)
      ? [
          {
            rule: 'load/redirect' as const,
            cause: path,
            message: `${readableUrl(path)} redirects to ${landing}`,
          },
        ]
      : []),
    ...(loadMs > SLOW_MS
      ? [
          {
            rule: 'load/slow' as const,
            cause: '',
            message: `The document took more than ${formatDuration(SLOW_MS)} to load`,
            details: { loadMs },
          },
        ]
      : []),
    ...capture.dialogs.map(({ type, message }): Fact => ({
      rule: 'load/dialog',
      cause: `${type} ${message}`,
      message: `The page opened a dialog, which uiv accepted: ${type} ${quote(message, 200)}`,
    })),
  ];
}

export const load: Check = {
  name: 'load',
  defaults: {
    harm: 'broken',
    recheck: 'never',
    advice: 'Bring back the pages that do not load',
    accept: 'never',
    incidental: true,
    showsWholePage: true,
  },
  needs: [],
  explainsFailure: true,
  rules: {
    'load/navigation-failed': {
      explainedByErrors: true,
      noDocument: true,
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P1',
      summary: 'The page could not be loaded, hung or crashed.',
      fix: "Open the page in a browser, and read the app's log. If it is only slow, raise `timeouts.navigation`.",
    },
    'load/server-error': {
      noDocument: true,
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P1',
      summary: 'The page answers with a 5xx status.',
      fix: "Read the app's own log for the error.",
    },
    'load/status': {
      noDocument: true,
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P2',
      summary: 'The page answers with a 4xx status.',
      fix: 'Restore the page. If it was renamed, give the route a `source`; if it is meant to be gone, an `expect.status`.',
    },
    'load/blank': {
      explainedByErrors: true,
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P1',
      summary: 'The page shows no text, picture or control.',
      fix: "Fix the page's script errors and failed requests. If it only renders late, give the route a `waitFor`.",
    },
    'load/soft-404': {
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P2',
      summary: 'The page answers 200 but says that it was not found.',
      fix: 'Restore the route. If it was renamed, list its new path with the old one as `source`.',
    },
    'load/story-lost': {
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P2',
      summary: 'Storybook no longer has the story.',
      fix: 'Restore the story. If it was moved, list its new route with the old one as `source`; if it is meant to be gone, add it to `discover.exclude`.',
    },
    'load/story-error': {
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P1',
      summary: 'A story throws, its play function fails, or it never finishes.',
      fix: 'Open the story in Storybook, which shows the stack and the failed step.',
    },
    'load/login': {
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P2',
      summary: 'The visit was sent to a login page.',
      fix: "Define a user under `auth`, and name it in the route's `as`. If the page should be public, remove its guard.",
    },
    'load/other-route': {
      compares: true,
      listedIn: 'navigationFailures',
      severity: 'block',
      priority: 'P2',
      summary: 'The visit ends at another route than it does on the reference.',
      fix: 'If the page was renamed, list its new path with the old one as `source`.',
    },
    'load/expect': {
      harm: 'content',
      advice: 'Make the pages show what the scenario expects',
      severity: 'block',
      priority: 'P2',
      summary: "The route's `expect` or `waitFor` is not met.",
      fix: "Fix the page, or update the route's `expect` or `waitFor`.",
    },
    'load/error-page': {
      hidesPage: true,
      explainedByErrors: true,
      severity: 'warn',
      priority: 'P1',
      summary:
        'The page answers 200 but shows only an error message. It blocks where the reference shows the page.',
      fix: "Read the page's console and the app's log. If the route is meant to show this, give it an `expect.text`.",
    },
    'load/wall': {
      hidesPage: true,
      severity: 'warn',
      priority: 'P2',
      summary:
        'A maintenance notice, a login or consent wall, a refusal or a refused frame is all that the page shows. It blocks where the reference shows the page.',
      fix: 'Get past it, with `as` for a login. If the route is meant to show this, give it an `expect.text`.',
    },
    'load/still-loading': {
      hidesPage: true,
      explainedByErrors: true,
      severity: 'warn',
      priority: 'P2',
      summary: 'The page was still loading when it was captured. It blocks where the reference finishes.',
      fix: 'Find what the page waits for. If it is only slow, raise `timeouts.navigation` or give the route a `waitFor`.',
    },
    'load/same-page': {
      severity: 'warn',
      priority: 'P2',
      summary: 'Every route, of three or more, shows the same page.',
      fix: "Look at the screenshot. If the app's routes come after a `#`, list them so.",
    },
    'load/same-app': {
      advice: ADVICE_FOR.apps,
      severity: 'warn',
      priority: 'P2',
      summary: 'The source and the target end at the same address, so an app was compared with itself.',
      fix: 'Give `source` and `target` the URLs of two apps, neither of which redirects to the other.',
    },
    'load/source-file': {
      advice: ADVICE_FOR.apps,
      severity: 'warn',
      priority: 'P2',
      summary: 'The target loads a script, a style sheet or a frame from the source.',
      fix: "Point the target's asset URL, or its `<base>`, at the target.",
    },
    'load/masked': {
      advice: ADVICE_FOR.masks,
      severity: 'warn',
      priority: 'P2',
      summary: 'Masks hide the whole page, or its whole main area.',
      fix: 'Narrow `mask` to the elements that vary.',
    },
    'load/no-reference': {
      advice: ADVICE_FOR.notRun,
      compares: true,
      severity: 'warn',
      priority: 'P2',
      summary: 'The reference does not show the page, so nothing was compared.',
      fix: 'If the page was renamed, give the route its old path as `source`. Otherwise fix the reference.',
    },
    'load/new-page': {
      compares: true,
      severity: 'info',
      priority: 'P3',
      summary: 'Discovery found a page that only the target has.',
    },
    'load/redirect': {
      showsWholePage: false,
      severity: 'info',
      priority: 'P3',
      summary: 'The page redirects.',
    },
    'load/slow': {
      showsWholePage: false,
      severity: 'info',
      priority: 'P3',
      summary: 'The document took more than 2 s.',
    },
    'load/dialog': {
      showsWholePage: false,
      severity: 'info',
      priority: 'P3',
      summary: 'The page opened a dialog, and uiv accepted it.',
    },
    'load/limit': {
      showsWholePage: false,
      severity: 'info',
      priority: 'P3',
      summary: 'uiv stopped waiting or recording at one of its caps.',
    },
  },
  judge({ target, reference }, context) {
    const limits = new Set([...target.limits, ...(reference?.limits ?? [])]);
    return [
      ...unmetExpectations(target, context.route),
      ...remarks(target, context.route),
      ...[...limits].map((message): Fact => ({ rule: 'load/limit', cause: message, message })),
    ];
  },
  measure: ({ target }) => ({ httpStatus: target.navigation.status, loadMs: target.navigation.loadMs }),
};
