import { statSync } from 'node:fs';
import type { AppSettings } from '../../model/index.js';
import { isLocalHost } from '../../url/url.js';
import type { Field } from '../field.js';
import type { AppInput } from '../input.js';
import { shown } from '../problems.js';

export function readTarget(input: AppInput, field: Field): AppSettings {
  if (input.git !== undefined)
    field.at('git').refuse('is for `source` alone', 'The target is the working tree. Move it to `source`.');
  return readApp(input, field);
}

export function readSource(input: AppInput, field: Field, target?: AppSettings): AppSettings | undefined {
  if (input.git === undefined) return readApp(input, field);
  return target && readRevision(input, field, target);
}

/** The target's settings, less those that tie it to one address, under the source's own. */
function readRevision(own: AppInput, field: Field, target: AppSettings): AppSettings {
  const pathOf = (key: 'dir' | 'static'): string | undefined =>
    own[key] === undefined ? undefined : field.at(key).resolvePath(own[key]);
  const served = pathOf('static') ?? (own.start === undefined ? target.static : undefined);
  const hasCommands = [own.build, own.start, own.framework].some((value) => value !== undefined);
  const dir = pathOf('dir') ?? target.dir ?? (hasCommands ? field.resolvePath('.') : undefined);
  if (dir === undefined && served === undefined) {
    field
      .at('git')
      .refuse(
        'cannot be started, since the target is only a URL',
        'Say how in the scenario, as in `source: { git: main, start: npm run dev }`, or let uiv start the target.',
      );
  }
  if (own.reuse) field.at('reuse').refuse('cannot be used with `git`, which uiv must start', 'Remove it.');
  const url = own.url === undefined ? undefined : readBaseUrl(own.url, field.at('url'));
  if (url && !isLocalHost(url.hostname))
    field.at('url').refuse('is not on this machine, where uiv starts the revision', 'Remove `url` or `git`.');
  refuseUnusedKeys({ ...own, static: served }, true, field);

  const { PORT: _port, ...env } = target.env;
  const readyPath = target.ready?.replace(/^\w+:\/\/[^/]*/, 'http://localhost:{port}');
  return {
    git: {
      name: own.git ?? '',
      setting: field.at('git').flag ?? '`source.git`',
      skipsInstall: own.install === false,
    },
    url: url?.href,
    basePath: target.url && new URL(target.url).pathname,
    dir,
    static: served,
    spa: own.spa ?? (served !== undefined && target.spa),
    framework: own.framework ?? target.framework,
    install: own.install ?? target.install,
    build: own.build ?? target.build,
    start: served === undefined ? (own.start ?? target.start) : undefined,
    port: own.port,
    env: { ...env, ...own.env },
    ready: own.ready ? readReady(own.ready, own, field) : readyPath,
    reuse: false,
    remote: false,
    insecure: own.insecure ?? target.insecure,
  };
}

function readApp(input: AppInput, field: Field): AppSettings {
  const { framework, build, start, port, env = {} } = input;
  const { spa = false, install = false, reuse = false, remote = false, insecure = false } = input;
  const hasCommands = install || [input.dir, build, start, framework].some((value) => value !== undefined);
  const runsCommands = hasCommands || (input.url === undefined && input.static === undefined);

  const url = input.url === undefined ? undefined : readBaseUrl(input.url, field.at('url'));
  if (url) {
    reconcilePort(url, port, runsCommands, field);
    requireRemote(url, input, field.at('url'), field);
  }
  refuseUnusedKeys(input, runsCommands, field);

  return {
    url: url?.href,
    dir: runsCommands ? readFolder(input.dir ?? '.', field.at('dir')) : undefined,
    static:
      input.static &&
      (build ? field.at('static').resolvePath(input.static) : readFolder(input.static, field.at('static'))),
    ready: input.ready && readReady(input.ready, input, field),
    spa,
    framework,
    install,
    build,
    start,
    port,
    env,
    reuse,
    remote,
    insecure,
  };
}

