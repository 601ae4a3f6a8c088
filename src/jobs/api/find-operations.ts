// What to ask an API for which the scenario has neither an OpenAPI file nor requests.
import { textOf } from '../../api/reply.js';
import { guessGetRoutes } from '../../apps/detect/code-routes.js';
import { request } from '../../http/request.js';
import type { ApiSettings, Operation, Route } from '../../model/index.js';
import { readOperations } from '../../scenario/openapi/operations.js';
import { readOpenApi } from '../../scenario/openapi/read.js';
import { schemaConverter } from '../../scenario/openapi/schemas.js';
import { isDestructiveEndpoint } from '../../text/destructive.js';
import { routeUrl } from '../../url/url.js';
import { logDropped } from '../../util/debug.js';
import { isObject, parseJson } from '../../util/json.js';
import type { AppsContext } from '../context.js';

function operationFor(route: string): Operation {
  const path = route
    .replace(/\{\$\}$/, '')
    .replace(/(?<=\/)(?:[:$]|\[+(?:\.\.\.)?|<(?:\w+:)?|\{)(\w+)[^/]*/g, '{$1}');
  const parameters = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => ({
    name,
    in: 'path' as const,
    required: true,
    schema: { type: /slug|name|category/i.test(name) ? 'string' : 'number' },
    examples: [],
    style: 'simple',
    explode: false,
  }));
  return { method: 'GET', path, basePath: '', parameters, secured: false };
}

async function routesInCode(dir: string): Promise<string[]> {
  const { readExpressRoutes } = await import('../../routes/router/express.js');
  // Discovery tells of the files that do not parse.
  const routes = await readExpressRoutes(dir, () => undefined);
  return routes.length > 0 ? routes.map(({ path }) => path) : guessGetRoutes(dir);
}

/** FastAPI and others describe themselves there. */
async function servedDocument({
  apps: { target },
  signal,
  scenario,
}: AppsContext): Promise<object | undefined> {
  const options = {
    insecure: target.insecure,
    signal,
    timeoutMs: scenario.timeouts.stepMs,
    maxBodyBytes: 20_000_000,
  };
  const json = parseJson(textOf(await request(routeUrl(target.info.url, '/openapi.json'), options)));
  return isObject(json) ? json : undefined;
}

/** `pages` are visited in a browser, which tells their faults already. */
export async function withOperations(
  api: ApiSettings,
  run: AppsContext,
  pages: Route[],
): Promise<ApiSettings> {
  if (api.operations || api.requests.length > 0) return api;
  // An app that serves no such document, or a broken one, has its code read in its place.
  const document = await servedDocument(run)
    .then((json) => json && readOpenApi(json))
    .catch(logDropped('looking for an OpenAPI document'));
  if (document) {
    const definitions = {};
    return { ...api, operations: readOperations(document, schemaConverter(definitions)), definitions };
  }
  const dirs = [run.scenario.target.dir, run.scenario.source?.dir].filter((dir) => dir !== undefined);
  const routes = (await Promise.all(dirs.map(routesInCode)))
    .flat()
    // Nothing declares such a route harmless, and some apps act on a GET.
    .filter((path) => !path.includes('*') && !isDestructiveEndpoint(path));
  const visited = new Set(pages.map(({ path, pattern }) => pattern ?? path));
  const paths = [...new Set(routes.length > 0 ? routes : ['/'])].filter((path) => !visited.has(path));
  return { ...api, operations: paths.map(operationFor) };
}
