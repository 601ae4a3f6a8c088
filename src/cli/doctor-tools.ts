import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { thisHost } from '../browser/find-places.js';
import { findOnPath } from '../browser/find.js';
import { messageOf } from '../util/error.js';
import { packageFile } from '../util/package-file.js';
import type { Item } from './doctor-item.js';

const require = createRequire(import.meta.url);

// Two images of one pixel, given as bytes so that odiff and sharp are each tried without the other.
const BLACK_PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYGAAAAAEAAH2FzhVAAAAAElFTkSuQmCC',
  'base64',
);
const WHITE_PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4//8/AAX+Av4N70a4AAAAAElFTkSuQmCC',
  'base64',
);

const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];

export async function examineNode(version = process.versions.node): Promise<Item> {
  const manifest = await readFile(packageFile('package.json'), 'utf8');
  const least = (JSON.parse(manifest) as { engines: { node: string } }).engines.node.replace('>=', '');
  if (version.localeCompare(least, 'en', { numeric: true }) >= 0)
    return { name: 'Node', status: 'ok', detail: version };
  return {
    name: 'Node',
    status: 'broken',
    detail: `${version} is too old.`,
    fix: `Install Node ${least} or newer.`,
  };
}

async function examineLibrary(name: string, tryOut: () => Promise<string>): Promise<Item> {
  try {
    return { name, status: 'ok', detail: await tryOut() };
  } catch (error) {
    return {
      name,
      status: 'broken',
      detail: 'Does not work.',
      output: messageOf(error),
      fix: 'Reinstall uiv on this machine with optional dependencies: `npm install --include=optional`.',
    };
  }
}

export const examineOdiff = (): Promise<Item> =>
  examineLibrary('odiff', async () => {
    const { compare } = await import('odiff-bin');
    const dir = await mkdtemp(join(tmpdir(), 'uiv-doctor-'));
    try {
      await writeFile(join(dir, 'black.png'), BLACK_PNG);
      await writeFile(join(dir, 'white.png'), WHITE_PNG);
      const result = await compare(join(dir, 'black.png'), join(dir, 'white.png'), join(dir, 'diff.png'));
      if (result.match || result.reason !== 'pixel-diff')
        throw new Error('It reports black and white as equal.');
    } finally {
      await rm(dir, { recursive: true, force: true });
    }
    return `${(require('odiff-bin/package.json') as { version: string }).version}, compares images`;
  });

export const examineSharp = (): Promise<Item> =>
  examineLibrary('sharp', async () => {
    const { default: sharp } = await import('sharp');
    const pixels = await sharp(WHITE_PNG).raw().toBuffer();
    if (pixels[0] !== 255) throw new Error('It reads a white pixel as another colour.');
    return `${sharp.versions.sharp}, reads images`;
  });

export const examineAxe = (): Promise<Item> =>
  examineLibrary('axe-core', async () => {
    const axe = require('axe-core') as { version: string; getRules(): unknown[] };
    return `${axe.version}, ${axe.getRules().length} rules`;
  });

/** They are looked for, not run: under Corepack, asking one for its version starts a download. */
export function examinePackageManagers(): Item {
  const name = 'Package managers';
  const found = PACKAGE_MANAGERS.filter((command) => findOnPath(command, thisHost(), ['.exe', '.cmd']));
  const absent = PACKAGE_MANAGERS.filter((command) => !found.includes(command));
  if (found.length === 0) {
    return {
      name,
      status: 'note',
      detail: 'None on PATH, so uiv cannot start a Node app.',
      fix: 'Install npm, which comes with Node.',
    };
  }
  const others = absent.length > 0 ? ` (no ${absent.join(', ')}: needed only for an app that uses one)` : '';
  return { name, status: 'ok', detail: `${found.join(', ')}${others}` };
}
