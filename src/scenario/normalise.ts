import type { Schema } from './canonical-schema.js';
import { isEmpty, textOf, typeScalar } from './scalar.js';
import { dereference, schemaOfKey } from './schema.js';
import { emptyMap, type MapNode, type TreeNode } from './tree.js';

/** A copy in the schema's canonical form: shorthands spelled out, variables filled in, scalars typed. */
export function normalise(node: TreeNode, reference: Schema, env: NodeJS.ProcessEnv, label = ''): TreeNode {
  const schema = dereference(reference);
  const hasValue = node.kind !== 'scalar' || !isEmpty(node);

  if (schema.type === 'array' && node.kind !== 'list' && hasValue) {
    return {
      kind: 'list',
      origin: node.origin,
      label,
      items: [normalise(node, schema.items ?? {}, env, label)],
    };
  }
  const key = node.kind !== 'map' && hasValue ? shorthandKey(node, schema, env) : undefined;
  if (key) {
    const map = emptyMap(node.origin, label);
    map.entries.set(key, {
      keyOrigin: node.origin,
      node: normalise(node, schemaOfKey(schema, key) ?? {}, env, label),
    });
    return map;
  }

  if (node.kind === 'scalar') return { ...typeScalar(node, reference, env), label };
  if (node.kind === 'map') return normaliseMap(node, schema, env, label);
  const items = node.items.map((item, index) =>
    normalise(item, schema.items ?? {}, env, `${label}[${index}]`),
  );
  return { ...node, label, items };
}

function normaliseMap(node: MapNode, schema: Schema, env: NodeJS.ProcessEnv, label: string): MapNode {
  const entries: MapNode['entries'] = new Map();
  const ignored = Object.keys(schema.patternProperties ?? {}).map((pattern) => new RegExp(pattern));
  for (const [key, { keyOrigin, node: child }] of node.entries) {
    if (ignored.some((pattern) => pattern.test(key))) continue;
    const childSchema = schemaOfKey(schema, key);
    // Under an unknown key, the key is the one problem.
    const value: TreeNode = childSchema
      ? normalise(child, childSchema, env, label ? `${label}.${key}` : key)
      : {
          kind: 'scalar',
          origin: keyOrigin,
          text: child.kind === 'scalar' ? child.text : '…',
          quoted: false,
          value: null,
        };
    entries.set(key, { keyOrigin, node: value });
  }
  return { ...node, label, entries };
}

/** The key that a scalar or list stands for: `visual: false` is `enabled`, `visual: strict` is `threshold`. */
function shorthandKey(node: TreeNode, schema: Schema, env: NodeJS.ProcessEnv): string | undefined {
  const keys = schema.shorthand ?? [];
  const typeOf = (key: string): string | undefined => dereference(schemaOfKey(schema, key) ?? {}).type;
  if (node.kind !== 'scalar') return keys.find((key) => typeOf(key) === 'array');
  const isSwitch = keys.length > 1 && /^\s*(true|false|yes|no|on|off)\s*$/i.test(textOf(node, env));
  return keys.find((key) => (typeOf(key) === 'boolean') === isSwitch) ?? keys[0];
}
