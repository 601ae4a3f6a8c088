import { readFile, readdir } from 'node:fs/promises';
import { extname } from 'node:path';

/** This file stands two folders below the package's root, in src/ and in dist/ alike. */
const TEMPLATES = new URL('../../reports-templates/', import.meta.url);

export const readTemplateFile = (name: string): Promise<string> => readFile(new URL(name, TEMPLATES), 'utf8');

/** Compiles a format's report.hbs. Every .hbs file in its folder is a partial, named after the file. */
export async function loadTemplate(
  format: 'html' | 'markdown',
  helpers: Record<string, (value: string) => string> = {},
): Promise<(view: object) => string> {
  const handlebars = (await import('handlebars')).default.create();
  // An indented partial would indent the lines of a stack or a log within it.
  const options = { noEscape: format !== 'html', preventIndent: true };
  handlebars.registerHelper(helpers);
  for (const file of await readdir(new URL(format, TEMPLATES))) {
    if (extname(file) !== '.hbs') continue;
    const source = await readTemplateFile(`${format}/${file}`);
    handlebars.registerPartial(file.slice(0, -'.hbs'.length), handlebars.compile(source, options));
  }
  return handlebars.compile('{{> report}}', options);
}
