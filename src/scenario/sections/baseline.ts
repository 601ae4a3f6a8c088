import { statSync } from 'node:fs';
import type { Field } from '../field.js';
import type { ScenarioInput } from '../input.js';

/** `--source-url` and `--against` beat the file's baseline, as flags do. */
export function readBaseline({ baseline, source }: Partial<ScenarioInput>, root: Field): string | undefined {
  if (baseline === undefined || root.at('source').flag) return undefined;
  const field = root.at('baseline');
  const dir = field.resolvePath(baseline);
  if (source) field.refuse('cannot be used with `source`', 'Keep only one of them.');
  else if (isFile(dir))
    field.refuse('is a file, or part of its path is a file', 'Name a folder, such as ./baselines.');
  return dir;
}

function isFile(path: string): boolean {
  try {
    return !statSync(path).isDirectory();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOTDIR';
  }
}
