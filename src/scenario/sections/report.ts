import { statSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_FORMATS, type Scenario } from '../../model/scenario.js';
import type { Field } from '../field.js';
import type { ReportInput } from '../input.js';

export function readReport(input: ReportInput = {}, field: Field, cwd: string): Scenario['report'] {
  const formats = [...new Set(input.formats ?? REPORT_FORMATS)];
  if (input.dir === undefined) return { dir: join(cwd, '.uiv'), formats };

  const at = field.at('dir');
  const dir = at.resolvePath(input.dir);
  if (!at.flag && REPORT_FORMATS.some((format) => format === input.dir?.toLowerCase())) {
    at.refuse('could be a folder or a format', 'Start a folder with ./, or write `formats:`.');
  } else if (!canBeFolder(dir)) at.refuse('is a file, or lies under one', 'Name a folder for the reports.');
  return { dir, formats };
}

function canBeFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOTDIR';
  }
}
