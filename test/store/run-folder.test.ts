import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { InputError } from '../../src/util/error.js';
import { lockFolder } from '../../src/store/folder-lock.js';
import { openRunFolder } from '../../src/store/run-folder.js';

let root;
let out;
beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'uiv-store-'));
  out = join(root, 'out');
});
afterEach(() => fs.rmSync(root, { recursive: true, force: true }));

function put(name, text = 'mine') {
  fs.mkdirSync(dirname(join(out, name)), { recursive: true });
  fs.writeFileSync(join(out, name), text);
}
const read = (name) => fs.readFileSync(join(out, name), 'utf8');
const list = () => fs.readdirSync(out).sort();

async function run(...names) {
  const folder = await openRunFolder(out);
  for (const name of names) await folder.write(name, 'uiv');
  await folder.close();
}

async function expectRefusal(promise, text) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(text);
  expect(error.fix).toContain('--out');
}

function untracked() {
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
  git('init', '--quiet');
  return git('ls-files', '--others', '--exclude-per-directory=.gitignore').split('\n').filter(Boolean);
}

/** Runs code in another process, which stays alive, and resolves with the first thing that it prints. */
async function inAnotherProcess(code) {
  const contents = `import { openRunFolder } from './run-folder.js'; import { lockFolder } from './folder-lock.js';
    const out = ${JSON.stringify(out)}; setInterval(() => {}, 1000); (async () => { ${code} })();`;
  const resolveDir = fileURLToPath(new URL('../../src/store', import.meta.url));
  const outfile = join(root, 'other.cjs');
  buildSync({ stdin: { contents, resolveDir }, outfile, bundle: true, platform: 'node', format: 'cjs' });
  const child = spawn(process.execPath, [outfile], { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const kill = async () => {
    child.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  return { printed: String(await Promise.race([once(child.stdout, 'data'), exited])), kill };
}

describe('clearing', () => {
  it("removes the previous run's files and folders, written or claimed", async () => {
    const folder = await openRunFolder(out);
    await folder.write('report.json', 'first');
    await folder.write('report.json', 'second');
    fs.writeFileSync(folder.claim('screenshots/diff/a.png'), 'png');
    await folder.close();
    expect(read('report.json')).toBe('second');
    await run();
    expect(list()).toEqual(['.gitignore', '.uiv-manifest']);
  });

  it("keeps the user's files, whenever and wherever they were put", async () => {
    const mine = ['notes.txt', 'logs/mine.log', 'screenshots/target/later.png'];
    put(mine[0]);
    put(mine[1]);
    fs.mkdirSync(join(out, 'captures'));
    await run('logs/target.log', 'screenshots/target/a.png', 'captures/a.json');
    put(mine[2]);
    await run();
    expect(mine.map(read)).toEqual(['mine', 'mine', 'mine']);
    expect(fs.readdirSync(join(out, 'screenshots/target'))).toEqual(['later.png']);
    expect(fs.readdirSync(join(out, 'captures'))).toEqual([]);
  });

  it('keeps a file under a name that was claimed and never written', async () => {
    const folder = await openRunFolder(out);
    folder.claim('screenshots/diff/a.png');
    await folder.close();
    put('screenshots/diff/a.png');
    await run();
    expect(read('screenshots/diff/a.png')).toBe('mine');
  });

  it('follows no entry and no link out of the folder, and survives a torn line', async () => {
    put('../elsewhere/a.png');
    await run('traces/a.png', 'a.png', 'report.md');
    fs.rmSync(join(out, 'traces'), { recursive: true });
    fs.symlinkSync(join(root, 'elsewhere'), join(out, 'traces'), 'junction');
    const entries = ['../elsewhere/a.png', '..\\elsewhere\\a.png', join(root, 'elsewhere/a.png'), '', 7];
    const lines = entries.map((file) => `${JSON.stringify({ file })}\n`).join('');
    fs.appendFileSync(join(out, '.uiv-manifest'), `${lines}null\n{"file":"rep`);
    await run();
    expect(read('../elsewhere/a.png')).toBe('mine');
    expect(list()).toEqual(['.gitignore', '.uiv-manifest', 'traces']);
  });
});

describe('refusing', () => {
  it.each(['report.json', 'report.md', 'logs/target.log', 'screenshots'])(
    "names the user's %s, and changes nothing",
    async (name) => {
      await run('report.html');
      put(name);
      await expectRefusal(openRunFolder(out), join(out, name));
      expect([read(name), read('report.html')]).toEqual(['mine', 'uiv']);
      fs.rmSync(join(out, name));
      await run('report.json');
    },
  );

  it('does not write through a link', async () => {
    fs.mkdirSync(out);
    fs.symlinkSync(root, join(out, 'screenshots'), 'junction');
    await expectRefusal(openRunFolder(out), join(out, 'screenshots'));
  });

  it("claims neither a user's file nor a name outside the folder", async () => {
    put('screenshots/a.png');
    const folder = await openRunFolder(out);
    await expectRefusal(folder.write('screenshots/a.png', 'uiv'), 'a.png');
    for (const name of ['../a', '/a', 'a\\b', 'C:a', 'a/./b', ''])
      expect(() => folder.claim(name)).toThrow('inside');
    await folder.close();
    await run();
    expect(read('screenshots/a.png')).toBe('mine');
  });

  it.each([
    ['{"uivManifest":2}\n', 'A newer uiv'],
    ['shopping list\n', 'not a manifest that uiv wrote'],
  ])('explains a manifest that begins %j', async (text, message) => {
    put('.uiv-manifest', text);
    await expectRefusal(openRunFolder(out), message);
    expect(read('.uiv-manifest')).toBe(text);
  });

  it('explains a folder that cannot be made', async () => {
    put('file');
    await expectRefusal(openRunFolder(join(out, 'file')), 'a file has that name');
    await expectRefusal(openRunFolder(join(out, 'file/below')), 'Cannot write to the run folder');
  });

  it('explains a folder that cannot be written', async () => {
    fs.chmodSync(root, 0o755);
    fs.mkdirSync(out, { mode: 0o555 });
    // Root may write anywhere, so the other process gives that up.
    const { printed } = await inAnotherProcess(`if (process.getuid?.() === 0) process.setuid(65534);
      console.log(await openRunFolder(out).catch((error) => error.message));`);
    expect(printed).toContain(`Cannot write to the run folder ${out}: permission is denied.`);
  });
});

describe('git', () => {
  it("sees none of uiv's files, and all of the user's", async () => {
    await run('report.json', 'screenshots/target/[a].png');
    expect(untracked()).toEqual([]);
    put('notes.txt');
    put('screenshots/target/a.png');
    expect(untracked()).toEqual(['out/notes.txt', 'out/screenshots/target/a.png']);
  });

  it("keeps the user's .gitignore as it is, and still ignores the folders below it", async () => {
    put('.gitignore', 'dist\n');
    await run('report.json', 'screenshots/target/a.png');
    expect(untracked()).toEqual(['out/.gitignore', 'out/.uiv-manifest', 'out/report.json']);
    await run();
    expect(read('.gitignore')).toBe('dist\n');
    expect(list()).toEqual(['.gitignore', '.uiv-manifest']);
  });

  it('keeps a .gitignore that the user has added to', async () => {
    await run('report.json');
    const edited = `${read('.gitignore')}/dist\n`;
    put('.gitignore', edited);
    await run('report.md');
    await run();
    expect(read('.gitignore')).toBe(edited);
  });
});

describe('the lock', () => {
  it('refuses a second run, under any name of the folder, until the first closes', async () => {
    const first = await openRunFolder(out);
    await first.write('report.json', 'first');
    fs.symlinkSync(out, join(root, 'alias'), 'junction');
    await expectRefusal(openRunFolder(join(root, 'alias')), 'Another uiv run');
    expect(read('report.json')).toBe('first');
    await first.close();
    await first.close();
    await run();
  });

  it('ends with a killed run, whose files are then cleared', async () => {
    const other = await inAnotherProcess(
      `await (await openRunFolder(out)).write('logs/a.log', 'uiv'); console.log('open');`,
    );
    await expectRefusal(openRunFolder(out), 'Another uiv run');
    await other.kill();
    await run();
    expect(list()).toEqual(['.gitignore', '.uiv-manifest']);
  });

  it('ends with a killed run where a socket is a file, as on macOS', async () => {
    fs.mkdirSync(out);
    const other = await inAnotherProcess(`await lockFolder(out, 'darwin'); console.log('locked');`);
    await expectRefusal(lockFolder(out, 'darwin'), 'Another uiv run');
    await other.kill();
    const unlock = await lockFolder(out, 'darwin');
    await expectRefusal(lockFolder(out, 'darwin'), 'Another uiv run');
    await unlock();
  });
});

it("keeps no name of the last run in .gitignore, where one of that run's files was never written", async () => {
  const first = await openRunFolder(out);
  first.claim('screenshots/target/gone.png');
  await first.close();
  await (await openRunFolder(out)).close();
  expect(read('.gitignore')).not.toContain('gone.png');
});
