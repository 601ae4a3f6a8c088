// `uiv init`. It adds files and one script, and never replaces either.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { type Detection, detectProject } from '../apps/detect/detect.js';
import { findPackageManager } from '../apps/detect/package-manager.js';
import { type Project, readProject } from '../apps/detect/project.js';
import { describeProject } from '../model/index.js';
import { defaultScenarioIn } from '../scenario/default-file.js';
import { loadScenario } from '../scenario/load.js';
import { InputError, messageOf } from '../util/error.js';
import { isObject } from '../util/json.js';
import { pathFrom } from '../util/path.js';
import { offerRevision, withRevision } from './against.js';
import { ciFile, type CiOptions, type CiSystem } from './ci.js';
import { fromOtherTool, isScript, parseSettings, readSettingsText, runSettings } from './convert/convert.js';
import { type Draft, scenarioText } from './draft.js';
import { fromMigrateConfig } from './from-migrate-config.js';
import { addMergeRule } from './git-attributes.js';
import { oldConfig, parseYaml, routesIn } from './old-config.js';

export interface InitOptions {
  ci?: CiSystem;
  from?: string;
  /** Allows `from` to be a script, which is then run. */
  yes?: boolean;
  /** The git revision to compare with. */
  against?: string;
  shards?: number;
  /** Asks the user a question. Without it, nothing is offered. */
  confirm?: (question: string) => Promise<boolean>;
}

const SCENARIO = 'uiv.yaml';

async function converted(dir: string, file: string, mayRun: boolean): Promise<Draft | undefined> {
  const path = resolve(dir, file);
  const text = readSettingsText(path, file);
  const rebaseFrom =
    (base: string) =>
    (folder: string): string =>
      pathFrom(dir, resolve(base, folder)) || '.';
  if (/\.(md|markdown|mdx)$/i.test(file)) return fromMarkdown(text, file);
  const root = isScript(file) ? await runSettings(path, file, mayRun) : parseSettings(text, file);
  // Those tools take a path from the folder in which they run, not from their file's.
  const draft = await fromOtherTool(root, file, dir, rebaseFrom(dir));
  if (!draft) return fromMigrateConfig(root, file, rebaseFrom(dirname(path)));
  if (draft.scenario['target'] !== undefined) return draft;
  const detected = detectedDraft(dir);
  return {
    ...draft,
    scenario: { ...draft.scenario, target: detected.scenario['target'] },
    notes: [`${file} names no app. ${detected.origin}`, ...detected.notes, ...draft.notes],
  };
}

function write(dir: string, name: string, text: string, flag = 'wx'): void {
  try {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text, { flag });
  } catch (error) {
    throw new InputError(`Cannot write ${name} (${messageOf(error)}).`);
  }
}

/** Keeps the file's own indentation and line ends. */
function addScript({ dir, manifest }: Project): void {
  const old = readFileSync(join(dir, 'package.json'), 'utf8');
  const next = { ...manifest, scripts: { ...manifest.scripts, uiv: 'uiv run' } };
  const text =
    JSON.stringify(next, undefined, /^[ \t]+(?=")/m.exec(old)?.[0] ?? 2) + (old.endsWith('\n') ? '\n' : '');
  write(dir, 'package.json', old.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text, 'w');
}

async function writeScenario(dir: string, draft: Draft): Promise<string[]> {
  write(dir, SCENARIO, scenarioText({ ...draft, scenario: { name: basename(dir), ...draft.scenario } }));
  const problems = await loadScenario(SCENARIO, { cwd: dir }).then(
    () => [],
    (error: unknown) => messageOf(error).split('\n'),
  );
  const listed = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    draft.origin,
    `Wrote ${SCENARIO}.`,
    ...draft.notes,
    ...listed('Not converted:', draft.unconverted),
    ...listed('Fix these before the first run:', problems),
  ];
}

async function writeCi(project: Project, options: CiOptions): Promise<string[]> {
  const { path, text, notes } = await ciFile(project, options);
  const name = pathFrom(project.dir, path);
  if (existsSync(path)) return [`${name} already exists and was left unchanged.`];
  write(project.dir, name, text);
  return [`Wrote ${name}.`, ...notes];
}

/** Returns what it did, and what is left to the user, a line each. */
export async function init(dir: string, options: InitOptions): Promise<string[]> {
  const { ci, from, shards } = options;
  let { against } = options;
  const project = readProject(dir);
  const existing = defaultScenarioIn(dir);
  if (existing && from !== undefined)
    throw new InputError(
      `${existing} already exists, and uiv init does not overwrite files.`,
      'Move or remove it, and run this again.',
    );

  const lines: string[] = [];
  if (existing) {
    lines.push(`${existing} already exists and was left unchanged.`);
    if (against !== undefined)
      lines.push(`To compare with ${against}, it needs \`source: { git: ${against} }\` and \`gate: warn\`.`);
  } else {
    const draft = from === undefined ? detectedDraft(dir) : await converted(dir, from, options.yes === true);
    if (!draft) return [`${from} says that the project has no front end, so nothing was written.`];
    if (from === undefined) against ??= await offerRevision(dir, draft, options);
    lines.push(...(await writeScenario(dir, await withRevision(dir, draft, against))));
  }
  if (project.has('package.json') && project.manifest.scripts?.['uiv'] === undefined) {
    addScript(project);
    lines.push('Added the script "uiv" to package.json.');
  }
  lines.push(...addMergeRule(dir));
  if (ci) lines.push(...(await writeCi(project, { system: ci, shards, against: against !== undefined })));
  const next = project.has('package.json') ? `${findPackageManager(project).name} run uiv` : 'uiv run';
  return [...lines, `Next: ${next}`];
}

function subjectsOf({ kind, openapi, routes }: Detection): object {
  const api = kind === 'ui' ? undefined : { openapi, writes: false };
  return { routes, api, discover: kind === 'both' || routes ? true : undefined };
}

function detectedDraft(dir: string): Draft {
  const found = detectProject(dir);
  const origin = `This folder holds ${describeProject(found)}.`;
  const { command, framework } = found;
  if (found.static !== undefined)
    return { origin, scenario: { target: { static: found.static } }, notes: [], unconverted: [] };
  const [first] = found.candidates ?? [];
  if (first !== undefined) {
    const note = `It checks ${first}. For another app, change \`target.dir\`, or run \`uiv init\` in its folder.`;
    return { origin, scenario: { target: { dir: first } }, notes: [note], unconverted: [] };
  }
  if (found.kind === 'neither' || !command) {
    const note =
      'No command that starts a web app was found. Set `target` to its URL, or to `{ dir, start }`.';
    return { origin, scenario: { target: 'http://localhost:3000' }, notes: [note], unconverted: [] };
  }
  return {
    origin,
    scenario: { target: { dir: found.dir, framework, start: command.command }, ...subjectsOf(found) },
    notes: command.needsConsent
      ? [`\`start\` is taken from ${command.origin}. Read it before you run uiv.`]
      : [],
    unconverted: [],
  };
}

// Converts the `frontend:` block of a Markdown file: in its front matter, in a code block, or bare.

const KEYS = ['has_frontend', 'frontend_url', 'dev_command', 'critical_paths'];
/** The key's line, and all that follow and are blank or further indented. */
const BLOCK = /^([ \t]*)frontend:[ \t]*(?:[#{].*)?(?:\n(?:\1[ \t]+.*|[ \t]*$))*/gm;

/** Nothing where the file says that the project has no front end. */
function fromMarkdown(text: string, file: string): Draft | undefined {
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
