import { isAbsolute, join, parse, relative, sep } from 'node:path';
import { shellQuote } from '../text/shell.js';

/** `uiv.accepted.yaml` beside `uiv.yaml`; in the current folder for a run with no file. */
export function acceptedFile(scenarioFile = join(process.cwd(), 'uiv.yaml')): string {
  const { dir, name } = parse(scenarioFile);
  return join(dir, `${name}.accepted.yaml`);
}

/** From the current folder and with forward slashes, which hold in another checkout too. */
export function nearPath(path: string): string {
  const near = relative(process.cwd(), path) || '.';
  return (near.startsWith('..') || isAbsolute(near) ? path : near).replaceAll(sep, '/');
}

export const shellWord = (path: string): string => shellQuote(path.replace(/^-/, './-'));

export function approveCommand(scenarioFile: string | undefined, runDir: string): string {
  const [file, out] = [scenarioFile ?? 'uiv.yaml', nearPath(runDir)];
  return ['uiv approve', file !== 'uiv.yaml' && shellWord(file), out !== '.uiv' && `--out ${shellWord(out)}`]
    .filter(Boolean)
    .join(' ');
}

/** The two commands that move a baseline's pages to today's conditions. */
export function renewCommands(scenarioFile = 'uiv.yaml'): string {
  const file = nearPath(scenarioFile);
  const named = file === 'uiv.yaml' ? '' : ` ${shellWord(file)}`;
  return `\`uiv run${named} --renew\`, then \`uiv approve${named}\``;
}
