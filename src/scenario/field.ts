import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { didYouMean, type Problem, problemWith } from './problems.js';
import { type Position, positionAt, type SourceFile } from './source-file.js';
import { childOf, type Key, type TreeNode } from './tree.js';

/** A place in the scenario. A section reads plain data, and uses the matching field to say where and what is wrong. */
export interface Field {
  /** The field of a key or item. For one that is absent, it stands at the nearest value that is there. */
  at(...keys: Key[]): Field;
  /** Notes a problem: "<key>: <value> <complaint>. <fix>". Neither text may hold the value: it can be a secret. */
  refuse(complaint: string, fix?: string): void;
  /** A fix for a misspelt word. */
  suggest(known: readonly string[]): string | undefined;
  /** Makes a path absolute: from the file's folder, or from the current one for a flag. */
  resolvePath(path: string): string;
  /** Undefined when a flag gave the value. */
  position(): Position | undefined;
  flag?: string;
  /** The value was refused already, so whatever follows from its absence needs no word. */
  refused: boolean;
  /** One of its keys or items was refused. */
  lostEntries: boolean;
  fromEnvironment: boolean;
}

export interface ScenarioReading {
  file?: SourceFile;
  cwd: string;
  problems: Problem[];
}

export function fieldOf(reading: ScenarioReading, node: TreeNode, present = true, refused = false): Field {
  const { file, cwd, problems } = reading;
  const flag = typeof node.origin === 'string' ? node.origin : undefined;
  const fromEnvironment = node.kind === 'scalar' && node.fromEnvironment === true;
  const step = (key: Key): Field => {
    const child = present ? childOf(node, key) : undefined;
    if (child) return fieldOf(reading, child);
    const wasRefused = present && node.kind === 'map' && node.refused?.has(String(key)) === true;
    return fieldOf(reading, node, false, refused || wasRefused);
  };
  const field: Field = {
    flag: present ? flag : undefined,
    refused,
    lostEntries: present && node.kind !== 'scalar' && Boolean(node.refused),
    fromEnvironment,
    at: (key, ...rest) => (key === undefined ? field : step(key).at(...rest)),
    refuse(complaint, fix) {
      if (!refused) problems.push(problemWith(node, { complaint, fix }));
    },
    suggest: (known) =>
      node.kind === 'scalar' && !fromEnvironment ? didYouMean(String(node.value), known) : undefined,
    resolvePath(path) {
      // Backslashes count as separators everywhere, so that a file written on Windows works in Linux CI.
      const portable = path.replaceAll('\\', '/').replace(/^~(?=\/|$)/, homedir);
      return resolve(file && !flag ? dirname(file.path) : cwd, portable);
    },
    position: () => (file && typeof node.origin === 'number' ? positionAt(file, node.origin) : undefined),
  };
  return field;
}
