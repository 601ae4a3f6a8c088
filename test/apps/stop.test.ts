import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listenersOf, listenersWithLsof } from '../../src/apps/process/listeners.js';
import { isListening } from '../../src/apps/ports.js';
import { listProcesses, listProcessesWithPs } from '../../src/apps/process/process-table.js';
import { spawnTree } from '../../src/apps/process/process-tree.js';
import { begin, folder, freePort, listen, nodeApp, serverCode } from './harness.js';

const WAIT = { timeout: 30_000 };

/** An app whose server is a grandchild that ignores SIGTERM. */
async function stubbornApp({ detached = false, status = 200 } = {}) {
  const dir = folder({
    'parent.js': `require('child_process').spawn(process.execPath, ['server.js'], { detached: ${detached}, stdio: 'inherit' })`,
    'server.js': `process.on('SIGTERM', () => {}); ${serverCode('hi', undefined, status)}`,
  });
  return { dir, start: 'node parent.js', port: await freePort() };
}

test('frees the port of grandchildren that ignore SIGTERM, after a pass, a failure and an interrupt', async () => {
  const apps = [
    await stubbornApp(),
    await stubbornApp({ detached: true }),
    await stubbornApp({ status: 500 }),
    await stubbornApp({ status: 503 }),
  ];
  const listening = () => Promise.all(apps.map(({ port }) => isListening(port)));
  const passed = begin({ target: apps[0] });
  const leftGroup = begin({ target: apps[1] });
  const failed = begin({ target: apps[2], startTimeoutMs: 500 });
  const interrupted = begin({ target: apps[3] });
  const outcomes = Promise.all([passed.apps, leftGroup.apps, failed.failure(), interrupted.failure()]);
  await expect.poll(listening, WAIT).toEqual([true, true, true, true]);
  const reason = new Error('interrupted');
  interrupted.controller.abort(reason);
  const [, , failure, interruption] = await outcomes;
  expect(failure.rule).toBe('infra/start');
  expect(interruption).toBe(reason);

  await Promise.all([passed, leftGroup, failed, interrupted].map((run) => run.stop()));
  expect(await listening()).toEqual([false, false, false, false]);
});

test('lets an app finish its own shutdown', async () => {
  const onTerm = `process.on('SIGTERM', () => setTimeout(() => { console.log('saved'); process.exit(); }, 200));`;
  const run = begin({ target: nodeApp(onTerm + serverCode()) });
  await run.apps;
  await run.stop();
  await expect.poll(() => readFileSync(join(run.logs, 'target.log'), 'utf8')).toContain('saved');
});

test('stops a server that its command left behind', async () => {
  const port = await freePort();
  const run = begin({ target: nodeApp(serverCode('', undefined, 500), { port, start: 'node server.js &' }) });
  expect((await run.failure()).fix).toContain('foreground');
  await expect.poll(() => isListening(port), WAIT).toBe(true);
  await run.stop();
  expect(await isListening(port)).toBe(false);
});

test('an interrupt ends the wait for a build, and nothing starts after it', async () => {
  const build = `node -e "require('fs').writeFileSync('building', ''); setInterval(() => {}, 1000)"`;
  const target = nodeApp(serverCode(), { build });
  const run = begin({ target });
  const failure = run.failure();
  await expect.poll(() => existsSync(join(target.dir, 'building')), WAIT).toBe(true);
  run.controller.abort(new Error('interrupted'));
  expect((await failure).message).toBe('interrupted');
  await run.stop();
  expect(run.progress.join()).not.toContain('Starting');
});

test.each(['crashes', 'is killed'])('ends the tree when its owner %s', async (how) => {
  const { dir, port } = await stubbornApp({ detached: true });
  const contents = `import { spawnTree } from '${new URL('../../dist/apps/process/process-tree.js', import.meta.url).href}';
    spawnTree(process.execPath, ['parent.js']);
    process.stdin.on('data', () => { throw new Error('crash'); });`;
  const outfile = join(dir, 'owner.mjs');
  writeFileSync(outfile, contents);
  const owner = spawn(process.execPath, [outfile], { cwd: dir, env: { ...process.env, PORT: String(port) } });
  onTestFinished(() => void owner.kill());
  await expect.poll(() => isListening(port), WAIT).toBe(true);
  if (how === 'crashes') owner.stdin.write('now');
  else owner.kill('SIGKILL');
  expect(await once(owner, 'exit')).toEqual(how === 'crashes' ? [1, null] : [null, 'SIGKILL']);
  await expect.poll(() => isListening(port), WAIT).toBe(false);
});

test('stopping a program that could not be spawned does nothing', async () => {
  const tree = spawnTree('no-such-program', []);
  expect((await once(tree.child, 'error'))[0].code).toBe('ENOENT');
  await expect(tree.stop()).resolves.toBeUndefined();
});

test('ps and lsof, which macOS relies on, agree with the native lists where they are installed', async () => {
  const { port } = await listen(() => {});
  const self = listProcesses().find(({ pid }) => pid === process.pid);
  const { pid, parentPid, groupId } = self;
  expect(parentPid).toBe(process.ppid);
  expect(listProcessesWithPs() ?? [self]).toContainEqual(
    expect.objectContaining({ pid, parentPid, groupId }),
  );
  expect(listenersOf([self])).toEqual([{ port, pid }]);
  expect(listenersWithLsof([pid]) ?? [{ port, pid }]).toEqual([{ port, pid }]);
});
