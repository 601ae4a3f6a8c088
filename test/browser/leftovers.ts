// Finds what a run leaves behind. Each of its processes inherits a temporary folder of its own.
import { readdirSync, readFileSync } from 'node:fs';
import { project } from '../support/cli.js';

function about(id, part) {
  try {
    return readFileSync(`/proc/${id}/${part}`, 'utf8');
  } catch {
    // It has ended, or is another user's.
    return '';
  }
}

export function watchLeftovers() {
  const TMPDIR = project();
  return {
    env: { TMPDIR },
    processes: () =>
      readdirSync('/proc')
        .filter((id) => /^\d+$/.test(id) && about(id, 'environ').includes(`TMPDIR=${TMPDIR}`))
        .map((id) => about(id, 'comm').trim()),
    files: () => readdirSync(TMPDIR).filter((name) => name.startsWith('uiv-')),
  };
}
