// Converts pa11y-ci's .pa11yci, and pa11y's own pa11y.json.
import { quote } from '../../text/text.js';
import {
  axeRuleIds,
  type Conversion,
  createNamer,
  type Reader,
  readerOf,
  type Settings,
  settingsOf,
  type Site,
  siteOf,
  sizeOf,
  userWith,
  WAITS_BY_ITSELF,
} from './conversion.js';

const USUAL_VIEWPORT = { width: 1280, height: 1024 };
const USUAL_TIMEOUT_MS = 30_000;

/** HTML_CodeSniffer's techniques, each with the axe-core rule that tests the same. */
const AXE_RULES: [technique: RegExp, rule: string][] = [
  [/\.1_4_3(_F24)?\./, 'color-contrast'],
  [/\.1_4_6\./, 'color-contrast-enhanced'],
  [/\.H37$/, 'image-alt'],
  [/\.H36$/, 'input-image-alt'],
  [/\.H24$/, 'area-alt'],
  [/\.H30\.2$|\.H91\.A\.(Empty|NoContent)/, 'link-name'],
  [/\.H91\.Button\.Name$/, 'button-name'],
  [/\.H91\.Select\.Name$/, 'select-name'],
  [/\.F68$|\.H91\.(Input\w+|Textarea)\.Name$/, 'label'],
  [/\.H57\.2$/, 'html-has-lang'],
  [/\.H57\.3/, 'html-lang-valid'],
  [/\.H25\.1/, 'document-title'],
  [/\.H64\.1$/, 'frame-title'],
  [/\.H42\.2$/, 'empty-heading'],
  [/\.G141$/, 'heading-order'],
  [/\.F77$/, 'duplicate-id-aria'],
  [/\.H98$/, 'autocomplete-valid'],
  [/\.F4[01]\.2$/, 'meta-refresh'],
];

const ALWAYS_AXE = 'uiv always uses axe-core';
const REASONS = {
  wait: WAITS_BY_ITSELF,
  runners: ALWAYS_AXE,
  runner: ALWAYS_AXE,
  threshold: 'uiv allows no number of violations. List known ones under `rules`, or compare with a baseline',
  includeWarnings: 'uiv reports each violation with a severity of its own',
  includeNotices: 'uiv reports each violation with a severity of its own',
  rootElement: 'uiv audits the whole page. Leave parts out with `checks.a11y.exclude`',
  hideElements: '`checks.a11y.exclude` holds for every page',
  standard: 'uiv has one level for all pages: A, AA or AAA',
  screenCapture: 'the report has a screenshot of every page',
};

type ActionStep = (parts: string[], site: Site) => Settings | undefined;

const expectUrl = (url: string | undefined): Settings | undefined => (url ? { expect: { url } } : undefined);

/** Tried in order, as pa11y does. */
const ACTIONS: [RegExp, ActionStep][] = [
  [
    /^navigate to(?: url)? (.+)$/i,
    ([url = ''], site) => (site.pathOf(url) ? { goto: site.pathOf(url) } : undefined),
  ],
  [/^click(?: element)? (.+)$/i, ([click]) => ({ click })],
  [/^set(?: field)? (.+?) to (.+)$/i, ([fill, value]) => ({ fill, with: value })],
  [/^clear(?: field)? (.+)$/i, ([fill]) => ({ fill, with: '' })],
  [/^(check|uncheck)(?: field)? (.+)$/i, ([action = '', box]) => ({ [action.toLowerCase()]: box })],
  [
    /^(?:screen[ -]?capture|capture[ -]?screen)(?: to)? (?:.*[/\\])?(.+?)(?:\.\w+)?$/i,
    ([snapshot]) => ({ snapshot }),
  ],
  [/^wait for (?:fragment|hash|path)(?: to be)? (\S+)$/i, ([url]) => expectUrl(url)],
  [/^wait for url(?: to be)? (\S+)$/i, ([url = ''], site) => expectUrl(site.pathOf(url))],
  [/^wait for(?: element)? (.+) to be (?:added|visible)$/i, ([waitFor]) => ({ waitFor })],
  [/^wait for(?: element)? (.+) to be (?:removed|hidden)$/i, ([hidden]) => ({ expect: { hidden } })],
];