function readFolder(path: string, field: Field): string {
  const folder = field.resolvePath(path);
  const lookedIn = field.fromEnvironment ? '' : ` (${shown(folder, 200)})`;
  try {
    if (!statSync(folder).isDirectory()) field.refuse(`is a file${lookedIn}`, 'Name a folder.');
  } catch {
    field.refuse(`is not an existing folder${lookedIn}`, 'Paths are relative to the scenario file.');
  }
  return folder;
}

function readUrl(text: string, field: Field): URL | undefined {
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(text);
  // Without a scheme, a lone word or number is more likely a folder or a port than a host.
  const startsWithHost = /^(localhost|[^\s/:.\\]+(\.[^\s/:\\]+|(?=:\d))|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i.test(
    text,
  );
  const url =
    (hasScheme || startsWithHost) && !/\s/.test(text)
      ? parseUrl(hasScheme ? text : `http://${text}`)
      : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const folderFix = field.flag
      ? ''
      : ' For a folder, write `dir:` to start an app or `static:` to serve files.';
    field.refuse(
      'is not an http or https URL',
      `Write one like http://localhost:3000.${/^(https?:|:?\d)/i.test(text) ? '' : folderFix}`,
    );
    return undefined;
  }
  if (url.username || url.password)
    field.refuse('contains a username or password', 'Remove them: uiv does not send them.');
  if (!hasScheme && !/^[^/]*:\d+(\/|$)/.test(text) && !isLocalHost(url.hostname)) url.protocol = 'https:';
  return url;
}

function readBaseUrl(text: string, field: Field): URL | undefined {
  const url = readUrl(text, field);
  if (url?.search || url?.hash) {
    field.refuse(
      'has a query or fragment, but is the base of every route',
      'Move the part from ? or # on into a route.',
    );
  }
  return url;
}

function readReady(text: string, input: AppInput, app: Field): string | undefined {
  if (!/^([a-z]+:\/\/|[^/?]+:\d+(\/|$))/i.test(text)) return text.startsWith('/') ? text : `/${text}`;
  // The port is known only once the app starts.
  const url = readUrl(text.replace('{port}', '1'), app.at('ready'));
  if (url) requireRemote(url, input, app.at('ready'), app);
  return text.includes('{port}') ? text : url?.href;
}

function requireRemote(url: URL, { remote }: AppInput, field: Field, app: Field): void {
  if (remote || isLocalHost(url.hostname) || app.at('remote').refused) return;
  const how = field.flag ? 'pass --remote' : 'set `remote: true` beside `url:`, or pass --remote';
  field.refuse('is not on this machine', `If the site is yours to check, ${how}.`);
}

function reconcilePort(url: URL, port: number | undefined, runsCommands: boolean, app: Field): void {
  const urlPort = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  if (port === undefined || port === urlPort) return;
  const urlFlag = app.at('url').flag;
  if (app.at('port').flag && !urlFlag) url.port = String(port);
  // An app that uiv starts may sit behind a proxy, on another port than its URL has.
  else if (!runsCommands)
    app.at('port').refuse(`is not the port of ${urlFlag ?? '`url`'}`, 'Remove one of them.');
}

/** A key that would do nothing is a misunderstanding, and the run would not check what its author thinks. */
function refuseUnusedKeys(input: AppInput, runsCommands: boolean, app: Field): void {
  if (input.static !== undefined && input.start !== undefined) {
    app
      .at('start')
      .refuse(
        'cannot be used with `static`, which uiv serves itself',
        'Remove one, or make the command `build`.',
      );
  }
  if (['static', 'dir', 'start', 'build'].some((key) => app.at(key).refused)) return;
  if (input.spa && input.static === undefined)
    app.at('spa').refuse('needs `static`', 'Add the folder to serve, or remove `spa`.');
  if (Object.keys(input.env ?? {}).length > 0 && !runsCommands) {
    app
      .at('env')
      .refuse(
        'has no effect, because uiv runs no command for this app',
        'Add `start`, `dir` or `build`, or remove `env`.',
      );
  }
}

const parseUrl = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
