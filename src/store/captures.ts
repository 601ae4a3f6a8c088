// The captures in a run folder.
import { join } from 'node:path';
import type { Capture, JudgingSettings, Pair, Place, Side } from '../model/index.js';
import { captureFile } from './file-name.js';
import { inRunFolder, readVersioned } from './json-file.js';
import type { RunFolder } from './run-folder.js';

/** A folder that holds the records of a run. */
export interface Archive {
  scenario: JudgingSettings;
  folder: RunFolder;
  has(name: string): boolean;
}

export const CAPTURE = inRunFolder('capture', 1);

export const readCapture = (dir: string, side: Side, place: Place): Promise<Capture> =>
  readVersioned(join(dir, captureFile(side, place)), CAPTURE);

export async function readPair(archive: Archive, place: Place): Promise<Pair> {
  const read = (side: Side): Promise<Capture> => readCapture(archive.folder.dir, side, place);
  return {
    target: await read('target'),
    reference: archive.has(captureFile('source', place)) ? await read('source') : undefined,
  };
}

/** Their screenshots are in the folder already. */
export async function savePair(folder: RunFolder, { target, reference }: Pair): Promise<void> {
  const save = (capture: Capture): Promise<void> =>
    folder.write(captureFile(capture.side, capture.place), JSON.stringify(capture));
  await Promise.all([save(target), reference && save(reference)]);
}
