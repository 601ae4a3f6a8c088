// The route tables of react-router, vue-router and Angular, as objects or as JSX.
import type { Node } from 'oxc-parser';
import { type DeclaredRoute, joinPath } from '../sources/declared.js';
import { dottedName, nameOf } from './bindings.js';
import { childrenOf, type Module, nodesIn } from './modules.js';
import { toPattern } from './path-syntax.js';
import {
  at,
  filesOf,
  follow,
  followToDefault,
  lazilyLoaded,
  member,
  property,
  resultOf,
  textOf,
  type Value,
} from './values.js';

const TAKES_ROUTES = /^(create(Browser|Hash)Router|useRoutes|provideRouter|RouterModule\.for(Root|Child))$/;
const TAKES_OPTIONS = /^(createRouter|(Vue\.?)?Router|VueRouter\.createRouter)$/;
const HASH_ROUTING =
  /^(createHashRouter|HashRouter|createWebHashHistory|withHashLocation|HashLocationStrategy)$/;
const VIEW_KEYS = ['element', 'Component', 'component', 'components', 'loadComponent', 'lazy', 'render'];
const MAX_TRAIL_DEPTH = 60;

interface Walk {
  routes: DeclaredRoute[];
  /** The tables that lie under another table's route, and so have no paths of their own. */
  nested: Set<Node>;
  /** The nodes from the table down to here. */
  trail: Node[];
  /** Where a path with a leading slash starts: a component's own `<Routes>` has the route that shows it as root. */
  root: string;
}

const tagOf = (node: Node | undefined): string =>
  node?.type === 'JSXElement' ? dottedName(node.openingElement.name) : '';
const isRouteElement = (node: Node): boolean => /^\w*\.?Route$/.test(tagOf(node));

/** The routes that a node hands to a router, if it does. */
function tableAt(value: Value): Value | undefined {
  const { node } = value;
  if (isRouteElement(node)) return value;
  if (node.type === 'ExportDefaultDeclaration' && /[\\/]app[\\/]routes\.[jt]s$/.test(value.module.file))
    return at(value, node.declaration);
  if (node.type !== 'CallExpression' && node.type !== 'NewExpression') return undefined;
  const [name, first] = [dottedName(node.callee), at(value, node.arguments[0])];
  if (TAKES_ROUTES.test(name)) return first;
  if (TAKES_OPTIONS.test(name)) return member(first, 'routes');
  const mapsToRoutes = name.endsWith('.map') && first && nodesIn(first.node).some(isRouteElement);
  return mapsToRoutes && node.callee.type === 'MemberExpression' ? at(value, node.callee.object) : undefined;
}

/** The outermost tables in a piece of code, by the node that declares each. */
function tablesIn(value: Value): [Node, Value][] {
  const table = tableAt(value);
  if (table) return [[value.node, table]];
  return childrenOf(value.node).flatMap((node) => tablesIn({ ...value, node }));
}

/** Reads the tables in a component or an Angular module, and in those that it names. */
function readNested(value: Value | undefined, base: string, walk: Walk, hops = 2): void {
  if (!value || walk.trail.includes(value.node)) return;
  const tables = tablesIn(value);
  for (const [node, table] of tables) {
    if (walk.trail.includes(table.node)) continue;
    walk.nested.add(node);
    readTable(table, base, walk);
  }
  if (tables.length > 0 || hops === 0) return;
  for (const node of nodesIn(value.node)) {
    if (!/^(JSX)?Identifier$/.test(node.type) || !/^[A-Z]/.test(nameOf(node) ?? '')) continue;
    const named = followToDefault(at(value, node));
    readNested(
      lazilyLoaded(named?.node.type === 'CallExpression' ? named : undefined) ?? named,
      base,
      walk,
      hops - 1,
    );
  }
}

function add(walk: Walk, path: string, files: string[]): void {
  const pattern = toPattern(path);
  if (pattern) walk.routes.push({ path: pattern, files: [...new Set(files)] });
}

