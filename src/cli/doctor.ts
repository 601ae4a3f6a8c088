import { type Engine, ENGINES, isEngine } from '../model/index.js';
import { listSome, quote } from '../text/text.js';
import { InfraError } from '../util/error.js';
import { examineBrowser, noteBrowser } from './doctor-browser.js';
import { examineFonts } from './doctor-fonts.js';
import { blocks, type Item } from './doctor-item.js';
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
