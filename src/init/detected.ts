import { type Detection, detectProject } from '../apps/detect/detect.js';
import { describeProject } from '../model/index.js';
import type { Draft } from './draft.js';

function apiSections({ kind, openapi }: Detection): object {
  if (kind === 'ui') return {};
  return { api: { openapi, writes: false }, discover: kind === 'both' };
}

export function detectedDraft(dir: string): Draft {
  const found = detectProject(dir);
  const origin = `This folder holds ${describeProject(found)}.`;
  const { command, framework } = found;
  if (found.static !== undefined)
    return { origin, scenario: { target: { static: found.static } }, notes: [], unconverted: [] };
  if (found.kind === 'neither' || !command) {
    const note =
      'No command that starts a web app was found. Set `target` to its URL, or to `{ dir, start }`.';
    return { origin, scenario: { target: 'http://localhost:3000' }, notes: [note], unconverted: [] };
  }
  return {
    origin,
    scenario: { target: { dir: found.dir, framework, start: command.command }, ...apiSections(found) },
    notes: command.needsConsent
      ? [`\`start\` is taken from ${command.origin}. Read it before you run uiv.`]
      : [],
    unconverted: [],
  };
}
