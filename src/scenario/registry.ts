// Reads the file that `uiv routes --out` wrote. Its entries are routes as a scenario spells them, already filled in.
import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { DISCOVERY_SOURCES, REGISTRY_VERSION, type Route } from '../model/index.js';
import { routeUrl } from '../url/url.js';
import { type Field, fieldOf } from './field.js';
import type { RouteInput } from './input.js';
import { normalise } from './normalise.js';
import { inputError, type Problem, problemAt } from './problems.js';
import { SCENARIO_SCHEMA } from './schema.js';
import { namesRegistry, routeSettings } from './sections/routes.js';
import { readSourceFile } from './source-file.js';
import { childOf, emptyMap, type TreeNode } from './tree.js';
import { validate } from './validate.js';
import { parseTree } from './yaml-tree.js';

const WRITE_FIX = 'Write it with `uiv routes --out FILE`.';

/** Takes out a key that only a registry has. */
function takeText(entry: TreeNode, key: string): string | undefined {
  const node = childOf(entry, key);
  if (entry.kind === 'map') entry.entries.delete(key);
  return node?.kind === 'scalar' ? node.text : undefined;
}

async function readRegistry(path: string, cwd: string): Promise<Route[]> {
  const file = await readSourceFile(relative(cwd, path), cwd);
  const problems: Problem[] = [];
  const root = parseTree(file, problems);
  const version = childOf(root, 'version');
  const lists = ['static', 'dynamic'].flatMap((key) => childOf(root, key) ?? []);
  if (version?.kind === 'scalar' && Number(version.text) > REGISTRY_VERSION) {
    const statement = `this registry has version ${Number(version.text)}, and this uiv reads version ${REGISTRY_VERSION}`;
    throw inputError([problemAt(version.origin, statement, 'Upgrade uiv.')], file);
  }
  if (!version || lists.length === 0)
    throw inputError(
      [
        problemAt(
          root.origin,
          'this is not a route registry: it lacks `version`, or both `static` and `dynamic`',
          WRITE_FIX,
        ),
      ],
      file,
    );

  const items = lists.flatMap((list) => (list.kind === 'list' ? list.items : [list]));
  const notes = items.map((entry) => {
    const [origin, pattern, guessed] = ['origin', 'pattern', 'guessed'].map((key) => takeText(entry, key));
    return {
      origin: [...DISCOVERY_SOURCES, 'baseline' as const].find((source) => source === origin),
      pattern,
      guessed: guessed === 'true' || undefined,
    };
  });
  // The scenario's own schema checks the entries.
  const wrapper = emptyMap(root.origin);
  const set = (key: string, node: TreeNode): void =>
    void wrapper.entries.set(key, { keyOrigin: root.origin, node });
  set('target', { kind: 'scalar', origin: root.origin, text: 'http://localhost', quoted: true });
  set('routes', { kind: 'list', origin: root.origin, items });
  const tree = normalise(wrapper, SCENARIO_SCHEMA, {});
  const inputs = (tree.kind === 'map' && validate(tree, problems).routes) || [];
  const field = fieldOf({ file, cwd, problems }, tree).at('routes');
  const routes = inputs.map((input, index): Route => {
    const at = field.at(index);
    for (const key of ['path', 'source'] as const)
      if (input[key]?.startsWith('/') === false)
        at.at(key).refuse('does not start with a slash', 'Write a path, such as /about.');
    if (input.params)
      at.at('params').refuse('is not allowed in a registry', 'List the route in the scenario.');
    const settings = routeSettings(input, at);
    return {
      path: input.path,
      sourcePath: input.source,
      ...settings,
      priority: settings.priority ?? 'medium',
      ...notes[index],
    };
  });
  if (problems.length > 0) throw inputError(problems, file);
  return routes;
}

/** The listed routes, then those of each registry that `routes` names. `unread` is one that is about to be rewritten. */
export async function withRegistries(
  listed: Route[],
  inputs: RouteInput[] = [],
  field: Field,
  cwd: string,
  { unread, mayBeEmpty }: { unread?: string; mayBeEmpty: boolean },
): Promise<Route[]> {
  const addressOf = ({ path, as = '' }: Route): string => `${as} ${routeUrl('http://localhost', path)}`;
  const known = new Set(listed.map(addressOf));
  const routes = [...listed];
  for (const [index, { path: name, ...settings }] of inputs.entries()) {
    const at = field.at(index, 'path');
    if (!namesRegistry(name, at)) continue;
    const path = at.resolvePath(name);
    if (path === unread) continue;
    if (Object.keys(settings).length > 0)
      at.refuse('names a registry, which takes no options', 'For a page of that name, start with a slash.');
    else if (!existsSync(path))
      at.refuse('is not an existing file', `${WRITE_FIX} For a page of that name, start with a slash.`);
    else {
      const stored = await readRegistry(path, cwd);
      if (stored.length === 0 && !mayBeEmpty) at.refuse('contains no routes', WRITE_FIX);
      for (const route of stored) if (!known.has(addressOf(route))) routes.push(route);
      for (const route of stored) known.add(addressOf(route));
    }
  }
  return routes;
}
