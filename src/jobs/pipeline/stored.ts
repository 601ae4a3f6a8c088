// Reads the captures of a stored run, and judges them again.
import { join } from 'node:path';
import type { CheckContext } from '../../checks/check.js';
import type { JudgedPage } from '../../judge/page.js';
import type { Capture } from '../../model/page/capture.js';
import type { Place } from '../../model/place.js';
import type { Side } from '../../model/scenario/scenario.js';
import { captureFile } from '../../store/file-name.js';
import { inRunFolder, readVersioned } from '../../store/json-file.js';
import type { Archive } from '../kinds.js';
import { judgeCaptures } from '../../run/judge-captures.js';

export const CAPTURE = inRunFolder('capture', 1);

export const readCapture = (dir: string, side: Side, place: Place): Promise<Capture> =>
  readVersioned(join(dir, captureFile(side, place)), CAPTURE);

export async function judgeStored(
  place: Place,
  context: CheckContext,
  archive: Archive,
): Promise<JudgedPage> {
  const { dir } = archive.folder;
  const target = await readCapture(dir, 'target', place);
  const reference = archive.has(captureFile('source', place))
    ? await readCapture(dir, 'source', place)
    : undefined;
  return judgeCaptures(archive, { target, reference }, context);
}
