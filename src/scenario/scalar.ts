// The schema decides a scalar's type, not YAML: `title: 1.10` stays "1.10", and `port: ${PORT}` is a number.
import { CORE_SCHEMA } from 'js-yaml';
import { lastOfRef, type Schema } from './canonical-schema.js';
import { shown } from './problems.js';
import { dereference } from './schema.js';
import type { ScalarNode, ValidationError } from './tree.js';

const DECIMAL = /^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i;

const yamlValue = (text: string): ScalarNode['value'] =>
  CORE_SCHEMA.resolveImplicitScalarTag(text).value as ScalarNode['value'];

export const isEmpty = (node: ScalarNode): boolean => !node.quoted && yamlValue(node.text) === null;

export const textOf = (node: ScalarNode, env: NodeJS.ProcessEnv): string =>
  typeof node.origin === 'string' ? node.text : expandVariables(node.text, env).text;

export function typeScalar(node: ScalarNode, reference: Schema, env: NodeJS.ProcessEnv): ScalarNode {
  const schema = dereference(reference);
  // The shell has already had its turn with a flag.
  const expansion = typeof node.origin === 'string' ? undefined : expandVariables(node.text, env);
  const { text = node.text, hasVariable = false, fromEnvironment, fault } = expansion ?? {};
  return {
    ...node,
    fromEnvironment,
    value: valueOf(text, schema, { quoted: node.quoted, hasVariable }),
    fault: node.fault ?? fault ?? findLikelyMistake(node, schema, lastOfRef(reference)),
  };
}

function valueOf(
  text: string,
  schema: Schema,
  { quoted, hasVariable }: { quoted: boolean; hasVariable: boolean },
): ScalarNode['value'] {
  const word = text.trim();
  switch (schema.type) {
    case undefined:
      return quoted || hasVariable ? text : yamlValue(text);
    case 'boolean':
      if (hasVariable && /^(true|false|1|0)$/i.test(word)) return /^(true|1)$/i.test(word);
      return !quoted && /^(true|false)$/i.test(word) ? /^true$/i.test(word) : text;
    case 'integer':
    case 'number':
      return DECIMAL.test(word) ? Number(word) : text;
    default:
      if (schema.enum)
        return schema.enum.find((choice) => choice.toLowerCase() === word.toLowerCase()) ?? word;
      // A quantity with no unit, which JSON writers may give an exponent.
      if (schema.pattern && !quoted && /e/i.test(word) && DECIMAL.test(word)) return String(Number(word));
      return schema.minLength || schema.pattern ? word : text;
  }
}

/** Valid YAML that does not say what its author meant. */
function findLikelyMistake(
  node: ScalarNode,
  schema: Schema,
  definition: string,
): ValidationError | undefined {
  const { text, cutOff, quoted } = node;
  if (text.includes('\0') && schema.type !== undefined)
    return {
      complaint: 'contains a null character',
      fix: 'Write a backslash as \\\\, or use single quotes.',
    };
  if (quoted) return undefined;
  if (text === '' && cutOff) {
    return {
      complaint: `has no value, as \`${shown(cutOff)}\` is a comment`,
      fix: 'Quote it: # starts a comment.',
    };
  }
  if (schema.type === undefined) return undefined;
  if (isEmpty(node))
    return { complaint: text ? 'is no value' : 'has no value', fix: 'Give it one, or remove it.' };
  if (cutOff && (definition === 'selector' || definition === 'pageText')) {
    return {
      complaint: `ends before \`${shown(cutOff)}\``,
      fix: 'Quote it: # starts a comment. If that is a comment, put a space after the #.',
    };
  }
  if (definition === 'selector' && /^[\w-]+\s*[~|^$*]?=/.test(text)) {
    return { complaint: 'is not a CSS selector', fix: `Quote it, as [ starts a list: '[${shown(text)}]'.` };
  }
  if (/^[“”„‘’]/.test(text)) {
    return { complaint: 'starts with a curly quote', fix: 'Put it in straight quotes: " or \'.' };
  }
  return undefined;
}

interface Expansion {
  text: string;
  /** Whether any variable was named, set or not. */
  hasVariable: boolean;
  /** Whether part of the text is the environment's, and so must not be shown. */
  fromEnvironment: boolean;
  fault?: ValidationError;
}

// A default may hold one level of braces, as `${A:-${B}}` and `${START:-serve -p {port}}` do.
const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-((?:[^{}]|\{[^{}]*\})*))?\}|\$\{/g;
const ESCAPE_FIX = 'For a literal ${, write $${.';

/** Fills in `${NAME}` and `${NAME:-default}`. It works on one parsed value, so it cannot add keys or items. */
function expandVariables(template: string, env: NodeJS.ProcessEnv): Expansion {
  const expansion: Expansion = { text: '', hasVariable: false, fromEnvironment: false };
  const unset = new Set<string>();
  const expand = (text: string): string =>
    text.replace(REFERENCE, (match, name?: string, fallback?: string) => {
      if (match === '$${') return '${';
      if (name === undefined) {
        expansion.fault = { complaint: 'is not ${NAME} or ${NAME:-default}', fix: ESCAPE_FIX };
        return match;
      }
      expansion.hasVariable = true;
      const value = typeof env[name] === 'string' ? env[name] : undefined;
      if (!value && fallback !== undefined) return expand(fallback);
      if (value === undefined) unset.add(name);
      expansion.fromEnvironment = true;
      return value ?? '';
    });

  expansion.text = expand(template);
  const [first] = unset;
  if (first) {
    expansion.fault = {
      complaint: `needs ${[...unset].join(' and ')}, which the environment does not set`,
      fix: `Set it, or give a default: \${${first}:-value}. ${ESCAPE_FIX}`,
    };
  }
  return expansion;
}
