// Converts Lighthouse CI's lighthouserc, and Lighthouse's budget.json.
import { type Metric, METRICS } from '../../model/index.js';
import { escapeRegExp, quote } from '../../text/text.js';
import { messageOf } from '../../util/error.js';
import {
  axeRuleIds,
  type Conversion,
  type Reader,
  readerOf,
  routeEntry,
  type Settings,
  settingsOf,
  siteOf,
  sizeOf,
  userWith,
} from './conversion.js';

const USUAL_START_MS = 60_000;
const VIEWPORTS = { mobile: '412x823', desktop: '1350x940' };

/** By the audit's id. A budget file names its timings so too. */
const AUDITS: Record<string, Metric | undefined> = {
  'largest-contentful-paint': 'lcp',
  'cumulative-layout-shift': 'cls',
  'interaction-to-next-paint': 'inp',
  'first-contentful-paint': 'fcp',
  'server-response-time': 'ttfb',
  'total-byte-weight': 'transfer',
  'resource-summary:script:size': 'js',
  'resource-summary:stylesheet:size': 'css',
  'resource-summary:total:size': 'transfer',
  'resource-summary:total:count': 'requests',
};

const NO_BUDGET = 'uiv has no such budget';
const REASONS = {
  preset: 'uiv has budgets of its own, and audits accessibility with axe-core',
  puppeteerScript: 'write the login as a user under `auth`',
  startServerReadyPattern: 'uiv asks the app until it answers',
  upload: 'reports go to .uiv',
};

type Budgets = Partial<Record<Metric, string | number>>;

/** What the assertions and budgets add up to. */
interface Limits {
  shared: Budgets;
  /** For some routes alone. The later wins. */
  narrow: { matches: (url: string, route: string) => boolean; budgets: Budgets; name: string }[];
  minScores: { performance?: number; accessibility?: number };
  skipRules: string[];
  rules: Settings[];
}

/** Sizes come in bytes. */
function limitOf(metric: Metric, value: number): string | number {
  const { unit } = METRICS[metric];
  return unit === 'bytes' ? `${Number((value / 1024).toFixed(2))}kb` : unit === 'ms' ? `${value}ms` : value;
}

function readBudgetFile(entries: unknown[], limits: Limits, conversion: Conversion): void {
  for (const input of entries) {
    const entry = readerOf(input, 'budgets[].', conversion);
    const path = entry.text('path') ?? '/';
    const budgets: Budgets = {};
    for (const key of ['timings', 'resourceSizes', 'resourceCounts']) {
      for (const { metric: timing, resourceType, budget } of entry.list(key).map(settingsOf)) {
        const name = String(timing ?? resourceType);
        const metric =
          AUDITS[
            key === 'timings'
              ? name
              : `resource-summary:${name}:${key === 'resourceSizes' ? 'size' : 'count'}`
          ];
        if (typeof metric !== 'string' || !(Number(budget ?? NaN) >= 0))
          entry.giveUp(`${key}.${name}`, NO_BUDGET);
        else
          budgets[metric] = limitOf(metric, key === 'resourceSizes' ? Number(budget) * 1024 : Number(budget));
      }
    }
    // As in robots.txt: a prefix, with `*` for anything and `$` for the end.
    const pattern = new RegExp(`^${escapeRegExp(path).replaceAll('\\*', '.*').replace(/\\\$$/, '$')}`);
    if (/^\/\*?$/.test(path)) Object.assign(limits.shared, budgets);
    else
      limits.narrow.push({
        matches: (_, route) => pattern.test(route),
        budgets,
        name: `budgets[].path ${quote(path)}`,
      });
    entry.finish();
  }
}

/** Returns the budgets among them. `isShared` assertions hold for every page, and so may set scores and rules too. */
function readAssertions(assert: Reader, isShared: boolean, limits: Limits, axeRules: Set<string>): Budgets {
  const budgets: Budgets = {};
  const warnOnly = (rule: string, match?: string): void => {
    if (isShared) limits.rules.push({ rule, match, severity: 'warn' });
  };
  // Lighthouse CI fails a run for `error` alone, and takes any other word but `off` for a warning.
  for (const [name, assertion] of Object.entries(assert.object('assertions'))) {
    const [level, options] = [assertion].flat();
    const { minScore, maxNumericValue } = settingsOf(options);
    const id = name.replaceAll('.', ':').replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const [metric, category] = [AUDITS[id], /^categories:(performance|accessibility)$/.exec(id)?.[1]];
    if (level === 'off') {
      if (isShared && axeRules.has(id)) limits.skipRules.push(id);
    } else if (typeof metric === 'string' && Number(maxNumericValue ?? NaN) >= 0) {
      budgets[metric] = limitOf(metric, Number(maxNumericValue));
      if (level !== 'error') warnOnly('perf/budget', METRICS[metric].label);
    } else if (category && isShared) {
      // Lighthouse CI asks for 0.9 where no score is given.
      limits.minScores[category as keyof Limits['minScores']] = Math.round(Number(minScore ?? 0.9) * 100);
      if (level !== 'error') warnOnly(category === 'performance' ? 'perf/lighthouse-score' : 'a11y/score');
    } else if (axeRules.has(id)) {
      if (level !== 'error') warnOnly(`a11y/${id}`);
    } else if (id !== 'performance-budget') {
      const why = category
        ? 'a minimum score holds for every page'
        : metric
          ? 'uiv limits the value, not its score'
          : 'uiv has no such budget or audit';
      assert.giveUp(`assertions.${name}`, why);
    }
  }
  return budgets;
}

