// Converts a .migrate-config.yaml.
import type { Metric } from '../model/index.js';
import { globMatcher } from '../url/url-glob.js';
import { InputError } from '../util/error.js';
import { isObject } from '../util/json.js';
import type { Draft } from './draft.js';
import { type OldConfig, oldConfig, routesIn } from './old-config.js';

const V = 'verification';

type ConfigSection = Record<string, unknown>;

function app(old: OldConfig, side: 'source' | 'target', dir: string): ConfigSection {
  const names = side === 'source' ? ['source'] : ['target', 'output'];
  const keys = (...forms: string[]): string[] =>
    forms.flatMap((form) => names.map((name) => `${V}.${form.replace('*', name)}`));
  return {
    dir,
    start: old.scalar(...keys('dev_command.*', '*_dev_command'), `${V}.dev_command`),
    port: old.scalar(...keys('*_port', 'ports.*', 'port_*'), ...(side === 'target' ? [`${V}.port`] : [])),
  };
}

function threshold(value: unknown, key: string, notes: string[]): unknown {
  if (typeof value !== 'number') return value;
  if (value > 0 && value < 1)
    notes.push(
      `${key} is ${value}, and is taken as ${value}%. If it is a fraction, write ${Number((value * 100).toFixed(6))}%.`,
    );
  return `${value}%`;
}

function routes(old: OldConfig, notes: string[]): ConfigSection {
  const key = `${V}.route_thresholds`;
  const listed = routesIn(old, `${V}.routes`);
  const thresholds = new Map<string, unknown>();
  for (const [name, value] of old.entries(key)) {
    const glob = name.replace(/^\/?/, '/');
    const paths = glob.includes('*') ? listed.filter(globMatcher([glob])) : [glob];
    if (paths.length === 0) old.giveUp(key, `${glob} matches no listed route`);
    const share = threshold(value, `The threshold of ${glob}`, notes);
    for (const path of paths) if (path === glob || !thresholds.has(path)) thresholds.set(path, share);
  }
  return {
    routes: [...new Set([...listed, ...thresholds.keys()])].map((path) =>
      thresholds.has(path) ? { path, visual: { threshold: thresholds.get(path) } } : path,
    ),
    // Routes that are listed only for their thresholds must not hide the others.
    discover: listed.length === 0 && thresholds.size > 0 ? true : undefined,
  };
}

function accessibility(old: OldConfig): { a11y: ConfigSection; rules?: ConfigSection[] } {
  const key = (name: string): string => `${V}.accessibility.${name}`;
  const level = old.scalar(key('wcag_level'));
  const failsOnRegression = old.scalar(key('fail_on_regression')) !== false;
  // Milder violations never block, so `fail_on_regression` matters only where `fail_on_serious` is off too.
  const lowered = failsOnRegression ? ['serious'] : ['serious', 'critical'];
  return {
    a11y: {
      enabled: old.scalar(key('enabled'), `${V}.accessibility`) === false ? false : undefined,
      level: typeof level === 'string' ? (/a{1,3}$/i.exec(level)?.[0].toUpperCase() ?? level) : level,
      minScore: old.scalar(key('score_threshold')),
      bestPractices: old.scalar(key('include_best_practices')),
      skipRules: old.list(key('exclude_rules')),
      exclude: old.list(key('exclude_selectors')),
    },
    rules:
      old.scalar(key('fail_on_serious')) === false
        ? lowered.map((match) => ({ rule: 'a11y/*', match, severity: 'warn' }))
        : undefined,
  };
}

/** By the scenario's name: the old key of the limit, its unit, and the old name of its regression limit. */
const BUDGETS: Record<Metric, [max: string, unit: string, regress?: string]> = {
  lcp: ['lcp_max_ms', 'ms', 'lcp'],
  cls: ['cls_max', '', 'cls'],
  inp: ['inp_max_ms', 'ms'],
  fcp: ['fcp_max_ms', 'ms'],
  ttfb: ['ttfb_max_ms', 'ms'],
  load: ['page_load_max_ms', 'ms', 'load_time'],
  js: ['js_bundle_max_kb', 'kb', 'js_size'],
  css: ['css_bundle_max_kb', 'kb'],
  transfer: ['total_transfer_max_kb', 'kb'],
  requests: ['request_count_max', '', 'request_count'],
};

function performance(old: OldConfig): { budgets: ConfigSection; perf?: boolean } {
  const section = `${V}.performance_budget`;
  const read = (name: string, unit: string): unknown => {
    const value = old.scalar(`${section}.${name}`);
    return typeof value === 'number' && unit ? `${value}${unit}` : value;
  };
  const limits = Object.entries(BUDGETS).flatMap(([name, [maxKey, unit, regressKey]]) => {
    const [max, regress] = [read(maxKey, unit), regressKey && read(`${regressKey}_regression_pct`, '%')];
    return max === undefined && regress === undefined
      ? []
      : [[name, regress === undefined ? max : { max, regress }]];
  });
  const isOff = old.scalar(`${section}.enabled`, section) === false;
  // Budgets turn the check on by themselves.
  const isBare = limits.length === 0 && old.peek(section) !== undefined;
  return { budgets: Object.fromEntries(limits), perf: isOff ? false : isBare || undefined };
}

/** `rebase` turns a path of the old file into one from the new scenario's folder. */
export function fromMigrateConfig(root: unknown, file: string, rebase: (path: string) => string): Draft {
  const old = oldConfig(isObject(root) ? root : {});
  const missing = ['source_dir', 'output_dir'].filter((key) => typeof old.peek(key) !== 'string');
  if (missing.length > 0) {
    throw new InputError(
      `${file} has no ${missing.map((key) => `\`${key}\``).join(' and no ')}.`,
      '--from takes a .migrate-config.yaml, a Markdown file with a `frontend:` block, backstop.json, .pa11yci, lighthouserc, or a DevTools recording.',
    );
  }
  const notes: string[] = [];
  const { a11y, rules } = accessibility(old);
  const { budgets, perf } = performance(old);
  const scenario = {
    source: app(old, 'source', rebase(String(old.scalar('source_dir')))),
    target: app(old, 'target', rebase(String(old.scalar('output_dir')))),
    ...routes(old, notes),
    checks: {
      visual: {
        threshold: threshold(old.scalar(`${V}.threshold`), 'The threshold', notes),
        mask: old.list(`${V}.mask_selectors`),
      },
      a11y,
      perf,
    },
    budgets,
    rules,
  };
  return { origin: `Converted from ${file}.`, scenario, notes, unconverted: old.unconverted() };
}
