// A format's templates: the built-in folder, with the user's files laid over it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type Handlebars from 'handlebars';
import { InputError, messageOf } from '../util/error.js';
import { loadPrecompiled, packageFile } from '../util/package-file.js';
import { markdownAdvice, markdownBlock, markdownText, markdownUrl } from './markdown-text.js';

const BUILT_IN = fileURLToPath(packageFile('reports-templates/'));

/** Advice sets names of keys and commands in backticks. */
const htmlAdvice = (text: string): string =>
  text
    .split(/`([^`\n]+)`/)
    .map(loadRuntime().escapeExpression)
    .map((part, index) => (index % 2 === 1 ? `<code>${part}</code>` : part))
    .join('');

const HELPERS = {
  html: { advice: htmlAdvice },
  markdown: { md: markdownText, advice: markdownAdvice, block: markdownBlock, url: markdownUrl },
} satisfies Record<string, Record<string, (text: string) => string>>;

type TemplateFormat = keyof typeof HELPERS;

const load = createRequire(import.meta.url);
const loadRuntime = (): typeof Handlebars => load('handlebars/runtime') as typeof Handlebars;
/** Only a user's templates need it, since the build compiles the built-in ones. */
const loadCompiler = (): typeof Handlebars => load('handlebars') as typeof Handlebars;

/** An indented partial would indent the lines of a stack or a log within it. */
export const compileOptions = (format: TemplateFormat): CompileOptions => ({
  noEscape: format !== 'html',
  preventIndent: true,
});

const read = (path: string): string => readFileSync(path, 'utf8').replace(/^\ufeff/, '');

/** Paths by name. A file of the user's takes the place of the built-in one of its name, or comes after them. */
function filesOf(format: TemplateFormat, extension: string, overrides?: string): Map<string, string> {
  const folders = [BUILT_IN, ...(overrides ? [overrides] : [])].map((root) => join(root, format));
  return new Map(
    folders.filter(existsSync).flatMap((folder) =>
      readdirSync(folder)
        .filter((file) => extname(file) === extension && !file.startsWith('.'))
        .sort()
        .map((file) => [basename(file, extension), join(folder, file)] as const),
    ),
  );
}

export const readStyles = (overrides?: string): string =>
  [...filesOf('html', '.css', overrides).values()].map(read).join('\n');

/** Gives a format's report.hbs. Every .hbs file in its folder is a partial, named after the file. */
export function loadTemplate(format: TemplateFormat, overrides?: string): (view: object) => string {
  const handlebars = (overrides === undefined ? loadRuntime() : loadCompiler()).create();
  const builtIn = loadPrecompiled<Record<string, TemplateSpecification>>(`${format}-templates`);
  for (const [name, helper] of Object.entries(HELPERS[format])) {
    handlebars.registerHelper(name, (value?: string | number) => helper(String(value ?? '')));
  }
  for (const [name, path] of filesOf(format, '.hbs', overrides)) {
    const compiled = path.startsWith(BUILT_IN) && builtIn[name];
    handlebars.registerPartial(
      name,
      compiled ? handlebars.template(compiled) : handlebars.compile(read(path), compileOptions(format)),
    );
  }
  return handlebars.partials['report'] as (view: object) => string;
}

/** A fault that shows only with a run's data must not cost the run its report. */
export function withFallback(
  overrides: string | undefined,
  render: (overrides?: string, templateFault?: string) => string,
): string {
  if (overrides === undefined) return render();
  try {
    return render(overrides);
  } catch (error) {
    return render(undefined, `The built-in templates were used, since yours failed: ${messageOf(error)}`);
  }
}

function templateError(source: string, format: TemplateFormat, partials: string[]): string | undefined {
  const knownHelpers = Object.fromEntries(Object.keys(HELPERS[format]).map((name) => [name, true]));
  try {
    loadCompiler().precompile(source, { knownHelpers, knownHelpersOnly: true });
  } catch (error) {
    return messageOf(error).replace('You specified knownHelpersOnly, but used the', 'It uses the');
  }
  const code = source.replace(/\{\{~?!--[^]*?--~?\}\}/g, '');
  const inline = [...code.matchAll(/\{\{~?#\*inline\s+["']([^"']+)/g)].map(([, name]) => name);
  const unknown = [...code.matchAll(/(?<!\\)\{\{~?>\s*([\w./-]+)/g)]
    .map(([, name = '']) => name)
    .find((name) => !partials.includes(name) && !inline.includes(name));
  return unknown && `It uses the partial ${unknown}, but there is no ${format}/${unknown}.hbs.`;
}

/** Refuses templates that cannot work, before a run spends its time. */
export function checkTemplates(overrides: string | undefined): void {
  if (overrides === undefined) return;
  const faults = (['html', 'markdown'] as const).flatMap((format) => {
    const files = filesOf(format, '.hbs', overrides);
    return [...files.values()].flatMap((path) => {
      const fault = !path.startsWith(BUILT_IN) && templateError(read(path), format, [...files.keys()]);
      return fault ? [`${path}: ${fault}`] : [];
    });
  });
  if (faults.length > 0)
    throw new InputError(faults.join('\n'), 'Fix the template, or remove it to use the built-in one.');
}
