import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

/** A file that ships with uiv. In the source, the build and the bundled command alike, this code lies two folders down. */
export const packageFile = (path: string): URL => new URL(`../../${path}`, import.meta.url);

/** What scripts/build/precompile.mjs wrote under this name. */
export const loadPrecompiled = <T>(name: string): T =>
  createRequire(import.meta.url)(fileURLToPath(packageFile(`dist/precompiled/${name}.cjs`))) as T;

export const VERSION = (createRequire(import.meta.url)('../../package.json') as { version: string }).version;
