// npm runs this before it packs the project or installs it from git, and after `npm install` in a checkout.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, installDependencies, modulesAreLinked, root } from './steps.mjs';

async function prepare() {
  // `npm pack` in a fresh clone and `npm install -g` from git both come here without the compilers.
  const hasCompilers = ['typescript', 'esbuild'].every((name) =>
    existsSync(join(root, 'node_modules', name)),
  );
  const code = hasCompilers || modulesAreLinked() ? 0 : await installDependencies();
  return code === 0 ? build() : code;
}

// Set by the scripts that install and then build by themselves.
if (!process.env.UIV_SKIP_PREPARE) process.exitCode = await prepare();
