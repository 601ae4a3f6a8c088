// Has the built uiv detect, start, check and stop a real app of each framework. It installs a lot, so CI does not run it.
// Usage: node test/frameworks/try.mjs [--dir DIR] [--set-up-only] [FRAMEWORK...]
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { APPS } from './apps.mjs';

const UIV = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    dir: { type: 'string', default: join(tmpdir(), 'uiv-frameworks') },
    'set-up-only': { type: 'boolean' },
  },
});
const unknown = positionals.find((name) => !(name in APPS));
if (unknown) {
  console.error(`"${unknown}" is not one of ${Object.keys(APPS).join(', ')}.`);
  process.exit(2);
}

const shell = (command, cwd) => spawnSync(command, { cwd, shell: true, encoding: 'utf8', maxBuffer: 1e8 });
const endOf = ({ stdout, stderr }) => `${stdout}\n${stderr}`.trim().split('\n').slice(-12).join('\n');

/** The files are written anew each time, and what was installed is kept. */
function setUp(dir, { files = {}, setUp: command }) {
  const done = `${dir}.ready`;
  if (!existsSync(done)) rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(
      join(dir, name),
      typeof content === 'string' ? content : JSON.stringify(content, undefined, 2),
    );
  }
  if (command && !existsSync(done)) {
    const result = shell(command, dir);
    if (result.status !== 0) throw new Error(`"${command}" failed:\n${endOf(result)}`);
  }
  writeFileSync(done, '');
}

async function isListening(url) {
  const socket = connect(Number(new URL(url).port), 'localhost');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

async function check(name, dir, { routes = ['/', '/about'] }) {
  const args = [UIV, 'run', '--json', '--only', 'smoke,console', '--workers', '1'];
  const result = spawnSync(process.execPath, args, { cwd: dir, encoding: 'utf8', maxBuffer: 1e8 });
  if (result.status !== 0) throw new Error(`uiv exited with ${result.status}:\n${result.stderr}`);
  const { verdict, apps, pages, findings } = JSON.parse(result.stdout);
  const [app] = apps;
  if (app?.framework !== name) throw new Error(`uiv took it for ${app?.framework ?? 'no framework'}`);
  const checked = pages
    .filter(({ status }) => status === 'checked')
    .map(({ route }) => route.replace(/(?<=.)\/$/, ''));
  const missed = routes.filter((route) => !checked.includes(route));
  if (missed.length > 0) throw new Error(`uiv did not check ${missed.join(' and ')}`);
  if (await isListening(app.url)) throw new Error(`${app.url} still answers`);
  const warnings = findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ message }) => `\n  ${message}`);
  return `${verdict}, ${checked.length} pages, with "${app.command}"${warnings.join('')}`;
}

for (const name of positionals.length > 0 ? positionals : Object.keys(APPS)) {
  const [app, dir] = [APPS[name], resolve(values.dir, name)];
  try {
    if (app.needs && shell(app.needs).status !== 0) throw new Error(`it needs "${app.needs}" to succeed`);
    setUp(dir, app);
    console.log(`${name}: ${values['set-up-only'] ? 'set up' : await check(name, dir, app)}`);
  } catch (error) {
    console.log(`${name}: FAILED: ${error.message}`);
    process.exitCode = 1;
  }
}
