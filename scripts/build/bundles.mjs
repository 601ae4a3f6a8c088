import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

/** These bring native code or files of their own, or few runs load them. */
const NOT_BUNDLED = [
  'axe-core',
  'chromium-bidi',
  'fast-xml-parser',
  'lighthouse',
  'odiff-bin',
  'oxc-parser',
  'sharp',
];
/** Bundled CommonJS asks for Node's own modules. */
const REQUIRE = `import { createRequire as requireFor } from 'node:module'; const require = requireFor(import.meta.url);`;

/** What @puppeteer/browsers needs for downloads, which run unbundled in a process of their own. */
const withoutDownloader = {
  name: 'without-downloader',
  setup(bundler) {
    const namespace = 'absent';
    bundler.onResolve({ filter: /^(proxy-agent|progress|extract-zip|tar-fs|yargs)(\/|$)/ }, ({ path }) => ({
      path,
      namespace,
    }));
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents: 'module.exports = {};' }));
  },
};

/** A page cannot import files. */
export async function bundleInPageCode(root) {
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
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`# ${name} ${version} (${license})`, ...texts].join('\n\n');
}

/** Finding and loading a thousand modules one by one takes longer than a small run's checks. */
export async function bundleCommand(root) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['src/cli/main.ts'],
    outdir: 'dist/cli',
    chunkNames: 'chunk-[hash]',
    bundle: true,
    splitting: true,
    external: NOT_BUNDLED,
    plugins: [withoutDownloader],
    banner: { js: REQUIRE },
    platform: 'node',
    format: 'esm',
    target: 'node20',
    // Names stay, for the stacks that UIV_DEBUG prints.
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
  });
  const packages = new Set(
    Object.keys(metafile.inputs).flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []),
  );
  const notices = [...packages].sort().map((folder) => noticeOf(join(root, folder)));
  writeFileSync(join(root, 'dist/cli/LICENSES.txt'), `${notices.join('\n\n')}\n`);
  chmodSync(join(root, 'dist/cli/main.js'), 0o755);
}
