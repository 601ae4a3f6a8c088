// Recognises what an app shows in place of a page, with a sound status: an error boundary, a wall, a spinner.
// Each needs a page that shows little else, so that an article about errors, or a banner over content, is none.
import type { Capture, Outline, OutlineNode } from '../../model/index.js';
import { endOf, FIELD_TAGS, isContent, nameOf, TEXT, textOf, valueOf } from '../../model/index.js';
import { oneLine, quote } from '../../text/text.js';
import { appRelative, pageIdentity, readableUrl, withoutQuery } from '../../url/url.js';
import { memoizeWeakly } from '../../util/memoize.js';

/** An article about missing pages or errors says more than this; a missing page or an error does not. */
export const MAX_NOTICE_LENGTH = 400;
/** What a site shows around every page. */
export const FRAME_ROLE = /^(navigation|banner|contentinfo|complementary)$/;
/** No heading or sentence of a notice is longer, and patterns read no further. */
const MAX_LINE_LENGTH = 300;
const MAX_TITLE_LENGTH = 60;
const MAX_LOGO_HEIGHT_PX = 200;
const MAX_LEGAL_LINKS = 3;

export interface Placeholder {
  kind: 'error' | 'maintenance' | 'consent' | 'login' | 'refusal' | 'frame' | 'loading';
  /** Fits after "shows". */
  description: string;
  /** The page's own words that gave it away. */
  words?: string;
}

interface Line {
  text: string;
  /** The innermost of these that it stands in. */
  within?: 'heading' | 'link' | 'button' | 'code';
  inConsentBox: boolean;
  /** What its markup says of it, in any language. */
  markedAs?: 'consent' | 'dialog' | 'alert';
}

/** What a page shows inside its frame of navigation. */
interface Content {
  lines: Line[];
  /** Pictures and fields, outside any consent box. */
  objects: OutlineNode[];
  spinner?: number;
  /** The lines that are no link, button, code or stack trace. */
  prose: Line[];
  isShort: boolean;
}

const CONSENT_BOX = /cookie|consent|gdpr|onetrust|didomi|usercentrics/i;
/** A box that asks, as opposed to a page about cookies. */
const CONSENT_PROMPT =
  /(cookies?|consent|gdpr)[_-]?(banner|bar|consent|dialog|modal|notice|overlay|popup|wall)|onetrust|didomi|usercentrics/i;
const GOOD_NEWS = /success|info|positive|primary|notice|empty/i;
const SPINNER = /(^|[\s_-])(spinner|loader|skeleton|spin)($|[\s_-])/i;
const STACK_FRAME = /\bat \S.{0,200}:\d+:\d+/;

function markOf(
  { role = '', tag, id = '', classes = '' }: OutlineNode,
  outer: Line['markedAs'],
): Line['markedAs'] {
  if (/^(html|body)$/.test(tag) || outer === 'consent') return outer;
  const isDialog = role.endsWith('dialog');
  if ((isDialog ? CONSENT_BOX : CONSENT_PROMPT).test(`${id} ${classes}`)) return 'consent';
  if (isDialog) return 'dialog';
  return role === 'alert' && !GOOD_NEWS.test(classes) ? 'alert' : outer;
}

function readContent(outline: Outline): Content {
  const [lines, objects]: [Line[], OutlineNode[]] = [[], []];
  const contexts: Omit<Line, 'text'>[] = [];
  let [spinner, lastLine]: (number | undefined)[] = [];
  for (let index = 0; index < outline.nodes.length; index++) {
    const node = outline.nodes[index] as OutlineNode;
    const { role = '', tag, id = '', classes = '' } = node;
    if (FRAME_ROLE.test(role) || node.hiddenBy) {
      index = endOf(outline, index) - 1;
      continue;
    }
    const outer = contexts[node.parent];
    const own = role === 'heading' || role === 'link' || role === 'button' ? role : undefined;
    const isBox = role.endsWith('dialog') || CONSENT_BOX.test(`${id} ${classes}`);
    const context = (contexts[index] = {
      within: own ?? (tag === 'pre' ? 'code' : outer?.within),
      // Consent tools put their state in a class of the body, which makes it no box.
      inConsentBox: !/^(html|body|main)$/.test(tag) && (isBox || outer?.inConsentBox === true),
      markedAs: markOf(node, outer?.markedAs),
    });
    const last = lines.at(-1);
    if (SPINNER.test(classes) && node.box.height > 1) spinner ??= index;
    else if (tag === TEXT && last && node.line === lastLine) last.text += node.text;
    else if (tag === TEXT || (tag === 'input' && role === 'button'))
      lines.push({ text: node.text ?? node.value ?? '', ...context });
    else if (isContent(node) && !context.inConsentBox) objects.push(node);
    if (tag === TEXT) lastLine = node.line;
  }
  for (const line of lines) line.text = oneLine(line.text);
  const prose = lines.filter(
    ({ within = 'heading', text }) =>
      within === 'heading' && !STACK_FRAME.test(text.slice(0, MAX_LINE_LENGTH)),
  );
  return { lines, objects, spinner, prose, isShort: lengthOf(prose) <= MAX_NOTICE_LENGTH };
}

