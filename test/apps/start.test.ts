import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isListening } from '../../src/apps/ports.js';
import { begin, folder, freePort, listen, nodeApp, serverCode, textAt } from './harness.js';

const WAIT = { timeout: 30_000 };

describe('an app that is already up', () => {
  test.each(['127.0.0.1', '::1'])('is found as localhost when it listens on %s alone', async (host) => {
    const { port } = await listen((_, response) => response.end(), host);
    const { target, source } = await begin({
      target: { url: `http://localhost:${port}/shop?x=1` },
      source: { url: `http://old.localhost:${port}` },
    }).apps;
    expect(target.info).toEqual({
      side: 'target',
      url: `http://localhost:${port}/shop/`,
      kind: 'external',
      devServer: false,
    });
    expect(await source.diagnose()).toBeUndefined();
  });

  test('fails before the time limit when both are down', async () => {
    const [source, target] = [await freePort(), await freePort()].map((port) => ({
      url: `http://localhost:${port}`,
    }));
    const error = await begin({ source, target }).failure();
    expect(error.rule).toBe('infra/start');
    expect(error.message).toMatch(/^The (source|target) app is not up at .*: the connection was refused\.$/);
  });

  test('is never ready when both answer with the same 500 page', async () => {
    const { port } = await listen((_, response) => response.writeHead(500).end('Oops'));
    const app = { url: `http://127.0.0.1:${port}` };
    expect((await begin({ source: app, target: app }).failure()).message).toContain('status 500');
  });

  test('is waited for past the grace period when `ready` is set', async () => {
    const upAt = Date.now() + 2800;
    const { port } = await listen((request, response) =>
      response.writeHead(request.url === '/health' && Date.now() > upAt ? 200 : 503).end(),
    );
    const { target } = await begin({ target: { url: `http://localhost:${port}`, ready: '/health' } }).apps;
    expect(target.info.url).toBe(`http://localhost:${port}/`);
  });

  test('fails at the time limit when it accepts and never answers', async () => {
    const { port } = await listen(() => {});
    const error = await begin({ target: { url: `http://localhost:${port}` }, startTimeoutMs: 300 }).failure();
    expect(error.message).toContain('no answer came');
  });

  test('is diagnosed once it refuses connections', async () => {
    const { port, close } = await listen((_, response) => response.end());
    const { target } = await begin({ target: { url: `http://localhost:${port}` } }).apps;
    await close();
    expect((await target.diagnose()).message).toMatch(/target app stopped .* refuses connections/);
  });
});

