import { accessSync, closeSync, constants, openSync, readSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';

export function isFile(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file for a decoded URL path, or the news that the path needs or must lose its last slash. */
export function findFile(
  root: string,
  path: string,
): { file: string } | 'add-slash' | 'drop-slash' | undefined {
  // This refuses `..`, and also .env and .git, which a site's folder often holds.
  if (/\\|\/\.(?!well-known(\/|$))/.test(path)) return undefined;
  const bare = path.replace(/(?<!\/)\/+$/, '');
  const first = (files: string[]): string | undefined => files.find((file) => isFile(join(root, file)));
  const page = bare ? first([bare, `${bare}.html`, `${bare}.htm`]) : undefined;
  const index = first([`${bare}/index.html`, `${bare}/index.htm`]);
  // Relative links resolve against the URL, so a page and a folder each work under one spelling alone.
  if (path.endsWith('/')) return index ? { file: index } : page ? 'drop-slash' : undefined;
  return page ? { file: page } : index ? 'add-slash' : undefined;
}

const TEXT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.htm': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.cjs': 'text/javascript',
  '.json': 'application/json',
  '.txt': 'text/plain',
  '.md': 'text/markdown',
  '.csv': 'text/csv',
};

/** A charset in the header would overrule the one that the file declares. */
function charsetOf(path: string): string {
  const head = Buffer.alloc(1024);
  const descriptor = openSync(path, 'r');
  try {
    readSync(descriptor, head);
  } finally {
    closeSync(descriptor);
  }
  const declared = /(?:<meta[^>]+charset\s*=\s*["']?|^@charset ")([\w-]+)/i.exec(
    head.toString('latin1'),
  )?.[1];
  return declared && !/^utf-?16/i.test(declared) ? declared.toLowerCase() : 'utf-8';
}

/** The type of a file for which sirv's would be wrong: it gives most text no charset, and icons no type. */
export function contentTypeOf(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  const type = TEXT_TYPES[extension];
  if (type) return `${type}; charset=${/html|css/.test(type) ? charsetOf(path) : 'utf-8'}`;
  return extension === '.ico' ? 'image/x-icon' : undefined;
}