function stepsOf(actions: string[], site: Site, page: Reader, { notes }: Conversion): Settings[] {
  const name = createNamer();
  const steps = actions.flatMap((action): Settings[] => {
    const [pattern, stepOf] = ACTIONS.find(([form]) => form.test(action.trim())) ?? [];
    const step = stepOf?.(pattern?.exec(action.trim())?.slice(1) ?? [], site);
    if (!step) page.giveUp('actions', `there is no step for ${quote(action, 200)}`);
    if (/pass|pwd/i.test(String(step?.['fill'])))
      notes.add('A flow types a password. Replace it with ${A_VARIABLE} before you commit the file.');
    return step ? [step] : [];
  });
  return [...steps, { snapshot: 'end' }].map((step) =>
    'snapshot' in step ? { snapshot: name(String(step.snapshot)) } : step,
  );
}

function ignoredRules(options: Reader, known: Set<string>): string[] {
  return options.texts('ignore').flatMap((code) => {
    // These are kinds of message, which uiv does not give.
    if (/^(notice|warning)$/i.test(code)) return [];
    const rule = known.has(code) ? code : AXE_RULES.find(([technique]) => technique.test(code))?.[1];
    if (!rule) options.giveUp('ignore', `axe-core has no rule for ${quote(code, 200)}`);
    return rule ?? [];
  });
}

function viewportOf(options: Reader): string | undefined {
  const given = {
    width: options.number('width'),
    height: options.number('height'),
    ...options.object('viewport'),
  };
  const { width = USUAL_VIEWPORT.width, height = USUAL_VIEWPORT.height } = given;
  return given.width === undefined && given.height === undefined ? undefined : sizeOf({ width, height });
}

export async function fromPa11y(root: Settings, conversion: Conversion): Promise<Settings> {
  const isForCi = 'urls' in root || 'defaults' in root;
  const config = readerOf(isForCi ? root : { defaults: root }, '', conversion);
  const { page: oldPage, ...given } = config.object('defaults');
  // pa11y 4 kept the viewport and the headers under `page`.
  const shared: Settings = { ...settingsOf(oldPage), ...given };
  const defaults = readerOf(shared, isForCi ? 'defaults.' : '', conversion);
  const known = await axeRuleIds();
  const inputs = config
    .list('urls')
    .map((item) => (typeof item === 'string' ? { url: item } : settingsOf(item)));
  const urlOf = ({ url }: Settings): string => (typeof url === 'string' ? url.trim() : '');
  const site = siteOf(inputs.map(urlOf), 'urls', conversion);
  const [viewport = sizeOf(USUAL_VIEWPORT), sharedActions] = [
    viewportOf(defaults),
    defaults.texts('actions'),
  ];

  const name = createNamer();
  const [routes, flows, rules]: [Set<string>, Settings, Settings[]] = [new Set(), {}, []];
  let timeoutMs = defaults.number('timeout') ?? 0;
  for (const input of inputs) {
    const route = site.routeOf(urlOf(input));
    if (route === undefined) continue;
    const page = readerOf({ ...input, url: undefined }, 'urls[].', conversion);
    const [own, actions] = [viewportOf(page), 'actions' in input ? page.texts('actions') : sharedActions];
    // Only a flow can have a viewport of its own.
    if (actions.length === 0 && (own ?? viewport) === viewport) routes.add(route);
    else {
      const steps = [{ goto: site.pathOf(urlOf(input)) }, ...stepsOf(actions, site, page, conversion)];
      flows[name(route)] = { viewports: own, steps };
    }
    for (const rule of ignoredRules(page, known))
      rules.push({
        rule: `a11y/${rule}`,
        route: route.replace(/\?.*/, '*'),
        ignore: 'It was ignored in pa11y',
      });
    timeoutMs = Math.max(timeoutMs, page.number('timeout') ?? 0);
    page.finish(REASONS);
  }

  if (/^(html|body)$/.test(String(shared['rootElement']))) defaults.text('rootElement');
  const level = /^WCAG2(A{1,3})$/i.test(String(shared['standard']))
    ? defaults.text('standard')?.slice('WCAG2'.length)
    : undefined;
  const scenario = {
    target: site.app,
    routes: [...routes],
    discover: routes.size === 0 && Object.keys(flows).length > 0 ? false : undefined,
    viewports: [viewport],
    ...userWith(defaults.object('headers'), conversion),
    checks: {
      a11y: {
        level,
        // pa11y tests a standard, and no more.
        bestPractices: false,
        skipRules: [...new Set(ignoredRules(defaults, known))],
        exclude: defaults.texts('hideElements'),
      },
    },
    flows,
    rules,
    // pa11y's is for a whole test, so a short one would be far shorter here.
    timeouts: { navigation: timeoutMs > USUAL_TIMEOUT_MS ? `${timeoutMs}ms` : undefined },
    workers: defaults.number('concurrency') ?? config.number('concurrency'),
  };
  defaults.finish(REASONS);
  config.finish();
  return scenario;
}
