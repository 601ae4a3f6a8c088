// Which of a scenario's values must never be shown.
import { childOf, type TreeNode } from './tree.js';

const SECRET_KEY = /pass(word|wd|phrase|code)?\b|pwd|secret|token|api.?key|authorization/i;

/** The keys whose values a step types or a user sends. Under the others stand paths and locators. */
const SENT = /^(with|values|cookies|headers|basic|json|body)$/;

function mentionsSecret(node: TreeNode | undefined): boolean {
  if (node?.kind === 'map') return [...node.entries.values()].some((entry) => mentionsSecret(entry.node));
  return node?.kind === 'scalar' && SECRET_KEY.test(node.text);
}

function secretsUnder(node: TreeNode, env: NodeJS.ProcessEnv, isSent: boolean, isSecret: boolean): string[] {
  if (node.kind === 'list') return node.items.flatMap((item) => secretsUnder(item, env, isSent, isSecret));
  if (node.kind === 'map') {
    return [...node.entries].flatMap(([key, entry]) => {
      const typesSecret = key === 'with' && mentionsSecret(childOf(node, 'fill'));
      return secretsUnder(
        entry.node,
        env,
        isSent || SENT.test(key),
        typesSecret || (isSent && (key === 'login' || SECRET_KEY.test(key))),
      );
    });
  }
  if (!isSent) return [];
  const value = String(node.value ?? '');
  const variables = node.fromEnvironment
    ? [...node.text.matchAll(/\$\{(\w+)/g)].flatMap(([, name = '']) => env[name] ?? [])
    : [];
  // Of `name:password`, the password alone too.
  return isSecret ? [...variables, value, value.slice(value.indexOf(':') + 1)] : variables;
}

/** Values from the environment that are typed or sent, and passwords. Tokens in cookies and headers are told by their look. */
export function secretsIn(root: TreeNode, env: NodeJS.ProcessEnv): string[] {
  const sections = [
    childOf(root, 'auth'),
    childOf(root, 'flows'),
    childOf(childOf(root, 'checks'), 'forms'),
    childOf(root, 'api'),
  ];
  return [...new Set(sections.flatMap((node) => (node ? secretsUnder(node, env, false, false) : [])))].filter(
    Boolean,
  );
}
