// Explains why an app is unavailable, and suggests a fix.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Side } from '../model/index.js';
import { oneLine, quote, truncate } from '../text/text.js';
import { InfraError } from '../util/error.js';
import { holderOf } from './process/listeners.js';
import type { Exit, ShellCommand } from './process/shell-command.js';

const SHOWN_LINES = 40;

/** `what` completes "The target app …". */
export function appFailure(side: Side, what: string, fix?: string, output = ''): InfraError {
  const lines = output.trim().split('\n').slice(-SHOWN_LINES);
  const end = lines.map((line) => truncate(line.trimEnd(), 400)).join('\n');
  return new InfraError(
    'infra/start',
    truncate(oneLine(`The ${side} app ${what}.`), 300),
    fix,
    end || undefined,
  );
}

export function portTaken(side: Side, port: number, output?: string): InfraError {
  const holder = holderOf(port);
  const by = holder ? `${quote(holder.name, 40)} (process ${holder.pid})` : 'another program or uiv run';
  return appFailure(
    side,
    `cannot have port ${port}, which is in use by ${by}`,
    `Stop that program or choose another \`${side}.port\`. If it is this app, set \`${side}.reuse: true\`.`,
    output,
  );
}

type Fix = [sign: RegExp, advice: (side: Side, found: string) => string];

const needsVariable = (side: Side, name: string): string =>
  `It seems to need the variable ${name}. Set it under \`${side}.env\`.`;

const FIXES: Fix[] = [
  [
    /Another next dev server|Found another Vite \w+ process|Unable to acquire lock|A server is already running/,
    (side) => `A dev server already runs in that folder. Stop it, or set only its URL as \`${side}.url\`.`,
  ],
  [
    /(?:EADDRINUSE|already in use).{0,200}:(\d{2,5})\b|port (\d+) (?:is|was) (?:already )?in use(?!, trying)|already running on port (\d+)|EADDRINUSE|already in use/i,
    (side, port) =>
      `${port ? `Port ${port}` : 'Its port'} is in use. Stop the process that uses it, or let the app take its port from PORT or from {port} in \`${side}.start\`.`,
  ],
  [
    /listen EACCES/,
    (side) =>
      `It has no permission to listen on that port. Choose another \`${side}.port\`: above 1023, and not one that Windows reserves.`,
  ],
  [
    /Missing script:? "?([\w:.-]+)/,
    (side, name) => `package.json has no script "${name}". Correct the command in \`${side}\`.`,
  ],
  [
    /(?:command not found: |^')([\w.-]+)(?:$|' is not recognized)|(?<![\w./-])([\w./-]+): (?:command )?not found$/m,
    (side, name) =>
      /^(npm|pnpm|yarn|bun|node|python3?|go|make|php|ruby|bundle|mvn|gradle|java|cargo|docker|uv|poetry|pipenv|composer)$/.test(
        name,
      )
        ? `Install ${name}, which is not on the PATH, or set another command as \`${side}.start\`.`
        : `The program "${name}" is missing. Install the app's dependencies, or set \`${side}.install: true\`.`,
  ],
  [
    /Cannot find module '((?:[./]|\w:\\)[^']*)'/,
    (side, path) =>
      `The file ${path} is missing. Check the path, or set the command that builds it as \`${side}.build\`.`,
  ],
  [
    /(?:Cannot find (?:module|package)|No module named|Can't resolve) '?([^'\s]+)|missing go\.sum entry|Could not find gem|vendor\/autoload\.php/,
    (side, name) =>
      `${name ? `The module "${name}"` : 'A module'} is missing. Install the app's dependencies, or set \`${side}.install: true\`.`,
  ],
  [
    /Could not find a production build|directory "\S+" does not exist\. Did you build/,
    (side) => `The app has not been built. Set its build command as \`${side}.build\`.`,
  ],
  [
    /(?:[Mm]issing|[Rr]equired|KeyError:|[Ee]nvironment variable)[^\n]{0,40}?\b(?!ERR)([A-Z][A-Z\d]*_[A-Z\d_]+)\b|\b([A-Z][A-Z\d_]{2,})\b["'`]?(?: env\w*(?: var\w*)?)? (?:is (?:not set|not defined|required|missing|undefined)|must be (?:set|defined))/,
    needsVariable,
  ],
  // Libraries that validate the environment name the variables under a heading.
  [
    /(?:(?:[Mm]issing|[Ii]nvalid) (?:required )?env(?:ironment)? var\w*|not present in the environment):[^A-Z]{0,200}\b([A-Z][A-Z\d_]{2,})\b/,
    needsVariable,
  ],
  [
    /\b(?:[Ss]et|[Dd]efine|[Pp]rovide) (?:the )?["'`]?([A-Z][A-Z\d_]{2,})["'`]? env\w* var(?!.{0,200}\bto\b)|: ([A-Z][A-Z\d_]{2,}): (?:unbound variable|parameter not set)/,
    needsVariable,
  ],
  [
    /validation errors? for \w*Settings\s+(\w+)\s+[Ff]ield required/,
    (side, field) => needsVariable(side, field.toUpperCase()),
  ],
  [
    /Node\.js version .{0,30}required|requires Node|Node\.js v[\d.]+ is not supported/,
    () => 'It needs a different version of Node.js than the one on the PATH.',
  ],
  [/ECONNREFUSED/, () => 'It cannot reach a service that it needs, such as its database. Start that first.'],
];

export function likelyFix(side: Side, output: string): string | undefined {
  // Long lines are minified code or data, and slow to search.
  const text = output.replace(/^(.{500}).+$/gm, '$1');
  for (const [sign, advice] of FIXES) {
    const match = sign.exec(text);
    if (match) return advice(side, match.slice(1).find(Boolean) ?? '');
  }
  return undefined;
}

/** A fresh checkout has the example and not the file, and many apps then fail without naming the variable. */
function envFileFix(dir: string): string {
  const has = (name: string): boolean => existsSync(join(dir, name));
  const example = ['.env.example', '.env.sample', '.env.template', '.env.local.example'].find(has);
  return example && !['.env', '.env.local'].some(has)
    ? ` The folder has ${example} but no .env, so a variable may be missing.`
    : '';
}

/** `what` completes "The target app …", as in "did not start". */
export function exitFailure(side: Side, what: string, shell: ShellCommand, exit: Exit): InfraError {
  const output = shell.output();
  const fallback =
    exit.code === 0
      ? `The command must keep running in the foreground. Set one that does as \`${side}.start\`.`
      : `Read the command's output, or run it in the app's folder, to see why.${envFileFix(shell.dir)}`;
  const reason = `${what}: ${quote(shell.command, 120)} ${exit.description}`;
  return appFailure(side, reason, likelyFix(side, output) ?? fallback, output);
}
