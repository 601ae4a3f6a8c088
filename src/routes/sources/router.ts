// Routes from a router's configuration, read by a parser.
import { readClientRoutes } from '../router/client.js';
import { readExpressRoutes } from '../router/express.js';
import { parseModules } from '../router/modules.js';
import type { DeclaredRoute, Warn } from './declared.js';

const CLIENT_ROUTER = /['"](@?react-router|vue-router|@angular\/router)[\w/-]*['"]|\bHashLocationStrategy\b/;

export async function readRouterRoutes(dir: string, warn: Warn): Promise<DeclaredRoute[]> {
  return [
    ...readClientRoutes(await parseModules(dir, CLIENT_ROUTER, warn)),
    ...(await readExpressRoutes(dir, warn)),
  ];
}
