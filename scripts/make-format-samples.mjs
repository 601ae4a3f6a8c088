// Writes test/gate/format-1: a baseline, and a run against it, that every later uiv must still open.
// Once a format is released its samples stay as they are, and the next format gets a folder of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { root, uiv } from './steps.mjs';

const samples = join(root, 'test/gate/format-1');

const page = (body) =>
  `<!doctype html><html lang="en"><title>Page</title><main><h1>Hi</h1>${body}</main></html>`;
const pages = { '/': page(''), '/changed': page('') };
const server = createServer(({ url }, response) =>
  response.writeHead(pages[url] ? 200 : 404, { 'content-type': 'text/html' }).end(pages[url]),
);
await once(server.listen(0, '127.0.0.1'), 'listening');

const cwd = mkdtempSync(join(tmpdir(), 'uiv-samples-'));
async function expectExit(expected, ...args) {
  const env = { ...process.env, APP_URL: `http://127.0.0.1:${server.address().port}` };
  const [code] = await once(
    spawn(process.execPath, [uiv, ...args, '--out', 'run'], { cwd, env, stdio: 'inherit' }),
    'close',
  );
  if (code !== expected) throw new Error(`uiv ${args.join(' ')} exited with ${code}, not ${expected}`);
}

try {
  writeFileSync(
    join(cwd, 'uiv.yaml'),
    'target: ${APP_URL:-http://localhost:3000}\nbaseline: ./baselines\nroutes: [/, /changed]\nviewports: [120x80]\nreport: [json]\n',
  );
  await expectExit(3, 'run');
  await expectExit(0, 'approve');
  pages['/changed'] = page('<style>body { background: gold }</style><script>console.error("Boom")</script>');
  await expectExit(1, 'run');
  rmSync(samples, { recursive: true, force: true });
  // The run folder's .gitignore would keep it out of the repository.
  cpSync(cwd, samples, { recursive: true, filter: (path) => !basename(path).startsWith('.') });
} finally {
  server.close();
  rmSync(cwd, { recursive: true, force: true });
}