describe('readiness', () => {
  test.each(['127.0.0.1', '::1'])('waits for a silent server on %s, and stops it', async (host) => {
    const port = await freePort();
    const run = begin({ target: nodeApp(serverCode('hi', `process.env.PORT, '${host}'`), { port }) });
    const { target } = await run.apps;
    expect(target.info).toMatchObject({ kind: 'started', command: 'node server.js', log: 'logs/target.log' });
    expect(await textAt(target.info.url)).toBe('hi');
    await run.stop();
    expect(await isListening(port)).toBe(false);
  });

  test('waits for a server that prints "ready" long before it listens', async () => {
    const code = `console.log('ready on port', process.env.PORT); setTimeout(() => { ${serverCode()} }, 1000);`;
    const { target } = await begin({ target: nodeApp(code) }).apps;
    expect(await textAt(target.info.url)).toBe('hello');
  });

  test('reports an exit with its code, plain output and fix, and does not wait for the other side', async () => {
    const run = begin({
      target: nodeApp('setInterval(() => {}, 1000)'),
      source: nodeApp(
        String.raw`console.error('\x1b[31mDATABASE_URL is not set\x1b[0m\x07'); process.exit(7)`,
      ),
    });
    expect(await run.failure()).toMatchObject({
      rule: 'infra/start',
      message: 'The source app did not start: "node server.js" exited with code 7.',
      fix: 'It seems to need the variable DATABASE_URL. Set it under `source.env`.',
      output: 'DATABASE_URL is not set',
    });
    expect(readFileSync(join(run.logs, 'source.log'), 'utf8')).toBe(
      '$ node server.js\nDATABASE_URL is not set\n',
    );
  });

  test.each([
    [`node -e "require('left-out')"`, 'The module "left-out" is missing'],
    ['node dist/main.js', 'target.build'],
    ['no-such-tool dev', 'The program "no-such-tool" is missing'],
    [`node -e "0" ${'x'.repeat(400)}`, 'keep running in the foreground'],
  ])('names the likely fix when %.30s fails', async (start, fix) => {
    const error = await begin({ target: { dir: folder(), start } }).failure();
    expect(error.fix).toContain(fix);
    expect(error.message.length).toBeLessThanOrEqual(300);
  });

  test('points to the example of a .env file that is missing', async () => {
    const target = { dir: folder({ '.env.example': 'DB=' }), start: 'node -e "process.exit(1)"' };
    expect((await begin({ target }).failure()).fix).toContain('.env.example but no .env');
  });

  test('never takes a server that answers only 500 for ready', async () => {
    const app = () => nodeApp(serverCode('Oops', undefined, 500));
    const error = await begin({ source: app(), target: app(), startTimeoutMs: 4000 }).failure();
    expect(error.message).toMatch(/not ready .* after 4 s: it answers with status 500/);
  });

  test('waits longer for an app that prints while it builds, up to a limit', async () => {
    const building = `setInterval(() => console.log('Building', Date.now()), 100);`;
    const slow = nodeApp(`${building} setTimeout(() => { ${serverCode('built')} }, 3500);`);
    const [{ target }, error] = await Promise.all([
      begin({ target: slow, startTimeoutMs: 3000, busyStartTimeoutMs: 60_000 }).apps,
      begin({ target: nodeApp(building), startTimeoutMs: 3000, busyStartTimeoutMs: 4000 }).failure(),
    ]);
    expect(await textAt(target.info.url)).toBe('built');
    expect(error.message).toContain('after 4 s');
  });

  test('gives the exit and output of an app that dies later', async () => {
    const code = `require('http').createServer((q, r) => { if (q.url === '/die') throw new Error('boom'); r.end(); }).listen(process.env.PORT, '127.0.0.1')`;
    const { target } = await begin({ target: nodeApp(code) }).apps;
    expect(await target.diagnose()).toBeUndefined();
    await textAt(`${target.info.url}die`).catch(() => {});
    await expect
      .poll(async () => (await target.diagnose())?.message, WAIT)
      .toMatch(/stopped during the run.*code 1/);
    expect((await target.diagnose()).output).toContain('boom');
  });

  test.each([
    [{ dir: '/no/such/folder' }, 'there is no folder /no/such/folder'],
    [{ static: '/no/such/folder' }, 'there is no folder /no/such/folder'],
  ])('refuses %o', async (target, message) => {
    expect((await begin({ target }).failure()).message).toBe(`The target app cannot start: ${message}.`);
  });
});

