// Which of a scenario's values must never be shown.
import {
  isSecretVariable,
  looksLikeToken,
  secretsInAddress,
  secretsInEnvironment,
} from '../text/secret-names.js';
import { childOf, type TreeNode } from './tree.js';

const SECRET_KEY = /pass(word|wd|phrase|code)?\b|pwd|secret|token|api.?key|authorization/i;

/** The keys whose values a step types or a user sends. Under the others stand paths and locators. */
const SENT = /^(with|values|cookies|headers|basic|(local|session)Storage|json|body)$/;

const variablesIn = (text: string): string[] => [...text.matchAll(/\$\{(\w+)/g)].map(([, name = '']) => name);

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
  const variables = node.fromEnvironment ? variablesIn(node.text).flatMap((name) => env[name] ?? []) : [];
  // Of `name:password`, the password alone too.
  return isSecret ? [...variables, value, value.slice(value.indexOf(':') + 1)] : variables;
}

/**
 * What any value holds as the password or a secret parameter of an address, and variables named as secrets. One that is
 * written out and could be a word, as in `?token=expired`, is redacted only in URLs.
 */
function secretsAnywhere(node: TreeNode, env: NodeJS.ProcessEnv): string[] {
  if (node.kind === 'list') return node.items.flatMap((item) => secretsAnywhere(item, env));
  if (node.kind === 'map')
    return [...node.entries.values()].flatMap((entry) => secretsAnywhere(entry.node, env));
  const inAddress = secretsInAddress(String(node.value ?? ''));
  if (!node.fromEnvironment) return inAddress.filter(looksLikeToken);
  return [
    ...inAddress,
    ...variablesIn(node.text)
      .filter(isSecretVariable)
      .flatMap((name) => env[name] ?? []),
  ];
}

/** A password such as `postgres` can also be page text, so it is redacted only in the app's output. */
function secretsGivenTo(app: TreeNode | undefined): string[] {
  const given = childOf(app, 'env');
  const values = [...(given?.kind === 'map' ? given.entries : [])].map(([name, { node }]) => [
    name,
    node.kind === 'scalar' ? String(node.value ?? '') : '',
  ]);
  return secretsInEnvironment(Object.fromEntries(values)).filter(looksLikeToken);
}

/** Values from the environment that are typed or sent, and passwords. Tokens in cookies and headers are told by their look. */
export function secretsIn(root: TreeNode, env: NodeJS.ProcessEnv): string[] {
  const sections = [
    childOf(root, 'auth'),
    childOf(root, 'flows'),
    childOf(childOf(root, 'checks'), 'forms'),
    childOf(root, 'api'),
  ];
  const found = [
    ...sections.flatMap((node) => (node ? secretsUnder(node, env, false, false) : [])),
    ...secretsAnywhere(root, env),
    ...['source', 'target'].flatMap((side) => secretsGivenTo(childOf(root, side))),
  ];
  return [...new Set(found)].filter(Boolean);
}
