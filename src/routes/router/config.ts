// Settings that shape a project's routes, read from its configuration without running it.
import { logDropped } from '../../util/debug.js';
import type { DeclaredRoute } from '../sources/declared.js';
import { nameOf } from './bindings.js';
import { usesHashRouting } from './client.js';
import { type Module, parseModules } from './modules.js';
import { at, follow, textOf, type Value } from './values.js';

/** A text, or the texts in a list. Nuxt lets an item be a list that starts with its text. */
function textsOf(written: Value | undefined): string[] {
  const value = follow(written);
  if (value?.node.type === 'SpreadElement') return textsOf(at(value, value.node.argument));
  if (value?.node.type === 'ArrayExpression')
    return value.node.elements.flatMap((item) => textsOf(at(value, item)));
  return [textOf(value) ?? []].flat();
}

/**
 * The texts under a key of a file such as `next.config.*`, at any depth, since plugins wrap the settings. Empty where
 * the key is absent or computed.
 */
export async function configuredTexts(dir: string, file: string, key: string): Promise<string[]> {
  // The app's own start tells of a configuration that does not parse.
  const modules = await parseModules(dir, new RegExp(key), logDropped(`reading ${file}`), file);
  return modules.flatMap((module) =>
    module.nodes.flatMap((node) =>
      node.type === 'Property' && nameOf(node.key) === key ? textsOf({ module, node: node.value }) : [],
    ),
  );
}

/** Puts a `#` before the routes of an app that routes by hash. Quasar's router code names both modes, and its settings choose. */
export async function inRouterMode(
  routes: DeclaredRoute[],
  dir: string,
  modules: Module[],
): Promise<DeclaredRoute[]> {
  const [mode] = await configuredTexts(dir, 'quasar.{config,conf}', 'vueRouterMode');
  const isHash = mode ? mode === 'hash' : modules.some(usesHashRouting);
  return isHash ? routes.map((route) => ({ ...route, path: `/#${route.path}` })) : routes;
}
