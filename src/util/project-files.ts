// The files of a user's project, any of which may be missing.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UivError } from './error.js';

interface DevEngine {
  name?: string;
  version?: string;
}

export interface PackageJson {
  main?: string;
  bin?: unknown;
  exports?: unknown;
  files?: unknown;
  types?: unknown;
  scripts?: Record<string, unknown>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  packageManager?: string;
  devEngines?: { packageManager?: DevEngine | DevEngine[] };
  workspaces?: string[] | { packages?: string[] };
  proxy?: string;
}

export function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8')
      .replace(/^\uFEFF/, '')
      .replaceAll('\r\n', '\n');
  } catch {
    return '';
  }
}

export function readManifest(dir: string): PackageJson {
  const path = join(dir, 'package.json');
  try {
    return (JSON.parse(readText(path) || '{}') as PackageJson | null) ?? {};
  } catch (error) {
    throw new UivError(`${path} is not valid JSON (${messageOf(error)})`, 'Fix that file.');
  }
}
