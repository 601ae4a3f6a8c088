// What an app needs from the working tree and no commit has: its settings, its keys and its SQLite database.
import { constants, existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import picomatch from 'picomatch';
import { readText } from '../util/project-files.js';
import { gitList } from '../util/git.js';
import { removeTree } from './cache.js';

const ENV_FILES = ['**/.env', '**/.env.*', '**/{.flaskenv,.dev.vars}'];
const SETTINGS_FILES = [
  ...ENV_FILES,
  '**/{.npmrc,auth.json,local_settings.py,settings/local.py}',
  '**/config/{master.key,credentials/*.key,database.yml}',
];
/** Flask keeps its settings and its database in `instance`. */
const DATA_FILES = ['**/*.{sqlite,sqlite3,db}{,-wal}', '**/instance'];

const isEnvFile = picomatch(ENV_FILES, { dot: true });
export const isSettingsFile = picomatch(SETTINGS_FILES, { dot: true });
const isDataFile = picomatch(DATA_FILES, { dot: true });

/** The ignored files to copy, from the repository's root. A file that the commit has is never replaced. */
export async function findLocalFiles(root: string, tree: string): Promise<string[]> {
  const ignored = await gitList(
    root,
    'ls-files --others --ignored --exclude-standard --directory -z'.split(' '),
  );
  const wanted = ignored
    .flatMap((path) => {
      // A virtual environment may be named `.env`.
      if (path.endsWith('/')) return posix.basename(path) === 'instance' ? [path.slice(0, -1)] : [];
      return isSettingsFile(path) || isDataFile(path) ? [path] : [];
    })
    .filter((path) => existsSync(join(root, path)) && existsSync(dirname(join(tree, path))));
  if (wanted.length === 0) return [];
  const committed = await gitList(tree, ['--literal-pathspecs', 'ls-files', '-z', '--', ...wanted]);
  return wanted.filter((path) => !committed.some((file) => `${file}/`.startsWith(`${path}/`)));
}

export async function copyLocalFiles(root: string, tree: string, files: string[]): Promise<void> {
  const options = { recursive: true, dereference: true, mode: constants.COPYFILE_FICLONE };
  // What an earlier run of the source wrote goes first: SQLite would replay its log into the copy.
  for (const file of files.flatMap((one) => [one, `${one}-wal`])) await removeTree(join(tree, file));
  for (const file of files) await cp(join(root, file), join(tree, file), options);
}

/** The variables of the env files that lie in the app's folder or above it. */
export function variablesIn(root: string, files: string[], appPath: string): Record<string, string> {
  const applies = (file: string): boolean => `./${appPath}/`.startsWith(`./${file}`.replace(/[^/]*$/, ''));
  const lines = files
    .filter((file) => isEnvFile(file) && applies(file))
    .flatMap((file) => [...readText(join(root, file)).matchAll(/^(?:export )?[ \t]*(\w+)[ \t]*=(.*)$/gm)]);
  return Object.fromEntries(
    lines.map(([, name = '', value = '']) => [name, value.trim().replace(/^(["'])(.*)\1$/, '$2')]),
  );
}

const DATABASE_ADDRESS =
  /^(jdbc:)?(postgres(ql)?|mysql2?|mariadb|mongodb|rediss?|mssql|sqlserver|libsql|oracle)(\+\w+)?:/i;
const DATABASE_VARIABLE =
  /(^|_)(DB|DATABASE|DATASOURCE|POSTGRES|MYSQL|MONGO(DB)?)_(HOST|UR[LI])$|^PG(HOST|DATABASE)$/;
/** Each app opens its own copy of a file that a relative path names. */
const RELATIVE_FILE = /^(file:(?!\/)|sqlite3?:(\/\/\/)?(?!\/)|\.{1,2}\/)/;

/** The first variable that names one database for both apps. */
export function sharedDatabase(
  source: Record<string, string>,
  target: Record<string, string>,
): string | undefined {
  return Object.entries(source).find(
    ([name, value]) =>
      value !== '' &&
      value === target[name] &&
      !value.includes('{port}') &&
      !RELATIVE_FILE.test(value) &&
      (DATABASE_ADDRESS.test(value) || DATABASE_VARIABLE.test(name)),
  )?.[0];
}
