import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findBrowser, firstThatStarts, type FoundBrowser, variableOf } from '../browser/find.js';
import { installBrowser, installFonts } from '../browser/install/install.js';
import { probeBrowser } from '../browser/probe.js';
import { type Engine, ENGINE_LABELS, ENGINES, isEngine } from '../model/index.js';
import { listSome, plural, quote } from '../text/text.js';
import { InfraError, messageOf } from '../util/error.js';
import { blocks, brokenBy, type Item } from './doctor-item.js';
import {
  examineAxe,
  examineNode,
  examineOdiff,
  examinePackageManagers,
  examineSharp,
} from './doctor-tools.js';
import { BAD_INPUT, EXIT_CODES } from './exit-code.js';

const OUTPUT_LINES = 8;

/** Prints the findings on stdout, and an installation's progress on stderr. Gives the exit code. */
export async function doctorCommand({ install }: { install?: true | string[] }): Promise<number> {
  const names = (Array.isArray(install) ? install : [])
    .flatMap((list) => list.toLowerCase().split(','))
    .map((name) => name.trim())
    .filter(Boolean);
  const unknown = names.filter((name) => !isEngine(name));
  if (unknown.length > 0) {
    const shown = listSome(unknown.map((name) => quote(name)));
    process.stderr.write(`--install: unknown browser ${shown}. Valid values: ${ENGINES.join(', ')}.\n`);
    return BAD_INPUT;
  }
  const engines: Engine[] = names.length > 0 ? [...new Set(names.filter(isEngine))] : ['chromium'];

  // In turn, since one installation may fix a later item: a browser from apt brings fonts.
  const examinations: (() => Item | Promise<Item>)[] = [
    examineNode,
    ...engines.map((engine) => () => examineBrowser(engine)),
    ...(process.platform === 'linux' ? [examineFonts] : []),
    ...ENGINES.filter((engine) => !engines.includes(engine)).map((engine) => () => noteBrowser(engine)),
    examineOdiff,
    examineSharp,
    examineAxe,
    examinePackageManagers,
  ];
  const items: Item[] = [];
  for (const examine of examinations) {
    const item = await examine();
    items.push(install ? await fix(item, examine) : item);
  }

  const faults = items.filter(blocks).map(({ name }) => name);
  const verdict =
    faults.length > 0 ? `uiv cannot run: fix ${listSome(faults, faults.length)}.` : 'uiv is ready.';
  process.stdout.write(`${[...formatItems(items), '', verdict].join('\n')}\n`);
  return faults.length > 0 ? EXIT_CODES.inconclusive : 0;
}

async function fix(item: Item, examine: () => Item | Promise<Item>): Promise<Item> {
  if (!item.install) return item;
  process.stderr.write(`Installing ${item.name}\n`);
  try {
    await item.install({ onOutput: (line) => void process.stderr.write(`  ${line}\n`) });
  } catch (error) {
    if (!(error instanceof InfraError)) throw error;
    return { ...item, detail: error.message, output: error.output, fix: error.fix };
  }
  return examine();
}

function formatItems(items: Item[]): string[] {
  const nameWidth = Math.max(...items.map(({ name }) => name.length)) + 2;
  return items.flatMap(({ name, status, detail, output = '', fix }) => {
    const head = `${status.padEnd(9)}${name.padEnd(nameWidth)}`;
    const quoted = output
      .split('\n')
      .filter((line) => line.trim())
      .slice(-OUTPUT_LINES)
      .map((line) => `| ${line}`);
    const below = [...quoted, ...(fix ? [fix] : [])];
    return [head + detail, ...below.map((line) => ' '.repeat(head.length) + line)];
  });
}

const placeOf = ({ executablePath, foundBy }: FoundBrowser): string => `${executablePath} (from ${foundBy})`;

async function examineBrowser(engine: Engine): Promise<Item> {
  const name = ENGINE_LABELS[engine];
  const variable = variableOf(engine);
  const installable: Partial<Item> = {
    fix: `Run \`uiv doctor --install ${engine}\`, or set ${variable} to a browser's executable.`,
    install: (options) => installBrowser(engine, { ...options, headless: true }),
  };
  let found;
  try {
    found = await findBrowser({ name: engine }, { headless: true });
  } catch (error) {
    return brokenBy(name, error);
  }
  if (!found) {
    return {
      name,
      status: 'missing',
      detail: "Not on PATH, in its usual places or in Puppeteer's cache.",
      ...installable,
    };
  }

  try {
    return await firstThatStarts(found, { headless: true }, async (browser): Promise<Item> => {
      const version = await probeBrowser(browser);
      const kind =
        engine === 'webkit'
          ? 'through its driver'
          : browser.headlessShell
            ? 'headless shell'
            : 'full browser';
      const fix = browser === found ? undefined : `It stands in for ${placeOf(found)}, which does not start.`;
      return { name, status: 'ok', detail: `${version}, ${kind}, starts: ${placeOf(browser)}`, fix };
    });
  } catch (error) {
    const output = (error instanceof InfraError && error.output) || messageOf(error);
    const item: Item = { name, status: 'broken', detail: `Does not start: ${placeOf(found)}`, output };
    if (/No usable sandbox|SUID sandbox|Failed to move to new namespace/.test(output)) {
      return {
        ...item,
        fix: 'Enable user namespaces, or install its sandbox helper (on Debian, chromium-sandbox).',
      };
    }
    // Whatever was installed, the variable would still choose this one.
    if (found.foundBy === variable)
      return { ...item, fix: `Set ${variable} to a working browser, or unset it.` };
    if (found.foundBy === "Puppeteer's cache" && output.includes('error while loading shared libraries')) {
      return {
        ...item,
        ...installable,
        fix: `Install the libraries listed in deb.deps next to the browser, or ${name} from your system's packages.`,
      };
    }
    return { ...item, ...installable };
  }
}

/** For an engine that was not asked about. It is only looked for, and its absence stops nothing. */
async function noteBrowser(engine: Engine): Promise<Item> {
  const name = ENGINE_LABELS[engine];
  try {
    const found = await findBrowser({ name: engine }, { headless: true });
    if (found)
      return {
        name,
        status: 'ok',
        detail: `Found, not tried: ${placeOf(found)}`,
      };
  } catch (error) {
    return { ...brokenBy(name, error), status: 'note' };
  }
  const fix = `To use it, run \`uiv doctor --install ${engine}\`.`;
  return { name, status: 'note', detail: 'Not installed.', fix };
}

/** With no font at all, text is not drawn, and two pages that say different things look the same. */
async function examineFonts(): Promise<Item> {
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
