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
  const ui = signs.uiSign(project, framework) ?? (server && signs.pagesSign(project, sources));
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
  // A library's manual is not what its changes are about.
  const inner = innerProjects(root).filter((dir) => !/(^|\/)(docs?|website|templates?)(\/|$)/.test(dir));
  const apps = inner.map((dir) => detectIn(root, dir)).filter(({ kind }) => kind !== 'neither');
  const [app] = apps;
  if (!app) return own;
  if (apps.length === 1) return { ...app, reasons: [`the only app is in ${app.dir}`, ...app.reasons] };
  const reasons = apps.map(({ dir, label }) => `${dir} holds ${label}`);
  return { ...own, label: 'several apps', reasons, candidates: apps.map(({ dir }) => dir) };
}
