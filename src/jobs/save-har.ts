import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, relative } from 'node:path';
import type { HarRecorder } from '../capture/har/record.js';
import type { Secrets } from '../store/secrets.js';
import { plural } from '../text/text.js';
import { messageOf, UivError } from '../util/error.js';

/** Returns what it did, for the task list. An earlier recording is never replaced by an empty one. */
export async function saveHar(path: string, recorder: HarRecorder, secrets: Secrets): Promise<string> {
  const name = relative('.', path);
  const { json, count } = await recorder.toHar(secrets);
  if (count === 0) return `no page made an API call, so ${name} was not written`;
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, json);
  } catch (error) {
    throw new UivError(
      `${name} could not be written (${messageOf(error)}).`,
      'Give --save-har another path.',
    );
  }
  return `${plural(count, 'call')} saved to ${name}`;
}
