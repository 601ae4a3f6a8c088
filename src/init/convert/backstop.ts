// Converts BackstopJS's backstop.json.
import { quote } from '../../text/text.js';
import { groupBy } from '../../util/group-by.js';
import {
  type Conversion,
  createNamer,
  type Reader,
  readerOf,
  routeEntry,
  type Settings,
  settingsOf,
  type Site,
  siteOf,
  sizeOf,
  WAITS_BY_ITSELF,
} from './conversion.js';

const USUAL_THRESHOLD_PERCENT = 0.1;
const TEMPLATE_ID = 'backstop_default';
const WHOLE_PAGE = /^(document|html|body)$/;

const SCRIPTS = 'uiv runs no BackstopJS script. Write what it does as a flow, or a login under `auth`';
const REASONS = {
  delay: WAITS_BY_ITSELF,
  readyEvent: `${WAITS_BY_ITSELF}. If that is too early, give the route a \`waitFor\``,
  readyTimeout: WAITS_BY_ITSELF,
  onBeforeScript: SCRIPTS,
  onReadyScript: SCRIPTS,
  cookiePath: 'give the cookies to a user under `auth`, and name it with `as`',
  requireSameDimensions: 'uiv always compares pages of different heights',
  expect: 'uiv reports any element that is lost',
  paths: 'reports go to .uiv, and the reference pictures are approved anew',
};

interface BackstopPage {
  label: string;
  path: string;
  /** As a route spells it. */
  route: string;
  sourcePath?: string;
  mask: string[];
  thresholdPercent: number;
  fullPage?: false;
  waitFor?: string;
  viewports: string[];
  steps: Settings[];
}

const viewportsOf = (settings: Reader): string[] =>
  settings.list('viewports').flatMap((viewport, index) => {
    const size = sizeOf(viewport);
    if (!size) settings.giveUp(`viewports[${index}]`, 'its width or height is not a number');
    return size ?? [];
  });

/** In the order of BackstopJS's own helper script. */
function stepsOf(scenario: Reader): Settings[] {
  const typed = scenario.list('keyPressSelectors', 'keyPressSelector').map(settingsOf);
  const steps: Settings[] = [
    ...typed.map(({ selector, keyPress }) => ({ fill: selector, with: keyPress })),
    ...scenario.texts('hoverSelectors', 'hoverSelector').map((hover) => ({ hover })),
    ...scenario.texts('clickSelectors', 'clickSelector').map((click) => ({ click })),
  ];
  const [pauseMs, waitFor] = [scenario.number('postInteractionWait'), scenario.text('postInteractionWait')];
  if (steps.length > 0 && pauseMs) steps.push({ pause: `${pauseMs}ms` });
  if (waitFor) steps.push({ waitFor });
  return [...steps, ...scenario.texts('scrollToSelector').map((scroll) => ({ scroll }))];
}

function readPage(
  input: Settings,
  sites: Record<'target' | 'source', Site>,
  threshold: number,
  conversion: Conversion,
): BackstopPage[] {
  const scenario = readerOf(input, 'scenarios[].', conversion);
  const [url = '', referenceUrl] = [scenario.text('url'), scenario.text('referenceUrl')];
  const [route, path = ''] = [sites.target.routeOf(url), sites.target.pathOf(url)];
  if (route === undefined) return [];
  const sourcePath = referenceUrl && sites.source.routeOf(referenceUrl);
  const selectors = scenario.texts('selectors');
  const parts = selectors.filter((selector) => selector !== 'viewport' && !WHOLE_PAGE.test(selector));
  for (const part of parts) scenario.giveUp(`selectors ${quote(part)}`, 'uiv compares the whole page');
  // uiv compares every element, and a delay of none is none.
  scenario.flag('selectorExpansion');
  for (const key of ['delay', 'expect']) if (input[key] === 0) scenario.number(key);
  const page: BackstopPage = {
    label: scenario.text('label') ?? path,
    path,
    route,
    sourcePath: sourcePath === route ? undefined : sourcePath,
    mask: scenario.texts('hideSelectors', 'removeSelectors'),
    thresholdPercent: scenario.number('misMatchThreshold') ?? threshold,
    fullPage:
      selectors.length > 0 && selectors.every((selector) => selector === 'viewport') ? false : undefined,
    waitFor: scenario.text('readySelector'),
    viewports: viewportsOf(scenario),
    steps: stepsOf(scenario),
  };
  scenario.finish(REASONS);
  return [page];
}

