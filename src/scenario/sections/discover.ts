import { statSync } from 'node:fs';
import { DEFAULT_DISCOVERY, type DiscoverSettings, DISCOVERY_SOURCES } from '../../model/index.js';
import type { Field } from '../field.js';
import type { DiscoverInput } from '../input.js';

function readArtifact(path: string, field: Field): string {
  const file = field.resolvePath(path);
  try {
    if (!statSync(file).isFile()) field.refuse('is a folder', 'Give the path of the plan file.');
  } catch {
    field.refuse('is not an existing file', 'Paths are relative to the scenario file.');
  }
  return file;
}

/** Undefined if only the listed routes are used. */
export function readDiscover(
  input: DiscoverInput | undefined,
  field: Field,
  listsRoutes: boolean,
): DiscoverSettings | undefined {
  if (input ? input.enabled === false : listsRoutes) return undefined;
  const { from = [...DISCOVERY_SOURCES], artifacts = [], exclude = [], samples } = input ?? {};
  const { depth = DEFAULT_DISCOVERY.depth, limit = DEFAULT_DISCOVERY.limit } = input ?? {};
  if (artifacts.length > 0 && !from.includes('artifacts') && !field.at('from').refused)
    field.at('artifacts').refuse('is ignored, because `from` does not include artifacts', 'Add it there.');
  return {
    from: DISCOVERY_SOURCES.filter((source) => from.includes(source)),
    artifacts: artifacts.map((path, index) => readArtifact(path, field.at('artifacts', index))),
    depth,
    limit,
    samples: { ...DEFAULT_DISCOVERY.samples, ...samples },
    // As a route may, a glob may leave out its first slash.
    exclude: [
      ...DEFAULT_DISCOVERY.exclude,
      ...exclude.map((glob) => glob.replace(/^(?:!|(?!!))(?!\/|\*\*|\{\/)/, '$&/')),
    ],
  };
}