const contentOf = memoizeWeakly(readContent);

const lengthOf = (lines: Line[]): number => lines.reduce((sum, { text }) => sum + text.length, 0);
const firstHeading = (lines: Line[]): string | undefined =>
  lines.find(({ within }) => within === 'heading')?.text;
const isLarge = ({ tag, box }: OutlineNode): boolean =>
  !FIELD_TAGS.has(tag) && box.height > MAX_LOGO_HEIGHT_PX;

/** A line that opens with one of the phrases, after an apology at most, and does not go on to talk about it. */
const notice = (...phrases: string[]): RegExp =>
  new RegExp(
    `^\\W*((oops|whoops|uh.oh|oh no|sorry|we.re sorry|we are sorry|error|5\\d\\d|40[13]|429|but|looks like)\\W+){0,3}(${phrases.join('|')})($|\\s?[.!:,(|…–—]|\\s(-|while|on (our|this)|please|right now)\\s?)`,
    'i',
  );

const NOTICES = {
  error: notice(
    '(unexpected |unhandled )?(application|runtime|server|internal|internal server|fatal) error',
    '(an? )?(\\w+ ){0,2}(error|exception|problem) (has )?occurr?ed',
    'something(.s| has)? (went|gone) wrong',
    '(an )?(unexpected|unhandled|unknown) (error|exception|thrown response)',
    'there (was|has been) an? (\\w+ )?(error|problem)',
    'this page (could ?n.t|could not|failed to) load',
    '(failed|unable) to (load|fetch|compile)( \\w+){0,3}',
    '(uncaught )?(type|reference|syntax|range|chunkload)error',
    'whitelabel error page|bad gateway|gateway time-?out|error establishing a database connection',
    'etwas ist schief ?gelaufen|(es ist )?ein fehler (ist )?aufgetreten',
    'une erreur (est survenue|s.est produite)|algo (salió|ha ido) mal|se ha producido un error',
  ),
  maintenance: notice(
    '(\\S+ ){0,4}(down for|closed for|under|undergoing|performing) (\\w+ ){0,2}maintenance',
    '(scheduled|site) maintenance|maintenance (mode|in progress)',
    '(we.ll|we will) be (right )?back( soon| shortly)?|be right back',
    '(\\S+ ){0,2}(service|site|website|app) (is )?(temporarily |currently )?(unavailable|offline)',
    'wartungsarbeiten|wartungsmodus|(site )?en maintenance|(sitio )?en mantenimiento',
  ),
  login: notice(
    '(please |you (must|need to) )?(log|sign) ?in to (continue|view|see|access)( \\w+){0,3}',
    'you (must|need to) be (logged|signed) in( \\w+){0,4}',
    '(login|sign.in|authentication|authorization) required|(your )?session (has )?expired',
  ),
  refusal: notice(
    'access denied|forbidden|unauthori[sz]ed|too many requests|you have been blocked',
    'checking your browser( \\S+){0,4}|verify(ing)? (that )?you are (a )?human',
    '(please |you need to )enable javascript( \\w+){0,4}|(your browser is not supported|unsupported browser)',
  ),
};

/** These are a notice only as the whole of the first heading. */
const ERROR_HEADING = /^\W*(error|oops|whoops|(error\W*)5\d\d|5\d\d\W*error)\W*$/i;