function readRoute(route: Value, base: string, walk: Walk): void {
  const has = (key: string): boolean => property(route, key) !== undefined;
  const own = has('path') ? textOf(property(route, 'path')) : '';
  if (own === undefined || ['redirectTo', 'outlet'].some(has)) return;
  const views = VIEW_KEYS.flatMap((key) => property(route, key) ?? []);
  if (views.some((view) => tagOf(follow(view)?.node) === 'Navigate')) return;

  const path = joinPath(own.startsWith('/') ? walk.root : base, own);
  // What ends in a star shows further routes, or else "not found".
  const stem = path.replace(/\/\*\*?$/, '');
  const inner =
    route.node.type === 'JSXElement' ? route.node.children.filter(({ type }) => type !== 'JSXText') : [];
  const isParent =
    has('children') || has('loadChildren') || inner.some((node) => tablesIn({ ...route, node }).length > 0);
  const isNotFound = /^\/?\*\*?$/.test(own);
  // In vue-router, a parent may redirect to one of its children.
  if (!isNotFound && !has('redirect') && (has('index') || (has('path') && (views.length > 0 || !isParent))))
    add(walk, stem, [route.module.file, ...views.flatMap((view) => filesOf(view))]);

  readTable(property(route, 'children'), stem, walk);
  for (const node of inner)
    for (const [, table] of tablesIn({ ...route, node })) readTable(table, stem, walk);
  const loaded = lazilyLoaded(property(route, 'loadChildren'));
  if (loaded?.node.type === 'ClassDeclaration') readNested(loaded, stem, walk);
  else readTable(loaded, stem, walk);
  if (stem !== path) for (const view of views) readNested(view, stem, { ...walk, root: stem });
}

/** React Router's `app/routes.ts` builds its table with helpers. */
function readHelper(call: Value, name: string, given: (Value | undefined)[], base: string, walk: Walk): void {
  const own = name === 'route' || name === 'prefix' ? textOf(given[0]) : '';
  if (own === undefined || own === '*') return;
  const path = joinPath(base, own);
  const file = call.module.locate(`./${textOf(given[name === 'route' ? 1 : 0])}`);
  if (name === 'route' || name === 'index')
    add(walk, path, file ? [call.module.file, file] : [call.module.file]);
  if (given.length > 1) readTable(given.at(-1), path, walk);
}

function readTable(written: Value | undefined, base: string, outer: Walk): void {
  const value = followToDefault(written);
  if (!value || outer.trail.includes(value.node) || outer.trail.length > MAX_TRAIL_DEPTH) return;
  const { node } = value;
  const walk = { ...outer, trail: [...outer.trail, node] };
  const readAll = (nodes: (Node | null)[]): void =>
    nodes.forEach((part) => readTable(at(value, part), base, walk));
  if (node.type === 'ObjectExpression' || isRouteElement(node)) readRoute(value, base, walk);
  else if (node.type === 'ArrayExpression') readAll(node.elements);
  else if (node.type === 'SpreadElement') readAll([node.argument]);
  else if (node.type === 'ConditionalExpression') readAll([node.consequent, node.alternate]);
  else if (node.type === 'LogicalExpression') readAll([node.right]);
  else if (node.type === 'CallExpression') {
    const name = dottedName(node.callee);
    const own = resultOf(followToDefault(at(value, node.callee)));
    if (own) readTable(own, base, walk);
    else if (/^(route|index|layout|prefix)$/.test(name))
      readHelper(
        value,
        name,
        node.arguments.map((part) => at(value, part)),
        base,
        walk,
      );
    else readAll([node.callee.type === 'MemberExpression' ? node.callee.object : null, ...node.arguments]);
  } else if (node.type === 'JSXElement' || node.type === 'JSXFragment') {
    for (const [, table] of tablesIn(value)) readTable(table, base, walk);
  }
}

export function usesHashRouting(module: Module): boolean {
  return module.nodes.some((node) => {
    const value = { node, module };
    if (node.type === 'ImportSpecifier') return HASH_ROUTING.test(nameOf(node.imported) ?? '');
    // Vue Router 3 routes by hash unless it is told otherwise.
    if (node.type === 'NewExpression' && tableAt(value))
      return (textOf(member(at(value, node.arguments[0]), 'mode')) ?? 'hash') === 'hash';
    return nameOf(property(value, 'useHash')?.node) === 'true';
  });
}

export function readClientRoutes(modules: Module[]): DeclaredRoute[] {
  const nested = new Set<Node>();
  const tables = modules
    .flatMap((module) => tablesIn({ module, node: module.program }))
    .map(([node, table]) => {
      const walk: Walk = { routes: [], nested, trail: [], root: '' };
      readTable(table, '', walk);
      return { node, routes: walk.routes };
    });
  return tables.flatMap((table) => (nested.has(table.node) ? [] : table.routes));
}
