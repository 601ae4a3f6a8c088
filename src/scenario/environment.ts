import type { ValidationError } from './tree.js';

export interface Expansion {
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
export function expandVariables(template: string, env: NodeJS.ProcessEnv): Expansion {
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
