import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { REPORT_FORMATS, type ReportFormat, type Scenario } from '../../model/index.js';
import type { Field } from '../field.js';
import type { ReportInput } from '../input.js';

const DEFAULT_FORMATS: ReportFormat[] = ['html', 'markdown', 'json', 'junit'];

export function readReport(input: ReportInput = {}, field: Field, cwd: string): Scenario['report'] {
  const formats = [...new Set(input.formats ?? DEFAULT_FORMATS)];
  const templates =
    input.templates === undefined ? undefined : readTemplates(input.templates, field.at('templates'));
  if (input.dir === undefined) return { dir: join(cwd, '.uiv'), formats, templates };

  const at = field.at('dir');
  const dir = at.resolvePath(input.dir);
  if (!at.flag && REPORT_FORMATS.some((format) => format === input.dir?.toLowerCase())) {
    at.refuse('could be a folder or a format', 'Start a folder with ./, or write `formats:`.');
  } else if (!canBeFolder(dir))
    at.refuse('is a file, or part of its path is a file', 'Name a folder for the reports.');
  return { dir, formats, templates };
}

function canBeFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOTDIR';
  }
}

function readTemplates(path: string, field: Field): string {
  const dir = field.resolvePath(path);
  const holds = (folder: string, pattern: RegExp): boolean => {
    try {
      return readdirSync(join(dir, folder)).some((name) => pattern.test(name));
    } catch {
      return false;
    }
  };
  if (!holds('html', /\.(hbs|css)$/) && !holds('markdown', /\.hbs$/)) {
    field.refuse(
      holds('.', /./) ? 'contains no templates' : 'is not a folder with files in it',
      'Name a folder with html/*.hbs, html/*.css or markdown/*.hbs, such as markdown/report.hbs.',
    );
  }
  return dir;
}
