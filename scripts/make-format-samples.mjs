// Writes test/gate/format-N: a baseline, a run against it and an accepted finding, which every later uiv must still open.
// Usage: npm run generate:samples -- N. A released format's samples stay as they are, so it overwrites no folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { root, uiv } from './steps.mjs';

const [, , format = ''] = process.argv;
const samples = join(root, `test/gate/format-${format}`);
if (!/^\d+$/.test(format) || existsSync(samples)) {
  console.error(
    'Name a format that has no folder in test/gate yet, such as `npm run generate:samples -- 3`.',
  );
  process.exit(2);
}

const page = (body) =>
  `<!doctype html><html lang="en"><title>Page</title><main><h1>Hi</h1>${body}</main></html>`;
const pages = {
  '/': page(''),
  '/changed': page(''),
  '/menu': page(
    '<style>button:hover { color: #036 }</style><button onclick="more.hidden = false">More</button><p id="more" hidden>Tea</p>',
  ),
};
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
    'target: ${APP_URL:-http://localhost:3000}\nbaseline: ./baselines\nroutes: [/, /changed, /menu]\nviewports: [800x120]\nreport: [json]\n',
  );
  await expectExit(3, 'run');
  await expectExit(0, 'approve');
  pages['/changed'] = page('<style>body { background: gold }</style><script>console.error("Boom")</script>');
  pages['/menu'] = pages['/menu'].replace('#036', '#c00').replace('hidden = false', 'hidden = true');
  await expectExit(1, 'run');
  const { findings } = JSON.parse(readFileSync(join(cwd, 'run/report.json'), 'utf8'));
  const { id } = findings.find(({ rule }) => rule === 'console/error');
  await expectExit(0, 'approve', '--finding', id, '--reason', 'A sample');
  await expectExit(1, 'run');
  // The run folder's .gitignore would keep it out of the repository.
  cpSync(cwd, samples, { recursive: true, filter: (path) => !basename(path).startsWith('.') });
} finally {
  server.close();
  rmSync(cwd, { recursive: true, force: true });
}
