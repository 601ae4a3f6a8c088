import { type Engine, ENGINE_LABELS } from '../../model/index.js';
import { InfraError } from '../../util/error.js';
import { variableOf } from '../find.js';
import { aptCommand, installWithApt } from './apt.js';
import { download } from './download.js';
import type { InstallOptions } from './process.js';
import type { Download } from './worker.js';

interface InstallSource {
  /** The first of these that apt has is installed. */
  packages: string[];
  /** Installed with it. */
  also?: string[];
  download?: Download;
}

const FIREFOX: InstallSource = { packages: ['firefox-esr', 'firefox'], download: 'firefox' };
const WEBKIT: InstallSource = { packages: ['webkit2gtk-driver', 'webkitgtk-webdriver'], also: ['xvfb'] };

const SOURCES: Record<Engine, Record<'headless' | 'windowed', InstallSource>> = {
  chromium: {
    headless: { packages: ['chromium-headless-shell', 'chromium'], download: 'chrome-headless-shell' },
    windowed: { packages: ['chromium'], download: 'chrome' },
  },
  firefox: { headless: FIREFOX, windowed: FIREFOX },
  webkit: { headless: WEBKIT, windowed: WEBKIT },
};

/** It has the metrics of Arial, Times and Courier, so pages wrap as they do for their visitors. */
const FONTS = 'fonts-liberation';

/**
 * Installs from apt where it can, since that brings the browser's libraries too, else downloads.
 * On a terminal sudo may ask for a password there. An abort rejects with the signal's reason.
 */
export async function installBrowser(
  engine: Engine,
  options: InstallOptions & { headless: boolean },
): Promise<void> {
  const source = SOURCES[engine][options.headless ? 'headless' : 'windowed'];
  const also = [...(source.also ?? []), FONTS];
  const outcome = await installWithApt({ oneOf: source.packages, also }, options);
  if (outcome === 'installed') return;

  const byHand =
    outcome === 'not-root'
      ? `run \`${aptCommand([...source.packages.slice(0, 1), ...also])}\` as root`
      : `install ${ENGINE_LABELS[engine]} yourself (set ${variableOf(engine)} if uiv does not find it)`;
  if (!source.download) {
    const fix =
      process.platform === 'darwin'
        ? 'Run `safaridriver --enable` once, and uiv uses Safari.'
        : outcome === 'not-root'
          ? `Instead, ${byHand}.`
          : "Install WebKitGTK's WebKitWebDriver and Xvfb from your system's packages, or `connect` to a machine that has them.";
    throw new InfraError('infra/browser', `uiv cannot install ${ENGINE_LABELS[engine]} here.`, fix);
  }
  if (outcome === 'not-root')
    options.onOutput('apt needs root, which is not available: downloading instead.');
  await download(source.download, byHand, options);
}

export async function installFonts(options: InstallOptions): Promise<void> {
  const outcome = await installWithApt({ oneOf: [FONTS], also: [] }, options);
  if (outcome === 'installed') return;
  throw new InfraError(
    'infra/browser',
    'uiv cannot install fonts here.',
    outcome === 'not-root'
      ? `Run \`${aptCommand([FONTS])}\` as root.`
      : "Install the Liberation fonts with your system's package manager.",
  );
}
