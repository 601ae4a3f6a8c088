// Compiles src/ to dist/. The command is bundled for speed, and in-page code because a page cannot import files.
import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const tsc = join(dirname(fileURLToPath(import.meta.resolve('typescript/package.json'))), 'bin', 'tsc');

rmSync(join(root, 'dist'), { recursive: true, force: true });
await build({
  absWorkingDir: root,
  entryPoints: {
    agent: 'src/in-page/agent.ts',
    probe: 'src/in-page/perf/probe.ts',
    recorder: 'src/in-page/recorder/main.ts',
    report: 'src/in-page/report/main.ts',
  },
  outdir: 'dist/in-page',
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2022',
});
const { status } = spawnSync(process.execPath, [tsc], { cwd: root, stdio: 'inherit' });
// Loading some hundred modules one by one takes longer than a small run's checks. Dependencies stay outside.
await build({
  absWorkingDir: root,
  entryPoints: ['src/cli/main.ts'],
  outdir: 'dist/cli',
  chunkNames: 'chunk-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
chmodSync(join(root, 'dist/cli/main.js'), 0o755);
process.exitCode = status ?? 1;
