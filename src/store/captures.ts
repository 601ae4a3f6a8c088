// The captures in a run folder.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Capture, JudgingSettings, Pair, PerfPair, PerfRecord, Place, Side } from '../model/index.js';
import { BASELINE_FILE } from './baseline.js';
import { captureFile, fileNameOf } from './file-name.js';
import { damaged, type FileKind, inRunFolder, readVersioned } from './json-file.js';
import type { RunFolder } from './run-folder.js';

/** A folder that holds the records of a run. */
export interface Archive {
  scenario: JudgingSettings;
  folder: RunFolder;
  has(name: string): boolean;
  /** Whether the page has become the baseline since, and so is its own reference. */
  isApproved?(place: Place): boolean;
}

export const CAPTURE = inRunFolder('capture', 1);

export const readCapture = (dir: string, side: Side, place: Place): Promise<Capture> =>
  readVersioned(join(dir, captureFile(side, place)), CAPTURE);

export async function readPair(archive: Archive, place: Place): Promise<Pair> {
  const read = (side: Side): Promise<Capture> => readCapture(archive.folder.dir, side, place);
  const target = await read('target');
  if (archive.isApproved?.(place))
    return { target, reference: { ...target, side: 'source', approved: 'itself' } };
  return {
    target,
    reference: archive.has(captureFile('source', place)) ? await read('source') : undefined,
  };
}

/** Their screenshots are in the folder already. */
export async function savePair(folder: RunFolder, { target, reference }: Pair): Promise<void> {
  const save = (capture: Capture): Promise<void> =>
    folder.write(captureFile(capture.side, capture.place), JSON.stringify(capture));
  await Promise.all([save(target), reference && save(reference)]);
}

// Performance records in a run folder and in a baseline.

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
