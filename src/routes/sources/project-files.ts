import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Relative to `dir`, with forward slashes, in an order that is the same on every system. */
export async function listFiles(dir: string, patterns: string[], ignore: string[] = []): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const files = await glob(patterns, {
    cwd: dir,
    ignore: ['**/node_modules/**', ...ignore],
    expandDirectories: false,
  });
  return files.sort();
}

/** The packages that a project depends on. Starting the app is what reports a broken package.json. */
export function dependenciesOf(dir: string): string[] {
  try {
    const text = readFileSync(join(dir, 'package.json'), 'utf8').replace(/^\uFEFF/, '');
    const manifest = JSON.parse(text) as Record<string, object | undefined>;
    return Object.keys({ ...manifest['dependencies'], ...manifest['devDependencies'] });
  } catch {
    return [];
  }
}
