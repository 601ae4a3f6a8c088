// Performance records in a run folder and in a baseline.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PerfPair, PerfRecord, Place, Side } from '../model/index.js';
import { BASELINE_FILE } from './baseline-entry.js';
import { fileNameOf } from './file-name.js';
import { damaged, type FileKind, inRunFolder, readVersioned } from './json-file.js';

const IN_A_RUN = inRunFolder('performance record', 1);

/** With no extension. It stands beside its page's file. */
export const perfName = (place: Place): string => `${fileNameOf(place)}.perf`;

export const perfFile = (side: Side, place: Place): string => `captures/${side}/${perfName(place)}.json`;

async function read(path: string, kind: FileKind): Promise<PerfRecord> {
  const record = await readVersioned<PerfRecord>(path, kind);
  const { samples, failures, lighthouseFailures } = record;
  const isWhole =
    [samples, failures, lighthouseFailures].every(Array.isArray) &&
    samples.every((sample) => sample?.values && sample.phases && Array.isArray(sample.resources));
  if (!isWhole) throw damaged(path, kind, 'a part of it is missing');
  return record;
}

export const readPerf = (dir: string, side: Side, place: Place): Promise<PerfRecord> =>
  read(join(dir, perfFile(side, place)), IN_A_RUN);

export async function readPerfPair(dir: string, place: Place, hasReference: boolean): Promise<PerfPair> {
  const target = await readPerf(dir, 'target', place);
  return { target, reference: hasReference ? await readPerf(dir, 'source', place) : undefined };
}

export async function approvedPerf(entriesDir: string, place: Place): Promise<PerfRecord | undefined> {
  const path = join(entriesDir, `${perfName(place)}.json`);
  return existsSync(path) ? read(path, BASELINE_FILE) : undefined;
}