describe('ports', () => {
  test.each(['127.0.0.1', '::1'])('refuses a named port that another app holds on %s', async (host) => {
    const { port } = await listen((_, response) => response.end('other'), host);
    const error = await begin({ target: nodeApp(serverCode(), { port }) }).failure();
    expect(error.message).toContain(`target app cannot have port ${port}`);
    expect(error.fix).toContain('target.reuse');
    expect(await textAt(`http://localhost:${port}`)).toBe('other');
  });

  test('refuses an app that takes the port while the command is starting', async () => {
    const port = await freePort();
    const target = nodeApp(`require('fs').writeFileSync('up', ''); setInterval(() => {}, 1000)`, { port });
    const failure = begin({ target }).failure();
    await expect.poll(() => existsSync(join(target.dir, 'up')), WAIT).toBe(true);
    await listen((_, response) => response.end('other'), '127.0.0.1', port);
    expect((await failure).message).toContain(`(process ${process.pid})`);
  });

  test('with `reuse`, uses the app that is up and leaves it running, or else starts one', async () => {
    const { port, close } = await listen((_, response) => response.end('other'));
    const target = nodeApp(serverCode('own'), { port, reuse: true });
    const run = begin({ target });
    const { info } = (await run.apps).target;
    await run.stop();
    expect([info.kind, await textAt(info.url)]).toEqual(['external', 'other']);
    await close();
    expect(await textAt((await begin({ target }).apps).target.info.url)).toBe('own');
  });

  test('gives each app of two runs at once its own port', async () => {
    const slow = (text) => nodeApp(`setTimeout(() => { ${serverCode(text)} }, 300)`);
    const runs = await Promise.all(
      [1, 2].map((n) => begin({ source: slow(`s${n}`), target: slow(`t${n}`) }).apps),
    );
    const texts = runs.flatMap(({ source, target }) => [textAt(source.info.url), textAt(target.info.url)]);
    expect(await Promise.all(texts)).toEqual(['s1', 't1', 's2', 't2']);
  });

  test('never starts one side on the port of the other', async () => {
    const port = await freePort();
    const run = begin({
      source: { url: `http://localhost:${port}` },
      target: nodeApp(serverCode(), { port }),
    });
    expect((await run.failure()).message).toContain('which the source app has too');
  });

  test('fills in {port} in `start` and `env`', async () => {
    const code = `require('http').createServer((q, r) => r.end(process.env.SELF)).listen(process.argv[2], '127.0.0.1')`;
    const settings = { start: 'node server.js {port}', env: { SELF: 'http://localhost:{port}/' } };
    const { target } = await begin({ target: nodeApp(code, settings) }).apps;
    expect(await textAt(target.info.url)).toBe(target.info.url);
  });

  test('follows a server that ignores PORT, and not an address that it merely prints', async () => {
    const other = await listen((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end(),
    );
    const code = `console.log('Backend running at http://localhost:${other.port}'); ${serverCode('own', `0, '127.0.0.1'`)}`;
    const { target } = await begin({ target: nodeApp(code) }).apps;
    expect(await textAt(target.info.url)).toBe('own');
  });

  test('says where a server listens when it ignores the named port', async () => {
    const [port, actual] = [await freePort(), await freePort()];
    const target = nodeApp(serverCode('', `${actual}, '127.0.0.1'`), { port });
    const error = await begin({ target, startTimeoutMs: 4000 }).failure();
    expect(error.message).toContain(`it listens on port ${actual} instead`);
    expect(error.fix).toContain(`target.port: ${actual}`);
  });

  test('finds the pages, not the API, when a script runs both', async () => {
    const dir = folder({
      'package.json': { devDependencies: { vite: '*' }, scripts: { dev: 'node api.js & node pages.js' } },
      'api.js': `require('http').createServer((q, r) => r.end('{}')).listen(process.env.PORT ?? 0, '127.0.0.1')`,
      'pages.js': serverCode('pages', `0, '127.0.0.1'`),
    });
    expect(await textAt((await begin({ target: { dir } }).apps).target.info.url)).toBe('pages');
  });
});

describe('install, build and consent', () => {
  test('installs, builds and starts in that order, and says which command it chose', async () => {
    const step = (name) => `node -e "require('fs').appendFileSync('steps', '${name} ')"`;
    const dir = folder({
      'package.json': {
        scripts: { postinstall: step('install'), start: `${step('start')} && node server.js` },
      },
      'server.js': serverCode(),
    });
    const run = begin({
      target: { dir, install: true, build: step('build'), env: { npm_config_offline: 'true' } },
    });
    await run.apps;
    expect(readFileSync(join(dir, 'steps'), 'utf8')).toBe('install build start ');
    expect(run.progress).toContain(
      'target: Starting with "npm run start", from the "start" script in package.json',
    );
  });

  test('reports a failed build', async () => {
    const build = `node -e "console.log('type error'); process.exit(2)"`;
    const error = await begin({ target: nodeApp(serverCode(), { build }) }).failure();
    expect(error.message).toMatch(/target app could not be built: .* exited with code 2/);
    expect(error.output).toBe('type error');
  });

  test('builds a static folder in the project around it', async () => {
    const dir = folder({
      'package.json': {},
      'build.js': `fs = require('fs'); fs.mkdirSync('dist'); fs.writeFileSync('dist/index.html', 'built')`,
    });
    const { target } = await begin({ target: { static: join(dir, 'dist'), build: 'node build.js' } }).apps;
    expect(await textAt(target.info.url)).toBe('built');
  });

  test("runs a README's command only after consent", async () => {
    const dir = folder({ 'README.md': '```sh\n$ node web.js\n```' });
    writeFileSync(join(dir, 'web.js'), `require('fs').writeFileSync('ran', ''); ${serverCode()}`);
    const declined = begin({ target: { dir } });
    expect((await declined.failure()).message).toContain('was not agreed to');
    expect(declined.questions).toEqual([
      'Start the target app with "node web.js", which README.md suggests?',
    ]);
    expect(existsSync(join(dir, 'ran'))).toBe(false);
    expect(await textAt((await begin({ target: { dir }, consent: true }).apps).target.info.url)).toBe(
      'hello',
    );
  });

  test("asks nothing about a README's command that the code shows too", async () => {
    const dir = folder({ 'README.md': '`node server.js`', 'server.js': serverCode() });
    const run = begin({ target: { dir } });
    await run.apps;
    expect(run.questions).toEqual([]);
  });

  test('names a broken package.json', async () => {
    const error = await begin({ target: { dir: folder({ 'package.json': '{ oops' }) } }).failure();
    expect(error.message).toMatch(/target app cannot start: .*package\.json is not valid JSON/);
  });
});
