// Routes from the index.json of Storybook 8 to 10.
import type { Side } from '../../model/index.js';
import { NO_STORY, STORY_ROUTES, storyPath } from '../../url/story.js';
import { readableUrl } from '../../url/url.js';
import { isObject } from '../../util/json.js';
import { escapeName } from './declared.js';

export interface Story {
  id: string;
  route: string;
}

/** Undefined where the JSON is not Storybook's. Its documentation pages are left out. */
export function storiesIn(index: unknown): Story[] | undefined {
  if (!isObject(index) || typeof index['v'] !== 'number' || !isObject(index['entries'])) return undefined;
  const entries = Object.values(index['entries']).filter(isObject);
  if (!entries.every(({ id, title, name }) => [id, title, name].every((text) => typeof text === 'string')))
    return undefined;
  const routes = new Set<string>();
  return entries
    .filter(({ type }) => type === 'story')
    .map(({ id, title, name }) => {
      const parts = [...String(title).split('/'), String(name)].map((part) =>
        escapeName(part.trim())
          .replaceAll('/', '%2F')
          .replace(/^\.+$|\*/g, '_'),
      );
      const named = `${STORY_ROUTES}${parts.join('/')}`;
      const route = routes.has(named) ? `${named} ${String(id)}` : named;
      routes.add(route);
      return { id: String(id), route };
    });
}

export interface Stories {
  /** Of both apps. A story that kept its id under another name is one route, under the source's name. */
  routes: string[];
  /** Where an app shows a route. One that is no story's stays as it is. */
  pathOn(side: Side, route: string): string;
}

export function pairStories(bySide: Partial<Record<Side, Story[]>>): Stories {
  const { source = [], target = [] } = bySide;
  const known = new Set(source.map(({ id }) => id));
  const all = [...source, ...target.filter(({ id }) => !known.has(id))];
  // The target's own names come first, so that the source's replace them.
  const ids = new Map([...target, ...source].map(({ id, route }) => [readableUrl(route), id]));
  return {
    routes: [...new Set(all.map(({ route }) => route))],
    pathOn(side, route) {
      if (!route.startsWith(STORY_ROUTES)) return route;
      const [stories = [], name] = [bySide[side], readableUrl(route)];
      const story =
        stories.find(({ id }) => id === ids.get(name)) ??
        stories.find((one) => readableUrl(one.route) === name);
      return storyPath(story?.id ?? NO_STORY);
    },
  };
}
