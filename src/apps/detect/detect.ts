// Decides what a folder holds: a web UI, an HTTP API, both or neither.
import { join, posix } from 'node:path';
import type { FrameworkName, ProjectInfo } from '../../model/index.js';
import { findCommands, type FoundCommand } from './find-command.js';
import { detectFramework } from './frameworks.js';
import { readProject } from './project.js';
import * as signs from './signs.js';
import { innerProjects, MANIFESTS, readSources } from './sources.js';

/** Paths start at the folder that was asked about, and have forward slashes. */
export interface Detection extends ProjectInfo {
  /** The app's folder: `.`, unless the only app is further down. */
  dir: string;
  framework?: FrameworkName;
  /** The best command that starts it. */
  command?: FoundCommand;
  /** A folder of plain HTML, which needs no command. */
  static?: string;
  openapi?: string;
  /** Pages that discovery would not reach. */
  routes?: string[];
}

const LABELS = { ui: 'a web UI', api: 'an HTTP API', both: 'a web UI and an HTTP API' };

function detectIn(root: string, dir: string): Detection {
  const project = readProject(join(root, dir));
  const sources = readSources(project.dir);
  const framework = detectFramework(project);
  const [command] = findCommands(project, framework);
  const openapi = signs.findOpenApi(project);
  const server = signs.serverSign(project, sources, framework);
  const [handler] = signs.handlerFiles(project, framework);
  const own = signs.uiSign(project, framework) ?? (server && signs.pagesSign(project, sources));
  const admin = own ? undefined : signs.adminPage(project, sources);
  const ui = own ?? (admin && "it has Django's admin");
  const page = server || ui ? undefined : signs.plainPage(project);
  // Beside pages alone, or in a client library, the file describes somebody else's server.
  const isServed =
    server ?? handler ?? (!ui && !page && (command ?? !MANIFESTS.some((file) => project.has(file))));
  const described = isServed ? openapi : undefined;
  const api = described ?? handler ?? (server && (!ui || signs.sendsJson(sources)));

  if (ui || api) {
    const kind = ui && api ? 'both' : ui ? 'ui' : 'api';
    const reasons = [
      server,
      ui,
      handler && `${handler} handles requests`,
      described && `${described} describes an API`,
    ];
    return {
      kind,
      label: LABELS[kind],
      reasons: reasons.filter((reason): reason is string => Boolean(reason)),
      dir,
      framework,
      command,
      routes: admin ? [admin] : undefined,
      openapi: described && posix.join(dir, described),
    };
  }
  if (page) {
    const reasons = [`it has ${page}, and no server of its own`];
    return { kind: 'ui', label: LABELS.ui, reasons, dir, static: posix.join(dir, posix.dirname(page)) };
  }
  const [label, reason] = signs.otherKind(project, sources);
  return { kind: 'neither', label, reasons: [reason], dir };
}

/** Reads manifests and code, and runs nothing. Throws a UivError for a package.json that is no JSON. */
export function detectProject(root: string): Detection {
  const own = detectIn(root, '.');
  if (own.kind !== 'neither') return own;
  const found = innerProjects(root)
    .filter((dir) => !/(^|\/)templates?(\/|$)/.test(dir))
    .map((dir) => detectIn(root, dir))
    .filter(({ kind }) => kind !== 'neither');
  // A manual at the top gives way to an app. One under apps/ is an app like the others.
  const manuals = found.filter(({ dir }) => /^(docs?|website)(\/|$)/.test(dir));
  const others = found.filter((one) => !manuals.includes(one));
  const apps = others.length > 0 ? others : manuals.filter(({ command }) => command);
  const [app] = apps;
  if (!app) return own;
  if (apps.length === 1) {
    const leftOut = manuals.filter((one) => one !== app).map(({ dir }) => `the manual in ${dir} is left out`);
    return { ...app, reasons: [`the only app is in ${app.dir}`, ...app.reasons, ...leftOut] };
  }
  const reasons = apps.map(({ dir, label }) => `${dir} holds ${label}`);
  return { ...own, label: 'several apps', reasons, candidates: apps.map(({ dir }) => dir) };
}
