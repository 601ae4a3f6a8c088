import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import type { BrowserSettings, Engine } from '../model/index.js';
import { logDropped } from '../util/debug.js';
import { InfraError } from '../util/error.js';
import { candidates, homeOf, type Host, placesOnPath, thisHost } from './find-places.js';

export interface FoundBrowser {
  engine: Engine;
  executablePath: string;
  headlessShell: boolean;
  /** `executablePath`, the variable's name, `PATH`, `its usual place` or `Puppeteer's cache`. */
  foundBy: string;
}

export const variableOf = (engine: Engine): string => `UIV_${engine.toUpperCase()}`;

/** The browser to run, or undefined when there is none. Starts no process. */
export async function findBrowser(
  settings: BrowserSettings,
  { headless, env = process.env }: { headless: boolean; env?: NodeJS.ProcessEnv },
): Promise<FoundBrowser | undefined> {
  const engine = settings.name;
  const host = thisHost(env);
  const setting = settings.executablePath ? 'executablePath' : variableOf(engine);
  const named = settings.executablePath || env[setting]?.trim();
  if (named) return namedBrowser(engine, setting, named, headless, host);

  return installedBrowsers(engine, headless, host).next().value;
}

function* installedBrowsers(
  engine: Engine,
  headless: boolean,
  host: Host,
): Generator<FoundBrowser, undefined> {
  for (const candidate of candidates(engine, host)) {
    const { executablePath, headlessShell } = candidate;
    if (headlessShell && !headless) continue;
    if (
      isProgram(executablePath) &&
      !isUnusableSnap(executablePath) &&
      !lacksDisplay(executablePath, headless, host)
    )
      yield { engine, ...candidate };
  }
}

/**
 * Starts a browser, or where it fails the next one that is installed: a download may not run where a system's own
 * does. One that the user named has no stand-in. Where none starts, it rejects with the first one's error.
 */
export async function firstThatStarts<T>(
  found: FoundBrowser,
  { headless, signal }: { headless: boolean; signal?: AbortSignal },
  start: (browser: FoundBrowser) => Promise<T>,
): Promise<T> {
  try {
    return await start(found);
  } catch (error) {
    if (['executablePath', variableOf(found.engine)].includes(found.foundBy)) throw error;
    const tried = new Set([realpathSync(found.executablePath)]);
    for (const next of installedBrowsers(found.engine, headless, thisHost())) {
      const path = realpathSync(next.executablePath);
      if (signal?.aborted || tried.has(path)) continue;
      tried.add(path);
      const started = await start(next).catch(logDropped(`starting ${path}`));
      if (started !== undefined) return started;
    }
    throw error;
  }
}

export const findOnPath = (command: string, host: Host, windowsExtensions?: string[]): string | undefined =>
  placesOnPath(command, host, windowsExtensions).find(isProgram);

function namedBrowser(
  engine: Engine,
  setting: string,
  value: string,
  headless: boolean,
  host: Host,
): FoundBrowser {
  const executablePath = resolveProgram(value, host);
  const refuse = (fault: string, wanted: string): InfraError =>
    new InfraError(
      'infra/browser',
      `${setting} names ${value}, which ${fault}.`,
      `Point ${setting} at ${wanted}, or remove it to let uiv find one.`,
    );
  if (!existsSync(executablePath)) throw refuse('does not exist', "the browser's executable");
  if (!isProgram(executablePath)) {
    const fault = statSync(executablePath).isDirectory() ? 'is a folder' : 'is not executable';
    throw refuse(fault, "the browser's executable");
  }
  const headlessShell = [executablePath, realpathSync(executablePath)].some((path) =>
    /headless[-_]shell/i.test(basename(path)),
  );
  if (headlessShell && !headless)
    throw refuse('is a headless shell and cannot show a window', 'a full browser');
  return { engine, executablePath, headlessShell, foundBy: setting };
}

/** Takes a program as people name one: a path, `~/…`, a command, or a macOS `.app`. */
function resolveProgram(value: string, host: Host): string {
  const command = /[\\/]/.test(value) ? undefined : findOnPath(value, host);
  const path = command ?? resolve(/^~[\\/]/.test(value) ? join(homeOf(host), value.slice(2)) : value);
  const inApp = join(path, 'Contents', 'MacOS', basename(path, '.app'));
  return path.endsWith('.app') && existsSync(inApp) ? inApp : path;
}

function isProgram(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** WebKitGTK has no headless mode, and is hidden in a virtual display. Installing it brings one. */
const lacksDisplay = (path: string, headless: boolean, host: Host): boolean =>
  headless && basename(path) === 'WebKitWebDriver' && !findOnPath('Xvfb', host);

/**
 * Ubuntu's `chromium-browser` is a script that, without the snap, only asks for it.
 * Its Firefox is a snap that cannot read a profile in the temporary folder.
 */
function isUnusableSnap(path: string): boolean {
  if (path === '/snap/bin/firefox') return true;
  if (!/^(chromium-browser|firefox)$/.test(basename(path)) || statSync(path).size > 64_000) return false;
  const snap = /\/snap\/bin\/[\w.-]+/.exec(readFileSync(path, 'utf8'))?.[0];
  return snap !== undefined && (basename(path) === 'firefox' || !existsSync(snap));
}
