// Routes with parameters: which addresses fit them, and a guess for those that none fits.
import type { Route, RouteTemplate } from '../model/index.js';
import { routeMatcher } from '../url/route-match.js';
import {
  fillRoutePattern,
  parametersOf,
  parseRoutePattern,
  type RoutePattern,
} from '../url/route-pattern.js';

export interface Pattern {
  template: RouteTemplate;
  /** No route stands for it yet. */
  isOpen: boolean;
  /** The route for an address of either app that fits. */
  fit(path: string): Route | undefined;
  guess(samples: Record<string, string>): Route | undefined;
}

export const hasParameters = (path: string): boolean => parametersOf(parseRoutePattern(path)).length > 0;

/** Equal for patterns that differ only in their parameters' names and spelling. */
export const shapeOf = (path: string): string =>
  parseRoutePattern(path)
    .map((part) => (typeof part === 'string' ? part : `<${part.catchAll} ${part.optional}>`))
    .join('');

function sampleFor(name: string, samples: Record<string, string>): string {
  if (Object.hasOwn(samples, name)) return samples[name] ?? '';
  if (/^(lang|locale|language)$/i.test(name)) return 'en';
  const kind = /(^|[_-])(id|pk|page|number)$|[a-z]I[dD]$/.test(name)
    ? 'id'
    : /categor/i.test(name)
      ? 'category'
      : 'slug';
  return samples[kind] ?? '';
}

/** As a router would choose: fixed text beats a parameter, and that beats a catch-all. */
const weightOf = (pattern: RoutePattern): number =>
  pattern.reduce((sum, part) => sum + (typeof part === 'string' ? part.length : part.catchAll ? -0.5 : 0), 0);

export function toPattern(template: RouteTemplate): Pattern {
  const { route, values: given } = template;
  const target = parseRoutePattern(route.path);
  const source = route.sourcePath === undefined ? undefined : parseRoutePattern(route.sourcePath);
  // `/a.html` fits both `/:page` and `/:page.html`, and means the second.
  const matchers = [target, source ?? target].sort((a, b) => weightOf(b) - weightOf(a)).map(routeMatcher);
  const fill = (values: Map<string, string>): Route | undefined => {
    const [path, sourcePath] = [target, source].map(
      (pattern) => pattern && fillRoutePattern(pattern, values),
    );
    return path && (sourcePath || !source) ? { ...route, path, sourcePath, pattern: route.path } : undefined;
  };
  return {
    template,
    isOpen: template.isOpen,
    fit(path) {
      const values = matchers.map((match) => match(path)).find(Boolean);
      if (!values || Object.entries(given).some(([name, value]) => (values.get(name) ?? value) !== value))
        return undefined;
      const filled = fill(new Map([...Object.entries(given), ...values]));
      // A discovered address is asked for as the app spells it.
      return filled && route.origin && !source ? { ...filled, path } : filled;
    },
    guess(samples) {
      const required = parametersOf([...target, ...(source ?? [])]).filter(({ optional }) => !optional);
      const values = required.map(({ name }): [string, string] => [name, sampleFor(name, samples)]);
      const filled = fill(new Map([...values, ...Object.entries(given)]));
      return filled && { ...filled, guessed: true };
    },
  };
}

export const bySpecificity = (a: RouteTemplate, b: RouteTemplate): number =>
  weightOf(parseRoutePattern(b.route.path)) - weightOf(parseRoutePattern(a.route.path));
