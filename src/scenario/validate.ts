import type { ErrorObject, ValidateFunction } from 'ajv';
import { loadPrecompiled } from '../util/package-file.js';
import type { Schema } from './canonical-schema.js';
import type { ScenarioInput } from './input.js';
import { didYouMean, nearest, type Problem, problemAt, problemWith, shown } from './problems.js';
import { dereference, SCENARIO_SCHEMA } from './schema.js';
import { childOf, dataOf, type MapNode, prune, type TreeNode, type ValidationError } from './tree.js';

/** Notes every value that the schema refuses and takes it out, so that the rest can still be judged. */
export function validate(root: MapNode, problems: Problem[]): Partial<ScenarioInput> {
  prune(root, (node) => {
    if (node.fault) problems.push(problemWith(node, node.fault));
    return node.fault !== undefined;
  });

  const fits = loadPrecompiled<ValidateFunction>('scenario');
  // Later rounds only take out what the first left incomplete, such as a route whose path was refused.
  for (let first = true; ; first = false) {
    const refused = new Set<TreeNode>();
    // A misspelt key explains a missing one, so it goes first.
    const errors = (fits(dataOf(root)) ? [] : (fits.errors ?? [])).sort(
      (a, b) => Number(a.keyword === 'required') - Number(b.keyword === 'required'),
    );
    for (const error of errors) {
      const { node, problem } = explain(error, nodeAt(root, error.instancePath));
      if (first && problem && (!refused.has(node) || error.keyword === 'required')) problems.push(problem);
      if (node !== root) refused.add(node);
    }
    if (refused.size === 0) return dataOf(root) as Partial<ScenarioInput>;
    prune(root, (node) => refused.has(node));
  }
}

const nodeAt = (root: TreeNode, pointer: string): TreeNode =>
  pointer
    .split('/')
    .slice(1)
    .reduce((node, key) => childOf(node, key.replaceAll('~1', '/').replaceAll('~0', '~')) ?? node, root);

function explain(error: ErrorObject, node: TreeNode): { node: TreeNode; problem?: Problem } {
  const schema = error.parentSchema as Schema;
  const { additionalProperty, missingProperty, propertyName } = error.params as Record<
    string,
    string | undefined
  >;
  if (node.kind === 'map') {
    const key = additionalProperty ?? propertyName ?? error.propertyName;
    const entry = key === undefined ? undefined : node.entries.get(key);
    if (key !== undefined && entry) return { node: entry.node, problem: badKey(node, key, schema) };
    if (missingProperty) {
      if (node.refused?.has(missingProperty)) return { node };
      const fix =
        missingProperty === 'target' ? 'Add one, as in `target: http://localhost:3000`.' : 'Add it.';
      return { node, problem: problemWith(node, { complaint: `has no \`${missingProperty}\``, fix }) };
    }
  }
  if (error.keyword === 'minItems' && node.kind === 'list' && node.refused) return { node };
  return { node, problem: problemWith(node, badValue(node, schema, error.keyword)) };
}

function badKey(map: MapNode, key: string, schema: Schema): Problem {
  const { keyOrigin = map.origin, node } = map.entries.get(key) ?? {};
  const where = map.label ? ` in ${shown(map.label)}` : '';
  if (!schema.properties)
    return problemAt(keyOrigin, `\`${shown(key)}\`${where} is not ${schema.title ?? 'a valid name'}`);

  const known = Object.keys(schema.properties).filter((name) => name !== '$schema');
  const isBarePath = key.startsWith('/') && known.includes('path');
  const meant = isBarePath ? 'path' : nearest(key, known);
  if (meant) (map.refused ??= new Set()).add(meant);
  let fix = homeOf(key) ?? didYouMean(key, known) ?? `Valid keys: ${known.join(', ')}.`;
  if (isBarePath) fix = `Write \`path: ${shown(key)}\`, with its options at the same level.`;
  else if (/^\w+:\S/.test(key)) fix = 'Write a space after the colon.';
  else if (!meant && map.inline && node?.kind === 'scalar' && node.text === '') {
    fix = 'Inside { }, quote a value that has a comma.';
  }
  return problemAt(keyOrigin, `unknown key \`${shown(key)}\`${where}`, fix);
}

/** Where a key belongs that is known, but not here: usually its indentation slipped. */
function homeOf(key: string): string | undefined {
  const homes = (reference: Schema, path: string[]): string[] => {
    const schema = dereference(dereference(reference).items ?? reference);
    return Object.entries(schema.properties ?? {}).flatMap(([name, child]) =>
      name === key ? [path.join('.')] : path.length < 3 ? homes(child, [...path, name]) : [],
    );
  };
  const places = homes(SCENARIO_SCHEMA, []).map((path) => (path ? `under \`${path}\`` : 'at the top level'));
  return places.length > 0 && places.length <= 3 ? `It belongs ${places.join(' or ')}.` : undefined;
}

function badValue(node: TreeNode, schema: Schema, keyword: string): ValidationError {
  if (keyword === 'minItems')
    return { complaint: 'is an empty list', fix: 'Add an item, or remove the key.' };
  const wanted = describe(schema);
  if (node.kind !== 'scalar') {
    const quoteFix = node.inline
      ? 'Quote a value that starts with [ or {.'
      : 'Quote a value that has a colon before a space.';
    return {
      complaint: `is a ${node.kind === 'list' ? 'list' : 'mapping'}, not ${wanted}`,
      fix: schema.type === 'string' && (node.inline || node.kind === 'map') ? quoteFix : undefined,
    };
  }
  if (node.value === '') return { complaint: 'is empty', fix: `Give it ${wanted}.` };
  return {
    complaint: `is not ${wanted}`,
    fix: node.fromEnvironment ? undefined : scalarFix(String(node.value), schema),
  };
}

function describe({ title, type, enum: choices, properties }: Schema): string {
  if (title) return title;
  if (choices?.length === 1) return `${choices.join()}, the only choice`;
  if (choices) return choices.length > 2 ? `one of ${choices.join(', ')}` : choices.join(' or ');
  if (type === 'boolean') return 'true or false';
  if (type !== 'object') return 'text';
  return properties
    ? `a mapping with keys among ${Object.keys(properties).join(', ')}`
    : 'a mapping of `name: value`';
}

function scalarFix(text: string, schema: Schema): string | undefined {
  if (schema.type === 'boolean') {
    if (/^\s*(true|false)\s*$/i.test(text)) return `Remove the quotes: ${text.trim().toLowerCase()}.`;
    if (/^(yes|y|on|1)$/i.test(text)) return 'Write true.';
    return /^(no|n|off|0)$/i.test(text) ? 'Write false.' : didYouMean(text, ['true', 'false']);
  }
  if (/^\d+,\d+\s*[a-z%]*$/i.test(text)) return 'Write a number without commas, using a point for decimals.';
  if (text.includes(',') && (schema.enum ?? schema.examples)) return 'Write several as a list: [a, b].';
  return didYouMean(text, schema.enum ?? schema.examples ?? []);
}
