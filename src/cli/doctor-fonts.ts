import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installFonts } from '../browser/install/install.js';
import { plural } from '../text/text.js';
import type { Item } from './doctor-item.js';

/** With no font at all, text is not drawn, and two pages that say different things look the same. */
export async function examineFonts(): Promise<Item> {
  const name = 'Fonts';
  const files = await fontFiles();
  if (files.length === 0) {
    return {
      name,
      status: 'missing',
      detail: 'None installed, so screenshots would show no text.',
      fix: 'Run `uiv doctor --install`, or install the Liberation fonts.',
      install: installFonts,
    };
  }
  const count = plural(files.length, 'file');
  if (files.some((file) => /liberation|arial|arimo/i.test(file))) {
    return { name, status: 'ok', detail: `${count}, with a match for Arial` };
  }
  return {
    name,
    status: 'note',
    detail: `${count}, but no match for Arial: text may wrap differently than it does for visitors.`,
    fix: 'Install the Liberation fonts (on Debian, `apt-get install fonts-liberation`).',
  };
}

async function fontFiles(): Promise<string[]> {
  try {
    const { stdout } = await promisify(execFile)('fc-list', ['--format', '%{file}\n'], {
      timeout: 30_000,
      maxBuffer: 2 ** 26,
    });
    return [...new Set(stdout.split('\n').filter(Boolean))];
  } catch {
    // The browser needs only fontconfig's library, so its command may be absent.
    const folders = [
      '/usr/share/fonts',
      '/usr/local/share/fonts',
      join(homedir(), '.local/share/fonts'),
      join(homedir(), '.fonts'),
    ];
    const listed = await Promise.all(
      folders.map((folder) => readdir(folder, { recursive: true }).catch(() => [])),
    );
    return listed.flat().filter((file) => /\.(ttf|otf|ttc)$/i.test(file));
  }
}
