import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { startApps } from '../../src/apps/start.js';
import { request } from '../../src/http/request.js';

export function folder(files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'uiv apps-')));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(dir, name), isRaw ? content : JSON.stringify(content), { mode: 0o755 });
  }
  return dir;
}

/** The source of a server that answers every request with one page. */
export const serverCode = (text = 'hello', listen = `process.env.PORT, '127.0.0.1'`, status = 200) =>
  `require('http').createServer((q, r) => r.writeHead(${status}, { 'content-type': 'text/html' }).end(${JSON.stringify(text)})).listen(${listen});`;

export const nodeApp = (code, settings = {}) => ({
  dir: folder({ 'server.js': code }),
  start: 'node server.js',
  ...settings,
});

export async function listen(handler, host = '127.0.0.1', port = 0, server = createServer()) {
  await once(server.on('request', handler).listen(port, host), 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { port: server.address().port, close };
}

export async function freePort() {
  const { port, close } = await listen(() => {});
  await close();
  return port;
}

export const get = (url, options = {}) => request(url, { timeoutMs: 10_000, maxBodyBytes: 1e6, ...options });
export const textAt = async (url, options = {}) => String((await get(url, options)).body);

const withDefaults = (app) =>
  app && { spa: false, install: false, env: {}, reuse: false, remote: false, insecure: false, ...app };

/** Calls startApps as a run would. The default time limit is past the test's own, so no test passes by it. */
export function begin({ target, source, startTimeoutMs = 600_000, busyStartTimeoutMs, consent = false }) {
  const logs = folder();
  const controller = new AbortController();
  const [undos, progress, questions] = [[], [], []];
  const stop = async () => {
    while (undos.length > 0) await undos.pop()();
  };
  onTestFinished(stop);
  const apps = startApps(
    { target: withDefaults(target), source: withDefaults(source) },
    {
      lifetime: { signal: controller.signal, defer: (undo) => undos.push(undo) },
      startTimeoutMs,
      busyStartTimeoutMs,
      logFile: (side) => ({ path: join(logs, `${side}.log`), name: `logs/${side}.log` }),
      onProgress: (side, message) => progress.push(`${side}: ${message}`),
      confirm: async (question) => questions.push(question) && consent,
    },
  );
  const failure = () =>
    apps.then(
      () => Promise.reject(new Error('The apps started')),
      (error) => error,
    );
  return { apps, failure, stop, controller, progress, questions, logs };
}
