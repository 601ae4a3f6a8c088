// Changes a baseline all at once: the next one is built beside it, and two renames swap them.
import { existsSync } from 'node:fs';
import { cp, link, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { logDropped } from '../util/debug.js';
import { InputError, messageOf, UivError } from '../util/error.js';
import { APPROVED, entriesDir, STAGING_DIR } from './baseline.js';
import { lockFolder } from './folder-lock.js';

export interface BaselineEdit {
  write(name: string, text: string, picture?: Uint8Array): Promise<void>;
  remove(name: string): void;
}

/** Undoes whatever an approval that ended early has left. */
async function tidy(baselineDir: string): Promise<void> {
  const [current, usual] = [entriesDir(baselineDir), join(baselineDir, APPROVED)];
  if (current !== usual) await rename(current, usual);
  await rm(join(baselineDir, STAGING_DIR), { recursive: true, force: true });
}

async function editInStagingDir<Result>(
  baselineDir: string,
  edit: (baseline: BaselineEdit) => Promise<Result>,
): Promise<Result> {
  const [approved, workshop] = [join(baselineDir, APPROVED), join(baselineDir, STAGING_DIR)];
  const next = join(workshop, 'new');
  await mkdir(next, { recursive: true });
  await writeFile(join(workshop, '.gitignore'), '*\n');
  const replaced = new Set<string>();
  const remove = (name: string): void => void replaced.add(`${name}.json`).add(`${name}.png`);
  const result = await edit({
    remove,
    async write(name, text, picture) {
      remove(name);
      await writeFile(join(next, `${name}.json`), text);
      if (picture) await writeFile(join(next, `${name}.png`), picture);
    },
  });
  if (replaced.size === 0) return result;

  if (existsSync(approved)) {
    for (const file of (await readdir(approved)).filter((name) => !replaced.has(name))) {
      const [from, to] = [join(approved, file), join(next, file)];
      await link(from, to).catch(() =>
        cp(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true }),
      );
    }
    await rename(approved, join(workshop, 'old'));
  }
  await rename(next, approved);
  return result;
}

/** Either all that `edit` asks for happens, or none of it, however the process ends. */
export async function editBaseline<Result>(
  baselineDir: string,
  edit: (baseline: BaselineEdit) => Promise<Result>,
): Promise<Result> {
  let unlock: (() => Promise<void>) | undefined;
  try {
    await mkdir(baselineDir, { recursive: true });
    unlock = await lockFolder(baselineDir).catch(() => {
      throw new InputError(`Another uiv is changing the baseline ${baselineDir}.`, 'Wait for it to finish.');
    });
    await tidy(baselineDir);
    return await editInStagingDir(baselineDir, edit);
  } catch (error) {
    if (error instanceof UivError) throw error;
    throw new InputError(
      `Cannot write the baseline ${baselineDir} (${messageOf(error)}).`,
      'It is unchanged.',
    );
  } finally {
    if (unlock) await tidy(baselineDir).catch(logDropped('tidying the baseline'));
    await unlock?.();
  }
}
