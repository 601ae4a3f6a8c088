import { isDeepStrictEqual } from 'node:util';
import {
  fillRoutePattern,
  parametersOf,
  parseRoutePattern,
  type RoutePattern,
} from '../../model/route-pattern.js';
import type { Route } from '../../model/scenario.js';
import { routeUrl } from '../../model/url.js';
import type { Field } from '../field.js';
import type { RouteInput } from '../input.js';
import { didYouMean, nearest, shown } from '../problems.js';
import { readVisual } from './visual.js';

const MOST_ROUTES = 50_000;

/** Without its default priority, so that a second entry for the page can still set one. */
type ListedRoute = Partial<Route> & Pick<Route, 'path'>;

export function readRoutes(inputs: RouteInput[] = [], field: Field): Route[] {
  const routes = new Map<string, { route: ListedRoute; line?: number }>();
  let room = MOST_ROUTES;
  for (const [index, input] of inputs.entries()) {
    const at = field.at(index);
    for (const route of readRoute(input, at, room)) {
      room--;
      const address = routeUrl('http://localhost', route.path);
      const first = routes.get(address);
      if (first) mergeInto(first.route, route, at.at('path'), first.line);
      else routes.set(address, { route, line: at.position()?.line });
    }
  }
  return [...routes.values()].map(({ route }) => ({ ...route, priority: route.priority ?? 'medium' }));
}

/** A page that is listed twice is checked once, with the settings of both entries. */
function mergeInto(first: ListedRoute, again: ListedRoute, field: Field, firstLine?: number): void {
  for (const [key, value] of Object.entries(again)) {
    const earlier = first[key as keyof Route];
    if (earlier === undefined) Object.assign(first, { [key]: value });
    else if (key !== 'path' && value !== undefined && !isDeepStrictEqual(earlier, value)) {
      const name = key === 'sourcePath' ? 'source' : key;
      field.refuse(`is also listed on line ${firstLine}, with another \`${name}\``, 'Make them one entry.');
    }
  }
}

function readRoute(input: RouteInput, field: Field, room: number): ListedRoute[] {
  const target = readPattern(input.path, field.at('path'));
  const source = input.source === undefined ? undefined : readPattern(input.source, field.at('source'));
  const settings = {
    priority: input.priority,
    expect: input.expect && { text: [], visible: [], ...input.expect },
    waitFor: input.waitFor,
    visual: input.visual && readVisual(input.visual, field.at('visual')),
  };
  const params = new Map(Object.entries(input.params ?? {}));
  checkParams(params, [...target, ...(source ?? [])], field);

  if ([...params.values()].reduce((product, values) => product * values.length, 1) > room) {
    field.refuse('brings the scenario to more than 50,000 routes', 'List fewer values in `params`.');
    return [];
  }
  return combinations(params).flatMap((values) => {
    const path = fillRoutePattern(target, values);
    return path ? [{ path, sourcePath: source && fillRoutePattern(source, values), ...settings }] : [];
  });
}

function readPattern(text: string, field: Field): RoutePattern {
  if (/^([a-z]+:\/\/|localhost(:\d+)?\/|[\w.-]+:\d{2,5}(\/|$))/i.test(text)) {
    field.refuse('is a URL, not a path', "Write only what follows the app's URL, such as /about.");
  } else if (/[\s,;]\/|\n|^-[\s/]|^[^?#]*, /.test(text.replace(/\?.*/, '?'))) {
    field.refuse(
      'looks like several routes, or a list gone wrong',
      'Write each on a line of its own, after "- ".',
    );
  } else if (/^[^/].*\.ya?ml$/i.test(text)) {
    field.refuse(
      'looks like a file, not a route',
      'List the routes here. For a page of that name, start with a slash.',
    );
  } else if (/^[^?#]*\*/.test(text)) {
    field.refuse(
      'is a glob, not a path',
      'List each page, or use a parameter with `params`. For a literal *, write %2A.',
    );
  }
  const path = text.replace(/^\.(\/|$)/, '');
  return parseRoutePattern(path.startsWith('/') ? path : `/${path}`);
}

function checkParams(params: Map<string, string[]>, pattern: RoutePattern, route: Field): void {
  const field = route.at('params');
  const parameters = parametersOf(pattern);
  const names = parameters.map(({ name }) => name);
  const namesAreSecret = route.at('path').fromEnvironment || route.at('source').fromEnvironment;
  const unused = [...params.keys()].filter((name) => !names.includes(name));
  for (const name of unused) {
    const mend =
      didYouMean(name, namesAreSecret ? [] : names) ?? `Write :${shown(name)} in the path, or remove it.`;
    if (!route.at('source').refused)
      field.at(name).refuse('is for a parameter that the path does not have', mend);
  }
  for (const { name } of parameters.filter(({ optional }) => !optional)) {
    const values = params.get(name);
    if (values?.includes('')) field.at(name, values.indexOf('')).refuse('is empty', 'Give it a value.');
    if (values || unused.some((other) => nearest(other, [name]))) continue;
    const label = namesAreSecret ? '…' : shown(name);
    field
      .at(name)
      .refuse(`has no value for the parameter \`${label}\``, `Add \`params: { ${label}: [1, 2] }\`.`);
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
