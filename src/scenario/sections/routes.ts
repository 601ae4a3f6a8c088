import { isDeepStrictEqual } from 'node:util';
import type { Route, RouteTemplate, Scenario } from '../../model/index.js';
import {
  fillRoutePattern,
  parametersOf,
  parseRoutePattern,
  type RoutePattern,
} from '../../url/route-pattern.js';
import { routeUrl } from '../../url/url.js';
import type { Field } from '../field.js';
import type { RouteInput } from '../input.js';
import { didYouMean, shown } from '../problems.js';
import { readBudgets } from './perf.js';
import { readVisual } from './visual.js';

const MAX_ROUTES = 50_000;

/** Without its default priority, so that a second entry for the page can still set one. */
type ListedRoute = Partial<Route> & Pick<Route, 'path'>;

export function readRoutes(
  inputs: RouteInput[] = [],
  field: Field,
): Pick<Scenario, 'routes' | 'routeTemplates'> {
  const routeTemplates: RouteTemplate[] = [];
  const routes = new Map<string, { route: ListedRoute; line?: number }>();
  let room = MAX_ROUTES;
  for (const [index, input] of inputs.entries()) {
    const at = field.at(index);
    if (namesRegistry(input.path, at.at('path'))) continue;
    for (const route of readRoute(input, at, room - routeTemplates.length, routeTemplates)) {
      room--;
      const address = `${route.as ?? ''} ${routeUrl('http://localhost', route.path)}`;
      const first = routes.get(address);
      if (first) mergeInto(first.route, route, at.at('path'), first.line);
      else routes.set(address, { route, line: at.position()?.line });
    }
  }
  return {
    routes: [...routes.values()].map(({ route }) => ({ ...route, priority: route.priority ?? 'medium' })),
    routeTemplates,
  };
}

/** A page that is listed twice for one user is checked once, with the settings of both entries. */
function mergeInto(first: ListedRoute, again: ListedRoute, field: Field, firstLine?: number): void {
  for (const [key, value] of Object.entries(again)) {
    const earlier = first[key as keyof Route];
    if (earlier === undefined) Object.assign(first, { [key]: value });
    else if (
      key !== 'path' &&
      key !== 'pattern' &&
      value !== undefined &&
      !isDeepStrictEqual(earlier, value)
    ) {
      const name = key === 'sourcePath' ? 'source' : key;
      field.refuse(`is also listed on line ${firstLine}, with another \`${name}\``, 'Merge the two entries.');
    }
  }
}

/** A route that starts with a slash is never one. */
export const namesRegistry = (text: string, field: Field): boolean =>
  field.flag === '--routes' || /^[^/].*\.ya?ml$/i.test(text);

export const routeSettings = (input: RouteInput, field: Field): Omit<ListedRoute, 'path'> => ({
  priority: input.priority,
  as: input.as,
  expect: input.expect && { text: [], visible: [], ...input.expect },
  protected: input.protected || undefined,
  waitFor: input.waitFor,
  budgets: input.budgets && readBudgets(input.budgets, field.at('budgets')),
  visual: input.visual && readVisual(input.visual, field.at('visual')),
});

function readRoute(input: RouteInput, field: Field, room: number, templates: RouteTemplate[]): ListedRoute[] {
  const target = readPattern(input.path, field.at('path'));
  const source = input.source === undefined ? undefined : readPattern(input.source, field.at('source'));
  const settings = routeSettings(input, field);
  const params = new Map(Object.entries(input.params ?? {}));
  checkParams(params, [...target, ...(source ?? [])], field);

  if ([...params.values()].reduce((product, values) => product * values.length, 1) > room) {
    field.refuse('brings the scenario to more than 50,000 routes', 'List fewer values in `params`.');
    return [];
  }
  const pattern = parametersOf([...target, ...(source ?? [])]).length > 0 ? asPath(input.path) : undefined;
  const route: Route = {
    path: asPath(input.path),
    sourcePath: input.source && asPath(input.source),
    ...settings,
    priority: settings.priority ?? 'medium',
  };
  if (pattern && source) templates.push({ route, values: {}, isOpen: false });
  return combinations(params).flatMap((values) => {
    const [path, sourcePath] = [target, source].map((part) => part && fillRoutePattern(part, values));
    if (path && (sourcePath || !source)) return [{ path, sourcePath, pattern, ...settings }];
    templates.push({ route, values: Object.fromEntries(values), isOpen: true });
    return [];
  });
}

function asPath(text: string): string {
  const path = text.replace(/^\.(\/|$)/, '');
  return path.startsWith('/') ? path : `/${path}`;
}

function readPattern(text: string, field: Field): RoutePattern {
  if (/^([a-z]+:\/\/|localhost(:\d+)?\/|[\w.-]+:\d{2,5}(\/|$))/i.test(text)) {
    field.refuse('is a URL, not a path', "Write only what follows the app's URL, such as /about.");
  } else if (/[\s,;]\/|\n|^-[\s/]|^[^?#]*, /.test(text.replace(/\?.*/, '?'))) {
    field.refuse(
      'looks like several routes, or a malformed list',
      'Write each on its own line, starting with "- ".',
    );
  } else if (/^[^/].*\.ya?ml$/i.test(text)) {
    field.refuse('looks like a file, not a route', 'For a page of that name, start with a slash.');
  } else if (/^[^?#]*\*/.test(text)) {
    field.refuse(
      'is a glob, not a path',
      'List each page, or use a parameter with `params`. For a literal *, write %2A.',
    );
  }
  return parseRoutePattern(asPath(text));
}

function checkParams(params: Map<string, string[]>, pattern: RoutePattern, route: Field): void {
  const field = route.at('params');
  const parameters = parametersOf(pattern);
  const names = parameters.map(({ name }) => name);
  const namesAreSecret = route.at('path').fromEnvironment || route.at('source').fromEnvironment;
  const unused = [...params.keys()].filter((name) => !names.includes(name));
  for (const name of unused) {
    const fix =
      didYouMean(name, namesAreSecret ? [] : names) ?? `Write :${shown(name)} in the path, or remove it.`;
    if (!route.at('source').refused)
      field.at(name).refuse('is for a parameter that the path does not have', fix);
  }
  for (const { name } of parameters.filter(({ optional }) => !optional)) {
    const empty = params.get(name)?.indexOf('') ?? -1;
    if (empty >= 0) field.at(name, empty).refuse('is empty', 'Give it a value.');
  }
}

function combinations(params: Map<string, string[]>): Map<string, string>[] {
  let all = [new Map<string, string>()];
  for (const [name, values] of params) {
    all = all.flatMap((chosen) =>
      values.map((value) => (values.length > 1 ? new Map(chosen) : chosen).set(name, value)),
    );
  }
  return all;
}