/** The strictest threshold holds for a page that several scenarios name, and all their masks. */
function visualOf(pages: BackstopPage[], sharedPercent: number): Settings {
  const percent = Math.min(...pages.map(({ thresholdPercent }) => thresholdPercent));
  return {
    threshold: percent === sharedPercent ? undefined : `${percent}%`,
    fullPage: pages.every(({ fullPage }) => fullPage === false) ? false : undefined,
    mask: [...new Set(pages.flatMap(({ mask }) => mask))],
  };
}

function flowOf(page: BackstopPage, viewports: string[], sharedPercent: number): Settings {
  const { path, sourcePath, waitFor, steps } = page;
  return {
    viewports: page.viewports.length > 0 ? page.viewports : viewports,
    visual: visualOf([page], sharedPercent),
    steps: [
      { goto: sourcePath ? { source: sourcePath, target: path } : path },
      ...(waitFor ? [{ waitFor }] : []),
      ...steps,
      { snapshot: 'end' },
    ],
  };
}

export function fromBackstop(root: Settings, conversion: Conversion): Settings {
  const config = readerOf(root, '', conversion);
  const defaults = config.object('scenarioDefaults');
  const inputs = config.list('scenarios').map((scenario) => ({ ...defaults, ...settingsOf(scenario) }));
  const siteAt = (key: string): Site =>
    siteOf(
      inputs.flatMap((input) => (typeof input[key] === 'string' && input[key].trim()) || []),
      `scenarios[].${key}`,
      conversion,
    );
  const sites = { target: siteAt('url'), source: siteAt('referenceUrl') };
  const threshold = config.number('misMatchThreshold') ?? USUAL_THRESHOLD_PERCENT;
  const pages = inputs.flatMap((input) => readPage(input, sites, threshold, conversion));
  const viewports = viewportsOf(config);
  const sharedPercent = pages[0]?.thresholdPercent ?? threshold;
  // Only a flow can have viewports of its own.
  const isFlow = (page: BackstopPage): boolean => page.steps.length + page.viewports.length > 0;
  const routes = [
    ...groupBy(
      pages.filter((page) => !isFlow(page)),
      ({ route }) => route,
    ),
  ].map(([route, same]) =>
    routeEntry(route, {
      source: same[0].sourcePath,
      waitFor: same[0].waitFor,
      visual: visualOf(same, sharedPercent),
    }),
  );
  const name = createNamer();
  const flows = pages
    .filter(isFlow)
    .map((page) => [name(page.label), flowOf(page, viewports, sharedPercent)]);
  const engine = readerOf(config.object('engineOptions'), 'engineOptions.', conversion);
  const [browser, storageState] = [engine.text('browser'), engine.text('storageState')];
  const title = config.text('id');
  engine.finish();
  config.finish(REASONS);
  const hasSource =
    sites.source.app !== undefined && JSON.stringify(sites.source.app) !== JSON.stringify(sites.target.app);
  if (!hasSource) conversion.notes.add('Run uiv once, and then `uiv approve`, to make the reference.');
  return {
    ...(title && title !== TEMPLATE_ID && { name: title }),
    source: hasSource ? sites.source.app : undefined,
    target: sites.target.app,
    baseline: hasSource ? undefined : './baselines',
    routes,
    discover: routes.length === 0 && flows.length > 0 ? false : undefined,
    viewports,
    browsers: browser,
    ...(storageState && {
      auth: { visitor: { storageState: conversion.rebase(storageState) } },
      as: 'visitor',
    }),
    checks: { visual: { threshold: `${sharedPercent}%` } },
    flows: Object.fromEntries(flows),
  };
}
