import { findBrowser, variableOf } from '../browser/find.js';
import { installBrowser } from '../browser/install/install.js';
import { probeBrowser } from '../browser/probe.js';
import { type Engine, ENGINE_LABELS } from '../model/index.js';
import { InfraError, messageOf } from '../util/error.js';
import { brokenBy, type Item } from './doctor-item.js';

export async function examineBrowser(engine: Engine): Promise<Item> {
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

  const place = `${found.executablePath} (from ${found.foundBy})`;
  try {
    const version = await probeBrowser(found);
    const kind =
      engine === 'webkit' ? 'through its driver' : found.headlessShell ? 'headless shell' : 'full browser';
    return { name, status: 'ok', detail: `${version}, ${kind}, starts: ${place}` };
  } catch (error) {
    const output = (error instanceof InfraError && error.output) || messageOf(error);
    const item: Item = { name, status: 'broken', detail: `Does not start: ${place}`, output };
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
export async function noteBrowser(engine: Engine): Promise<Item> {
  const name = ENGINE_LABELS[engine];
  try {
    const found = await findBrowser({ name: engine }, { headless: true });
    if (found)
      return {
        name,
        status: 'ok',
        detail: `Found, not tried: ${found.executablePath} (from ${found.foundBy})`,
      };
  } catch (error) {
    return { ...brokenBy(name, error), status: 'note' };
  }
  const fix = `To use it, run \`uiv doctor --install ${engine}\`.`;
  return { name, status: 'note', detail: 'Not installed.', fix };
}
