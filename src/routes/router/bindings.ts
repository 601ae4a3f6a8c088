// What a name stands for in a module: a declaration, an import or an export.
import type { Node } from 'oxc-parser';
import { groupBy } from '../../util/group-by.js';
import { memoizeWeakly } from '../../util/memoize.js';
import type { Module } from './modules.js';

/** A declaration's node, or else an import. `key` picks a member of it. */
export interface Binding {
  node?: Node;
  specifier?: string;
  key?: string;
}

interface Declaration extends Binding {
  name: string;
  scope: Node;
}

export function nameOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'Identifier' || node?.type === 'JSXIdentifier') return node.name;
  return node?.type === 'Literal' ? String(node.value) : undefined;
}

/** `a.b.c`, for a chain of plain names. */
export const dottedName = (node: Node): string =>
  node.type === 'MemberExpression' || node.type === 'JSXMemberExpression'
    ? `${dottedName(node.object)}.${nameOf(node.property)}`
    : (nameOf(node) ?? '');

function declaredBy(node: Node): (Binding & { name?: string })[] {
  if (node.type === 'ImportDeclaration') {
    return node.specifiers.map((part) => ({
      name: part.local.name,
      specifier: node.source.value,
      key:
        part.type === 'ImportSpecifier'
          ? nameOf(part.imported)
          : part.type === 'ImportDefaultSpecifier'
            ? 'default'
            : undefined,
    }));
  }
  if (
    node.type === 'FunctionDeclaration' ||
    node.type === 'ClassDeclaration' ||
    node.type === 'TSEnumDeclaration'
  )
    return [{ name: node.id?.name, node }];
  if (node.type === 'AssignmentExpression') return [{ name: dottedName(node.left), node: node.right }];
  if (node.type !== 'VariableDeclarator' || !node.init) return [];
  const { id, init } = node;
  if (id.type !== 'ObjectPattern') return [{ name: nameOf(id), node: init }];
  return id.properties.flatMap((part) =>
    part.type === 'Property' ? [{ name: nameOf(part.value), node: init, key: nameOf(part.key) }] : [],
  );
}

const declarationsIn = memoizeWeakly((module: Module): Map<string, Declaration[]> => {
  const all: Declaration[] = [];
  const blocks: Node[] = [];
  for (const node of module.nodes) {
    while ((blocks.at(-1)?.end ?? Infinity) <= node.start) blocks.pop();
    if (node.type === 'BlockStatement') blocks.push(node);
    for (const found of declaredBy(node))
      if (found.name) all.push({ ...found, name: found.name, scope: blocks.at(-1) ?? module.program });
  }
  return groupBy(all, (declaration) => declaration.name);
});

const declarationsOf = (module: Module, name: string): Declaration[] =>
  declarationsIn(module).get(name) ?? [];

/** The declaration in the innermost block around the use. */
export function bindingOf(module: Module, name: string, use: Node): Binding | undefined {
  return declarationsOf(module, name)
    .filter(({ scope }) => scope === module.program || (scope.start <= use.start && use.end <= scope.end))
    .sort((a, b) => b.scope.start - a.scope.start)[0];
}

/** Where a module's export may come from, in ES or CommonJS syntax, the likeliest first. */
export function exportsOf(module: Module, name: string): Binding[] {
  const named = module.program.body.flatMap((node): Binding[] => {
    if (node.type === 'ExportDefaultDeclaration')
      return name === 'default' ? [{ node: node.declaration }] : [];
    if (node.type === 'ExportAllDeclaration')
      return name === 'default' || node.exported ? [] : [{ specifier: node.source.value, key: name }];
    if (node.type !== 'ExportNamedDeclaration') return [];
    const { declaration, source, specifiers } = node;
    const declared = declaration?.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
    return [
      ...declared.flatMap((part) => (part ? declaredBy(part) : [])).filter((found) => found.name === name),
      ...specifiers
        .filter(({ exported }) => nameOf(exported) === name)
        .map(({ local }) => (source ? { specifier: source.value, key: nameOf(local) } : { node: local })),
    ];
  });
  return [
    ...named,
    ...declarationsOf(module, `exports.${name}`),
    ...declarationsOf(module, `module.exports.${name}`),
    ...declarationsOf(module, 'module.exports').map(({ node }) => ({
      node,
      key: name === 'default' ? undefined : name,
    })),
  ];
}
