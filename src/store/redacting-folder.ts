// A run folder that no secret gets into.
import { createReadStream, existsSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { logDropped } from '../util/debug.js';
import type { RunFolder } from './run-folder.js';
import type { Secrets } from './secrets.js';

async function redactLog(folder: RunFolder, name: string, secrets: Secrets): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    const input = createReadStream(join(folder.dir, name));
    for await (const line of createInterface({ input, crlfDelay: Infinity }))
      yield `${secrets.inText(line)}\n`;
  }
  const copy = folder.claim(`${name}.clean`);
  try {
    await writeFile(copy, lines());
    await rename(copy, join(folder.dir, name));
  } finally {
    await rm(copy, { force: true });
  }
}

async function redactJson(path: string, secrets: Secrets): Promise<void> {
  const json = await readFile(path, 'utf8');
  const clean = secrets.inJson(json);
  if (clean !== json) await writeFile(path, clean);
}

/**
 * JSON is redacted as it is written; other reports are made from data that is redacted already. A token is known only
 * once a login has yielded it, so on closing the logs, and the JSON that was written before, are gone over again.
 */
export function redactingFolder(folder: RunFolder, secrets: Secrets): RunFolder {
  const logs = new Set<string>();
  const knownAtWriting = new Map<string, number>();
  return {
    ...folder,
    claim(name) {
      if (name.endsWith('.log')) logs.add(name);
      return folder.claim(name);
    },
    write(name, data) {
      if (typeof data !== 'string' || !name.endsWith('.json')) return folder.write(name, data);
      knownAtWriting.set(name, secrets.count());
      return folder.write(name, secrets.inJson(data));
    },
    async close() {
      // On a full disk a file is rather lost than left with a secret.
      const drop =
        (name: string) =>
        (error: unknown): Promise<void> => {
          logDropped(`redacting ${name}`)(error);
          return rm(join(folder.dir, name), { force: true });
        };
      try {
        for (const [name, known] of knownAtWriting)
          if (known < secrets.count() && existsSync(join(folder.dir, name)))
            await redactJson(join(folder.dir, name), secrets).catch(drop(name));
        for (const name of logs)
          if (existsSync(join(folder.dir, name))) await redactLog(folder, name, secrets).catch(drop(name));
      } finally {
        await folder.close();
      }
    },
  };
}
