import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** A page cannot import files. Returns the folders of the packages that the bundles hold. */
export async function bundleInPageCode(root) {
  const { metafile } = await build({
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
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  return [...new Set(inputs.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []))];
}

/** Loading uiv's own modules one by one would slow every run. Dependencies stay outside, shared with the library. */
export async function bundleCommand(root) {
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
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`# ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** For the packages that are built into dist/, and so not installed with their own licence file. */
export function writeLicenses(root, folders) {
  const notices = folders.toSorted().map((folder) => noticeOf(join(root, folder)));
  writeFileSync(join(root, 'dist/LICENSES.txt'), `${notices.join('\n\n')}\n`);
}
