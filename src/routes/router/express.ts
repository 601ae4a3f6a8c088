// The GET routes of an Express app, through every router that it mounts.
import type { Node } from 'oxc-parser';
import { groupBy } from '../../util/group-by.js';
import { type DeclaredRoute, joinPath, type Warn } from '../sources/declared.js';
import { dottedName, nameOf } from './bindings.js';
import { type Module, parseModules } from './modules.js';
import { toPattern } from './path-syntax.js';
import { at, filesOf, follow, followToDefault, resultOf, textOf, type Value } from './values.js';

const HINT = /['"]express['"]|\bapp\s*\.\s*(get|route|use)\s*\(/;
const CHAINED = /^(get|post|put|patch|delete|all|use|route)$/;

/** A router is known by the call that made it. */
type Owner = Node | 'app';

function ownerOf(written: Value | undefined, steps = 0): Owner | undefined {
  const value = followToDefault(written);
  // As in `module.exports = (app) => app.get(…)`.
  if (!value) return nameOf(written?.node) === 'app' ? 'app' : undefined;
  const { node } = value;
  if (steps > 50 || (node.type !== 'CallExpression' && node.type !== 'NewExpression')) return undefined;
  const { callee } = node;
  const required = callee.type === 'CallExpression' ? nameOf(callee.arguments[0]) : undefined;
  if (/^express$|(^|\.)Router$/.test(required ?? dottedName(callee))) return node;
  if (callee.type === 'MemberExpression' && CHAINED.test(nameOf(callee.property) ?? ''))
    return ownerOf(at(value, callee.object), steps + 1);
  return ownerOf(resultOf(followToDefault(at(value, callee))), steps + 1);
}

function pathsOf(written: Value | undefined): string[] {
  const value = follow(written);
  const items =
    value?.node.type === 'ArrayExpression' ? value.node.elements.map((node) => at(value, node)) : [value];
  return items.flatMap((item) => textOf(item) ?? []);
}

/** The argument of `.route(path)`, earlier in a chain of calls. */
function chainedPath(node: Node): Node | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  return nameOf(node.callee.property) === 'route' ? node.arguments[0] : chainedPath(node.callee.object);
}

function expressRoutesIn(modules: Module[]): DeclaredRoute[] {
  const handlers: (DeclaredRoute & { owner: Owner })[] = [];
  const mounts: { router: Owner; owner: Owner; path: string }[] = [];
  for (const module of modules) {
    for (const node of module.nodes) {
      if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') continue;
      const method = nameOf(node.callee.property) ?? '';
      const owner = /^(get|all|use)$/.test(method) && ownerOf({ module, node: node.callee.object });
      if (!owner) continue;
      const given = node.arguments.map((part) => ({ module, node: part }));
      if (method === 'use') {
        const paths = pathsOf(given[0]);
        for (const router of given.flatMap((value) => ownerOf(value) ?? []))
          for (const path of paths.length > 0 ? paths : ['']) mounts.push({ router, owner, path });
        continue;
      }
      const chained = at({ module }, chainedPath(node.callee.object));
      // With one argument, `get` reads a setting.
      if (!chained && given.length < 2) continue;
      const files = [...new Set([module.file, ...given.flatMap((value) => filesOf(value))])];
      for (const path of pathsOf(chained ?? given[0])) handlers.push({ owner, path, files });
    }
  }

  const mountsOf = groupBy(mounts, ({ router }) => router);
  const prefixesOf = (router: Owner, below: Owner[]): string[] =>
    below.includes(router)
      ? []
      : (mountsOf
          .get(router)
          ?.flatMap(({ owner, path }) =>
            prefixesOf(owner, [...below, router]).map((base) => joinPath(base, path)),
          ) ?? ['']);
  return handlers.flatMap(({ owner, path, files }) =>
    prefixesOf(owner, []).flatMap((prefix) => {
      const pattern = toPattern(joinPath(prefix, path));
      return pattern ? [{ path: pattern, files }] : [];
    }),
  );
}

/** Every GET route in the project's Express code, those of its API too. */
export const readExpressRoutes = async (dir: string, warn: Warn): Promise<DeclaredRoute[]> =>
  expressRoutesIn(await parseModules(dir, HINT, warn));