/** The debug pages of Django, Rails, Flask and ASP.NET are long, so each is known by its title and a label of its own. */
const DEBUG_PAGES: [title: RegExp, label: RegExp][] = [
  [/^\w+ at \//, /^Exception Type:$/],
  [/^Action Controller: Exception caught$/, /^Rails\.root:/],
  [/\/\/ Werkzeug Debugger$/, /^Traceback/],
  [/^Internal Server Error$/, /^An unhandled exception occurred while processing/],
];

const NOUNS = {
  error: 'an error message',
  maintenance: 'a maintenance notice',
  login: 'a login wall',
  refusal: 'a refusal',
  consent: 'a consent wall',
  loading: 'only a loading message',
};

const saying = (kind: keyof typeof NOUNS, words: string): Placeholder => ({
  kind,
  words,
  description: `${NOUNS[kind]}, ${quote(words, 100)}`,
});

function noticeIn({ lines, prose, objects, isShort }: Content, title: string): Placeholder | undefined {
  const heading = firstHeading(prose);
  if (DEBUG_PAGES.some(([name, label]) => name.test(title) && lines.some(({ text }) => label.test(text))))
    return saying('error', heading ?? title);
  if (!isShort || objects.filter(isLarge).length > 1) return undefined;
  const [first = lines[0], second, ...rest] = prose;
  // Under the page's own heading, a notice with more after it is one part of the page that failed.
  const leading = [heading, first?.text, lengthOf(rest) <= MAX_TITLE_LENGTH ? second?.text : undefined];
  const hasForm = objects.some(({ tag }) => FIELD_TAGS.has(tag));
  for (const kind of ['error', 'maintenance', 'login', 'refusal'] as const) {
    // A form under a heading of its own is the page, whatever a message beside it says.
    if (hasForm && heading && !NOTICES[kind].test(heading.slice(0, MAX_LINE_LENGTH))) continue;
    const words = leading.find(
      (text) => text && !text.endsWith('?') && NOTICES[kind].test(text.slice(0, MAX_LINE_LENGTH)),
    );
    if (words) return saying(kind, words);
  }
  const isBareError =
    heading &&
    (ERROR_HEADING.test(heading) || (/^5\d\d$/.test(heading) && /error/i.test(title + second?.text)));
  return isBareError ? saying('error', `${heading} ${second?.text ?? ''}`.trim()) : undefined;
}

const AGREES = /\b(accept|agree|allow|consent|got it|ok\b|akzeptieren|zustimmen|acept|accett)/i;
const ABOUT_CONSENT = /cookie|consent|privacy|personal data|tracking|partners|datenschutz|einwilligung/i;
const DEMANDS = /before you continue|to (continue|proceed|enter)\b|bevor sie|avant de continuer/i;

function consentWallIn({ lines, prose, objects }: Content): Placeholder | undefined {
  const asking = prose.find(({ text }) => ABOUT_CONSENT.test(text));
  const canAgree = lines.some(
    ({ within, text }) => (within === 'button' || within === 'link') && AGREES.test(text),
  );
  if (!asking || !canAgree) return undefined;
  const others = lines.filter(
    ({ text, inConsentBox }) =>
      !inConsentBox && ![ABOUT_CONSENT, DEMANDS, AGREES].some((words) => words.test(text)),
  );
  const controls = others.filter(({ within }) => within === 'link' || within === 'button');
  // A wall may stand under the site's name, but then says that there is no way past it.
  const room = prose.some(({ text }) => DEMANDS.test(text) && text === asking.text) ? MAX_TITLE_LENGTH : 0;
  const showsMore =
    lengthOf(others) - lengthOf(controls) > room ||
    controls.length > MAX_LEGAL_LINKS ||
    objects.some((node) => isLarge(node) || (FIELD_TAGS.has(node.tag) && node.role !== 'checkbox'));
  return showsMore ? undefined : saying('consent', asking.text);
}

/** A consent prompt or an alert that is all the content, known by its markup alone. */
function markedNoticeIn({ lines, prose, objects, isShort }: Content): Placeholder | undefined {
  const [first] = prose;
  const mark = first?.markedAs;
  const outside = lines.filter(({ markedAs }) => markedAs !== mark);
  const showsMore =
    outside.length > MAX_LEGAL_LINKS ||
    outside.some(({ within }) => within !== 'link' && within !== 'button') ||
    objects.some((node) => isLarge(node) || FIELD_TAGS.has(node.tag));
  if (!first || !mark || showsMore) return undefined;
  if (mark === 'alert')
    return isShort
      ? { ...saying('error', first.text), description: `only an alert, ${quote(first.text, 100)}` }
      : undefined;
  // Most languages borrow the word.
  const isAboutConsent =
    mark === 'consent' || prose.some(({ text }) => /cookie/i.test(text) && text.length > MAX_TITLE_LENGTH);
  const canAnswer = lines.some(({ within, markedAs }) => within === 'button' && markedAs === mark);
  return isAboutConsent && canAnswer ? saying('consent', first.text) : undefined;
}

const LOADING =
  /^((loading|please wait|just a moment|wird geladen|lädt|chargement|cargando)\b.{0,30}(…|\.\.\.)|loading|please wait)\.?$/i;

function spinnerIn({ lines, objects, spinner }: Content, outline: Outline): Placeholder | undefined {
  const loading = lines.find(({ text }) => LOADING.test(text));
  const others = lines.filter(({ text }) => !LOADING.test(text));
  if (others.length > 1 || others.some(({ within }) => within !== 'heading')) return undefined;
  if (objects.some((node) => isLarge(node) || FIELD_TAGS.has(node.tag))) return undefined;
  if (loading) return saying('loading', loading.text);
  return spinner === undefined
    ? undefined
    : { kind: 'loading', description: `only a loading indicator, ${nameOf(outline, spinner)}` };
}

const FRAMING_REFUSED = /X-Frame-Options|frame-ancestors|frame-src|Refused to (display|frame)/i;

function refusedFrameIn({ lines, objects }: Content, { parts, appUrl }: Capture): Placeholder | undefined {
  const [frame, ...more] = objects.filter((node) => node.tag === 'iframe' || isLarge(node));
  if (frame?.tag !== 'iframe' || more.length > 0 || lengthOf(lines) > MAX_TITLE_LENGTH) return undefined;
  const isRefused =
    valueOf(parts.requests)?.some(
      ({ type, outcome, status = 0, url }) =>
        type === 'frame' && appRelative(appUrl, url) === frame.url && (outcome === 'failed' || status >= 400),
    ) ||
    valueOf(parts.console)?.some(({ origin, text }) => origin === 'browser' && FRAMING_REFUSED.test(text));
  const file = readableUrl(withoutQuery(frame.url ?? ''));
  return isRefused ? { kind: 'frame', description: `only a frame that did not load, ${file}` } : undefined;
}

/** A route with one of these as a whole segment is meant to show such a page. */
const OWN_ROUTES: Partial<Record<Placeholder['kind'], RegExp>> = {
  error: /\/(_?errors?|5\d\d|oops|(server|internal)-error)(\/|$)/i,
  maintenance: /\/(maintenance|offline|status|503)(\/|$)/i,
  consent: /\/(consent|cookies?|privacy)([_-](policy|settings|preferences))?(\/|$)/i,
  login: /\/(log[_-]?(in|on|out)|sign[_-]?(in|out)|401)(\/|\.|$)|^\/(auth|sso|sessions?)(\/|$)/i,
  refusal: /\/(errors?|40[13]|429|forbidden|unauthori[sz]ed|access-denied|unsupported)(\/|$)/i,
  loading: /\/(loading|loaders?|spinners?|skeletons?)(\/|$)/i,
};

export function placeholderOf(capture: Capture): Placeholder | undefined {
  const [outline, page] = [valueOf(capture.parts.outline), valueOf(capture.parts.page)];
  if (!outline || !page?.isHtml || outline.truncated) return undefined;
  const content = contentOf(outline);
  const found =
    noticeIn(content, page.title) ??
    consentWallIn(content) ??
    spinnerIn(content, outline) ??
    markedNoticeIn(content) ??
    refusedFrameIn(content, capture);
  const route = pageIdentity(appRelative(capture.appUrl, capture.navigation.url));
  return found && !OWN_ROUTES[found.kind]?.test(route) ? found : undefined;
}

export function headingOf({ parts }: Capture): string | undefined {
  const outline = valueOf(parts.outline);
  return outline && firstHeading(contentOf(outline).lines)?.slice(0, MAX_LINE_LENGTH);
}

const NEW_PASSWORD =
  /\b(sign[ _-]?up|regist\w+|join|create (\w+ ){0,2}account|(reset|change|new|choose|set)[ _-](\w+ )?password)\b/i;
const SIGN_IN = /\b(log|sign) ?in\b/i;

/** Whether a page's password is one to choose, as on signing up. Such a page keeps nobody out. */
export function asksForNewPassword(capture: Capture): boolean {
  const { parts, navigation } = capture;
  const heading = headingOf(capture);
  // A login form may say `new-password` too, to turn autofill off.
  if (SIGN_IN.test(heading ?? '')) return false;
  return (
    valueOf(parts.page)?.hasNewPasswordField === true ||
    NEW_PASSWORD.test(`${heading} ${withoutQuery(navigation.finalUrl).split('/').findLast(Boolean)}`)
  );
}

/** A form that asks for a password, on a page that is for little else. A login box beside content is none. */
export function loginFormOf(capture: Capture): Placeholder | undefined {
  const [outline, page] = [valueOf(capture.parts.outline), valueOf(capture.parts.page)];
  if (!outline || !page?.hasPasswordField || asksForNewPassword(capture)) return undefined;
  const { prose, objects, isShort } = contentOf(outline);
  const heading = firstHeading(prose);
  const isForLogin = isShort
    ? objects.some(({ tag }) => tag === 'input')
    : SIGN_IN.test(`${heading} ${page.title}`);
  return isForLogin ? saying('login', heading ?? prose[0]?.text ?? page.title) : undefined;
}

/** Whether masks hide all that a page shows, or its whole main area. */
export function isAllMasked({ parts }: Capture): boolean {
  const nodes = valueOf(parts.outline)?.nodes ?? [];
  return (
    nodes.some(({ masked, role }) => masked && role === 'main') ||
    (nodes.some(({ masked }) => masked) && nodes.filter(isContent).every(({ masked }) => masked))
  );
}

export function showsWords({ parts }: Capture, words: string): boolean {
  const outline = valueOf(parts.outline);
  return outline !== undefined && textOf(outline, 0).includes(words);
}
