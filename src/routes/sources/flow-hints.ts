// The templates that a migration plan, or a project's own end-to-end specs, point to.
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Scenario, TEMPLATE_NAMES, type TemplateName } from '../../model/index.js';
import { pathFrom } from '../../util/path.js';
import { findArtifacts } from './artifacts.js';
import { listFiles } from './project-files.js';

export interface FlowHint {
  template: TemplateName;
  path?: string;
  origin: 'artifacts' | 'specs';
  /** From the folder in which uiv runs. */
  file: string;
}

const SPECS = [
  '**/*.{cy,e2e}.{js,jsx,ts,tsx,mjs}',
  '**/{e2e,cypress,playwright}/**/*.{spec,test}.{js,jsx,ts,tsx,mjs}',
];
const MAX_SPECS = 500;

const WORDS: Record<TemplateName, RegExp> = {
  login: /\b(log|sign)s?[ -]?in\b|\bauthenticat/i,
  navigation: /\bnavigat|\bnavbar\b|\bmain menu\b/i,
  search: /\bsearch/i,
  form: /\b(contact|feedback|sign.?up|registration) form\b|\bform (submi|validat)|\bsubmit\w* .{0,20}\bform\b/i,
  crud: /\bcrud\b|\b(create|add)s?\b.{0,40}\b(edit|update|delete|remove)s?\b|\b(create|add|delete)s? (an? |new )+(todo|task|note|item)\b(?!.*\bcart\b)/i,
  pagination: /\bpaginat|\bpaging\b|\bnext page\b|\bload more\b/i,
};

/** Words about what a visitor does, and the path that goes with them. */
type Mention = { words: string; path?: string };

const planMentions = (text: string): Mention[] =>
  text.split('\n').map((words) => ({
    words,
    path: /(?<![\w/.:*<])\/[\w/-]*(?![\w/:[-]|\.\w)/.exec(words.replace(/ \/ /g, ' '))?.[0],
  }));

/** Each test's title, with the first path that it opens, else the file's. */
function specMentions(text: string): Mention[] {
  const opened = (code: string): string | undefined =>
    /\.(?:goto|visit|url)\(\s*['"`](\/[^'"`$]*)['"`]/.exec(code)?.[1];
  return text
    .split(/\b(?:test|it|describe)(?:\.\w+)*\(\s*(?=['"`])/)
    .slice(1)
    .map((code) => ({ words: /^(.)(.*?)\1/.exec(code)?.[2] ?? '', path: opened(code) ?? opened(text) }));
}

async function hintsIn(path: string, origin: FlowHint['origin']): Promise<FlowHint[]> {
  // Discovery is what warns of a plan that cannot be read.
  const text = await readFile(path, 'utf8').catch(() => '');
  const mentions = origin === 'specs' ? specMentions(text) : planMentions(text);
  const file = pathFrom('.', path);
  return TEMPLATE_NAMES.flatMap((template) => {
    const own = mentions.filter(({ words }) => WORDS[template].test(words));
    return own.length > 0 ? [{ template, path: own.find((one) => one.path)?.path, origin, file }] : [];
  });
}

export async function readFlowHints({ source, target, discover, file }: Scenario): Promise<FlowHint[]> {
  const dirs = [
    ...new Set([source?.dir, target.dir, file && dirname(file)].filter((dir) => dir !== undefined)),
  ];
  const plans = discover?.artifacts.length
    ? discover.artifacts
    : (await Promise.all(dirs.map(findArtifacts))).flat();
  const specs = await Promise.all(
    dirs.map(async (dir) => (await listFiles(dir, SPECS)).map((name) => join(dir, name))),
  );
  const hints: FlowHint[] = [];
  for (const plan of plans) hints.push(...(await hintsIn(plan, 'artifacts')));
  for (const spec of [...new Set(specs.flat())].slice(0, MAX_SPECS))
    hints.push(...(await hintsIn(spec, 'specs')));
  return hints;
}
