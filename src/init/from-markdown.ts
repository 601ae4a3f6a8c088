// Converts the `frontend:` block of a Markdown file: in its front matter, in a code block, or bare.
import { InputError } from '../util/error.js';
import { isObject } from '../util/json.js';
import type { Draft } from './draft.js';
import { oldConfig, parseYaml, routesIn } from './old-config.js';

const KEYS = ['has_frontend', 'frontend_url', 'dev_command', 'critical_paths'];
/** The key's line, and all that follow and are blank or further indented. */
const BLOCK = /^([ \t]*)frontend:[ \t]*(?:[#{].*)?(?:\n(?:\1[ \t]+.*|[ \t]*$))*/gm;

/** Nothing where the file says that the project has no front end. */
export function fromMarkdown(text: string, file: string): Draft | undefined {
  const blocks = [...text.matchAll(BLOCK)].map(([block]) => block);
  // A compose file that the page quotes may have a `frontend` service.
  const block = blocks.find((candidate) => KEYS.some((key) => candidate.includes(key))) ?? blocks[0];
  if (block === undefined)
    throw new InputError(`${file} has no \`frontend:\` block.`, `It takes ${KEYS.join(', ')}.`);
  const root = parseYaml(block, `The \`frontend:\` block of ${file}`);
  const old = oldConfig(isObject(root) ? root : {});
  if (/^(false|no)$/i.test(String(old.scalar('frontend.has_frontend')))) return undefined;

  const missing = KEYS.filter((key) => (old.peek(`frontend.${key}`) ?? '') === '');
  if (missing.length > 0) {
    throw new InputError(
      `The \`frontend:\` block of ${file} has no ${missing.map((key) => `\`${key}\``).join(' and no ')}.`,
      `Add ${missing.length > 1 ? 'them' : 'it'}, and run this again.`,
    );
  }
  const scenario = {
    target: { url: old.scalar('frontend.frontend_url'), start: old.scalar('frontend.dev_command') },
    routes: routesIn(old, 'frontend.critical_paths').map((path) => ({ path, priority: 'critical' })),
  };
  return { origin: `Converted from ${file}.`, scenario, notes: [], unconverted: old.unconverted() };
}
