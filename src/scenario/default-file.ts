import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The name of the scenario that a folder's commands use where none is named. */
export const defaultScenarioIn = (dir = '.'): string | undefined =>
  ['uiv.yaml', 'uiv.yml'].find((name) => existsSync(join(dir, name)));