function readMatrix(assert: Reader, limits: Limits, axeRules: Set<string>, conversion: Conversion): void {
  for (const input of assert.list('assertMatrix')) {
    const row = readerOf(input, 'assert.assertMatrix[].', conversion);
    const source = row.text('matchingUrlPattern') ?? '.*';
    const isShared = /^\^?\.\*\$?$/.test(source);
    const budgets = readAssertions(row, isShared, limits, axeRules);
    try {
      const pattern = new RegExp(source);
      if (isShared) Object.assign(limits.shared, budgets);
      else
        limits.narrow.push({
          matches: (url) => pattern.test(url),
          budgets,
          name: `assert.assertMatrix[] ${quote(source)}`,
        });
    } catch (error) {
      row.giveUp('matchingUrlPattern', messageOf(error));
    }
    row.finish(REASONS);
  }
}

function viewportOf(settings: Reader): string {
  const kinds = ['preset', 'formFactor', 'emulatedFormFactor'].map((key) => settings.text(key));
  return (
    sizeOf(settings.object('screenEmulation')) ?? VIEWPORTS[kinds.includes('desktop') ? 'desktop' : 'mobile']
  );
}

function headersOf(settings: Reader): Settings {
  const text = settings.text('extraHeaders');
  try {
    return text === undefined ? settings.object('extraHeaders') : settingsOf(JSON.parse(text));
  } catch {
    settings.giveUp('extraHeaders', 'it is not JSON');
    return {};
  }
}

function targetOf(collect: Reader, app: string | Settings | undefined, conversion: Conversion): unknown {
  const [folder, start] = [collect.text('staticDistDir'), collect.text('startServerCommand')];
  if (folder) return { static: conversion.rebase(folder), spa: collect.flag('isSinglePageApplication') };
  return start ? { ...(typeof app === 'string' ? { url: app } : app), dir: '.', start } : app;
}

/** `readFile` gives the content of another file that the settings name. */
export async function fromLighthouse(
  root: Settings | unknown[],
  conversion: Conversion,
  readFile: (path: string) => unknown,
): Promise<Settings> {
  const sections = Array.isArray(root)
    ? { collect: { settings: { budgets: root } } }
    : (root['ci'] ?? root['lhci'] ?? root);
  const config = readerOf(sections, '', conversion);
  const collect = readerOf(config.object('collect'), 'collect.', conversion);
  const settings = readerOf(collect.object('settings'), 'collect.settings.', conversion);
  const assert = readerOf(config.object('assert'), 'assert.', conversion);

  const limits: Limits = { shared: {}, narrow: [], minScores: {}, skipRules: [], rules: [] };
  readBudgetFile(settings.list('budgets'), limits, conversion);
  for (const [reader, key] of [
    [assert, 'budgetsFile'],
    [settings, 'budgetPath'],
    [settings, 'budgetsPath'],
  ] as const) {
    const file = reader.text(key);
    try {
      if (file) readBudgetFile([readFile(file)].flat(), limits, conversion);
    } catch (error) {
      reader.giveUp(key, messageOf(error));
    }
  }
  const axeRules = await axeRuleIds();
  Object.assign(limits.shared, readAssertions(assert, true, limits, axeRules));
  readMatrix(assert, limits, axeRules, conversion);

  // With `staticDistDir`, a URL may be a path alone.
  const urls = collect
    .texts('url')
    .map((url) =>
      'staticDistDir' in settingsOf(settingsOf(sections)['collect']) && !/^https?:/.test(url)
        ? `http://localhost/${url.replace(/^\.?\//, '')}`
        : url,
    );
  const site = siteOf(urls, 'collect.url', conversion);
  const pages = [...new Map(urls.map((url) => [site.routeOf(url), url]))].flatMap(([route, url]) =>
    route ? [{ route, url }] : [],
  );
  for (const { matches, name } of limits.narrow)
    if (!pages.some(({ url, route }) => matches(url, route)))
      conversion.unconverted.push([name, 'it matches no listed URL. Give its routes their own `budgets`']);
  const budgetsOf = (url: string, route: string): Budgets =>
    Object.assign(
      {},
      ...limits.narrow.filter(({ matches }) => matches(url, route)).map(({ budgets }) => budgets),
    ) as Budgets;

  const startMs = collect.number('startServerReadyTimeout') ?? 0;
  const scenario = {
    target: targetOf(collect, site.app, conversion),
    routes: pages.map(({ url, route }) => routeEntry(route, { budgets: budgetsOf(url, route) })),
    viewports: [viewportOf(settings)],
    network: { block: settings.texts('blockedUrlPatterns').flatMap(globsOf) },
    ...userWith(headersOf(settings), conversion),
    checks: {
      perf: {
        enabled: true,
        runs: collect.number('numberOfRuns'),
        lighthouse: { minScore: limits.minScores.performance },
      },
      a11y: { minScore: limits.minScores.accessibility, skipRules: limits.skipRules },
    },
    budgets: limits.shared,
    rules: limits.rules,
    timeouts: { start: startMs > USUAL_START_MS ? `${startMs}ms` : undefined },
  };
  conversion.notes.add(
    "uiv measures its budgets without Lighthouse's simulated slow phone, and has default budgets for the other metrics. Check them after the first run.",
  );
  for (const reader of [collect, settings, assert, config]) reader.finish(REASONS);
  return scenario;
}

/** Chromium matches a pattern anywhere in a URL, and its `*` crosses slashes. */
function globsOf(pattern: string): string[] {
  const core = pattern.replace(/^[*]*(https?)?(:?\/\/)?\/?|\/?[*]*$/g, '');
  return [`**/*${core}*`, `**/*${core}*/**`];
}
