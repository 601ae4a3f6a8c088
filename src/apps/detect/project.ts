import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type PackageJson, readManifest, readText } from '../../util/project-files.js';

/** An app's folder, as detection reads it. Nothing in it is run. */
export interface Project {
  dir: string;
  /** Its package.json, empty where there is none. */
  manifest: PackageJson;
  has(file: string): boolean;
  /** The text of these files, of which any may be missing. */
  read(...files: string[]): string;
  list(folder: string): string[];
  dependsOn(name: string): boolean;
}

export function readProject(dir: string): Project {
  const manifest = readManifest(dir);
  const has = (file: string): boolean => existsSync(join(dir, file));
  return {
    dir,
    manifest,
    has,
    read: (...files) => files.map((file) => readText(join(dir, file))).join('\n'),
    list: (folder) => (has(folder) ? readdirSync(join(dir, folder)).sort() : []),
    dependsOn: (name) => name in { ...manifest.dependencies, ...manifest.devDependencies },
  };
}

export function scriptOf(project: Project, name: string): string | undefined {
  const script = project.manifest.scripts?.[name];
  return typeof script === 'string' && script.trim() !== '' ? script.trim() : undefined;
}

/** A folder and those above it, nearest first. */
export const foldersUpFrom = (dir: string): string[] =>
  dirname(dir) === dir ? [dir] : [dir, ...foldersUpFrom(dirname(dir))];
