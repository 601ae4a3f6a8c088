// Asks the apps whether they are Storybooks, and where they show a route.
import { textOf } from '../../api/reply.js';
import { givenSession, sessionHeaders } from '../../capture/session.js';
import { pathOn, type Route, type Side } from '../../model/index.js';
import { pairStories, type Stories, storiesIn, type Story } from '../../routes/sources/storybook.js';
import { STORY_ROUTES } from '../../url/story.js';
import { routeUrl } from '../../url/url.js';
import { logDropped } from '../../util/debug.js';
import { parseJson } from '../../util/json.js';
import { getFrom } from '../ask-app.js';
import { appOf, type AppsContext, type PageContext } from '../context.js';

const MAX_INDEX_BYTES = 20_000_000;

async function storiesOf(run: AppsContext, side: Side): Promise<Story[] | undefined> {
  const appUrl = run.apps[side]?.info.url;
  if (appUrl === undefined) return undefined;
  const url = routeUrl(appUrl, '/index.json');
  const user = run.scenario.auth.find(({ name }) => name === run.scenario.as);
  const headers = user && sessionHeaders(givenSession(user, appUrl), appUrl, url);
  const response = await getFrom(run, side, url, MAX_INDEX_BYTES, headers).catch(
    logDropped('reading index.json'),
  );
  return response?.status === 200 ? storiesIn(parseJson(textOf(response))) : undefined;
}

/** Undefined where neither app is a Storybook, or the scenario has no use for stories. */
export async function findStories(run: AppsContext): Promise<Stories | undefined> {
  const { discover, routes, flows } = run.scenario;
  const opened = flows
    .flatMap(({ steps }) => steps)
    .flatMap((step) => (step.action === 'goto' ? step.path.target : []));
  const namesStory = [...routes.map(({ path }) => path), ...opened].some((path) =>
    path.startsWith(STORY_ROUTES),
  );
  if (!discover?.from.includes('storybook') && !namesStory) return undefined;
  const [source, target] = await Promise.all([storiesOf(run, 'source'), storiesOf(run, 'target')]);
  return (source ?? target) && pairStories({ source, target });
}

/** The address at which an app shows a route. */
export function urlOn(run: PageContext, side: Side, route: Route): string {
  const path = pathOn(side, route);
  return routeUrl(appOf(run, side).info.url, run.stories?.pathOn(side, path) ?? path);
}
