// Follows an expression to where its value is written, through names, members and imports.
import type { Node } from 'oxc-parser';
import { type Binding, bindingOf, dottedName, exportsOf, nameOf } from './bindings.js';
import { type Module, nodesIn } from './modules.js';

/** Declarations may refer to each other in a circle. */
const MAX_STEPS = 16;

/** A node with its module. A `Program` stands for the module's exports. */
export interface Value {
  node: Node;
  module: Module;
}

export const at = ({ module }: Pick<Value, 'module'>, node: Node | null | undefined): Value | undefined =>
  node ? { node, module } : undefined;

function imported(from: Module, specifier: string | undefined): Value | undefined {
  const module = specifier === undefined ? undefined : from.load(specifier);
  return module && { module, node: module.program };
}

function valueOf(module: Module, { node, specifier, key }: Binding, steps: number): Value | undefined {
  const whole = node ? { node, module } : imported(module, specifier);
  return key === undefined ? follow(whole, steps) : member(whole, key, steps);
}

/** Undefined for a value from outside the project, such as a library's or a parameter's. */
export function follow(value: Value | undefined, steps = 0): Value | undefined {
  if (!value || steps > MAX_STEPS) return undefined;
  const { node, module } = value;
  switch (node.type) {
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
    case 'TSTypeAssertion':
    case 'ChainExpression':
    case 'JSXExpressionContainer':
      return follow(at(value, node.expression), steps + 1);
    case 'AwaitExpression':
      return follow(at(value, node.argument), steps + 1);
    case 'AssignmentExpression':
      return follow(at(value, node.right), steps + 1);
    case 'Identifier':
    case 'JSXIdentifier': {
      const binding = bindingOf(module, node.name, node);
      return binding && valueOf(module, binding, steps + 1);
    }
    case 'MemberExpression': {
      const key = node.computed ? textOf(at(value, node.property), steps + 1) : nameOf(node.property);
      return key === undefined ? undefined : member(at(value, node.object), key, steps + 1);
    }
    case 'ImportExpression':
      return imported(module, nameOf(node.source));
    case 'CallExpression':
      if (dottedName(node.callee) === 'require') return imported(module, nameOf(node.arguments[0]));
      return dottedName(node.callee) === 'Object.freeze'
        ? follow(at(value, node.arguments[0]), steps + 1)
        : value;
    default:
      return value;
  }
}

/** A member of an object or enum, or a module's export. */
export function member(owner: Value | undefined, key: string, steps = 0): Value | undefined {
  const value = follow(owner, steps);
  if (value?.node.type === 'Program') {
    for (const binding of exportsOf(value.module, key)) {
      const found = valueOf(value.module, binding, steps + 1);
      if (found) return found;
    }
    return undefined;
  }
  if (value?.node.type === 'TSEnumDeclaration') {
    const found = value.node.body.members.find(({ id }) => nameOf(id) === key);
    return follow(at(value, found?.initializer), steps + 1);
  }
  return follow(property(value, key), steps + 1);
}

/** An object's property or a JSX element's attribute, as it is written. */
export function property(value: Value | undefined, key: string): Value | undefined {
  if (value?.node.type === 'JSXElement') {
    const found = value.node.openingElement.attributes.find(
      (part) => part.type === 'JSXAttribute' && nameOf(part.name) === key,
    );
    return found?.type === 'JSXAttribute' ? at(value, found.value ?? found) : undefined;
  }
  if (value?.node.type !== 'ObjectExpression') return undefined;
  const found = value.node.properties.find((part) => part.type === 'Property' && nameOf(part.key) === key);
  return found?.type === 'Property' ? at(value, found.value) : undefined;
}

/** A whole module, as `require` and `import()` give it, stands for its default export. */
export function followToDefault(value: Value | undefined): Value | undefined {
  const found = follow(value);
  return found?.node.type === 'Program' ? member(found, 'default') : found;
}

export function textOf(written: Value | undefined, steps = 0): string | undefined {
  const value = follow(written, steps);
  if (!value) return undefined;
  const { node } = value;
  if (node.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  const pieces =
    node.type === 'TemplateLiteral'
      ? node.quasis.flatMap(({ value: { raw } }, index) => {
          const next = node.expressions[index];
          return next ? [raw, textOf(at(value, next), steps + 1)] : [raw];
        })
      : node.type === 'BinaryExpression' && node.operator === '+'
        ? [node.left, node.right].map((side) => textOf(at(value, side), steps + 1))
        : [undefined];
  return pieces.includes(undefined) ? undefined : pieces.join('');
}

/** What a function gives back, by its last `return`. Any other value is itself. */
export function resultOf(value: Value | undefined): Value | undefined {
  if (!value) return undefined;
  const { node } = value;
  if (
    node.type !== 'ArrowFunctionExpression' &&
    node.type !== 'FunctionExpression' &&
    node.type !== 'FunctionDeclaration'
  )
    return value;
  if (node.body?.type !== 'BlockStatement') return follow(at(value, node.body));
  const last = node.body.body.findLast((statement) => statement.type === 'ReturnStatement');
  return follow(at(value, last?.argument));
}

/** The export that `() => import('./a')` or `() => import('./a').then((m) => m.b)` loads, anywhere in a value. */
export function lazilyLoaded(value: Value | undefined): Value | undefined {
  const nodes = value ? nodesIn(value.node) : [];
  const module =
    value &&
    follow(
      at(
        value,
        nodes.find(({ type }) => type === 'ImportExpression'),
      ),
    );
  const names = nodes.flatMap((node) => (node.type === 'Identifier' ? [node.name] : []));
  return [...names, 'default'].map((name) => member(module, name)).find(Boolean);
}

/** The project's files that a value imports, directly or by the names in it. */
export function filesOf(value: Value | undefined, steps = 0): string[] {
  if (!value || steps > 1) return [];
  const { module } = value;
  return nodesIn(value.node).flatMap((node) => {
    if (node.type === 'ImportExpression') return module.locate(nameOf(node.source) ?? '') ?? [];
    if (node.type !== 'Identifier' && node.type !== 'JSXIdentifier') return [];
    const binding = bindingOf(module, node.name, node);
    return binding?.specifier
      ? (module.locate(binding.specifier) ?? [])
      : filesOf(at(value, binding?.node), steps + 1);
  });
}
